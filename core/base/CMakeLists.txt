kernelpad_library(base
    SOURCES Files.cpp Outcome.cpp System.cpp Text.cpp TextFile.cpp Work.cpp
    PUBLIC Threads::Threads)
# Only fmt's headers: Text.cpp holds its one compiled copy, so the worker needs no libfmt beside it.
target_include_directories(kernelpad_base SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(Text.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)
