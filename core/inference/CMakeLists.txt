kernelpad_library(inference_compiler
    SOURCES BuiltIns.cpp ClangHeader.cpp CodeWriter.cpp CompiledSource.cpp Lowering.cpp MathFunctions.cpp Simplifying.cpp
    PUBLIC kernelpad_data
    PRIVATE Clang::Compiler)
target_compile_definitions(kernelpad_inference_compiler PRIVATE CLANG_HEADER_FOLDER="${LIBCLANG_HEADER_FOLDER}")

kernelpad_library(inference
    SOURCES Atoms.cpp Bounds.cpp DataFlow.cpp Doubts.cpp Draft.cpp Explanation.cpp Extents.cpp Fills.cpp GivenSizes.cpp IdRanges.cpp
        InferLaunch.cpp KernelModel.cpp MeasuredExtents.cpp Polynomial.cpp Quotes.cpp ScalarRoles.cpp Search.cpp
        Spelling.cpp Strides.cpp SymbolicValues.cpp Task.cpp Trial.cpp TrialMemory.cpp Values.cpp
    PUBLIC kernelpad_inference_compiler
    PRIVATE kernelpad_notation)
if(KERNELPAD_SANITIZE)
    # These run for every instruction of a trial, and without this a long loop outlasts the analyzer's time limit.
    set_source_files_properties(MathFunctions.cpp Trial.cpp TrialMemory.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
