kernelpad_library(notation
    SOURCES Bits.cpp Compiler.cpp Expression.cpp Fill.cpp Formula.cpp Functions.cpp Operators.cpp Random.cpp Tokens.cpp Value.cpp
    PUBLIC kernelpad_data)
target_compile_options(kernelpad_notation PRIVATE $<$<CONFIG:Release>:-O3>) # GCC vectorises few loops below this.
