kernelpad_library(data
    SOURCES Buffer.cpp Bytes.cpp Comparison.cpp DeviceInfo.cpp ElementType.cpp KernelInfo.cpp Scalar.cpp Statistics.cpp
    PUBLIC kernelpad_base)
