#include "core/project/Defaults.h"

#include "core/notation/Expression.h"
#include "core/notation/Value.h"

#include <array>
#include <bit>
#include <numeric>

namespace kernelpad {
namespace {

/// Usual names for the size of each dimension, in lower case and without underscores.
constexpr std::array<std::string_view, 3> dimensionNames{
    "width w cols columns ncols numcols nx dimx sizex n",
    "height h rows nrows numrows ny dimy sizey m",
    "depth d slices nz dimz sizez",
};

std::string plainName(const std::string &name)
{
    std::string plain = lowercase(name);
    std::erase(plain, '_');
    return plain;
}

bool soundsLikeCount(const std::string &name)
{
    const std::string plain = plainName(name);
    return isOneOf(plain, "n len total elements nelements nelem") || plain.starts_with("num") || plain.ends_with("size")
           || plain.ends_with("count") || plain.ends_with("length");
}

bool hasAnyPart(const std::string &name, std::string_view parts)
{
    return std::ranges::any_of(split(parts, ' '),
                               [plain = plainName(name)](std::string_view part) { return contains(plain, part); });
}

/// The side of a convolution's filter is small, unlike the other sizes.
bool soundsLikeFilter(const std::string &name)
{
    return hasAnyPart(name, "filter mask kernel window ksize");
}

bool mentions(const std::string &product, const std::string &name)
{
    return isOneOf(name, product);
}

std::string reversedList(std::vector<std::string> sizes)
{
    std::ranges::reverse(sizes);
    return join(sizes, ", ");
}

std::string productText(std::vector<std::string> sizes)
{
    for (std::string &size : sizes) {
        if (sizes.size() > 1 && !std::ranges::all_of(size, isNamePart))
            size = format("({})", size);
    }
    return join(sizes, " * ");
}

} // namespace

Defaults::Defaults(const KernelInfo &kernel, KernelUse use, const Setup &setup, const GivenSizes &given)
    : m_kernel(kernel)
    , m_use(std::move(use))
{
    m_use.dimensions = std::max(m_use.dimensions, std::min<std::size_t>(given.global.size(), 3));
    findSizeArguments(setup);
    findExtents(given);
    for (const ArgumentInfo &argument : kernel.arguments) {
        if (given.buffers.contains(argument.name))
            follow(shapeOf(argument.name), given.buffers.at(argument.name));
    }
    follow(m_extents, {given.global.rbegin(), given.global.rend()});
}

void Defaults::findSizeArguments(const Setup &setup)
{
    bool hasRows = false;
    for (const ArgumentInfo &argument : m_kernel.arguments) {
        const std::string &name = argument.name;
        const auto type = argument.element();
        if (!argument.isPointer() && (setup.parameters.find(name) || setup.defines.find(name)))
            m_values[name] = name;
        if (argument.isPointer() || !type || type->isRecord || type->lanes.size() > 1 || isFloating(type->lanes[0].type)
            || type->size == 1)
            continue;
        bool used =
            std::ranges::any_of(m_use.idBounds, [&](const std::string &bound) { return mentions(bound, name); });
        for (const auto &[bufferName, buffer] : m_use.buffers) {
            used = used || buffer.rowLength == name || mentions(buffer.rowCount, name) || mentions(buffer.length, name);
            hasRows = hasRows || buffer.rowLength == name;
        }
        if (soundsLikeFilter(name) || hasAnyPart(name, "iter radius")
            || isOneOf(plainName(name), "inc incx incy xinc yinc"))
            continue;
        const auto named = [&](std::string_view names) { return isOneOf(plainName(name), names); };
        if (used || soundsLikeCount(name) || std::ranges::any_of(dimensionNames, named))
            m_sizeArguments.push_back(name);
    }
    const bool flat = m_use.dimensions == 1 && !hasRows && !contains(m_use.idBounds[0], "*");
    m_side = flat ? 1024 : m_use.dimensions == 3 ? 16 : 64;
}

void Defaults::findExtents(const GivenSizes &given)
{
    const std::size_t dimensions = m_use.dimensions;
    Shape known(given.global.rbegin(), given.global.rend());
    for (const ArgumentInfo &argument : m_kernel.arguments) {
        if (const auto found = given.buffers.find(argument.name); found != given.buffers.end()) {
            known = dimensions == 1 ? Shape{productOf(found->second)} : found->second;
            break;
        }
    }
    std::array<std::string, 3> bounds = m_use.idBounds;
    for (const auto &[name, buffer] : m_use.buffers) {
        if (dimensions > 1 && buffer.columnDimension >= 0 && bounds.at(buffer.columnDimension).empty()
            && isSize(buffer.rowLength))
            bounds.at(buffer.columnDimension) = buffer.rowLength;
    }
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
        // Of the size arguments, one that no other dimension has, and then one with the usual name.
        const auto rank = [&](const std::string &name) {
            const bool usual =
                dimensions == 1 ? soundsLikeCount(name) : isOneOf(plainName(name), dimensionNames.at(dimension));
            return std::tuple(std::ranges::count(bounds, name) == 0, usual, soundsLikeCount(name));
        };
        if (bounds.at(dimension).empty() && !m_sizeArguments.empty())
            bounds.at(dimension) = std::ranges::max(m_sizeArguments, {}, rank);
        else if (bounds.at(dimension).empty())
            bounds.at(dimension) =
                std::to_string(known.size() == dimensions ? known[dimensions - 1 - dimension] : m_side);
    }
    m_extents.assign(bounds.rend() - static_cast<std::ptrdiff_t>(dimensions), bounds.rend());
    // A square problem whose side is a constant.
    for (const auto &[name, buffer] : m_use.buffers) {
        if (dimensions == 2 && m_sizeArguments.empty() && known.empty() && m_use.idBounds[0].empty()
            && !buffer.rowLength.empty())
            m_extents.assign(2, buffer.rowLength);
    }
}

/// Sets the size arguments in `sizes` so that they give `shape`.
void Defaults::follow(const std::vector<std::string> &sizes, const Shape &shape)
{
    if (shape.empty())
        return;
    Shape values = sizes.size() == 1 ? Shape{productOf(shape)} : shape;
    if (sizes.size() == 2 && shape.size() == 1) {
        const auto side = static_cast<std::uint64_t>(std::llround(std::sqrt(double(shape[0]))));
        values = side * side == shape[0] ? Shape{side, side} : Shape();
    }
    for (std::size_t at = 0; at < sizes.size() && sizes.size() == values.size(); ++at) {
        if (isSize(sizes[at]))
            m_values.try_emplace(sizes[at], std::to_string(values[at]));
    }
}

bool Defaults::isSize(const std::string &name) const
{
    return std::ranges::find(m_sizeArguments, name) != m_sizeArguments.end();
}

std::string Defaults::rowCountOf(const BufferUse &use) const
{
    std::string count = use.rowCount;
    if (count.empty() && use.rowDimension >= 0 && std::cmp_less(use.rowDimension, m_extents.size()))
        count = m_extents[m_extents.size() - 1 - use.rowDimension];
    for (const std::string &name : m_sizeArguments) {
        if (count.empty() && name != use.rowLength && std::ranges::count(m_extents, name) == 0)
            count = name; // The inner size of a matrix product.
    }
    if (!count.empty() && count != use.rowLength)
        return count;
    return use.rowLength == m_extents[0] ? m_extents.back() : count.empty() ? m_extents[0] : count;
}

std::vector<std::string> Defaults::shapeOf(const std::string &buffer) const
{
    const BufferUse &use = m_use.buffers.at(buffer);
    std::vector<std::string> shape = m_extents;
    if (!use.length.empty())
        shape = {use.length};
    else if (soundsLikeFilter(use.rowLength))
        shape = {use.rowLength, use.rowLength};
    else if (!use.rowLength.empty() && m_use.dimensions < 3)
        shape = {rowCountOf(use), use.rowLength};
    if (use.stride > 1 && shape.size() == 3)
        shape.back() += format(" * {}", use.stride);
    else if (use.stride > 1)
        shape.push_back(std::to_string(use.stride));
    return shape;
}

std::string Defaults::imageValue(const ArgumentInfo &image) const
{
    std::vector<std::string> shape = m_extents;
    if (shape.size() != image.imageDimensions())
        shape.assign(image.imageDimensions(),
                     m_extents.size() == 1 && image.imageDimensions() > 1 ? "64" : m_extents.back());
    const BufferUse &use = m_use.buffers.at(image.name);
    const bool isWhole = use.family.value_or(PixelFamily::Float) != PixelFamily::Float;
    return format("[{}]{}", join(shape, ", "), !use.isRead ? "" : isWhole ? " randint(1, 10)" : " rand()");
}

/// A struct of settings often has the problem's sizes among its fields.
std::string Defaults::recordValue(const ElementType &type) const
{
    constexpr std::size_t mostNamed = 16;
    std::vector<std::string> fields;
    for (const Lane &lane : type.lanes) {
        std::string value = "1";
        for (std::size_t dimension = 0; dimension < m_extents.size() && !isFloating(lane.type) && sizeOf(lane.type) > 1;
             ++dimension) {
            if (m_extents.size() == 1 ? soundsLikeCount(lane.name)
                                      : isOneOf(plainName(lane.name), dimensionNames.at(dimension)))
                value = m_extents[m_extents.size() - 1 - dimension];
        }
        if (const std::string field = format(".{} = {}", lane.field(), value); fields.empty() || fields.back() != field)
            fields.push_back(field);
    }
    return fields.size() > mostNamed ? "1" : format("{{{}}}", join(fields, ", "));
}

std::string Defaults::value(const ArgumentInfo &argument) const
{
    const auto type = argument.element();
    if (argument.isSampler())
        return Sampler().text();
    if (argument.isImage())
        return imageValue(argument);
    if (argument.isValue() && type && type->isRecord)
        return recordValue(*type);
    if (argument.isBuffer()) {
        // Small whole numbers are easy to check by eye, are safe as divisors, and are valid as indexes.
        const bool isInput = !argument.isWritable() || m_use.buffers.at(argument.name).isRead;
        return format("[{}]{}", join(shapeOf(argument.name), ", "), isInput ? " randint(1, 10)" : "");
    }
    if (m_values.contains(argument.name))
        return m_values.at(argument.name);
    if (isSize(argument.name))
        return std::to_string(m_side);
    if (type && isFloating(type->lanes[0].type))
        return "1.0";
    if (hasAnyPart(argument.name, "offset start begin"))
        return "0";
    return hasAnyPart(argument.name, "iter") ? "100" : soundsLikeFilter(argument.name) ? "3" : "1";
}

std::string Defaults::global(const std::vector<PlannedArgument> &arguments) const
{
    const auto rank = [&](const PlannedArgument &argument) {
        const bool usable = argument.hasContents();
        return std::tuple(usable, usable && argument.info.isWritable(), usable ? argument.data.count() : 0,
                          usable && m_use.buffers.at(argument.info.name).isWritten);
    };
    const auto largest = std::ranges::max_element(arguments, {}, rank);
    if (largest == arguments.end() || !largest->hasContents())
        return m_sizeArguments.empty() && arguments.empty() ? reversedList({m_use.dimensions, "1"})
                                                            : reversedList(m_extents);
    // Where the shape is only a guess, what the kernel compares its ids with says more.
    const BufferUse &use = m_use.buffers.at(largest->info.name);
    if (largest->text == value(largest->info)
        && (m_use.dimensions > 1 || use.rowDimension >= 0 || use.stride > 1 || !m_use.idBounds[0].empty()))
        return reversedList(m_extents);

    std::vector<std::string> sizes = BufferValue::parse(largest->text).shape;
    if (sizes.empty())
        sizes = textsOf(largest->data.shape);
    if (m_use.dimensions == 1)
        return productText(sizes);
    if (sizes.size() == 1 && !m_sizeArguments.empty())
        return reversedList(m_extents); // A flat buffer has no shape to give.
    return reversedList(sizes);
}

std::string Defaults::local(const std::vector<std::uint64_t> &global, const DeviceInfo &device) const
{
    const std::size_t dimensions = global.size();
    if (!m_kernel.requiredGroupSize.empty()) {
        std::vector<std::string> required = textsOf(m_kernel.requiredGroupSize);
        required.resize(dimensions);
        return join(required, ", ");
    }
    // Such a kernel mostly keeps an element of the array for each work-item.
    if (m_use.localArray.size() == dimensions)
        return reversedList(m_use.localArray);
    const auto isLocal = [](const ArgumentInfo &argument) { return argument.space == AddressSpace::Local; };
    if (m_use.localArray.empty() && m_kernel.localMemory == 0 && std::ranges::none_of(m_kernel.arguments, isLocal))
        return {};

    std::vector<std::uint64_t> local;
    std::uint64_t room = std::min(m_kernel.maxGroupSize, device.maxGroupSize);
    for (const std::uint64_t size : global) {
        const std::uint64_t wanted = dimensions == 1 ? 64 : dimensions == 2 ? 16 : 4;
        local.push_back(std::gcd(size, std::bit_floor(std::clamp<std::uint64_t>(room, 1, wanted))));
        room /= local.back();
    }
    return join(textsOf(local), ", ");
}

std::string Defaults::localMemory(const std::string &local)
{
    return format("[{}]", local.empty() ? "64" : productText(splitList(local)));
}

} // namespace kernelpad
