#pragma once

#include "core/base/Outcome.h"

#include <nlohmann/json.hpp>

namespace kernelpad {

using Json = nlohmann::ordered_json;

/// What a subcommand has to say, in both of its forms.
struct Report
{
    Outcome outcome;
    Json keys = Json::object(); ///< The subcommand's own, for `--json`.
    std::string text;

    void addDiagnostics(const std::vector<Diagnostic> &diagnostics);
    /// Takes a failure's status and message, and keeps what was reported before it.
    void endWith(const Outcome &end);
    /// Returns the exit code. As text, diagnostics and failures go to standard error.
    int print(bool asJson) const;
};

/// The cells right-aligned in their columns, except the last of each row.
std::string alignedTable(const std::vector<std::vector<std::string>> &rows);

void writeIfAsked(const std::optional<std::string> &path, std::string_view contents);

} // namespace kernelpad
