#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

struct ReportPicture
{
    std::string caption;
    std::string base64Png;
};

/// One HTML file, with no script and nothing from elsewhere: the verdicts, the counted work as a chart, the `pictures`,
/// the sources, and what they were built for and with.
std::string reportPage(const Gradebook &gradebook, const Grade &grade, const std::vector<ReportPicture> &pictures = {});

} // namespace kernelpad
