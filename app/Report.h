#pragma once

#include "core/engine/LaunchRequest.h"
#include "core/engine/Results.h"

#include <nlohmann/json.hpp>

namespace kernelpad {

using Json = nlohmann::ordered_json;

/// The output of a subcommand, both as text and as JSON.
struct Report
{
    Outcome outcome;
    Json keys = Json::object(); ///< The keys that the subcommand adds to the `--json` output.
    std::string text;
    /// Set if the subcommand has run another program, which keeps the standard output and the exit code for itself.
    std::optional<int> programExitCode;
    /// What `run` has launched, for the Python package.
    std::optional<LaunchRequest> request;
    BuildResultPtr build;
    RunResultPtr result;

    Json toJson() const;
    void addDiagnostics(const std::vector<Diagnostic> &diagnostics);
    /// Takes a failure's status and message, and keeps what was reported before it.
    void endWith(const Outcome &end);
    /// Prints the report and returns the exit code. In text form, diagnostics and failures go to standard error.
    int print(bool asJson) const;
};

std::string lineOf(const Json &json);

/// Formats the rows as a text table. Every cell is right-aligned in its column, except the last of each row.
std::string alignedTable(const std::vector<std::vector<std::string>> &rows);

void writeIfAsked(const std::optional<std::string> &path, std::string_view contents);

} // namespace kernelpad
