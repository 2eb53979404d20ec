kernelpad_library(lab
    SOURCES Authoring.cpp Coursework.cpp Grade.cpp Gradebook.cpp Lab.cpp LabReader.cpp LabWriter.cpp ReportPage.cpp
        GradesFolder.cpp LabGuard.cpp Submission.cpp Validation.cpp
    PUBLIC kernelpad_study
    PRIVATE kernelpad_formats nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
