kernelpad_library(source
    SOURCES BuildLog.cpp BuildOptions.cpp Comments.cpp Expansion.cpp KernelUse.cpp LineMap.cpp Outline.cpp
        ResourceUse.cpp
    PUBLIC kernelpad_data)
