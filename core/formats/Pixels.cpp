#include "core/formats/Pixels.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::uint64_t pixelsAtOnce = 1 << 16;

enum Channel { Red, Green, Blue, Alpha, Grey };

/// By their names where the lanes are named for channels, and otherwise in order.
std::vector<Channel> channelsOf(const ElementType &type)
{
    const std::size_t lanes = type.lanes.size();
    if (lanes > 4)
        fail(Status::BadInput, "a pixel has 1 to 4 channels, and {} has {} values", type.name, lanes);
    std::vector<Channel> named;
    for (const Lane &lane : type.lanes) {
        if (const std::string name = lowercase(lane.name); isOneOf(name, "r g b a red green blue alpha"))
            named.push_back(static_cast<Channel>(std::string_view("rgba").find(name[0])));
    }
    if (named.size() == lanes)
        return named;
    std::vector<Channel> inOrder{lanes < 3 ? Grey : Red, lanes < 3 ? Alpha : Green, Blue, Alpha};
    inOrder.resize(lanes);
    return inOrder;
}

double levelOf(const Pixels &picture, std::uint64_t pixel, Channel channel)
{
    const std::uint16_t *levels = &picture.levels[pixel * picture.channels];
    if (channel == Alpha)
        return picture.channels == 4 ? levels[Alpha] : picture.white;
    if (picture.channels == 1)
        return levels[0];
    return channel == Grey ? (299.0 * levels[Red] + 587.0 * levels[Green] + 114.0 * levels[Blue]) / 1000
                           : levels[channel];
}

/// A buffer of scalars takes the channels as a last dimension: as many as a given shape has room for.
Shape shapeFor(const Pixels &picture, const DataRequest &request)
{
    const std::uint64_t pixels = picture.height * picture.width;
    const bool takesChannels = request.type.lanes.size() == 1 && !request.isImage;
    if (request.shape.empty() && takesChannels && picture.channels > 1)
        return {picture.height, picture.width, picture.channels};
    if (request.shape.empty())
        return {picture.height, picture.width};
    const std::uint64_t count = productOf(request.shape);
    if (count != pixels && !(takesChannels && (count == 3 * pixels || count == 4 * pixels)))
        fail(Status::BadInput, "it has {} rows of {} pixels, which is not the shape {}", picture.height, picture.width,
             formatShape(request.shape));
    // Rows must stay rows, and the channels of a pixel together.
    const Shape &shape = request.shape;
    const bool keepsRows = shape.size() == 1
                           || (shape[0] == picture.height && (shape.size() == 2 || shape[1] == picture.width))
                           || (shape.size() == 2 && shape[0] == pixels && shape[1] > 1);
    if (!keepsRows)
        fail(Status::BadInput, "a shape starts with height and width, so this picture's is [{}, {}]{}", picture.height,
             picture.width, count > pixels ? i18n(", and its channels come last") : "");
    return request.shape;
}

bool isScaled(const ElementType &type, const Lane &lane)
{
    return type.isNormalized || isFloating(lane.type);
}

/// The finest levels that the buffer needs and the file can hold.
unsigned whiteFor(const Buffer &buffer, unsigned largestWhite)
{
    const Lane &first = buffer.type.lanes[0];
    if (isFloating(first.type) || sizeOf(first.type) == 1)
        return 255;
    bool isDeep = sizeOf(first.type) == 2;
    for (std::uint64_t index = 0, lanes = buffer.type.lanes.size(), count = buffer.valueCount();
         !isDeep && index < count; ++index)
        isDeep = toDouble(buffer.at({index / lanes, index % lanes})) > 255;
    return isDeep ? largestWhite : 255;
}

} // namespace

void Pixels::allocate()
{
    const std::uint64_t count = productOf({height, width, channels});
    if (count > availableMemory() / 8)
        fail(Status::Refused, "a picture of {} pixels is too large for this computer's memory",
             formatShape({height, width}));
    levels.resize(count);
}

LoadedData Pixels::toBuffer(const DataRequest &request) const
{
    const ElementType &type = request.type;
    LoadedData loaded{{type, shapeFor(*this, request)}};
    const std::uint64_t perPixel = loaded.buffer.count() / (height * width);
    std::vector<Channel> wanted = perPixel > 1 ? std::vector{Red, Green, Blue, Alpha} : channelsOf(type);
    wanted.resize(perPixel * type.lanes.size());
    request.admit(loaded.buffer.count() * type.size);
    const auto bytes = std::make_shared<Bytes>(loaded.buffer.count() * type.size);
    loaded.buffer.bytes = bytes;

    Pieces(height * width, pixelsAtOnce)
        .run(request.stop, request.progress, [&](std::uint64_t first, std::uint64_t count, std::size_t) {
            for (std::uint64_t pixel = first; pixel < first + count; ++pixel) {
                for (std::size_t at = 0; at < wanted.size(); ++at) {
                    const Cell cell = perPixel > 1 ? Cell{pixel * perPixel + at, 0} : Cell{pixel, at};
                    const Lane &lane = type.lanes[cell.lane];
                    double value = levelOf(*this, pixel, wanted[at]);
                    value = isScaled(type, lane) ? value * fullScaleOf(lane.type) / white : value;
                    try {
                        store(lane.type, isFloating(lane.type) ? value : std::round(value),
                              bytes->data() + loaded.buffer.offsetOf(cell));
                    } catch (const Error &error) {
                        throw error.within(i18n("row {}, column {}", pixel / width + 1, pixel % width + 1));
                    }
                }
            }
        });

    const auto lacks = [&](Channel channel) { return std::ranges::count(wanted, channel) == 0; };
    if (channels > 1 && !lacks(Grey))
        loaded.notes.emplace_back(i18n("its colours were turned to grey"));
    else if (channels > 1 && lacks(Blue))
        loaded.notes.emplace_back(i18n("not all of its colours have a channel"));
    if (channels == 4 && lacks(Alpha))
        loaded.notes.emplace_back(i18n("its transparency was left out"));
    if (type.isNormalized && fullScaleOf(type.lanes[0].type) < white)
        loaded.notes.push_back(i18n("its {} levels lost precision as {}", formatCount(white + 1), type.name));
    return loaded;
}

Pixels Pixels::of(const Buffer &whole, unsigned largestWhite, std::vector<std::string> &notes,
                  const std::stop_token &stop)
{
    const Buffer buffer = withChannelsAsLanes(whole);
    if (buffer.shape.size() != 2)
        fail(Status::BadInput,
             "a picture needs the shape [height, width], or [height, width, 3 or 4] of scalars, not {}",
             formatShape(buffer.shape));
    const std::vector<Channel> given = channelsOf(buffer.type);
    const std::size_t channels = std::ranges::count(given, Alpha) > 0 ? 4 : given[0] == Grey ? 1 : 3;
    Pixels picture{buffer.shape[0], buffer.shape[1], channels, whiteFor(buffer, largestWhite)};
    picture.allocate();

    std::uint64_t cutOff = 0;
    std::uint64_t rounded = 0;
    for (Cell cell; cell.element < picture.height * picture.width; ++cell.element) {
        throwIfStopped(stop);
        for (cell.lane = 0; cell.lane < given.size(); ++cell.lane) {
            const Lane &lane = buffer.type.lanes[cell.lane];
            const double value = toDouble(buffer.at(cell));
            const double exact = isScaled(buffer.type, lane) ? value / fullScaleOf(lane.type) * picture.white : value;
            const double level = std::isnan(exact) ? 0 : std::clamp<double>(std::round(exact), 0, picture.white);
            if (level != exact && !isScaled(buffer.type, lane)) {
                fail(Status::BadInput,
                     "element {} is {}, and this kind of picture holds 0 to {}; save it as .npy or .csv",
                     buffer.subscript(cell), buffer.text(cell), picture.white);
            }
            if (!(std::abs(level - exact) <= 0.5))
                ++cutOff;
            else if (std::abs(level - exact) > 1e-4)
                ++rounded;
            const bool isGrey = given[cell.lane] == Grey;
            std::fill_n(&picture.levels[cell.element * channels + (isGrey ? 0 : given[cell.lane])],
                        isGrey ? std::min<std::size_t>(channels, 3) : 1, static_cast<std::uint16_t>(level));
        }
    }
    if (cutOff > 0)
        notes.push_back(i18n("{} not between black (0) and white (1), and cut off", formatCount(cutOff, "value")));
    if (rounded > 0)
        notes.push_back(i18n("{} rounded to {} levels", formatCount(rounded, "value"), formatCount(picture.white + 1)));
    return picture;
}

} // namespace kernelpad
