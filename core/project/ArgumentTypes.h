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
    std::optional<TypeLayout> layout; ///< Unless the type is a built-in one.
    std::optional<ImageFormat> imageFormat;
    std::string note;
    std::string warning;
};

/// Throws if no value at all can be bound to the argument on this device.
void checkSupported(const ArgumentInfo &argument, const DeviceInfo &device);
/// For a value or a pointer. Throws if the type cannot be told, or the pick contradicts the signature.
ChosenType chooseType(const ArgumentInfo &argument, const TypePick &pick);
/// `format` is the project's text, or empty. `family` is what the kernel seems to read or write, if that can be told.
/// `inFile` is the pixel that the value's file has, if that can be told.
ChosenType chooseImageType(const ArgumentInfo &argument, const TypePick &pick, const std::string &format,
                           std::optional<PixelFamily> family, const std::optional<ElementType> &inFile);
/// Throws unless the device can have an image of that shape for the argument.
void checkImageShape(const ArgumentInfo &argument, const Shape &shape, const DeviceInfo &device);

/// What may stand in front of the argument's value, where the signature leaves a choice.
std::vector<std::string> possibleTypes(const ArgumentInfo &argument);
/// The text of a value with one of those in front, in place of any other.
std::string withTypeInFront(std::string_view value, std::string_view type);
/// A new value, with the type of the old one in front unless it has its own.
std::string withTypeOf(std::string_view old, std::string_view value);

} // namespace kernelpad
