#include "core/helpers/simulator/ImageAccess.h"

#include "core/base/Text.h"

#include <cmath>

namespace kernelpad::tracer {

namespace {

using Fault = Incident::ImageFault;
using Addressing = Sampler::Addressing;

/// From the bits of OpenCL C's constants.
Sampler samplerIn(const oclgrind::TypedValue &value)
{
    const std::uint64_t bits =
        static_cast<const llvm::ConstantInt *>(loadAs<const void *>(reinterpret_cast<const std::byte *>(value.data)))
            ->getZExtValue();
    return {(bits & 1) != 0, static_cast<Addressing>(bits >> 1 & 7), (bits & 0x20) != 0};
}

std::optional<Fault> faultOfSampler(const Sampler &sampler, PixelFamily family, bool hasIntegerCoordinates)
{
    const bool repeats = sampler.addressing >= Addressing::Repeat;
    if (sampler.isLinear && family != PixelFamily::Float)
        return Fault::FilteredIntegers;
    if (!hasIntegerCoordinates)
        return repeats && !sampler.isNormalized ? std::optional(Fault::RepeatedUnnormalized) : std::nullopt;
    if (sampler.isNormalized)
        return Fault::IntegersNormalized;
    if (sampler.isLinear)
        return Fault::IntegersFiltered;
    return repeats ? std::optional(Fault::IntegersRepeated) : std::nullopt;
}

} // namespace

std::optional<Incident> faultOfImageAccess(const Site &site, const oclgrind::WorkItem &workItem, const Launch &launch,
                                           std::uint32_t object)
{
    const auto &call = llvm::cast<llvm::CallInst>(*site.instruction);
    const LaunchArgument &argument = launch.arguments[object];
    const ImageDescription &image = argument.image;
    const auto misuse = [&](Fault fault, std::string text) {
        return Incident{.cause = Incident::Cause::ImageUse,
                        .object = object,
                        .value = static_cast<std::int64_t>(fault),
                        .limit = static_cast<std::uint64_t>(image.format.family()),
                        .text = std::move(text)};
    };

    const bool isRead = site.builtIn.starts_with("read");
    for (const LaunchArgument &other : launch.arguments) {
        if (!isRead && image.isRead && other.binding == Binding::Alias && other.aliasOf == object)
            return misuse(Fault::ReadAndWritten, other.name);
    }
    const PixelFamily family = site.builtIn.ends_with("ui")  ? PixelFamily::Unsigned
                               : site.builtIn.ends_with('i') ? PixelFamily::Signed
                                                             : PixelFamily::Float;
    if (family != image.format.family())
        return misuse(Fault::WrongFunction,
                      i18n("{}, which does not suit its format {}", site.builtIn, image.format.text()));

    const bool hasSampler = isRead && call.arg_size() == 3;
    const Sampler sampler =
        hasSampler ? samplerIn(workItem.getOperand(call.getArgOperand(1))) : Sampler{.addressing = Addressing::None};
    const llvm::Value *position = call.getArgOperand(hasSampler ? 2 : 1);
    const bool isInteger = position->getType()->isIntOrIntVectorTy();
    if (const auto fault = faultOfSampler(sampler, family, isInteger))
        return misuse(*fault, site.builtIn);
    if (isInteger && sampler.addressing != Addressing::None)
        return {};

    const oclgrind::TypedValue coordinates = workItem.getOperand(position);
    for (std::size_t d = 0; d < std::min<std::size_t>(image.shape.size(), coordinates.num); ++d) {
        const std::uint64_t length = image.shape[image.shape.size() - 1 - d];
        const double at = isInteger ? double(coordinates.getSInt(d)) : coordinates.getFloat(d);
        if (!std::isfinite(at))
            return misuse(Fault::NotFinite, site.builtIn);
        if (sampler.addressing == Addressing::None && (at < 0 || at >= (sampler.isNormalized ? 1 : double(length))))
            return Incident{.cause = Incident::Cause::Pixel,
                            .object = object,
                            .offset = static_cast<std::int64_t>(d),
                            .size = static_cast<std::uint32_t>(argument.elementSize),
                            .value = isInteger ? coordinates.getSInt(d) : 0,
                            .limit = length,
                            .text = isInteger ? ""
                                              : formatNumber(at, ScalarType::Float)
                                                    + (sampler.isNormalized ? " (normalized)" : "")};
    }
    return {};
}

} // namespace kernelpad::tracer
