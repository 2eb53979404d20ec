#include "app/Report.h"

#include "core/base/Files.h"
#include "core/base/System.h"

#include <cstdio>

namespace kernelpad {
namespace {

bool write(std::FILE *stream, std::string_view text)
{
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

} // namespace

Json Report::toJson() const
{
    Json object{{"status", statusName(outcome.status)}, {"message", outcome.message}, {"diagnostics", Json::array()}};
    for (const Diagnostic &diagnostic : outcome.diagnostics) {
        object["diagnostics"].push_back({{"file", diagnostic.file},
                                         {"line", diagnostic.line},
                                         {"column", diagnostic.column},
                                         {"severity", severityName(diagnostic.severity)},
                                         {"message", diagnostic.message}});
    }
    object.update(keys);
    return object;
}

std::string lineOf(const Json &json)
{
    // A kernel can print any bytes, and JSON holds only UTF-8.
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

void Report::addDiagnostics(const std::vector<Diagnostic> &diagnostics)
{
    outcome.diagnostics.insert(outcome.diagnostics.end(), diagnostics.begin(), diagnostics.end());
}

void Report::endWith(const Outcome &end)
{
    if (end.ok())
        return;
    std::vector<Diagnostic> earlier = std::move(outcome.diagnostics);
    outcome = end;
    outcome.diagnostics = std::move(earlier);
    addDiagnostics(end.diagnostics);
}

int Report::print(bool asJson) const
{
    for (const Diagnostic &diagnostic : asJson ? std::vector<Diagnostic>() : outcome.diagnostics) {
        write(stderr, format("{}{}{}: {}\n", diagnostic.position(), diagnostic.file.empty() ? "" : ": ",
                             severityName(diagnostic.severity), diagnostic.message));
    }
    const std::string ending = outcome.ok() && !outcome.message.empty() ? outcome.message + "\n" : "";
    if (!write(programExitCode && !asJson ? stderr : stdout, asJson ? lineOf(toJson()) : text + ending)) {
        write(stderr, format("kernelpad: cannot write the output: {}\n", systemError()));
        return exitCode(Status::IoError);
    }
    if (!asJson && !outcome.ok())
        write(stderr, format("kernelpad: {}\n", outcome.message));
    return programExitCode.value_or(0) != 0 ? *programExitCode : exitCode(outcome.status);
}

std::string alignedTable(const std::vector<std::vector<std::string>> &rows)
{
    const auto widthOf = [](const std::string &text) {
        return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
    };
    std::map<std::size_t, std::ptrdiff_t> widths;
    for (const auto &row : rows) {
        for (std::size_t column = 0; column + 1 < row.size(); ++column)
            widths[column] = std::max(widths[column], widthOf(row[column]));
    }
    std::string text;
    for (const auto &row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            text +=
                std::string(2 + std::max<std::ptrdiff_t>(0, widths[column] - widthOf(row[column])), ' ') + row[column];
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

void writeIfAsked(const std::optional<std::string> &path, std::string_view contents)
{
    if (path)
        StagedFile(*path, contents).commit();
}

} // namespace kernelpad
