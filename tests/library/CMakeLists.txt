add_executable(library-test LibraryTest.cpp)
target_link_libraries(library-test PRIVATE Kernelpad::Compute kernelpad_test_support GTest::gmock_main)
kernelpad_script_test(library $<TARGET_FILE:library-test>)

# A library with sanitizers can be loaded only by a program with them.
kernelpad_script_test(installed-library "${CMAKE_CURRENT_SOURCE_DIR}/outside.sh" "${PROJECT_BINARY_DIR}"
    "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
    "-DCMAKE_EXE_LINKER_FLAGS=$<$<BOOL:${KERNELPAD_SANITIZE}>:-fsanitize=address$<COMMA>undefined>")
