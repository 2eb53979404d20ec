#include "core/languages/opencl/OpenClLanguage.h"

#include "core/languages/opencl/BarrierBranches.h"
#include "core/languages/opencl/MissingFeatures.h"

namespace kernelpad {

namespace {

class OpenClLanguage : public Language
{
public:
    std::string_view name() const override { return "OpenCL C"; }
    std::string_view sourceEnding() const override { return ".cl"; }
    Terms terms() const override { return {}; }
    bool launchesGrids() const override { return false; }
    std::optional<std::string> replaceMissingHeader(std::string_view) const override { return {}; }
    void finishExpansion(Expansion &, const std::string &, const BuildOptions &) const override {}

    bool declaresKernel(std::string_view source) const override
    {
        return mentions(source, "__kernel") || contains(source, "kernel void") || mentions(source, "get_global_id");
    }

    CompileTarget targetFor(const ProgramSource &program, const DeviceInfo &device) const override
    {
        if (device.type == DeviceType::Simulator && needsLaterOpenCl(program))
            return CompileTarget::Simulator;
        const bool isAtRisk = device.quirks.miscompilesBarrierBranches && mayJumpBehindBarrier(program.text);
        return isAtRisk && device.takesSpir ? CompileTarget::Processor : CompileTarget::None;
    }

    std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                                  const ProgramSource &program) const override
    {
        return kernelpad::explainMissingFeature(error, device, program.options);
    }
};

} // namespace

const Language &openClLanguage()
{
    static const OpenClLanguage language;
    return language;
}

} // namespace kernelpad
