kernelpad_library(analyzer
    SOURCES AnalyzerServer.cpp CallHints.cpp Calls.cpp Hints.cpp Launches.cpp Layouts.cpp ParsedSource.cpp
        Symbols.cpp TranslationUnit.cpp
    PRIVATE kernelpad_inference kernelpad_protocol LibClang::LibClang)
