add_executable(kernelpad Main.cpp)
kernelpad_sources(kernelpad . commands serve)
target_link_libraries(kernelpad PRIVATE kernelpad_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(kernelpad PRIVATE KERNELPAD_VERSION="${PROJECT_VERSION}")
set_source_files_properties(Parser.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimise.
add_dependencies(kernelpad kernelpad-worker)

# The course lies where it would be installed, as seen from the programs.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/kernelpad")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/kernels/labs" "${PROJECT_BINARY_DIR}/share/kernelpad/labs" SYMBOLIC)
