#pragma once

#include <string>

namespace kernelpad {

class Document;

/// Renames a script's buffer and its expectation. An empty `name` adds a buffer instead, and an empty `newName` removes
/// one. Throws if `newName` is not a valid name, or is already in use.
void renameScriptBuffer(Document &document, const std::string &name, const std::string &newName);

} // namespace kernelpad
