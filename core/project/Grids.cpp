#include "core/project/Grids.h"

#include "core/notation/Expression.h"

#include <algorithm>

namespace kernelpad {
namespace {

bool isWholeNumber(const ArgumentInfo &argument)
{
    const auto type = argument.isValue() ? argument.element() : std::nullopt;
    return type && type->lanes.size() == 1 && !isFloating(type->lanes[0].type);
}

/// The work of a problem in two dimensions often grows with the cube of its size.
bool runsAtOnce(const LaunchSeed &seed, const Resolver::Context &context)
{
    Resolver resolver(context);
    const Shape grid = resolver.sizes(splitList(seed.grid), 1);
    const Shape block = resolver.sizes(splitList(seed.block), 1);
    const bool isFlat =
        grid.size() == 1 && block.size() == 1 && std::ranges::count_if(context.kernel.arguments, isWholeNumber) < 3;
    return productOf({productOf(grid), productOf(block)}) <= (isFlat ? 1U << 20 : 1U << 18)
           && std::ranges::all_of(seed.arguments, [&](const auto &entry) {
                  return !isWholeNumber(*context.kernel.find(entry.first))
                         || toDouble(evaluate(entry.second, resolver.contextFor({}))) <= (isFlat ? 1 << 22 : 512);
              });
}

/// "16" for "(1000 + 64 - 1) / 64". Sizes with a name stay as they are, so that they follow a define.
std::string workedOut(const std::string &sizes, const Resolver::Context &context)
{
    if (sizes.empty() || std::ranges::any_of(sizes, [](char c) { return isNamePart(c) && !isDigit(c); }))
        return sizes;
    return join(textsOf(Resolver(context).sizes(splitList(sizes), 0)), ", ");
}

/// Throws if the host code does not tell every size.
LaunchSeed wholeSeed(const HostLaunch &launch, const Resolver::Context &context)
{
    LaunchSeed seed{
        workedOut(launch.grid, context), workedOut(launch.block, context), launch.sharedBytes, {}, launch.line};
    for (std::size_t index = 0; index < std::min(launch.arguments.size(), context.kernel.arguments.size()); ++index) {
        const ArgumentInfo &argument = context.kernel.arguments[index];
        if (argument.isValue() && !launch.arguments[index].empty())
            seed.arguments[argument.name] = launch.arguments[index];
        else if (isWholeNumber(argument))
            fail(Status::BadInput, "the host code does not tell '{}'", argument.name);
    }
    return seed;
}

std::string bracketed(const std::string &text)
{
    return std::ranges::all_of(text, isNamePart) ? text : "(" + text + ")";
}

/// The count of blocks in one dimension, as simply as the texts allow.
std::string blocksText(const std::string &global, const std::string &local, std::uint64_t count)
{
    constexpr std::string_view rounding = "round_up(";
    if (std::ranges::all_of(global, isDigit) || global == local)
        return std::to_string(count);
    if (global.starts_with(rounding) && global.ends_with(format(", {})", local))
        && global.find(')') + 1 == global.size())
        return "ceil_div(" + global.substr(rounding.size());
    if (const std::string factor = " * " + local;
        global.ends_with(factor) && isName(global.substr(0, global.size() - factor.size())))
        return global.substr(0, global.size() - factor.size());
    return format("{} / {}", bracketed(global), bracketed(local));
}

} // namespace

std::vector<LaunchSeed> seedsFor(const Resolver::Context &context, const std::vector<HostLaunch> &launches)
{
    const Setup &setup = context.project.setup;
    const LaunchText &given = setup.launch();
    const std::string_view name = templateNameOf(context.kernel.name);
    const auto launch = std::ranges::find(launches, name.substr(name.rfind(':') + 1), &HostLaunch::kernel);
    std::vector<LaunchSeed> seeds;
    if (launch != launches.end() && !launch->block.empty() && given.local.empty() && !setup.script()) {
        const bool givesNothing = given == LaunchText() && setup.expectations.empty()
                                  && std::ranges::none_of(context.kernel.arguments, [&](const ArgumentInfo &argument) {
                                         return setup.givesValue(argument.name);
                                     });
        attempt([&] {
            if (const LaunchSeed whole = wholeSeed(*launch, context);
                givesNothing && !whole.grid.empty() && runsAtOnce(whole, context))
                seeds.push_back(whole);
        });
        // Another instance of a template may need another block.
        const std::string instance = format("{}<{}>", name, join(launch->templateArguments, ", "));
        const auto isType = [](const std::string &argument) { return argument.empty() || isName(argument); };
        if (context.kernel.name != instance && !std::ranges::all_of(launch->templateArguments, isType))
            seeds.clear();
        else
            seeds.push_back({.block = launch->block, .line = launch->line});
    }
    seeds.emplace_back();
    return seeds;
}

Setup withoutGrid(Setup setup, const LaunchSeed &seed, const KernelInfo &kernel)
{
    LaunchText launch = setup.launch();
    for (const auto &[field, seeded] :
         {std::pair{&launch.grid, &seed.grid}, {&launch.local, &seed.block}, {&launch.shared, &seed.shared}})
        *field = seeded->empty() ? *field : *seeded;
    for (const auto &[name, value] : seed.arguments)
        setup.arguments[name].value = value;

    const auto array = std::ranges::find(kernel.arguments, AddressSpace::Local, &ArgumentInfo::space);
    if (!trimmed(launch.shared).empty() && array != kernel.arguments.end() && array->element())
        setup.arguments[array->name].assign(format("[({}) / {}]", launch.shared, array->element()->size));
    if (!trimmed(launch.grid).empty()) {
        std::vector<std::string> grid = within(i18n("grid"), [&] { return splitList(launch.grid); });
        std::vector<std::string> block =
            trimmed(launch.local).empty() ? std::vector<std::string>() : splitList(launch.local);
        if (std::ranges::count(grid, "0") + std::ranges::count(block, "0") > 0)
            fail(Status::Refused, "each size of the grid and of the block must be at least 1");
        if (block.empty() && !kernel.isCuda())
            fail(Status::BadInput, "an OpenCL kernel's grid needs a local size; give one, or leave the grid out");
        grid.resize(std::max(grid.size(), block.size()), "1");
        block.resize(block.empty() ? 0 : grid.size(), "1");
        for (std::size_t d = 0; d < grid.size(); ++d)
            grid[d] = productText({grid[d], block.empty() ? format("local_{}", "xyz"[d % 3]) : block[d]});
        launch.global = join(grid, ", ");
        launch.local = join(block, ", ");
    }
    setup.setLaunch({launch.global, launch.local, launch.offset});
    return setup;
}

void describeGrid(Plan &plan, const LaunchText &given, const LaunchSeed &seed, const std::string &reason)
{
    plan.launch.grid = seed.grid.empty() ? given.grid : seed.grid;
    plan.globalReason = seed.grid.empty() ? plan.globalReason : reason;
    plan.localReason = seed.block.empty() ? plan.localReason : reason;
    for (PlannedArgument &argument : plan.arguments) {
        const bool isShared = argument.info.declared == Declared::AsSharedArray;
        if (seed.arguments.contains(argument.info.name) || (isShared && !seed.shared.empty()))
            std::tie(argument.isDefault, argument.reason) = std::pair(true, reason);
        if (isShared && argument.problem.ok())
            plan.launch.shared = std::to_string(argument.data.count() * argument.data.type.size);
    }
    const Range &range = plan.range;
    if (!plan.kernel.isCuda() || !plan.launch.grid.empty() || !plan.problem.outcome.ok()
        || range.local.size() != range.global.size())
        return;
    std::vector<std::string> blocks = splitList(plan.launch.global);
    for (std::size_t d = 0; d < blocks.size(); ++d)
        blocks[d] = blocksText(blocks[d], splitList(plan.launch.local).at(d), range.global.at(d) / range.local.at(d));
    plan.launch.grid = join(blocks, ", ");
}

} // namespace kernelpad
