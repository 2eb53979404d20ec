#include "core/notation/Fill.h"

#include "core/base/Outcome.h"
#include "core/notation/Compiler.h"
#include "core/notation/Random.h"
#include "core/notation/SharedSums.h"

#include <algorithm>
#include <cfloat>

namespace kernelpad {
namespace {

using namespace notation;

/// Small enough for the columns of a typical expression to stay in the first-level cache.
constexpr std::size_t largestBlock = 512;
/// Each lane has columns of its own, so a struct with many takes smaller blocks.
constexpr std::size_t valuesInBlock = 1 << 15;
/// Pieces are small enough to show progress and to share out a slow sum(), and large enough to fill whole huge pages.
constexpr std::uint64_t piecesWanted = 64;
constexpr std::uint64_t largestPiece = 1 << 21;

using Writer = std::function<void(const Block &)>;

/// It has no early exit, and `step` may be a constant, so that the compiler can vectorise it.
template<typename T, typename From, typename Step>
bool narrowAll(const From *__restrict values, std::size_t size, std::byte *__restrict out, Step step)
{
    if constexpr (isReal<T> && sizeof(T) > 2 && std::is_same_v<From, Signed>) {
        // Most processors convert several 32-bit integers at once, but 64-bit ones only singly.
        Unsigned highBits = 0;
        for (std::size_t j = 0; j < size; ++j) {
            highBits |= static_cast<Unsigned>(values[j]) + 0x80000000;
            const auto narrowed = static_cast<T>(static_cast<std::int32_t>(values[j]));
            std::memcpy(out + j * step, &narrowed, sizeof narrowed);
        }
        if (highBits >> 32 == 0)
            return true;
    }
    unsigned misfits = 0;
    for (std::size_t j = 0; j < size; ++j) {
        T narrowed{};
        if constexpr (std::is_same_v<T, float> && isReal<From>) {
            narrowed = static_cast<T>(values[j]);
            misfits |= std::abs(narrowed) > FLT_MAX ? 1U : 0U;
        } else if (fits<T>(values[j])) {
            narrowed = static_cast<T>(values[j]);
        } else {
            misfits = 1;
        }
        std::memcpy(out + j * step, &narrowed, sizeof narrowed);
    }
    return misfits == 0 || std::all_of(values, values + size, fits<T, From>);
}

Writer writerFor(AnyColumn column, ScalarType type, std::byte *start, std::size_t stride)
{
    return withType(type, [&]<typename T>(T) {
        return std::visit(
            [&]<typename From>(Column<From> &source) -> Writer {
                return [source = std::move(source), type, start, stride](const Block &block) {
                    const From *values = source(block);
                    std::byte *out = start + block.first * stride;
                    if (!(stride == sizeof(T)
                              ? narrowAll<T>(values, block.size, out, std::integral_constant<std::size_t, sizeof(T)>())
                              : narrowAll<T>(values, block.size, out, stride)))
                        failToFit(type, *std::find_if_not(values, values + block.size, fits<T, From>));
                };
            },
            column);
    });
}

/// For all lanes, and for one thread.
Writer writerFor(const std::vector<const Expression *> &expressions, const ElementType &type, const Shape &shape,
                 const FillContext &context, std::byte *out)
{
    std::vector<Writer> writers;
    for (std::size_t index = 0; index < type.lanes.size(); ++index) {
        const Lane &lane = type.lanes[index];
        const Target target{
            shape,        index,    type.lanes.size() > 1, lane.type, randomStream(context.seed, context.name),
            context.stop, lane.name};
        AnyColumn column =
            expressions[index] ? compile(*expressions[index], context.scope, target) : constant<Signed>(0);
        writers.push_back(writerFor(std::move(column), lane.type, out + lane.offset, type.size));
    }
    return [&type, writers = std::move(writers)](const Block &block) {
        for (std::size_t index = 0; index < writers.size(); ++index) {
            try {
                writers[index](block);
            } catch (const Error &error) {
                throw type.isRecord ? error.within(type.lanes[index].suffix()) : error;
            }
        }
    };
}

Number evaluateAt(std::string_view text, const FillContext &context, Target target, Unsigned element)
{
    const Expression expression = Expression::parse(text);
    // A literal that starts with 0 may be a pattern of bits.
    if (expression.kind == Expression::Kind::Literal
        && (isFloating(target.type) || expression.text.size() < 2 || expression.text[0] != '0'))
        return expression.value;
    target.randomStream = randomStream(context.seed, context.name);
    target.stop = context.stop;
    return std::visit([&](const auto &column) { return Number(*column({element})); },
                      compile(expression, context.scope, target));
}

} // namespace

bool isFillName(std::string_view name)
{
    return isOneOf(name, "i row col slice lane");
}

Number evaluate(std::string_view expression, const FillContext &context)
{
    return evaluateAt(expression, context, {}, 0);
}

std::uint64_t evaluateCount(std::string_view expression, const FillContext &context, std::uint64_t minimum)
{
    const Number number = evaluate(expression, context);
    const bool whole = std::visit([](auto value) { return fits<Signed>(value); }, number);
    if (!whole || toDouble(number) < double(minimum)) {
        const std::string value = formatNumber(number);
        fail(Status::BadInput, "a size must be a whole number{}, but {}is {}",
             minimum ? i18n(" of at least {}", minimum) : i18n(" and not negative"),
             value == expression ? i18n("this ") : format("'{}' ", shortened(expression)), value);
    }
    return std::visit([](auto value) { return static_cast<std::uint64_t>(value); }, number);
}

void fill(const Expression &expression, const ElementType &type, const Shape &shape, const FillContext &context,
          std::byte *out)
{
    fill(Formula(expression), type, shape, context, out);
}

void fill(const Formula &formula, const ElementType &type, const Shape &shape, const FillContext &context,
          std::byte *out)
{
    std::vector<const Expression *> expressions = formula.forLanes(type);
    SharedSums sums(shape, context);
    Expression quicker;
    if (expressions.size() == 1 && expressions[0])
        expressions[0] = &(quicker = sums.withResults(*expressions[0]));
    const std::uint64_t total = productOf(shape);
    const std::uint64_t blockSize = std::clamp<std::size_t>(valuesInBlock / type.lanes.size(), 1, largestBlock);
    const Pieces pieces(total, std::clamp(total / piecesWanted, std::min<std::uint64_t>(blockSize, 256), largestPiece));
    std::vector<Writer> writers; // Made here, since the scope belongs to this thread.
    while (writers.size() < pieces.threads())
        writers.push_back(writerFor(expressions, type, shape, {sums, context.name, context.seed, context.stop}, out));

    pieces.run(context.stop, context.progress, [&](std::uint64_t start, std::uint64_t count, std::size_t thread) {
        const Writer &write = writers[thread];
        for (std::uint64_t first = start; first < start + count; first += blockSize) {
            throwIfStopped(context.stop);
            const std::size_t size = std::min(blockSize, start + count - first);
            try {
                write({first, size});
            } catch (const Error &) {
                // Once more, element by element, to name the first that fails.
                for (std::uint64_t element = first; element < first + size && !shape.empty(); ++element)
                    within(i18n("at i = {}", element), [&] { write({element}); });
                throw;
            }
        }
    });
}

void fillFromList(const std::vector<std::string> &items, const ElementType &type, const FillContext &context,
                  std::byte *out)
{
    const std::size_t lanes = type.lanes.size();
    for (std::size_t index = 0; index < items.size(); ++index) {
        throwIfStopped(context.stop);
        const Lane &lane = type.lanes[index % lanes];
        try {
            const Target target{.lane = index % lanes, .hasLanes = lanes > 1, .type = lane.type, .laneName = lane.name};
            store(lane.type, evaluateAt(items[index], context, target, index / lanes),
                  out + index / lanes * type.size + lane.offset);
        } catch (const Error &error) {
            throw items.size() > 1 ? error.within(i18n("value {}", index + 1)) : error;
        }
    }
}

void fillElement(std::string_view text, const ElementType &type, const FillContext &context, std::byte *out)
{
    const std::vector<std::string> items = splitList(text);
    const std::size_t lanes = type.lanes.size();
    if (items.size() == lanes && !trimmed(text).starts_with('{'))
        fillFromList(items, type, context, out);
    else if (items.size() <= 1 || lanes == 1)
        fill(Formula::parse(text), type, {}, context, out);
    else
        fail(Status::BadInput, "{} takes {} values, or one for all, not {}", type.name, lanes, items.size());
}

} // namespace kernelpad
