#pragma once

#include "core/base/Text.h"

#include <exception>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace kernelpad {

enum class Status {
    Ok,
    Mismatch,
    Findings,
    Partial,
    BadInput,
    IoError,
    BuildFailed,
    Refused,
    Crashed,
    Timeout,
    NoDevice,
    Slower,
    Cancelled,
};

/// The status's name in `--json` output, such as "build-failed".
std::string_view statusName(Status status);
int exitCode(Status status);

enum class Severity { Error, Warning, Note };

std::string_view severityName(Severity severity);

struct Diagnostic
{
    std::string file; ///< Empty when there is no position.
    int line = 0;     ///< From 1; 0 when unknown.
    int column = 0;   ///< In bytes, from 1; 0 when unknown.
    Severity severity = Severity::Error;
    std::string message;

    /// "file:line:column", with what is unknown left out.
    std::string position() const;
    bool operator==(const Diagnostic &) const = default;
};

/// The failures that some caller must tell apart from others of the same status. No code may test a message's wording.
enum class FailureKind {
    Other,
    OutsideBuffer,        ///< A kernel read or wrote outside the buffer that `argument` names.
    MissingBuffer,        ///< A script asked for the buffer that `argument` names, and the project has none.
    DiffersFromReference, ///< A tuned configuration's output differs from that of the reference configuration.
    AwaitsPython,         ///< A value comes from Python, which only a command of the user's may call.
    UntrustedPython,      ///< The user has not yet agreed to run the Python file whose path is in `argument`.
};

/// How something ended, with the cause if it failed.
struct Outcome
{
    Status status = Status::Ok;
    std::string message;
    std::vector<Diagnostic> diagnostics;
    FailureKind kind = FailureKind::Other;
    std::string argument; ///< The name of the kernel's argument that the failure is about, if there is one.
    /// The part of the message that guesses at the cause. It is taken out once the cause is known.
    std::string guess;

    bool ok() const { return status == Status::Ok; }
    bool operator==(const Outcome &) const = default;
};

/// Carries a failure out of a stage. It becomes a value again, through attempt(), before it crosses a thread.
class Error : public std::exception
{
public:
    explicit Error(Outcome outcome);

    const Outcome &outcome() const { return m_outcome; }
    Status status() const { return m_outcome.status; }
    const char *what() const noexcept override { return m_outcome.message.c_str(); }

    /// The same failure, as "context: message". A cancellation stays as it is.
    Error within(std::string_view context) const;
    /// The same failure, as "argument 'x': message", and with the name in `argument`.
    Error aboutArgument(const std::string &name) const;

private:
    Outcome m_outcome;
};

template<typename... Values>
[[noreturn]] void fail(Status status, fmt::format_string<Values...> pattern, Values &&...values)
{
    throw Error({status, formatTranslated(pattern, fmt::make_format_args(values...))});
}

/// Runs `work`, and puts `context` before the message of any Error.
template<typename Work>
auto within(std::string_view context, Work &&work)
{
    try {
        return work();
    } catch (const Error &error) {
        throw error.within(context);
    }
}

void throwIfStopped(const std::stop_token &stop);

/// Runs `work` and turns whatever it throws into an outcome.
Outcome attempt(const std::function<void()> &work);

} // namespace kernelpad
