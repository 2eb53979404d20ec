kernelpad_library(formats
    SOURCES DataFile.cpp NumberText.cpp TextTable.cpp
    PUBLIC kernelpad_data)
