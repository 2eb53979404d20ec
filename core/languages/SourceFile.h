#pragma once

#include <string>
#include <vector>

namespace kernelpad {

/// One line as the preprocessor sees it, after joining those that end in a backslash.
struct LogicalLine
{
    int number = 0;
    std::vector<std::string> physical;
    std::string directive; ///< "include", or empty for code.
    std::string operand;

    bool opensBranch() const { return directive.starts_with("if"); }
    bool isPragmaOnce() const { return directive == "pragma" && operand == "once"; }
};

/// A source or a header without its comments, read as far as its directives.
struct SourceFile
{
    std::vector<LogicalLine> lines;
    std::string guard;        ///< The macro that keeps the file from being read twice, if any.
    bool guardIsOurs = false; ///< Stands in for `#pragma once`, which means nothing inside an expanded text.
    std::size_t guardLine = std::string::npos;

    /// `number` tells the guard of a file with `#pragma once` from those of the others.
    static SourceFile read(std::string_view text, std::size_t number);
};

} // namespace kernelpad
