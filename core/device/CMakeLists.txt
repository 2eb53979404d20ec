kernelpad_library(device
    SOURCES Device.cpp DeviceImage.cpp Drivers.cpp Execution.cpp GuardedBuffer.cpp Macros.cpp OpenCl.cpp Program.cpp
    PUBLIC kernelpad_data OpenCL::OpenCL)
