add_executable(kernelpad-worker worker/Main.cpp)
kernelpad_sources(kernelpad-worker worker worker/script)
target_link_libraries(kernelpad-worker PRIVATE kernelpad_runtimes kernelpad_ipc Lua::Lua)

# The layer is loaded into other programs. It brings its own C++ library, since theirs may be older, and no sanitizer.
add_library(kernelpad-capture MODULE)
kernelpad_sources(kernelpad-capture capture)
target_include_directories(kernelpad-capture SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(kernelpad-capture PRIVATE -fno-sanitize=all)
target_link_options(kernelpad-capture PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc -Wl,-z,defs -Wl,-z,nodelete
    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/capture/exports.map")
set_target_properties(kernelpad-capture PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(kernelpad-worker kernelpad-capture)

configure_file(python/kernelpad-python.py "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kernelpad-python.py" COPYONLY)

if(TARGET LibClang::LibClang)
    add_library(kernelpad_headers STATIC analyzer/headers/Headers.cpp)
    target_compile_definitions(kernelpad_headers PRIVATE CLANG_HEADER_FOLDER="${LIBCLANG_HEADER_FOLDER}"
        OWN_HEADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/analyzer/headers")
    file(GLOB embedded_headers CONFIGURE_DEPENDS analyzer/headers/*)
    set_source_files_properties(analyzer/headers/Headers.cpp PROPERTIES OBJECT_DEPENDS "${embedded_headers}")

    kernelpad_library(compiler FOLDERS analyzer/clang analyzer/spir
        PUBLIC kernelpad_headers kernelpad_languages kernelpad_ipc PRIVATE Clang::Compiler)
    # GCC 12 reports this falsely inside clang's own headers.
    target_compile_options(kernelpad_compiler PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
    kernelpad_library(lowering FOLDERS analyzer/lowering PUBLIC kernelpad_compiler PRIVATE Clang::Compiler)
    kernelpad_library(inference FOLDERS analyzer/inference PUBLIC kernelpad_lowering kernelpad_notation)
    if(KERNELPAD_SANITIZE)
        # These run for every instruction of a trial, and without this a long loop outlasts the analyzer's time limit.
        set_source_files_properties(analyzer/lowering/MathFunctions.cpp analyzer/inference/TrialRun.cpp
            analyzer/inference/TrialMemory.cpp PROPERTIES COMPILE_OPTIONS -O2)
    endif()

    add_executable(kernelpad-analyzer analyzer/Main.cpp)
    kernelpad_sources(kernelpad-analyzer analyzer)
    target_link_libraries(kernelpad-analyzer PRIVATE kernelpad_inference kernelpad_ipc LibClang::LibClang)
    add_dependencies(kernelpad-worker kernelpad-analyzer) # Whatever needs the one helper needs the other.
endif()

if(TARGET Oclgrind::Oclgrind)
    add_library(kernelpad-tracer SHARED)
    kernelpad_sources(kernelpad-tracer simulator)
    target_link_libraries(kernelpad-tracer PRIVATE kernelpad_model Oclgrind::Oclgrind)
    target_link_options(kernelpad-tracer PRIVATE -Wl,-z,defs -Wl,--exclude-libs,ALL)
    set_target_properties(kernelpad-tracer PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    if(KERNELPAD_SANITIZE)
        # It runs for every simulated instruction, and without this a large group outlasts the tests' time limits.
        target_compile_options(kernelpad-tracer PRIVATE -O2)
    endif()
    # Oclgrind has no run-time type information, so neither has a class that derives from one of its own.
    target_compile_options(kernelpad-tracer PRIVATE -fno-sanitize=vptr)
    set_source_files_properties(simulator/Hooks.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
    add_dependencies(kernelpad-worker kernelpad-tracer)
endif()
