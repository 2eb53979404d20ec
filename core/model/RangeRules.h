#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/KernelInfo.h"
#include "core/model/Range.h"

namespace kernelpad {

struct RangeFacts
{
    const KernelInfo &kernel;
    const Range &range;
    const DeviceInfo &device;
    std::vector<std::pair<std::string, double>> localArguments; ///< Each name with its size in bytes.
    /// How the sizes were written, if not as numbers.
    std::vector<std::string> globalTexts;
    std::vector<std::string> localTexts;
};

struct RangeProblem
{
    struct Fix
    {
        enum class Field { Global, Local, Offset };

        Field field = Field::Global;
        std::string label;
        std::string text;
    };

    std::string message; ///< Empty if there is no problem.
    std::vector<Fix> fixes;
};

/// Finds the first of OpenCL's rules that a launch breaks, and says how to mend it. A driver would give only an error
/// code.
RangeProblem checkRange(const RangeFacts &facts);

} // namespace kernelpad
