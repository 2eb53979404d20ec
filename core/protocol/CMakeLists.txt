kernelpad_library(protocol
    SOURCES Channel.cpp Messages.cpp WorkerProcess.cpp
    PUBLIC kernelpad_data
    PRIVATE nlohmann_json::nlohmann_json)
