kernelpad_library(data
    SOURCES Buffer.cpp Bytes.cpp Comparison.cpp DataScale.cpp DeviceChoice.cpp DeviceInfo.cpp ElementType.cpp ImageFormat.cpp IndexSpace.cpp
        Interval.cpp KernelInfo.cpp MemoryModel.cpp RangeRules.cpp Scalar.cpp Statistics.cpp SumAllowances.cpp Timeline.cpp
        Trace.cpp TypeLayout.cpp
    PUBLIC kernelpad_base)
