#pragma once

#include "core/project/Project.h"

namespace kernelpad {

/// A key of a project file with its value, as a new file would spell it.
struct SetupEntry
{
    enum class Kind {
        Single,
        List,
        Value, ///< An argument or an expectation, whose first part is its `value` even in the short form.
        Edits,
        Section, ///< Has no spelling of its own.
    };

    std::string key;
    std::string spelling;
    Kind kind = Kind::Single;
    std::vector<SetupEntry> parts;
};

/// The keys that are set, and then every section.
std::vector<SetupEntry> entriesOf(const Setup &setup, const std::string &source, bool saysBlock);

/// A project file's `text`, with only those keys changed in which it differs from the setup. Throws if it is broken.
std::string updatedSetupText(std::string_view text, const Setup &setup, const std::string &source, bool saysBlock);

} // namespace kernelpad
