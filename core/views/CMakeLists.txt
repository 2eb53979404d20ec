kernelpad_library(views
    SOURCES CellMarks.cpp Envelope.cpp Raster.cpp Series.cpp Summary.cpp
    PUBLIC kernelpad_data)
target_compile_options(kernelpad_views PRIVATE $<$<CONFIG:Release>:-O3>) # GCC vectorises few loops below this.
