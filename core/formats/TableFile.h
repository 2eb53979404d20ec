#pragma once

#include "core/base/Files.h"
#include "core/formats/DataFile.h"

// CSV, TSV and plain text, to and from buffers.

namespace kernelpad {

/// `contents` are decoded as a TextFile is. A header that names each of the type's lanes decides their order.
LoadedData readTable(std::string_view contents, const DataRequest &request);

/// Writes a line for each row, or for each element of a one-dimensional buffer. Returns a note for whatever would not
/// read back the same.
std::vector<std::string> writeTable(const Buffer &buffer, char separator, const StagedFile::Sink &sink,
                                    const std::stop_token &stop, const Progress &progress);

} // namespace kernelpad
