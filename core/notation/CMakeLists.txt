kernelpad_library(notation
    SOURCES Compiler.cpp Expression.cpp Fill.cpp Functions.cpp Operators.cpp Random.cpp Tokens.cpp Value.cpp
    PUBLIC kernelpad_data)
