kernelpad_library(device
    SOURCES CacheFlusher.cpp CommandLog.cpp Device.cpp DeviceImage.cpp DeviceMemory.cpp Drivers.cpp Execution.cpp GuardedBuffer.cpp
        KernelExecution.cpp Launching.cpp MachineCode.cpp Macros.cpp OpenCl.cpp Program.cpp Simulator.cpp ThreadPins.cpp
    PUBLIC kernelpad_data OpenCL::OpenCL
    PRIVATE kernelpad_source ${CMAKE_DL_LIBS})
