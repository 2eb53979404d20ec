#include "core/base/Outcome.h"

#include <array>
#include <new>

namespace kernelpad {
namespace {

struct StatusFacts
{
    std::string_view name;
    int exitCode;
};

constexpr std::array<StatusFacts, 13> statuses{{
    {"ok", 0},
    {"mismatch", 1},
    {"findings", 1},
    {"partial", 6},
    {"bad-input", 2},
    {"io-error", 2},
    {"build-failed", 3},
    {"refused", 4},
    {"crashed", 4},
    {"timeout", 4},
    {"no-device", 5},
    {"slower", 1},
    {"cancelled", 130},
}};

} // namespace

std::string_view statusName(Status status)
{
    return statuses.at(static_cast<std::size_t>(status)).name;
}

int exitCode(Status status)
{
    return statuses.at(static_cast<std::size_t>(status)).exitCode;
}

std::string_view severityName(Severity severity)
{
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::string Diagnostic::position() const
{
    if (line == 0)
        return file;
    return column == 0 ? format("{}:{}", file, line) : format("{}:{}:{}", file, line, column);
}

Error::Error(Outcome outcome)
    : m_outcome(std::move(outcome))
{}

Error Error::within(std::string_view context) const
{
    Error error = *this;
    if (status() != Status::Cancelled)
        error.m_outcome.message = format("{}: {}", context, m_outcome.message);
    return error;
}

Error Error::aboutArgument(const std::string &name) const
{
    Error error = within(i18n("argument '{}'", name));
    error.m_outcome.argument = name;
    return error;
}

void throwIfStopped(const std::stop_token &stop)
{
    if (stop.stop_requested())
        fail(Status::Cancelled, "stopped");
}

Outcome attempt(const std::function<void()> &work)
{
    try {
        work();
        return {};
    } catch (const Error &error) {
        return error.outcome();
    } catch (const std::bad_alloc &) {
        return {Status::Refused, i18n("this computer has run out of memory")};
    } catch (const std::exception &error) {
        return {Status::Crashed, i18n("internal error: {}", error.what())};
    }
}

} // namespace kernelpad
