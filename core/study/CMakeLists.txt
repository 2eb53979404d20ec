kernelpad_library(study
    SOURCES Ceilings.cpp History.cpp Journal.cpp Json.cpp Measurements.cpp Options.cpp Rivals.cpp Space.cpp Tables.cpp
        Database.cpp HistoryFile.cpp
        ConstraintBounds.cpp SpaceSearch.cpp
    PUBLIC kernelpad_project
    PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3)
