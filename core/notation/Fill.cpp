#include "core/notation/Fill.h"

#include "core/base/Outcome.h"
#include "core/notation/Compiler.h"
#include "core/notation/Random.h"

namespace kernelpad {
namespace {

using namespace notation;

/// Small enough for the columns of a typical expression to stay in the first-level cache.
constexpr std::size_t blockSize = 512;

using Writer = std::function<void(const Block &)>;

Writer writerFor(AnyColumn column, ScalarType type, std::byte *start, std::size_t stride)
{
    return withType(type, [&]<typename T>(T) {
        return std::visit(
            [&]<typename From>(Column<From> &source) -> Writer {
                return [source = std::move(source), type, start, stride](const Block &block) {
                    const From *values = source(block);
                    std::byte *out = start + block.first * stride;
                    for (std::size_t j = 0, size = block.size, step = stride; j < size; ++j) {
                        if (!fits<T>(values[j]))
                            failToFit(type, values[j]);
                        const auto narrowed = static_cast<T>(values[j]);
                        std::memcpy(out + j * step, &narrowed, sizeof narrowed);
                    }
                };
            },
            column);
    });
}

Number evaluateAt(std::string_view text, const FillContext &context, Target target, Unsigned element)
{
    const Expression expression = Expression::parse(text);
    if (expression.kind == Expression::Kind::Literal)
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
             minimum ? format(" of at least {}", minimum) : " and not negative",
             value == expression ? "this " : format("'{}' ", shortened(expression)), value);
    }
    return std::visit([](auto value) { return static_cast<std::uint64_t>(value); }, number);
}

void fill(const Expression &expression, const ElementType &type, const Shape &shape, const FillContext &context,
          std::byte *out)
{
    std::vector<Writer> writers;
    for (const Lane &lane : type.lanes) {
        const Target target{
            shape,       writers.size(), type.lanes.size() > 1, lane.type, randomStream(context.seed, context.name),
            context.stop};
        writers.push_back(
            writerFor(compile(expression, context.scope, target), lane.type, out + lane.offset, type.size));
    }
    const auto write = [&](const Block &block) {
        for (const Writer &writer : writers)
            writer(block);
    };
    const std::uint64_t count = productOf(shape);
    for (std::uint64_t first = 0; first < count; first += blockSize) {
        throwIfStopped(context.stop);
        const std::size_t size = std::min<std::uint64_t>(blockSize, count - first);
        try {
            write({first, size});
        } catch (const Error &) {
            // Once more, element by element, to name the first that fails.
            for (std::uint64_t element = first; element < first + size && !shape.empty(); ++element)
                within(format("at i = {}", element), [&] { write({element}); });
            throw;
        }
    }
}

void fillFromList(const std::vector<std::string> &items, const ElementType &type, const FillContext &context,
                  std::byte *out)
{
    const std::size_t lanes = type.lanes.size();
    for (std::size_t index = 0; index < items.size(); ++index) {
        throwIfStopped(context.stop);
        const Lane &lane = type.lanes[index % lanes];
        try {
            const Target target{.lane = index % lanes, .hasLanes = lanes > 1, .type = lane.type};
            store(lane.type, evaluateAt(items[index], context, target, index / lanes),
                  out + index / lanes * type.size + lane.offset);
        } catch (const Error &error) {
            throw items.size() > 1 ? error.within(format("value {}", index + 1)) : error;
        }
    }
}

void fillElement(std::string_view text, const ElementType &type, const FillContext &context, std::byte *out)
{
    const std::vector<std::string> items = splitList(text);
    const std::size_t lanes = type.lanes.size();
    if (items.size() == lanes)
        fillFromList(items, type, context, out);
    else if (items.size() <= 1 || lanes == 1)
        fill(Expression::parse(text), type, {}, context, out);
    else
        fail(Status::BadInput, "{} takes {} values, or one for all, not {}", type.name, lanes, items.size());
}

} // namespace kernelpad
