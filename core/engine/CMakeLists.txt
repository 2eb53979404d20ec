kernelpad_library(engine QT
    SOURCES DeviceChoice.cpp DeviceWorker.cpp Engine.cpp JobLane.cpp Pipeline.cpp Results.cpp WorkerPool.cpp
    PUBLIC kernelpad_project Qt6::Core
    PRIVATE kernelpad_formats kernelpad_protocol)
