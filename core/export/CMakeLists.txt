kernelpad_library(export
    SOURCES CppProgram.cpp Export.cpp HostProgram.cpp PythonProgram.cpp
    PUBLIC kernelpad_project)
