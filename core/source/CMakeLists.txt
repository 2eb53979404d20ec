kernelpad_library(source
    SOURCES BuildLog.cpp BuildOptions.cpp Comments.cpp Expansion.cpp LineMap.cpp Outline.cpp
        MissingFeatures.cpp PositionMacros.cpp ResourceUse.cpp
    PUBLIC kernelpad_data)
