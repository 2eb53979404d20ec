kernelpad_library(analyzer
    SOURCES AnalyzerServer.cpp Hints.cpp Launches.cpp Layouts.cpp ParsedSource.cpp Symbols.cpp TranslationUnit.cpp
    PRIVATE kernelpad_inference kernelpad_protocol LibClang::LibClang)
target_compile_definitions(kernelpad_analyzer PRIVATE CLANG_HEADER_FOLDER="${LIBCLANG_HEADER_FOLDER}")
