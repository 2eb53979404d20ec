add_compile_options(-O0) # Tests spend their time in the product, and compile much faster this way.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF) # Qt adds -fPIC, and a precompiled header serves only one setting.
add_compile_options(-fPIC)
set(cache "${CMAKE_CURRENT_BINARY_DIR}/cache")
add_compile_definitions(SOURCE_ROOT="${PROJECT_SOURCE_DIR}" BINARY_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    CACHE_FOLDER="${cache}")

# Drivers that misbehave as soon as the ICD loader opens them.
foreach(fault crashing hanging)
    add_library(${fault}-driver MODULE support/FaultyDriver.cpp)
    target_compile_definitions(${fault}-driver PRIVATE DRIVER_HANGS=$<STREQUAL:${fault},hanging>)
    set_target_properties(${fault}-driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
add_executable(lying-launcher support/LyingLauncher.cpp)
target_link_libraries(lying-launcher PRIVATE kernelpad_ipc nlohmann_json::nlohmann_json)

add_library(kernelpad_test_support STATIC support/SshServer.cpp support/Support.cpp)
target_link_libraries(kernelpad_test_support PUBLIC kernelpad_formats Qt6::Core)

# Every test of the core and of the command line is found by asking the program.
include(GoogleTest)
add_executable(core-tests core/Main.cpp)
kernelpad_sources(core-tests TOGETHER core)
kernelpad_sources(core-tests TOGETHER app)
target_link_libraries(core-tests PRIVATE kernelpad_test_support kernelpad_features kernelpad_inference kernelpad_display
    kernelpad_runtimes Qt6::Gui GTest::gmock nlohmann_json::nlohmann_json)
add_dependencies(core-tests kernelpad crashing-driver hanging-driver)
gtest_discover_tests(core-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

# Each file of the window's tests is one test, named window.Editor for EditorTest.cpp.
add_executable(window-tests ui/Main.cpp support/WindowDriver.cpp)
kernelpad_sources(window-tests ui)
set_target_properties(window-tests PROPERTIES AUTOMOC ON)
target_link_libraries(window-tests PRIVATE kernelpad_ui kernelpad_test_support QCustomPlotQt6::QCustomPlotQt6 Qt6::DBus
    Qt6::PrintSupport Qt6::Test)
target_compile_definitions(window-tests PRIVATE LINGUIST_FOLDER="${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS}")
add_dependencies(window-tests kernelpad lying-launcher)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/ui" ui/*Test.cpp)
list(TRANSFORM suites REPLACE "Test\\.cpp$" "")
foreach(suite ${suites})
    add_test(NAME window.${suite} COMMAND window-tests ${suite}Test)
endforeach()

# kernelpad_script_test(NAME COMMAND...) gives a script the isolation that IsolatedHome gives the test programs.
function(kernelpad_script_test name)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E env --unset=OCL_ICD_VENDORS --unset=OCL_ICD_FILENAMES
        --unset=RUSTICL_ENABLE QT_QPA_PLATFORM=offscreen DBUS_SESSION_BUS_ADDRESS=disabled: "XDG_CACHE_HOME=${cache}"
        "XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/data/${name}"
        "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/config/${name}" ${ARGN})
endfunction()

kernelpad_script_test(slurm "${CMAKE_CURRENT_SOURCE_DIR}/remote/slurm.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77)
if(NOT KERNELPAD_SANITIZE)
    kernelpad_script_test(packages "${CMAKE_CURRENT_SOURCE_DIR}/package/packages.sh" "${PROJECT_BINARY_DIR}")
    kernelpad_script_test(archive "${CMAKE_CURRENT_SOURCE_DIR}/package/archive.sh" "${PROJECT_BINARY_DIR}")
endif()
kernelpad_script_test(python-package "${CMAKE_CURRENT_SOURCE_DIR}/python/run.sh" $<TARGET_FILE:kernelpad>)
add_subdirectory(library)
add_test(NAME layers COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/tools/layers_test.py")

# It is compiled in every build, so that it keeps up with the parsers.
add_library(fuzz-targets OBJECT fuzz/Fuzzer.cpp)
target_link_libraries(fuzz-targets PUBLIC kernelpad_features)
if(KERNELPAD_FUZZ)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz-targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
