#include "core/features/check/CallFaults.h"

#include "core/base/Text.h"
#include "core/model/ImageFormat.h"

namespace kernelpad {

namespace {

std::string fixOfNan(std::string_view operation)
{
    std::string_view name = leadingName(operation);
    for (const std::string_view prefix : {"native_", "half_"})
        name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
    if (isOneOf(name, "pow powr"))
        return i18n("A negative base cannot be raised to this power: keep the base from going below 0, as with fmax(x, "
                    "0.0f), or take fabs(x)");
    if (isOneOf(name, "sqrt rsqrt log log2 log10"))
        return i18n("The argument is negative: test it first, or keep it from going below 0, as with fmax(x, 0.0f)");
    if (isOneOf(name, "acos asin acospi asinpi atanh"))
        return i18n("The argument must lie from -1 to 1: keep it there with clamp(x, -1.0f, 1.0f)");
    if (contains(operation, "inf"))
        return i18n("Look for the division by 0 or the overflow that has made the infinity");
    return contains(operation, " / ") ? i18n("Test the divisor first") : i18n("Test the operands first");
}

} // namespace

FaultWords wordsOfImageUse(const Incident &incident, const std::string &who, const std::string &image)
{
    using Fault = Incident::ImageFault;
    const std::string name = shortened(incident.text, 100);
    const auto reading = [&](std::string_view how) {
        return i18n("{} calls {} on {} {}, which is undefined", who, name, image, how);
    };
    switch (static_cast<Fault>(incident.value & 7)) {
    case Fault::ReadAndWritten:
        return {i18n("'{}' and '{}' are one image, which is both an input and an output of the launch, so what is "
                     "read from it is undefined",
                     image, name),
                i18n("Give the output an image of its own")};
    case Fault::WrongFunction:
        return {i18n("{} {} {} with {}, so the result is undefined", who,
                     incident.first.use == Use::Read ? i18n("reads") : i18n("writes"), image, name),
                i18n("Use {}_image{}, or give the image another format",
                     incident.first.use == Use::Read ? "read" : "write",
                     suffixOf(static_cast<PixelFamily>(incident.limit % 3)))};
    case Fault::FilteredIntegers:
        return {reading(i18n("through a sampler that filters linearly, although its pixels are integers")),
                i18n("Give the sampler CLK_FILTER_NEAREST")};
    case Fault::IntegersNormalized:
        return {
            reading(i18n("with integer coordinates and a normalized sampler")),
            i18n("For integer coordinates, use the sampler CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | "
                 "CLK_FILTER_NEAREST")};
    case Fault::IntegersFiltered:
        return {reading(i18n("with integer coordinates and a sampler that filters linearly")),
                i18n("Give the sampler CLK_FILTER_NEAREST, or pass float coordinates, with 0.5f added for a pixel's "
                     "centre")};
    case Fault::IntegersRepeated:
        return {reading(i18n("with integer coordinates and a sampler that repeats")),
                i18n("Give the sampler CLK_ADDRESS_CLAMP_TO_EDGE, and wrap the coordinates yourself with %")};
    case Fault::RepeatedUnnormalized:
        return {reading(i18n("through a sampler that repeats but is not normalized")),
                i18n("Give the sampler CLK_NORMALIZED_COORDS_TRUE, and divide the coordinates by the image's size")};
    case Fault::NotFinite: break;
    }
    return {reading(i18n("at a coordinate that is infinite or NaN")),
            i18n("Look for a division by 0 on the way to the coordinates")};
}

FaultWords wordsOfArithmetic(const Incident &incident, const std::string &who)
{
    const auto type = static_cast<ScalarType>(
        std::clamp<std::int64_t>(incident.value, 0, static_cast<std::int64_t>(ScalarType::Double)));
    const std::string operation = shortened(incident.text, 200);
    const std::string lanes = incident.limit > 1 ? std::to_string(incident.limit) : "";
    switch (incident.cause) {
    case Incident::Cause::Overflow:
        return {i18n("{} computes {}, which overflows the type {}, so the result is undefined", who, operation,
                     nameOf(type)),
                type == ScalarType::Long
                    ? i18n("Use ulong if the value is meant to wrap round, or else make the numbers smaller")
                    : i18n("Make the variables long, or unsigned if the value is meant to wrap round")};
    case Incident::Cause::Beyond24Bits:
        return {i18n("{} computes {} with a factor that does not fit in 24 bits, so the result depends on the device",
                     who, operation),
                i18n("Multiply with * instead")};
    case Incident::Cause::Conversion:
        if (isFloating(type))
            return {i18n("{} converts {} to {}, where it does not fit", who, operation, nameOf(type)),
                    i18n("Keep the value in a double, or scale it down first")};
        return {i18n("{} converts {} to {}, where it does not fit", who, operation, nameOf(type)),
                i18n("Use convert_{}{}_sat{}, which clamps to the type's range, or a wider type", nameOf(type), lanes,
                     std::array{"", "_rte", "_rtp", "_rtn"}.at(incident.offset & 3))};
    default: return {i18n("{} computes {}, which makes a NaN", who, operation), fixOfNan(operation)};
    }
}

} // namespace kernelpad
