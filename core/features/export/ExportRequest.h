#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/export/Export.h"

namespace kernelpad {

struct ExportedFunction
{
    std::filesystem::path file;

    /// "wrote …, which has the function …"
    std::string text() const
    {
        return i18n("wrote {}, which has the function {}", file.string(), file.stem().string());
    }
};

/// Writes a host program or a function, and reports notes on it. A script is run first, to record its commands.
struct ExportRequest : LaunchRequest
{
    using Result = ExportedFunction; ///< A program has no result.
    static constexpr auto name = "export";

    ExportOptions exporting;
};

void execute(const JobScope<ExportRequest> &context);

} // namespace kernelpad
