# Settings that every target shares.

option(KERNELPAD_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

option(KERNELPAD_FUZZ "Build for libFuzzer, which needs clang" OFF)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this sloppiness ccache passes over every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env
        "CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime" "${CCACHE_PROGRAM}")
endif()

include_directories("${PROJECT_SOURCE_DIR}")
add_compile_definitions(QT_NO_NARROWING_CONVERSIONS_IN_CONNECT QT_DISABLE_DEPRECATED_BEFORE=0x050F00)
# Contraction into fused multiply-adds would make fills differ between machines.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow=local -Wnon-virtual-dtor -Woverloaded-virtual
    -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports both falsely inside std::string and std::optional.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wno-subobject-linkage) # It takes a source that is compiled with its folder for a header.
endif()
if(KERNELPAD_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

if(KERNELPAD_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# kernelpad_sources(TARGET [TOGETHER] FOLDER...) gives a target the sources of those folders, apart from Main.cpp. With
# TOGETHER, each folder's subfolders count as part of it.
#
# Most of a source's compile time goes into the libraries' headers, so each folder is compiled as one file. A name that
# is private to a source must therefore be unique in its folder.
function(kernelpad_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "TOGETHER" "" "")
    set(search GLOB)
    if(arg_TOGETHER)
        set(search GLOB_RECURSE)
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(folder ${arg_UNPARSED_ARGUMENTS})
        cmake_path(ABSOLUTE_PATH folder NORMALIZE OUTPUT_VARIABLE path)
        cmake_path(APPEND path "*.cpp")
        file(${search} sources CONFIGURE_DEPENDS "${path}")
        list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
        string(MAKE_C_IDENTIFIER "${folder}" group)
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
        target_sources(${target} PRIVATE ${sources})
    endforeach()
endfunction()

# kernelpad_library(NAME [QT] FOLDERS ... [PUBLIC ...] [PRIVATE ...]) makes the static library kernelpad_NAME.
function(kernelpad_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "" "FOLDERS;PUBLIC;PRIVATE")
    add_library(kernelpad_${name} STATIC)
    kernelpad_sources(kernelpad_${name} ${arg_FOLDERS})
    target_link_libraries(kernelpad_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    if(arg_QT)
        set_target_properties(kernelpad_${name} PROPERTIES AUTOMOC ON)
    endif()
endfunction()
