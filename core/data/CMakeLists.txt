kernelpad_library(data
    SOURCES Buffer.cpp Bytes.cpp Comparison.cpp DeviceInfo.cpp ElementType.cpp ImageFormat.cpp IndexSpace.cpp
        Interval.cpp KernelInfo.cpp MemoryModel.cpp Scalar.cpp Statistics.cpp Trace.cpp TypeLayout.cpp
    PUBLIC kernelpad_base)
