kernelpad_library(project
    SOURCES ArgumentTypes.cpp Carryover.cpp Draft.cpp InferredValues.cpp InputCache.cpp LaunchRules.cpp MemoryBudget.cpp Pins.cpp
        Plan.cpp Planner.cpp
        Project.cpp ProjectFile.cpp Recipe.cpp References.cpp Resolver.cpp SetupReader.cpp SetupWriter.cpp
        Scripts.cpp ScriptWriter.cpp SimProject.cpp SumTerms.cpp
        OutputGuard.cpp PossibleHeaders.cpp SetupUpdate.cpp TomlEditor.cpp
    PUBLIC kernelpad_notation kernelpad_source
    PRIVATE kernelpad_formats nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
