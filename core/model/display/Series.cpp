#include "core/model/display/Series.h"

#include "core/base/Text.h"

#include <numeric>

namespace kernelpad {
namespace {

/// Between two integers, which always fits.
template<typename T>
std::uint64_t distance(T a, T b)
{
    return std::uint64_t(Widened<T>(std::max(a, b))) - std::uint64_t(Widened<T>(std::min(a, b)));
}

template<typename T>
double difference(T a, T b)
{
    if constexpr (isReal<T>)
        return a == b || (std::isnan(double(a)) && std::isnan(double(b))) ? 0 : double(a) - double(b);
    else
        return a < b ? -double(distance(a, b)) : double(distance(a, b));
}

} // namespace

std::string formatStored(ScalarType type, const std::byte *address, Radix radix)
{
    if (radix == Radix::Decimal)
        return formatNumber(load(type, address), type);
    const std::size_t size = sizeOf(type);
    const auto bits = withType(type, [&]<typename T>(T) -> std::uint64_t { return loadAs<BitsOf<T>>(address); });
    if (radix == Radix::Hex)
        return format("0x{:0{}x}", bits, 2 * size);
    std::string text = format("{:0{}b}", bits, 8 * size);
    if (isFloating(type))
        return text.insert(size == 2 ? 6 : size == 4 ? 9 : 12, " ").insert(1, " ");
    for (std::size_t byte = size - 1; byte > 0; --byte)
        text.insert(8 * byte, " ");
    return text;
}

void Series::read(std::size_t lane, std::uint64_t first, std::span<double> out) const
{
    const std::size_t offset = values.offsetOf({first, lane});
    const std::size_t stride = values.type.size;
    const std::byte *own = values.bytes->data() + offset;
    const std::byte *other = base ? base->bytes->data() + offset : nullptr;
    withType(values.type.lanes[lane].type, [&]<typename T>(T) {
        for (std::size_t at = 0; at < out.size(); ++at) {
            const T value = loadAs<T>(own + at * stride);
            out[at] = other ? difference(value, loadAs<T>(other + at * stride)) : double(value);
        }
        const auto filled =
            static_cast<BitsOf<T>>(std::to_integer<std::uint64_t>(poison.value_or(std::byte())) * 0x0101010101010101);
        for (std::size_t at = 0; poison && at < out.size(); ++at)
            out[at] = loadAs<BitsOf<T>>(own + at * stride) == filled ? unwritten() : out[at];
    });
}

double Series::at(Cell cell) const
{
    double value = 0;
    read(cell.lane, cell.element, {&value, 1});
    return value;
}

std::string Series::text(Cell cell, Radix radix) const
{
    const ScalarType type = values.type.lanes[cell.lane].type;
    const std::byte *own = values.bytes->data() + values.offsetOf(cell);
    if (poison && isUnwritten(at(cell)))
        return "unwritten";
    if (!base)
        return formatStored(type, own, radix);
    const std::byte *other = base->bytes->data() + values.offsetOf(cell);
    return withType(type, [&]<typename T>(T) {
        if (radix != Radix::Decimal) {
            const BitsOf<T> changed = loadAs<BitsOf<T>>(own) ^ loadAs<BitsOf<T>>(other);
            return formatStored(type, reinterpret_cast<const std::byte *>(&changed), radix);
        }
        const T a = loadAs<T>(own);
        const T b = loadAs<T>(other);
        if constexpr (isReal<T>) {
            const double gap = difference(a, b);
            return formatNumber(gap, sizeof(T) < 8 && fits<float>(gap) ? ScalarType::Float : ScalarType::Double);
        } else {
            return format("{}{}", a < b ? "-" : "", distance(a, b));
        }
    });
}

std::vector<std::size_t> Series::lanes(std::optional<std::size_t> choice) const
{
    std::vector<std::size_t> chosen(choice ? 1 : values.type.lanes.size());
    std::iota(chosen.begin(), chosen.end(), choice.value_or(0));
    return chosen;
}

} // namespace kernelpad
