#pragma once

#include "core/data/Buffer.h"

// Values as binary files hold them: one after the other, without the padding that a device needs.
namespace kernelpad {

std::size_t packedSize(const ElementType &type);
/// `packed` holds whole elements, and `out` has room for them.
void unpack(std::string_view packed, const ElementType &type, std::byte *out);
void appendPacked(const Buffer &buffer, std::string &out);

} // namespace kernelpad
