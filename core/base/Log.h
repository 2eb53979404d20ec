#pragma once

#include "core/base/Text.h"

// With KERNELPAD_LOG=FILE in the environment, the program and its local helpers append lines such as this to the file:
//
//     2026-03-14T09:26:53.589793Z kernelpad-worker 4711 message: received Build, 412 bytes and 0 in blocks
//
// People attach the file to bug reports, so a line must never hold a source or the contents of a buffer.

namespace kernelpad {

constexpr auto logVariable = "KERNELPAD_LOG";

bool isLogging();

/// Writes one whole line. Any thread may call it.
void appendToLog(std::string_view topic, std::string_view text);

/// Formats nothing while logging is off. Test isLogging() first if the values themselves are costly to compute.
template<typename... Values>
void logEvent(std::string_view topic, fmt::format_string<Values...> pattern, Values &&...values)
{
    if (isLogging())
        appendToLog(topic, formatArguments(pattern, fmt::make_format_args(values...)));
}

} // namespace kernelpad
