kernelpad_library(engine QT
    SOURCES Agreement.cpp Checker.cpp CompiledCode.cpp Contender.cpp Crew.cpp DeviceWorker.cpp Engine.cpp
        CountedRun.cpp Exam.cpp Exporter.cpp Grading.cpp Marker.cpp JobLane.cpp Jobs.cpp LaunchAnalyzer.cpp Launcher.cpp Pipeline.cpp Profiler.cpp Race.cpp Referee.cpp Results.cpp Roofline.cpp
        BuildAdvice.cpp CheckBudget.cpp CodeAnalyzer.cpp Miscompilation.cpp QuickChecker.cpp StepChecker.cpp
        ScriptChecker.cpp Simulation.cpp Stages.cpp Tuner.cpp TypeResolver.cpp WorkerPool.cpp
    PUBLIC kernelpad_export kernelpad_inspection kernelpad_lab kernelpad_study Qt6::Core
    PRIVATE kernelpad_formats kernelpad_protocol)
