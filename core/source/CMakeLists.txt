kernelpad_library(source
    SOURCES BarrierBranches.cpp BuildLog.cpp BuildOptions.cpp Comments.cpp Expansion.cpp LineMap.cpp Outline.cpp
        MissingFeatures.cpp PositionMacros.cpp ResourceUse.cpp SourceTokens.cpp
    PUBLIC kernelpad_data)
