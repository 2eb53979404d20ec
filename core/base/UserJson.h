#pragma once

#include "core/base/Outcome.h"

#include <nlohmann/json.hpp>

namespace kernelpad {

/// Parses JSON that may be anything. Deep nesting is refused, since copying such a value would overflow the stack.
inline nlohmann::ordered_json parseShallow(std::string_view text, const std::stop_token &stop = {})
{
    return nlohmann::ordered_json::parse(
        text, [&](int depth, nlohmann::ordered_json::parse_event_t, nlohmann::ordered_json &) {
            throwIfStopped(stop);
            if (depth > 20)
                fail(Status::BadInput, "it is nested too deeply");
            return true;
        });
}

/// Returns what `read` does. If the JSON library throws, this throws an error that has `verdict` and then the cause.
template<typename Read>
auto explainingJsonErrors(std::string_view verdict, Read read)
{
    try {
        return read();
    } catch (const nlohmann::ordered_json::exception &error) {
        const std::string_view cause = error.what();
        fail(Status::BadInput, "{}: {}", verdict, shortened(trimmed(cause.substr(cause.find(']') + 1)), 200));
    }
}

} // namespace kernelpad
