#include "core/features/compiled/CompiledCode.h"

#include <nlohmann/json.hpp>

namespace kernelpad {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOfFacts(const CompiledCode &code)
{
    const KernelInfo &kernel = code.kernel;
    const ResourceUse &resources = code.resources;
    const auto told = [](const std::optional<std::uint64_t> &number) { return number ? Json(*number) : Json(); };
    const auto ofDevice = [&](std::uint64_t number) { return code.isForTarget ? Json() : Json(number); };
    Json facts{{"max_group_size", ofDevice(kernel.maxGroupSize)},
               {"stated_group_size", ofDevice(kernel.statedGroupSize)},
               {"preferred_multiple", ofDevice(kernel.preferredMultiple)},
               {"required_group_size", kernel.requiredGroupSize},
               {"local_memory", resources.localMemory.value_or(kernel.localMemory)},
               {"private_memory", kernel.tellsPrivateMemory ? ofDevice(kernel.privateMemory) : Json()},
               {"registers", told(resources.registers)},
               {"stack", told(resources.stack)},
               {"spill_stores", told(resources.spillStores)},
               {"spill_loads", told(resources.spillLoads)},
               {"target", code.gpu ? Json(code.gpu->target) : Json()},
               {"occupancy", nullptr}};
    if (const auto occupancy = code.occupancyFor(code.groupSize))
        facts["occupancy"] = {{"share", occupancy->share()},
                              {"limiter", occupancy->limitName()},
                              {"group_size", code.groupSize},
                              {"groups", occupancy->groups},
                              {"sub_groups", occupancy->subGroups}};
    return facts;
}

} // namespace

std::string_view CompiledCode::languageName() const
{
    constexpr std::array names{"", "assembly", "PTX", "SASS", "AMDGPU"};
    return names.at(static_cast<std::size_t>(language));
}

std::string CompiledCode::text() const
{
    std::string text;
    for (const CodeLine &line : listing)
        text.append(line.text).push_back('\n');
    return text;
}

std::uint64_t CompiledCode::localBytes() const
{
    return resources.localMemory.value_or(kernel.localMemory) + localArgumentBytes;
}

std::optional<Occupancy> CompiledCode::occupancyFor(std::uint64_t size) const
{
    if (!gpu || !resources.registers || size == 0)
        return {};
    return gpu->occupancyOf(size, *resources.registers, localBytes());
}

std::vector<std::pair<std::string, std::string>> CompiledCode::facts() const
{
    std::string largest = formatCount(kernel.maxGroupSize, "work-item");
    if (kernel.statedGroupSize != kernel.maxGroupSize)
        largest = i18n("up to {}; the driver states {}", formatCount(kernel.maxGroupSize), kernel.statedGroupSize);
    std::vector<std::pair<std::string, std::string>> facts{
        {i18n("Largest group"), largest},
        {i18n("Preferred group"), i18n("a multiple of {}", kernel.preferredMultiple)}};
    if (isForTarget)
        facts = {{i18n("Target"), format("{} ({})", gpu->target, gpu->card)}};
    if (!kernel.requiredGroupSize.empty())
        facts.emplace_back(i18n("Required group"), formatShape(kernel.requiredGroupSize));
    facts.emplace_back(i18n("Local memory"),
                       formatBytes(double(resources.localMemory.value_or(kernel.localMemory))) + i18n(" a group"));
    if (!isForTarget)
        facts.emplace_back(i18n("Private memory"),
                           kernel.tellsPrivateMemory ? formatBytes(double(kernel.privateMemory)) + i18n(" a work-item")
                                                     : i18n("not told by this driver"));
    if (resources.registers)
        facts.emplace_back(i18n("Registers"), i18n("{} a work-item", *resources.registers));
    if (resources.stack)
        facts.emplace_back(i18n("Stack"), formatBytes(double(*resources.stack)));
    if (resources.spillStores && resources.spillLoads)
        facts.emplace_back(i18n("Spills"), i18n("{} stored, {} loaded", formatBytes(double(*resources.spillStores)),
                                                formatBytes(double(*resources.spillLoads))));
    if (const auto occupancy = occupancyFor(groupSize))
        facts.emplace_back(i18n("Occupancy"), occupancy->text());
    return facts;
}

Json jsonOf(const CompiledCode &code)
{
    Json instructions = Json::array();
    for (const CodeLine &line : code.listing) {
        if (line.kind == InstructionKind::Label)
            continue;
        const SourceLine source = line.line == 0 ? SourceLine() : code.lines.origin(static_cast<int>(line.line));
        instructions.push_back({{"text", trimmed(line.text)},
                                {"kind", nameOf(line.kind)},
                                {"file", source.line == 0 ? Json() : Json(source.file)},
                                {"line", source.line == 0 ? Json() : Json(source.line)}});
    }
    Json mix = Json::object();
    for (const auto &[kind, count] : mixOf(code.listing))
        mix[std::string(nameOf(kind))] = count;
    return {{"facts", jsonOfFacts(code)},
            {"code",
             {{"language", code.languageName()},
              {"text", code.text()},
              {"note", code.note},
              {"mix", std::move(mix)},
              {"instructions", std::move(instructions)}}}};
}

} // namespace kernelpad
