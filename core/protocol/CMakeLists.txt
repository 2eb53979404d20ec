kernelpad_library(protocol
    SOURCES Bubblewrap.cpp Channel.cpp HelperCommand.cpp Messages.cpp Spawn.cpp Watchdog.cpp WorkerProcess.cpp
    PUBLIC kernelpad_data
    PRIVATE nlohmann_json::nlohmann_json)
