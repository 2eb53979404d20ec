#pragma once

#include "core/model/Buffer.h"
#include "core/model/DeviceInfo.h"
#include "core/model/KernelInfo.h"
#include "core/notation/Value.h"

// Which type an argument's values have, from its signature and from what the user picks.

namespace kernelpad {

struct ChosenType
{
    ElementType type;
    std::optional<TypeLayout> layout; ///< Not set for a built-in type.
    std::optional<ImageFormat> imageFormat;
    std::string note;
    std::string warning;
};

/// Throws if no value at all can be bound to the argument on this device.
void checkSupported(const ArgumentInfo &argument, const DeviceInfo &device);
/// Chooses the type of a value or a pointer. Throws if the type cannot be told, or the pick contradicts the signature.
ChosenType chooseType(const ArgumentInfo &argument, const TypePick &pick);
/// `format` is the project's text, or empty. `family` is what the kernel seems to read or write, if that can be told.
/// `inFile` is the pixel that the value's file has, if that can be told.
ChosenType chooseImageType(const ArgumentInfo &argument, const TypePick &pick, const std::string &format,
                           std::optional<PixelFamily> family, const std::optional<ElementType> &inFile);
/// Throws unless the device can have an image of that shape for the argument.
void checkImageShape(const ArgumentInfo &argument, const Shape &shape, const DeviceInfo &device);

/// The types that may stand in front of the argument's value, where the signature leaves a choice.
std::vector<std::string> possibleTypes(const ArgumentInfo &argument);
/// Returns the value's text with `type` in front, in place of any type that was there.
std::string withTypeInFront(std::string_view value, std::string_view type);
/// Returns `value` with the type of `old` in front, unless `value` has a type of its own.
std::string withTypeOf(std::string_view old, std::string_view value);

} // namespace kernelpad
