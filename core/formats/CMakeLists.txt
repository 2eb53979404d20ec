kernelpad_library(formats
    SOURCES DataFile.cpp NpyHeader.cpp NpyReader.cpp NumberText.cpp Packed.cpp TextTable.cpp
    PUBLIC kernelpad_data)
