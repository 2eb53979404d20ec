kernelpad_library(engine QT
    SOURCES DeviceChoice.cpp DeviceWorker.cpp Engine.cpp JobLane.cpp Jobs.cpp Launcher.cpp Pipeline.cpp Results.cpp
        TypeResolver.cpp WorkerPool.cpp
    PUBLIC kernelpad_project Qt6::Core
    PRIVATE kernelpad_formats kernelpad_protocol)
