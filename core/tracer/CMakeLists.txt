add_library(kernelpad-tracer SHARED
    Barriers.cpp DebugTypes.cpp Definedness.cpp Entry.cpp GroupTrace.cpp Hooks.cpp KernelMap.cpp LaunchTrace.cpp Operations.cpp
    Patterns.cpp Races.cpp Reachability.cpp Recorder.cpp VectorAccesses.cpp
    Arithmetic.cpp Copies.cpp ImageAccess.cpp Lineage.cpp SpinLocks.cpp)
target_sources(kernelpad-tracer PRIVATE BuiltIns.cpp Conversions.cpp IntegerBuiltIns.cpp RealBuiltIns.cpp)
target_link_libraries(kernelpad-tracer PRIVATE kernelpad_data Oclgrind::Oclgrind)
target_link_options(kernelpad-tracer PRIVATE -Wl,-z,defs -Wl,--exclude-libs,ALL)
set_target_properties(kernelpad-tracer PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_precompile_headers(kernelpad-tracer PRIVATE Oclgrind.h)
if(KERNELPAD_SANITIZE)
    # It runs for every simulated instruction, and without this a large group outlasts the tests' time limits.
    target_compile_options(kernelpad-tracer PRIVATE -O2)
endif()

# Oclgrind has no run-time type information, so neither has a class that derives from one of its own.
target_compile_options(kernelpad-tracer PRIVATE -fno-sanitize=vptr)
set_source_files_properties(Hooks.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti SKIP_PRECOMPILE_HEADERS ON)
