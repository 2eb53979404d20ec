kernelpad_library(worker
    SOURCES Listing.cpp Monitor.cpp Relay.cpp Server.cpp WholeTrace.cpp
    PRIVATE kernelpad_device kernelpad_protocol kernelpad_script)
