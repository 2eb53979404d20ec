#pragma once

#include <string>

namespace kernelpad {

class Document;

/// Adds one of a script's buffers if `name` is empty, removes it if `newName` is, and otherwise renames it with its
/// expectation. Throws if the new name is none, or is taken.
void renameScriptBuffer(Document &document, const std::string &name, const std::string &newName);

} // namespace kernelpad
