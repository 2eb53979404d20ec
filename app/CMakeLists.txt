add_executable(kernelpad-worker WorkerMain.cpp)
target_link_libraries(kernelpad-worker PRIVATE kernelpad_worker)

add_executable(kernelpad
    BenchCommand.cpp BuildCommand.cpp CheckCommand.cpp Console.cpp DevicesCommand.cpp FactsCommand.cpp Flags.cpp
    AuthorCommands.cpp Examining.cpp ExportCommand.cpp GradeCommand.cpp HistoryCommand.cpp StudentCommands.cpp
    Main.cpp Report.cpp RunCommand.cpp TuneCommand.cpp WindowCommand.cpp)
target_link_libraries(kernelpad PRIVATE kernelpad_ui kernelpad_engine kernelpad_formats CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(kernelpad PRIVATE KERNELPAD_VERSION="${PROJECT_VERSION}")
set_source_files_properties(Main.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimise, and runs once.
add_dependencies(kernelpad kernelpad-worker)

if(TARGET kernelpad_analyzer)
    add_executable(kernelpad-analyzer AnalyzerMain.cpp)
    target_link_libraries(kernelpad-analyzer PRIVATE kernelpad_analyzer)
    add_dependencies(kernelpad-worker kernelpad-analyzer) # Whatever needs the one helper needs the other.
endif()
if(TARGET kernelpad-tracer)
    add_dependencies(kernelpad-worker kernelpad-tracer)
endif()

# The course lies where it would be installed, as seen from the programs.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/kernelpad")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/kernels/labs" "${PROJECT_BINARY_DIR}/share/kernelpad/labs" SYMBOLIC)
