#include "core/features/tune/Space.h"

#include "core/features/tune/SpaceSearch.h"
#include "core/notation/Expression.h"

#include <algorithm>

namespace kernelpad {
namespace {

using Sizes = std::vector<std::uint64_t>;

constexpr double usualSeconds = 60;

/// For each power of two, the largest size from above its half that divides `global`; 0 stands for any.
Sizes sizesDividing(std::uint64_t global, std::uint64_t limit)
{
    Sizes sizes;
    for (std::uint64_t power = 1; power <= limit; power *= 2) {
        std::uint64_t size = power;
        while (size > power / 2 && global % size != 0)
            --size;
        if (size > power / 2)
            sizes.push_back(size);
    }
    return sizes;
}

std::vector<std::string> localSizesFor(const Plan &plan, const DeviceInfo &device, std::uint64_t limit)
{
    const std::vector<std::string> globalTexts = splitList(plan.launch.global);
    std::vector<Sizes> shapes{{}};
    for (std::size_t d = 0; d < plan.range.global.size(); ++d) {
        const bool follows = contains(globalTexts.at(d), "local_");
        std::vector<Sizes> longer;
        for (const Sizes &shape : shapes) {
            const std::uint64_t room =
                std::min(limit / productOf(shape), d < device.maxItemSizes.size() ? device.maxItemSizes[d] : 1);
            for (const std::uint64_t size : sizesDividing(follows ? 0 : plan.range.global[d], room))
                longer.emplace_back(shape).push_back(size);
        }
        shapes = std::move(longer);
    }

    // Small groups seldom win, and nor do those that are narrow in dimension 0, along which memory is mostly laid out.
    const std::uint64_t largest = productOf(std::ranges::max(shapes, {}, productOf));
    const std::uint64_t smallest = std::min<std::uint64_t>(plan.range.global.size() == 1 ? 8 : 32, largest / 4);
    const std::uint64_t narrowest = std::min<std::uint64_t>(4, std::ranges::max(shapes).front());
    std::vector<std::string> texts;
    if (plan.range.local.empty())
        texts.emplace_back("auto");
    for (const Sizes &shape : shapes) {
        const bool isDeep = shape.size() == 3 && shape[2] > shape[1];
        if (shape == plan.range.local || (productOf(shape) >= smallest && shape[0] >= narrowest && !isDeep))
            texts.push_back(join(textsOf(shape), "x"));
    }
    return texts;
}

} // namespace

Space Space::of(const Setup &setup)
{
    Space space;
    for (const auto &[name, values] : setup.sweep)
        space.axes.push_back(Axis::parse(name, values));
    return space;
}

Space Space::automatic(const Plan &plan, const Setup &setup, const DeviceInfo &device)
{
    if (plan.script)
        fail(Status::BadInput, "a script has no single local size to search: name the parameters or defines to sweep");
    const std::uint64_t limit =
        std::clamp<std::uint64_t>(std::min(plan.kernel.maxGroupSize, device.maxGroupSize), 1, 1024);
    const std::vector<std::string> texts = splitList(plan.launch.local);

    // A kernel depends on a local size that is named, so it is the names that must change.
    Space space;
    for (const std::string &text : texts) {
        const bool isConstant = setup.defines.find(text) || setup.parameters.find(text);
        if (!isConstant || std::ranges::count(space.axes, text, &Axis::name) > 0)
            continue;
        Axis &axis = space.axes.emplace_back(Axis{text});
        for (std::uint64_t size = texts.size() == 1 ? 8 : 2;
             productOf(Sizes(std::ranges::count(texts, text), size)) <= limit; size *= 2)
            axis.values.push_back(std::to_string(size));
    }
    if (!space.axes.empty())
        return space;
    if (!plan.kernel.requiredGroupSize.empty())
        fail(Status::BadInput,
             "the kernel's reqd_work_group_size allows only one local size; name defines to sweep instead");
    return {{{"local", localSizesFor(plan, device, limit)}}};
}

std::uint64_t Space::combinations() const
{
    Sizes counts;
    for (const Axis &axis : axes)
        counts.push_back(axis.values.size());
    return productOf(counts);
}

Setup Space::applied(const Configuration &configuration, Setup setup, const KernelInfo *kernel) const
{
    for (std::size_t index = 0; index < axes.size(); ++index)
        axes[index].apply(configuration.at(index), setup, kernel);
    return setup;
}

std::vector<Configuration> Space::choose(const Setup &setup, const KernelInfo *kernel,
                                         const std::stop_token &stop) const
{
    return searchSpace(*this, setup, kernel, usualSeconds, stop).configurations;
}

std::vector<std::vector<std::string>> Space::values() const
{
    std::vector<std::vector<std::string>> all;
    std::ranges::transform(axes, std::back_inserter(all), &Axis::values);
    return all;
}

Configuration Space::configurationAt(const Point &point) const
{
    Configuration configuration;
    for (std::size_t axis = 0; axis < point.size(); ++axis)
        configuration.push_back(axes[axis].values[point[axis]]);
    return configuration;
}

std::optional<Point> Space::pointOf(const Configuration &configuration) const
{
    Point point;
    for (std::size_t axis = 0; axis < axes.size() && configuration.size() == axes.size(); ++axis) {
        const std::vector<std::string> &texts = axes[axis].values;
        if (const auto found = std::ranges::find(texts, configuration[axis]); found != texts.end())
            point.push_back(found - texts.begin());
    }
    return point.size() == axes.size() ? std::optional(point) : std::nullopt;
}

std::string Space::describe(const Configuration &configuration) const
{
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < axes.size(); ++index)
        parts.push_back(format("{}={}", axes[index].name, configuration.at(index)));
    return join(parts, " ");
}

Budget Budget::parse(std::string_view text)
{
    text = trimmed(text);
    if (text.empty() || text == "all")
        return {};
    if (const auto count = integerIn(text); count > 0)
        return {static_cast<std::uint64_t>(*count)};
    if (const auto seconds = text.ends_with('s') ? numberIn(text.substr(0, text.size() - 1)) : std::nullopt;
        seconds > 0)
        return {0, *seconds};
    fail(Status::BadInput, "a budget is a number of configurations, such as 20, or a time, such as 60s, not '{}'",
         shortened(text));
}

} // namespace kernelpad
