kernelpad_library(formats
    SOURCES ArrayFile.cpp DataFile.cpp MissingCells.cpp Netpbm.cpp NpyHeader.cpp NpyReader.cpp NumberText.cpp Packed.cpp PictureFile.cpp
        Pixels.cpp SimFile.cpp TableFile.cpp TextTable.cpp
    PUBLIC kernelpad_data
    PRIVATE Qt6::Gui)
