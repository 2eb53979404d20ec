#include "core/project/ArgumentTypes.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

std::string spellingOf(const TypeLayout &record)
{
    return format("{} {}", record.kind == TypeLayout::Kind::Union ? "union" : "struct", record.name);
}

const TypeLayout &recordNamed(const std::string &spelling, const ArgumentInfo &argument)
{
    const std::string name = spelling.substr(spelling.find(' ') + 1);
    if (!argument.layout)
        fail(Status::BadInput, "{} cannot be looked up: {}", spelling, argument.layoutProblem);
    if (argument.layout->kind != TypeLayout::Kind::Void)
        fail(Status::BadInput, "the kernel takes {} here; a struct or union goes in front only for a void*",
             argument.typeName);
    std::vector<std::string> names;
    for (const TypeLayout &record : argument.layout->members) {
        if (record.name == name)
            return record;
        names.push_back(record.name);
    }
    fail(Status::BadInput, "the source has no struct or union '{}'{}", name, suggestion(name, names));
}

ChosenType flattened(const TypeLayout &layout, const std::vector<std::string> &members)
{
    ChosenType chosen{layout.flattened(members), layout};
    if (const auto picks = layout.possiblePicks(); members.empty() && !picks.empty())
        chosen.note = i18n("a union shows its largest member; to pick one, put its name in front, as in .{}", picks[0]);
    return chosen;
}

/// A built-in type in front of a named one is another view of the same bytes.
ChosenType reinterpreted(const ArgumentInfo &argument, const ElementType &picked)
{
    const TypeLayout *layout = argument.layout ? &*argument.layout : nullptr;
    ChosenType chosen{picked};
    if (layout && layout->kind == TypeLayout::Kind::Union && layout->size != picked.size) {
        const auto member = std::ranges::find(layout->members, picked.name, &TypeLayout::plainName);
        if (member != layout->members.end() && !argument.isPointer())
            return flattened(*layout, {member->name});
        chosen.note = i18n(
            "its elements are {} of {} bytes, and each {} takes {}{}", picked.name, picked.size, layout->typeName,
            layout->size,
            member == layout->members.end() ? "" : i18n("; for one value in each, put .{} in front", member->name));
    }
    if (!argument.isPointer() && layout && layout->size != picked.size)
        fail(Status::BadInput, "{} has {} bytes, and {} has {}", argument.typeName, layout->size, picked.name,
             picked.size);
    if (layout && layout->kind == TypeLayout::Kind::BuiltIn
        && layout->flattened().lanes[0].type != picked.lanes[0].type)
        chosen.warning =
            i18n("it is filled as {}, but the kernel takes its bytes as {}", picked.name, layout->plainName);
    return chosen;
}

std::string nearestFormats(const ImageFormat &wanted, const std::vector<ImageFormat> &listed)
{
    std::vector<std::string> near;
    for (const ImageFormat &format : listed) {
        if (format.channelType == wanted.channelType)
            near.push_back(format.text());
    }
    for (std::size_t at = 0; near.size() < 3 && at < listed.size(); ++at) {
        if (listed[at].family() == wanted.family() && listed[at].channelType != wanted.channelType)
            near.push_back(listed[at].text());
    }
    return near.empty() ? "" : i18n("; it has, among others, ") + join(near, ", ");
}

bool hasMisalignedMember(const TypeLayout &layout, std::uint64_t start)
{
    if (layout.kind == TypeLayout::Kind::BuiltIn)
        return layout.size > 0 && start % layout.size != 0;
    return std::ranges::any_of(layout.members, [&](const TypeLayout &member) {
        const bool hasSecondItem = layout.kind == TypeLayout::Kind::Array && layout.size > member.size;
        return hasMisalignedMember(member, start + member.offset)
               || (hasSecondItem && hasMisalignedMember(member, start + member.size));
    });
}

} // namespace

void checkSupported(const ArgumentInfo &argument, const DeviceInfo &device)
{
    if (!argument.unsupportedKind().empty())
        fail(Status::BadInput, "{} are not supported", argument.unsupportedKind());
    if (argument.hasNamedType() && !argument.layout && argument.access != Access::None)
        fail(Status::BadInput, "{} is an image or a pipe, and cannot be looked up: {}", argument.typeName,
             argument.layoutProblem);
    if (device.quirks.missesOpaqueTypedefs && argument.layout && argument.layout->kind == TypeLayout::Kind::Opaque)
        fail(Status::Refused, "PoCL 3 does not recognise {0} behind a typedef: write {0} in place of {1}",
             argument.layout->plainName, argument.typeName);
    if (device.quirks.misreadsPackedValues && argument.isValue() && argument.layout
        && hasMisalignedMember(*argument.layout, 0))
        fail(Status::Refused, "Rusticl 22 misreads a packed struct that is passed by value: pass {} in a buffer",
             argument.typeName);
}

ChosenType chooseType(const ArgumentInfo &argument, const TypePick &pick)
{
    if (const auto known = argument.builtInElement()) {
        if (!pick.text().empty() && pick.builtIn != known)
            fail(Status::BadInput, "the kernel takes {} here, not {}", known->name, pick.text());
        return {*known};
    }
    if (pick.builtIn)
        return reinterpreted(argument, *pick.builtIn);
    if (!pick.record.empty())
        return flattened(recordNamed(pick.record, argument), pick.members);
    const std::string_view example = argument.isPointer() ? "float[1024]" : "float 1.5";
    if (argument.typeName == "void*" || (argument.layout && argument.layout->kind == TypeLayout::Kind::Void))
        fail(Status::BadInput, "{} does not say what it points to: put the type in front, as in {}", argument.typeName,
             example);
    if (!argument.layout) {
        fail(Status::BadInput, "{} is not built in, and cannot be looked up: {}. Put a type in front, as in {}",
             argument.typeName, argument.layoutProblem, example);
    }
    return flattened(*argument.layout, pick.members);
}

ChosenType chooseImageType(const ArgumentInfo &argument, const TypePick &pick, const std::string &format,
                           std::optional<PixelFamily> family, const std::optional<ElementType> &inFile)
{
    // By default the values are just what the kernel reads and writes.
    const PixelFamily assumed = family.value_or(PixelFamily::Float);
    const ScalarType scalar = assumed == PixelFamily::Float    ? ScalarType::Float
                              : assumed == PixelFamily::Signed ? ScalarType::Int
                                                               : ScalarType::UInt;
    auto pixel = format.empty() ? ImageFormat::storing(pick.builtIn.value_or(ElementType::of(scalar, 4)), assumed)
                                : ImageFormat::parse(format);
    // A file's channels are kept, and its type too if the kernel can read that.
    for (const ScalarType stored : {scalar, inFile ? inFile->lanes[0].type : scalar}) {
        const auto fitting = inFile && format.empty() && !pick.builtIn
                                 ? ImageFormat::storing(ElementType::of(stored, inFile->lanes.size()), assumed)
                                 : std::nullopt;
        if (fitting && fitting->family() == assumed && std::ranges::count(argument.imageFormats, *fitting) > 0)
            pixel = fitting;
    }
    if (!pixel || (!pick.builtIn && !pick.text().empty()))
        fail(Status::BadInput, "no image format holds {}: a pixel has 1, 2 or 4 channels of at most 32 bits",
             pick.text());

    ChosenType chosen{.type = pixel->element(), .imageFormat = pixel};
    if (pick.builtIn && pick.builtIn->name != chosen.type.name)
        fail(Status::BadInput, "the format {} holds {}, not {}", pixel->text(), chosen.type.name, pick.builtIn->name);
    if (std::ranges::count(argument.imageFormats, *pixel) == 0) {
        fail(Status::Refused, "this device has no {} in the format {}{}", argument.declaration(), pixel->text(),
             nearestFormats(*pixel, argument.imageFormats));
    }
    if (family && pixel->family() != family) {
        chosen.warning =
            i18n("the kernel seems to use {0}_image{1}, which is undefined for {2}; that needs {0}_image{3}",
                 argument.isWritable() ? "write" : "read", suffixOf(*family), pixel->text(), suffixOf(pixel->family()));
    }
    return chosen;
}

void checkImageShape(const ArgumentInfo &argument, const Shape &shape, const DeviceInfo &device)
{
    const std::size_t dimensions = argument.imageDimensions();
    if (shape.size() != dimensions) {
        fail(Status::BadInput, "an {} takes the shape {}, not [{}]", argument.typeName,
             std::array{"[width]", "[height, width]", i18n("[depth, height, width]")}.at(dimensions - 1),
             join(textsOf(shape), ", "));
    }
    Shape largest = dimensions == 3 ? device.maxImage3d : device.maxImage2d;
    if (dimensions == 1 && !largest.empty())
        largest = {argument.isBufferImage() ? device.maxBufferImage : largest.back()};
    if (!std::ranges::equal(shape, largest, std::less_equal()))
        fail(Status::Refused, "{} is too large: an {} on this device is at most {}", formatShape(shape),
             argument.typeName, formatShape(largest));
}

std::vector<std::string> possibleTypes(const ArgumentInfo &argument)
{
    std::vector<std::string> types;
    if (!argument.hasNamedType())
        return types;
    if (!argument.layout || argument.layout->kind == TypeLayout::Kind::Void) {
        types = splitWords("float int uchar double uint char short ushort long ulong half float2 float4 uchar4");
        for (std::size_t at = 0; argument.layout && at < argument.layout->members.size(); ++at)
            types.push_back(spellingOf(argument.layout->members[at]));
        return types;
    }
    for (const std::string &member : argument.layout->possiblePicks())
        types.push_back("." + member);
    return types;
}

std::string withTypeInFront(std::string_view value, std::string_view type)
{
    TypePick::take(value);
    return format("{}{}{}", type, type.empty() || value.starts_with('[') ? "" : " ", value);
}

std::string withTypeOf(std::string_view old, std::string_view value)
{
    std::string_view rest = value;
    return TypePick::take(rest).text().empty() ? withTypeInFront(value, TypePick::take(old).text())
                                               : std::string(value);
}

} // namespace kernelpad
