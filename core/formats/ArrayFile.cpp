#include "core/formats/ArrayFile.h"

#include "core/base/Outcome.h"
#include "core/formats/Packed.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

namespace kernelpad {
namespace {

using Field = ArrayLayout::Field;

constexpr std::uint64_t convertedAtOnce = 1 << 19;
/// Several huge pages, so that threads seldom wait for the same one.
constexpr std::uint64_t copiedAtOnce = 1 << 23;
/// A smaller buffer is there before a preview could be painted.
constexpr std::uint64_t previewedFrom = 1 << 24;

template<typename T>
T loadField(const std::byte *address, bool isBigEndian)
{
    auto bytes = loadAs<std::array<std::byte, sizeof(T)>>(address);
    if (isBigEndian)
        std::ranges::reverse(bytes);
    return loadAs<T>(bytes.data());
}

Number numberAt(const std::byte *address, const Field &field)
{
    return withType(field.type, [&]<typename T>(T) {
        return Number(static_cast<Widened<T>>(loadField<T>(address, field.isBigEndian)));
    });
}

/// One field of the file and the lane that it goes to, in every group of values.
struct Column
{
    const std::byte *from;
    std::size_t fromStep;
    bool isBigEndian;
    std::byte *to;
    std::size_t toStep;
};

/// Returns how many it has converted, which is fewer than `count` if one does not fit.
template<typename From, typename To>
std::uint64_t convert(Column column, std::uint64_t count, std::uint64_t &rounded)
{
    for (std::uint64_t index = 0; index < count; ++index) {
        const From value = loadField<From>(column.from + index * column.fromStep, column.isBigEndian);
        std::byte *out = column.to + index * column.toStep;
        if constexpr (std::is_same_v<From, To>) {
            std::memcpy(out, &value, sizeof value); // A NaN keeps its bits.
        } else {
            const Widened<From> wide = value; // NOLINT(bugprone-signed-char-misuse): it is a number
            if (!fits<To>(wide))
                return index;
            const auto narrowed = static_cast<To>(wide);
            using Exact = std::conditional_t<isReal<From>, double, long double>;
            if constexpr (isReal<To>)
                rounded += std::islessgreater(Exact(narrowed), Exact(wide)) ? 1 : 0;
            std::memcpy(out, &narrowed, sizeof narrowed);
        }
    }
    return count;
}

/// Where the item that is `index`th in C order is in the file.
std::uint64_t positionOf(std::uint64_t index, const ArrayLayout &layout)
{
    if (!layout.isFortranOrder)
        return index;
    std::uint64_t position = 0;
    for (auto size = layout.shape.rbegin(); size != layout.shape.rend(); ++size) {
        position = position * *size + index % *size;
        index /= *size;
    }
    return position;
}

BufferPreview previewOf(const ByteSource &source, const ArrayLayout &layout, const Buffer &buffer)
{
    const auto at = [source, layout, type = buffer.type](Cell cell) {
        const std::uint64_t index = cell.element * type.lanes.size() + cell.lane;
        const Field &field = layout.fields[index % layout.fields.size()];
        std::optional<Number> number;
        attempt([&] {
            std::array<std::byte, sizeof(double)> bytes{};
            source.read(layout.dataOffset + positionOf(index / layout.fields.size(), layout) * layout.itemSize
                            + field.offset,
                        std::span(bytes).first(sizeOf(field.type)));
            store(type.lanes[cell.lane].type, numberAt(bytes.data(), field), bytes.data());
            number = load(type.lanes[cell.lane].type, bytes.data());
        });
        return number;
    };
    return {buffer.type, buffer.shape, at};
}

/// Works in groups: the fewest values that make both whole items of the file and whole elements of the buffer.
class Converter
{
public:
    Converter(const ArrayLayout &layout, const Buffer &buffer)
        : m_layout(layout)
        , m_buffer(buffer)
        , m_values(std::lcm(layout.fields.size(), buffer.type.lanes.size()))
        , m_items(m_values / layout.fields.size())
        , m_elements(m_values / buffer.type.lanes.size())
    {}

    /// Returns how many values were rounded.
    std::uint64_t run(const ByteSource &source, std::byte *out, const DataRequest &request) const
    {
        const std::uint64_t groups = m_buffer.count() / m_elements;
        if (isPlainCopy()) {
            Pieces(groups * toStep(), copiedAtOnce)
                .run(request.stop, request.progress, [&](auto first, auto count, auto) {
                    source.read(m_layout.dataOffset + first, {out + first, count});
                });
            return 0;
        }

        // A piece of the buffer comes from all over a file in Fortran order.
        Bytes whole(m_layout.isFortranOrder ? groups * fromStep() : 0);
        Pieces(whole.size(), copiedAtOnce).run(request.stop, {}, [&](auto first, auto count, auto) {
            source.read(m_layout.dataOffset + first, {whole.data() + first, count});
        });
        const Pieces pieces(groups, convertedAtOnce / std::max(fromStep(), toStep()));
        std::vector<std::vector<std::byte>> rooms(pieces.threads());
        std::atomic<std::uint64_t> rounded = 0;
        pieces.run(request.stop, request.progress, [&](std::uint64_t first, std::uint64_t count, std::size_t thread) {
            std::vector<std::byte> &items = rooms[thread];
            items.resize(count * fromStep());
            const std::size_t size = m_layout.itemSize;
            for (std::uint64_t item = 0; m_layout.isFortranOrder && item < count * m_items; ++item)
                std::memcpy(&items[item * size], whole.data() + positionOf(first * m_items + item, m_layout) * size,
                            size);
            if (!m_layout.isFortranOrder)
                source.read(m_layout.dataOffset + first * fromStep(), items);
            rounded += convertGroups(items.data(), first, count, out);
        });
        return rounded;
    }

private:
    std::size_t fromStep() const { return m_items * m_layout.itemSize; }
    std::size_t toStep() const { return m_elements * m_buffer.type.size; }
    const Field &fieldOf(std::size_t value) const { return m_layout.fields[value % m_layout.fields.size()]; }
    std::size_t offsetInFile(std::size_t value) const
    {
        return value / m_layout.fields.size() * m_layout.itemSize + fieldOf(value).offset;
    }
    Cell cellOf(std::uint64_t value) const
    {
        return {value / m_buffer.type.lanes.size(), value % m_buffer.type.lanes.size()};
    }
    ScalarType typeOf(std::size_t value) const { return m_buffer.type.lanes[cellOf(value).lane].type; }

    bool isPlainCopy() const
    {
        bool same = !m_layout.isFortranOrder && fromStep() == toStep();
        for (std::size_t value = 0; same && value < m_values; ++value)
            same = fieldOf(value).type == typeOf(value) && !fieldOf(value).isBigEndian
                   && offsetInFile(value) == m_buffer.offsetOf(cellOf(value));
        return same;
    }

    std::uint64_t convertGroups(const std::byte *items, std::uint64_t first, std::uint64_t count, std::byte *out) const
    {
        std::uint64_t rounded = 0;
        std::optional<std::size_t> misfit;
        for (std::size_t value = 0; value < m_values; ++value) {
            const Column column{items + offsetInFile(value), fromStep(), fieldOf(value).isBigEndian,
                                out + first * toStep() + m_buffer.offsetOf(cellOf(value)), toStep()};
            const std::uint64_t done = withType(fieldOf(value).type, [&]<typename From>(From) {
                return withType(typeOf(value),
                                [&]<typename To>(To) { return convert<From, To>(column, count, rounded); });
            });
            if (done < std::exchange(count, done)) // Only an earlier group can hold an earlier misfit.
                misfit = value;
        }
        if (misfit) {
            within(i18n("element ") + m_buffer.subscript(cellOf((first + count) * m_values + *misfit)), [&] {
                failToFit(typeOf(*misfit),
                          numberAt(items + count * fromStep() + offsetInFile(*misfit), fieldOf(*misfit)));
            });
        }
        return rounded;
    }

    const ArrayLayout &m_layout;
    const Buffer &m_buffer;
    std::size_t m_values;
    std::size_t m_items;
    std::size_t m_elements;
};

} // namespace

ByteSource ByteSource::of(std::string_view contents)
{
    return {contents.size(), [contents](std::uint64_t offset, std::span<std::byte> out) {
                std::ranges::copy(std::as_bytes(std::span(contents.substr(offset, out.size()))), out.begin());
            }};
}

LoadedData readArray(const ByteSource &source, const ArrayLayout &layout, const Shape &shape,
                     const DataRequest &request)
{
    LoadedData loaded{{request.type, shape}};
    const Buffer &buffer = loaded.buffer;
    const std::uint64_t size = productOf({buffer.count(), request.type.size});
    request.admit(size);
    if (request.preview && size >= previewedFrom)
        request.preview(previewOf(source, layout, buffer));

    const auto bytes = std::make_shared<Bytes>(size);
    loaded.buffer.bytes = bytes;
    if (const std::uint64_t rounded = Converter(layout, buffer).run(source, bytes->data(), request);
        rounded > 0 && request.notesRounding) {
        loaded.notes.push_back(i18n("{} of {} lost precision as {}", formatCount(rounded),
                                    formatCount(buffer.valueCount(), "value"), request.type.name));
    }
    return loaded;
}

LoadedData readRaw(const ByteSource &source, const DataRequest &request)
{
    const ElementType &type = request.type;
    const std::size_t packed = packedSize(type);

    // A C program writes its structs as they are in memory. That is taken to be so only where nothing else fits.
    const bool fitsPadded = packed != type.size && source.size % type.size == 0;
    const bool isPadded =
        fitsPadded
        && (request.shape.empty() ? source.size % packed != 0 : source.size / type.size == productOf(request.shape));
    ArrayLayout layout{.itemSize = isPadded ? type.size : packed};
    if (source.size == 0 || source.size % layout.itemSize != 0) {
        fail(Status::BadInput, "its {} are not a whole number of {} elements of {} bytes",
             formatCount(source.size, "byte"), type.name, packed);
    }
    for (std::size_t offset = 0; const Lane &lane : type.lanes) {
        layout.fields.push_back({lane.type, isPadded ? lane.offset : offset, false});
        offset += sizeOf(lane.type);
    }
    layout.shape = {source.size / layout.itemSize};

    LoadedData loaded =
        readArray(source, layout, shapeForValues(layout.shape[0] * type.lanes.size(), type, request.shape), request);
    if (isPadded)
        loaded.notes.push_back(i18n("read with the padding of {}, at {} bytes each", type.name, type.size));
    else if (fitsPadded && request.shape.empty())
        loaded.notes.push_back(i18n("read as packed, at {} bytes each; if it has padding, give the shape [{}]", packed,
                                    source.size / type.size));
    return loaded;
}

} // namespace kernelpad
