#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/compiled/GpuModel.h"
#include "core/features/compiled/Listing.h"
#include "core/languages/Language.h"

#include <nlohmann/json_fwd.hpp>

namespace kernelpad {

/// What a compiler has made of a kernel.
struct CompiledCode
{
    KernelInfo kernel;
    ResourceUse resources;
    CodeLanguage language = CodeLanguage::None;
    Listing listing;
    std::string note; ///< What the listing is, or why there is none.
    LineMap lines;
    std::string sourcePath; ///< What `lines` calls the main file.

    std::optional<GpuModel> gpu; ///< Set if the code is for a GPU of a known generation.
    bool isForTarget = false;    ///< The GPU is not the chosen device, so `kernel` has none of its limits.
    std::uint64_t groupSize = 0; ///< That of the project's launch; 0 if the driver chooses it.
    std::uint64_t localArgumentBytes = 0;

    /// "assembly", "PTX", "SASS" or "AMDGPU"; empty if there is no listing.
    std::string_view languageName() const;
    std::string text() const;
    /// All the local memory that a group takes.
    std::uint64_t localBytes() const;
    /// Nothing unless the GPU, the registers and the size are known.
    std::optional<Occupancy> occupancyFor(std::uint64_t size) const;
    /// Labels and values, in the order to show them.
    std::vector<std::pair<std::string, std::string>> facts() const;
};

using CompiledCodePtr = std::shared_ptr<const CompiledCode>;

/// The keys `facts` and `code`.
nlohmann::ordered_json jsonOf(const CompiledCode &code);

struct CompiledCodeRequest : LaunchRequest
{
    using Result = CompiledCodePtr;
    static constexpr auto name = "compiled-code";

    std::string target; ///< A GPU to compile for, such as "sm_90"; empty for the chosen device.
};

void execute(const JobScope<CompiledCodeRequest> &context);

} // namespace kernelpad
