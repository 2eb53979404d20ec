add_executable(window-benchmark EditorBenchmark.cpp Main.cpp Measuring.cpp PasteBenchmark.cpp RunBenchmark.cpp
    ScaleBenchmark.cpp VectorSum.cpp)
set_target_properties(window-benchmark PROPERTIES UNITY_BUILD ON)
target_link_libraries(window-benchmark PRIVATE kernelpad_ui Qt6::Test)
target_compile_definitions(window-benchmark PRIVATE BENCHMARK_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(window-benchmark kernelpad-worker)
target_compile_options(window-benchmark PRIVATE -O0) # The time is spent in the product.

add_executable(host-benchmark HostBenchmark.cpp)
target_link_libraries(host-benchmark PRIVATE Kernelpad::Compute)
