#pragma once

#include "core/features/labs/Grade.h"

// What an instructor should know about a class as a whole.
namespace kernelpad {

struct CommonFault
{
    std::string cause;
    std::size_t students = 0;
    const Grade *example = nullptr;
};

/// Each marked student counts once, with the first failure. The commonest comes first.
std::vector<CommonFault> commonFaults(const Gradebook &gradebook);
std::string summaryText(const Gradebook &gradebook);
/// The summary as a part of a page.
std::string summaryHtml(const Gradebook &gradebook);
std::string summaryPage(const Gradebook &gradebook);

} // namespace kernelpad
