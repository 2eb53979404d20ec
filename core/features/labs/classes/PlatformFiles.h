#pragma once

#include "core/features/labs/Grade.h"
#include "core/features/labs/classes/Roster.h"

// The files that a learning platform imports.
namespace kernelpad {

struct PlatformTarget
{
    LearningPlatform platform = LearningPlatform::None;
    std::optional<Roster> roster;
    std::string assignment; ///< Canvas's name for the assignment.

    std::vector<std::string> fileNames() const;
    /// Throws if the marks could go to the wrong assignment. Otherwise it returns what the instructor should know.
    std::string review(const Lab &lab) const;
    /// Their contents, in the order of fileNames(). A student without a mark keeps whatever the platform has.
    std::vector<std::string> contents(const Gradebook &gradebook) const;
};

} // namespace kernelpad
