#pragma once

#include "core/base/Files.h"
#include "core/base/Work.h"
#include "core/model/Buffer.h"

// Values as binary files hold them: one after the other, without the padding that a device needs.
namespace kernelpad {

std::size_t packedSize(const ElementType &type);
void writePacked(const Buffer &buffer, const StagedFile::Sink &sink, const std::stop_token &stop,
                 const Progress &progress);

} // namespace kernelpad
