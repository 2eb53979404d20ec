add_executable(window-benchmark WindowBenchmark.cpp)
target_link_libraries(window-benchmark PRIVATE kernelpad_ui Qt6::Test)
target_compile_definitions(window-benchmark PRIVATE BASELINE_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/vector_add.py")
add_dependencies(window-benchmark kernelpad-worker)
