kernelpad_library(script
    SOURCES Interpreter.cpp LuaValues.cpp Sandbox.cpp ScriptExecution.cpp ScriptQueue.cpp
    PUBLIC kernelpad_device
    PRIVATE Lua::Lua)
