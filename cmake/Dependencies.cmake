find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Gui Widgets PrintSupport) # QCustomPlot needs PrintSupport found
find_package(QCustomPlotQt6 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(SQLite3 3.36 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip>=1.6) # Its CMake file also demands its command-line tools.
pkg_check_modules(libxml2 REQUIRED IMPORTED_TARGET libxml-2.0)

# The library for the difference between two texts is only headers.
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
add_library(dtl::dtl INTERFACE IMPORTED)
set_target_properties(dtl::dtl PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${DTL_INCLUDE_DIR}")

# QScintilla ships no CMake or pkg-config file.
find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
add_library(QScintilla::QScintilla UNKNOWN IMPORTED)
set_target_properties(QScintilla::QScintilla PROPERTIES
    IMPORTED_LOCATION "${QSCINTILLA_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${QSCINTILLA_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES Qt6::Widgets)

# The build of Lua that raises errors as C++ exceptions, so that destructors run. It is linked in, so that the worker
# can be copied alone.
find_path(LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)
find_library(LUA_LIBRARY NAMES liblua5.4-c++.a lua5.4-c++ REQUIRED)
add_library(Lua::Lua UNKNOWN IMPORTED)
set_target_properties(Lua::Lua PROPERTIES
    IMPORTED_LOCATION "${LUA_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${LUA_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES ${CMAKE_DL_LIBS})

# Without clang there is no analyzer, so nothing is inferred, and named types cannot be looked up.
set(KERNELPAD_LLVM_FOLDER /usr/lib/llvm-15 CACHE PATH "Where libclang is installed")
file(GLOB clang_header_folders "${KERNELPAD_LLVM_FOLDER}/lib/clang/*/include")
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS "${KERNELPAD_LLVM_FOLDER}/include")
find_path(LIBCLANG_HEADER_FOLDER opencl-c-base.h HINTS ${clang_header_folders})
find_library(LIBCLANG_LIBRARY clang HINTS "${KERNELPAD_LLVM_FOLDER}/lib")
find_library(CLANG_LLVM_LIBRARY LLVM PATHS "${KERNELPAD_LLVM_FOLDER}/lib" NO_DEFAULT_PATH)
if(LIBCLANG_INCLUDE_DIR AND LIBCLANG_HEADER_FOLDER AND LIBCLANG_LIBRARY AND EXISTS "${LIBCLANG_INCLUDE_DIR}/llvm/IR/Module.h")
    # libclang makes no code. The parts that do are linked in, which is far smaller than libclang-cpp.
    set(clang_parts CodeGen Frontend Driver Parse Serialization Sema Edit Analysis ASTMatchers AST Lex Support Basic)
    list(TRANSFORM clang_parts REPLACE "(.+)" "${KERNELPAD_LLVM_FOLDER}/lib/libclang\\1.a")
    add_library(Clang::Compiler INTERFACE IMPORTED)
    set_target_properties(Clang::Compiler PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${LIBCLANG_INCLUDE_DIR}"
        INTERFACE_LINK_LIBRARIES "${clang_parts};${CLANG_LLVM_LIBRARY}"
        INTERFACE_LINK_OPTIONS -Wl,--gc-sections)
    add_library(LibClang::LibClang UNKNOWN IMPORTED)
    set_target_properties(LibClang::LibClang PROPERTIES
        IMPORTED_LOCATION "${LIBCLANG_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${LIBCLANG_INCLUDE_DIR}")
else()
    message(WARNING "libclang or its LLVM's headers were not found, so kernelpad-analyzer is not built")
endif()

# Without Oclgrind's headers there is no tracer, and only Check and the inspector miss it.
set(KERNELPAD_OCLGRIND_LLVM_FOLDER /usr/lib/llvm-14 CACHE PATH "Where the LLVM that Oclgrind was built with is installed")
find_path(OCLGRIND_INCLUDE_DIR oclgrind/Plugin.h)
find_library(OCLGRIND_LIBRARY oclgrind)
find_path(OCLGRIND_LLVM_INCLUDE_DIR llvm/IR/Module.h PATHS "${KERNELPAD_OCLGRIND_LLVM_FOLDER}/include" NO_DEFAULT_PATH)
find_library(OCLGRIND_LLVM_LIBRARY LLVM PATHS "${KERNELPAD_OCLGRIND_LLVM_FOLDER}/lib" NO_DEFAULT_PATH)
if(OCLGRIND_INCLUDE_DIR AND OCLGRIND_LIBRARY AND OCLGRIND_LLVM_INCLUDE_DIR AND OCLGRIND_LLVM_LIBRARY)
    add_library(Oclgrind::Oclgrind UNKNOWN IMPORTED)
    set_target_properties(Oclgrind::Oclgrind PROPERTIES
        IMPORTED_LOCATION "${OCLGRIND_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${OCLGRIND_INCLUDE_DIR};${OCLGRIND_LLVM_INCLUDE_DIR}"
        INTERFACE_LINK_LIBRARIES "${OCLGRIND_LLVM_LIBRARY}")
else()
    message(WARNING "Oclgrind's or LLVM's headers were not found, so the tracer is not built")
endif()

if(BUILD_TESTING)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    find_package(GTest REQUIRED)
endif()
