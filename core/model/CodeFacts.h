#pragma once

#include "core/base/Outcome.h"

// What the editor asks about a source, and what it is told.
namespace kernelpad {

/// A position in a source. In messages to and from the analyzer, `file` is empty and lines are those of the expanded
/// source.
struct CodePlace
{
    std::string file;
    int line = 0;   ///< From 1; 0 when unknown.
    int column = 0; ///< In bytes, from 1.

    bool operator==(const CodePlace &) const = default;
};

/// A replacement within one line. The analyzer uses line 0 for the top of the main file.
struct CodeEdit
{
    CodePlace place;
    int length = 0; ///< The number of bytes that are replaced.
    std::string text;
};

/// A classic mistake, explained.
struct CodeHint
{
    /// The mistakes that the engine treats specially.
    enum class Kind { Other, PrintfFormat, UndefinedFunction };

    CodePlace place;
    Severity severity = Severity::Error;
    std::string message;
    std::string fix; ///< What the edits do, in a few words.
    /// The edits, in the order of the source. Empty if only the author can mend the mistake.
    std::vector<CodeEdit> edits;
    Kind kind = Kind::Other;
    std::string name; ///< The name of the undefined function.
};

enum class SymbolKind { Variable, Function, Kernel, Type, Macro };

struct CodeSymbol
{
    SymbolKind kind = SymbolKind::Variable;
    std::string name;
    std::string declaration; ///< "float scale(float x)"
    CodePlace place;
};

struct CodeQuestion
{
    enum class Kind {
        Review,   ///< Asks for the diagnostics, the hints, and the symbols at the top level.
        Complete, ///< Asks for the symbols that could start at the place.
        Describe, ///< Asks for the symbol that is named at the place, with the place of its definition.
    };

    Kind kind = Kind::Review;
    CodePlace place;
};

struct CodeAnswer
{
    std::vector<Diagnostic> diagnostics;
    std::vector<CodeHint> hints;
    std::vector<CodeSymbol> symbols;
};

} // namespace kernelpad
