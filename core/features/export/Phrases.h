#pragma once

#include <string_view>

namespace kernelpad {

/// The fixed text of an exported program that depends on the runtime that it calls.
struct Phrases
{
    std::string_view head;   ///< The end of the opening comment, and the runtime's includes or imports.
    std::string_view basics; ///< The functions that every program has.
    /// These three are functions that only some programs need.
    std::string_view images;
    std::string_view fill;
    std::string_view resize;
    std::string_view start;     ///< The start of main().
    std::string_view useModule; ///< Swaps the built program for HostProgram::moduleFile, on the driver that needs it.
    std::string_view launchNote;
    std::string_view finish; ///< The statement that waits for all commands.
    std::string_view catches;
    std::string_view buffer;     ///< The type of a buffer.
    std::string_view nullBuffer; ///< The argument for a null pointer.
    /// What calls pass before their other arguments, with a comma.
    std::string_view context;
    std::string_view queue;
};

extern const Phrases openClInCpp;
extern const Phrases openClInPython;
extern const Phrases cudaInCpp;
extern const Phrases cudaInPython;

} // namespace kernelpad
