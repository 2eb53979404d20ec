#pragma once

#include "core/base/Text.h"

namespace kernelpad {

/// 64 bits of FNV-1a in hexadecimal, to tell later whether a file still holds these bytes. Files store it, so it must
/// never change.
inline std::string checksumOf(std::string_view bytes)
{
    std::uint64_t sum = 0xcbf29ce484222325;
    for (const char byte : bytes)
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return format("{:016x}", sum);
}

} // namespace kernelpad
