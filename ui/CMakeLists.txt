add_library(kernelpad_ui INTERFACE)
