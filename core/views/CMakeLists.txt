kernelpad_library(views
    SOURCES Envelope.cpp Raster.cpp Series.cpp Summary.cpp
    PUBLIC kernelpad_data)
