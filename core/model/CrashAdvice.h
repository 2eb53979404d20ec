#pragma once

#include <array>
#include <string_view>

// What a crash's message ends with while its cause is only guessed. It is taken out again once Check knows the cause.
namespace kernelpad::crash_advice {

constexpr std::string_view beforeBuffer = ". Look for an index that becomes negative";
constexpr std::string_view pastBuffer = ". Add a bounds check, or make the buffer larger or the launch smaller";
constexpr std::string_view memoryFault =
    ". The usual causes are an index far outside a buffer or array, a huge private array, and recursion";
constexpr std::string_view aborted = ". The usual cause is a write outside a local or private array";

inline constexpr std::array all{beforeBuffer, pastBuffer, memoryFault, aborted};

} // namespace kernelpad::crash_advice
