#include "core/languages/opencl/OpenClLanguage.h"

#include "core/languages/opencl/BuildLog.h"
#include "core/languages/opencl/MissingFeatures.h"
#include "core/languages/opencl/ResourceUse.h"

namespace kernelpad {

namespace {

class OpenClLanguage : public Language
{
public:
    std::string_view sourceEnding() const override { return ".cl"; }

    std::vector<Diagnostic> parseBuildLog(std::string_view log, const LineMap &lines) const override
    {
        return kernelpad::parseBuildLog(log, lines);
    }

    ResourceUse parseResourceUse(std::string_view log, std::string_view kernel) const override
    {
        return kernelpad::parseResourceUse(log, kernel);
    }

    std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                                  std::string_view options) const override
    {
        return kernelpad::explainMissingFeature(error, device, options);
    }
};

} // namespace

const Language &openClLanguage()
{
    static const OpenClLanguage language;
    return language;
}

} // namespace kernelpad
