kernelpad_library(data
    SOURCES Buffer.cpp Bytes.cpp Comparison.cpp DeviceInfo.cpp ElementType.cpp ImageFormat.cpp Interval.cpp
        KernelInfo.cpp Scalar.cpp Statistics.cpp TypeLayout.cpp
    PUBLIC kernelpad_base)
