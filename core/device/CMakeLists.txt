kernelpad_library(device
    SOURCES Device.cpp Drivers.cpp Execution.cpp GuardedBuffer.cpp OpenCl.cpp Program.cpp
    PUBLIC kernelpad_data OpenCL::OpenCL)
