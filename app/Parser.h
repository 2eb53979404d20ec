#pragma once

#include "app/Flags.h"

namespace kernelpad {

class Console;
struct Report;

using Subcommand = void (*)(const Flags &, Console &, Report &);

struct ParsedLine
{
    Flags flags;
    Subcommand subcommand = nullptr; ///< Null for the window.
    bool isWellFormed = false;       ///< If it is not, or if it asks for help, the report has the answer.
};

/// Reads the words that follow the program's name.
ParsedLine parseLine(const std::vector<std::string> &words, Report &report);

} // namespace kernelpad
