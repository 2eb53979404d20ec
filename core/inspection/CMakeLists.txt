kernelpad_library(inspection
    SOURCES CallFaults.cpp Findings.cpp GroupSampler.cpp Inspection.cpp InspectionJson.cpp Provenance.cpp Replay.cpp RunCheck.cpp
        TracedLaunch.cpp
    PUBLIC kernelpad_project kernelpad_views
    PRIVATE nlohmann_json::nlohmann_json)
