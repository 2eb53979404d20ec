kernelpad_library(project
    SOURCES Carryover.cpp Defaults.cpp InputCache.cpp LaunchRules.cpp MemoryBudget.cpp Plan.cpp Project.cpp
        ProjectFile.cpp Resolver.cpp SetupReader.cpp SetupWriter.cpp
    PUBLIC kernelpad_notation kernelpad_source
    PRIVATE kernelpad_formats tomlplusplus::tomlplusplus)
