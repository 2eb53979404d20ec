add_compile_options(-O0) # Tests spend their time in the product, and compile much faster this way.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF) # Qt adds -fPIC, and a precompiled header serves only one setting.
add_compile_options(-fPIC)
add_compile_definitions(SOURCE_ROOT="${PROJECT_SOURCE_DIR}" BINARY_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# Drivers that misbehave as soon as the ICD loader opens them.
foreach(fault crashing hanging)
    add_library(${fault}-driver MODULE support/FaultyDriver.cpp)
    target_compile_definitions(${fault}-driver PRIVATE DRIVER_HANGS=$<STREQUAL:${fault},hanging>)
    set_target_properties(${fault}-driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()

kernelpad_library(test_support SOURCES support/SshServer.cpp support/Support.cpp PUBLIC kernelpad_formats Qt6::Core)

# kernelpad_test(NAME COMMAND...) keeps a test away from the user's own settings, caches and choice of drivers.
function(kernelpad_test name)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E env --unset=OCL_ICD_VENDORS --unset=OCL_ICD_FILENAMES
        --unset=RUSTICL_ENABLE GTEST_BRIEF=1 QTEST_DISABLE_STACK_DUMP=1 QT_QPA_PLATFORM=offscreen
        DBUS_SESSION_BUS_ADDRESS=disabled: "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
        "XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/data/${name}"
        "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/config/${name}" ${ARGN})
endfunction()

add_executable(core-tests
    app/ArgumentsTest.cpp
    app/BarrierBranchesTest.cpp
    app/BenchTest.cpp
    app/BuiltInsTest.cpp
    app/CheckTest.cpp
    app/CommandLineTest.cpp
    app/ExportTest.cpp
    app/FalsePassesTest.cpp
    app/FindingsTest.cpp
    app/GradeTest.cpp
    app/InferenceTest.cpp
    app/InputTest.cpp
    app/LabsTest.cpp
    app/LimitsTest.cpp
    app/OutputsTest.cpp
    app/RemoteTest.cpp
    app/RunCheckTest.cpp
    app/ScriptTest.cpp
    app/TuneTest.cpp
    app/VerdictsTest.cpp
    core/base/FilesTest.cpp
    core/base/WorkTest.cpp
    core/data/DataTest.cpp
    core/data/IntervalTest.cpp
    core/data/ToleranceTest.cpp
    core/engine/EngineTest.cpp
    core/formats/DataFileTest.cpp
    core/formats/PictureFileTest.cpp
    core/formats/TableRowsTest.cpp
    core/formats/TextTableTest.cpp
    core/inference/BoundsTest.cpp
    core/inspection/InspectionTest.cpp
    core/lab/LabTest.cpp
    core/notation/NotationTest.cpp
    core/project/PlanTest.cpp
    core/project/ProjectFileTest.cpp
    core/project/SetupUpdateTest.cpp
    core/protocol/ChannelTest.cpp
    core/protocol/SandboxTest.cpp
    core/source/SourceTest.cpp
    core/study/HistoryFileTest.cpp
    core/study/SpaceSearchTest.cpp
    core/study/StudyTest.cpp
    core/views/ViewsTest.cpp
    support/CoreMain.cpp)
target_link_libraries(core-tests PRIVATE
    kernelpad_test_support kernelpad_engine kernelpad_formats kernelpad_inference kernelpad_protocol kernelpad_views Qt6::Gui
    GTest::gmock nlohmann_json::nlohmann_json)
target_precompile_headers(core-tests PRIVATE <gmock/gmock.h> <filesystem> <random> <stop_token> <fmt/core.h>)
add_dependencies(core-tests kernelpad crashing-driver hanging-driver)
kernelpad_test(core $<TARGET_FILE:core-tests> --gtest_filter=-SimulatedBuiltIns.*:EngineTest.*:*CommandLine*:Bench.*:Tune.*:Checking.*:RunChecks.*:Inferring.*:Scripts.*:*Exporting*:Grades.*:Labs.*:Limits.*:Remote.*)
kernelpad_test(engine $<TARGET_FILE:core-tests> --gtest_filter=EngineTest.*)
kernelpad_test(command-line $<TARGET_FILE:core-tests> --gtest_filter=CommandLine.*:CommandLineVerdicts.*:Limits.*)
kernelpad_test(measuring $<TARGET_FILE:core-tests> --gtest_filter=Bench.*:Tune.*)
kernelpad_test(checking $<TARGET_FILE:core-tests> --gtest_filter=Checking.*:RunChecks.*:CommandLineFindings.*:CommandLineBranches.*)
kernelpad_test(inference $<TARGET_FILE:core-tests> --gtest_filter=Inferring.*)
kernelpad_test(built-ins $<TARGET_FILE:core-tests> --gtest_filter=SimulatedBuiltIns.*)
kernelpad_test(scripts $<TARGET_FILE:core-tests> --gtest_filter=Scripts.*)
kernelpad_test(grading $<TARGET_FILE:core-tests> --gtest_filter=Grades.*)
kernelpad_test(labs $<TARGET_FILE:core-tests> --gtest_filter=Labs.*)
kernelpad_test(remote $<TARGET_FILE:core-tests> --gtest_filter=Remote.*)
kernelpad_test(slurm "${CMAKE_CURRENT_SOURCE_DIR}/remote/slurm.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77)
kernelpad_test(export $<TARGET_FILE:core-tests> --gtest_filter=*Exporting*)
set_tests_properties(export PROPERTIES TIMEOUT 900) # It compiles a program for each project of the gallery.
kernelpad_test(every-runtime $<TARGET_FILE:core-tests> --gtest_filter=*CommandLineOn.*)

add_subdirectory(compute)
if(NOT KERNELPAD_SANITIZE)
    kernelpad_test(packages "${CMAKE_CURRENT_SOURCE_DIR}/package/packages.sh" "${PROJECT_BINARY_DIR}")
endif()

kernelpad_library(window_driver SOURCES support/WindowDriver.cpp PUBLIC kernelpad_ui kernelpad_test_support Qt6::Test)
target_precompile_headers(kernelpad_window_driver PRIVATE <QtWidgets> <QtTest> <filesystem> <stop_token> <fmt/core.h>)
add_dependencies(kernelpad_window_driver kernelpad-worker)
foreach(area Access Buffers Data Desktop Editor Files Inspector Labs Language Lies Measuring Paste Pauses Pipelines Recovery Running Safety Soak Verdict Views)
    string(TOLOWER "window-${area}" name)
    add_executable(${name}-test ui/${area}Test.cpp)
    set_target_properties(${name}-test PROPERTIES AUTOMOC ON)
    target_link_libraries(${name}-test PRIVATE kernelpad_window_driver)
    target_precompile_headers(${name}-test REUSE_FROM kernelpad_window_driver)
    kernelpad_test(${name} $<TARGET_FILE:${name}-test>)
endforeach()
target_link_libraries(window-inspector-test PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
target_link_libraries(window-desktop-test PRIVATE Qt6::DBus)
set_source_files_properties(ui/DesktopTest.cpp PROPERTIES COMPILE_DEFINITIONS LINGUIST_FOLDER="${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS}")

add_executable(lying-launcher support/LyingLauncher.cpp)
target_link_libraries(lying-launcher PRIVATE kernelpad_protocol nlohmann_json::nlohmann_json)
add_dependencies(window-lies-test lying-launcher)

# It is compiled in every build, so that it keeps up with the parsers.
add_library(fuzz-targets OBJECT fuzz/Fuzzer.cpp)
target_link_libraries(fuzz-targets PUBLIC kernelpad_lab kernelpad_study kernelpad_formats kernelpad_protocol)
if(KERNELPAD_FUZZ)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz-targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
