#pragma once

#include "core/base/Outcome.h"

#include <nlohmann/json.hpp>

namespace kernelpad {

using Json = nlohmann::ordered_json;

/// The output of a subcommand, both as text and as JSON.
struct Report
{
    Outcome outcome;
    Json keys = Json::object(); ///< The keys that the subcommand adds to the `--json` output.
    std::string text;

    void addDiagnostics(const std::vector<Diagnostic> &diagnostics);
    /// Takes a failure's status and message, and keeps what was reported before it.
    void endWith(const Outcome &end);
    /// Prints the report and returns the exit code. In text form, diagnostics and failures go to standard error.
    int print(bool asJson) const;
};

/// Formats the rows as a text table. Every cell is right-aligned in its column, except the last of each row.
std::string alignedTable(const std::vector<std::vector<std::string>> &rows);

void writeIfAsked(const std::optional<std::string> &path, std::string_view contents);

} // namespace kernelpad
