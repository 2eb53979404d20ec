#include "core/features/export/HostProgram.h"

#include "core/languages/cuda/CudaLanguage.h"
#include "core/model/DataScale.h"
#include "core/project/Scripts.h"

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

constexpr std::size_t longestLoop = 256;
constexpr std::size_t mostLines = 5000;

/// What OpenCL C allows as a name, and C++, Python or the programs' own text does not.
constexpr std::string_view reservedWords =
    "alignas alignof and and_eq asm bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield "
    "compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq protected public reinterpret_cast requires "
    "static_assert static_cast template this thread_local throw try typeid typename using virtual wchar_t xor xor_eq "
    "errno stdin stdout stderr linux unix None True False Path Range Tolerance Unwritten Half Buffer FOLDER FILE EOF "
    "BUFSIZ";

/// "position" for "position.y" or "position[2]".
std::string_view runOf(std::string_view lane)
{
    const std::size_t last = lane.find_last_of(".[");
    const std::string_view part = last == std::string_view::npos ? "" : lane.substr(last);
    const bool isComponent =
        isOneOf(part, ".x .y .z .w") || (part.size() == 3 && part.starts_with(".s") && std::isxdigit(part[2]));
    return part.starts_with('[') || isComponent ? lane.substr(0, last) : lane;
}

std::vector<HostProgram::Field> fieldsOf(const ElementType &element)
{
    if (!element.isRecord)
        return {{.type = element.lanes[0].type, .count = element.lanes.size()}};
    std::vector<HostProgram::Field> fields;
    std::set<std::string> ids;
    for (const Lane &lane : element.lanes) {
        HostProgram::Field *last = fields.empty() ? nullptr : &fields.back();
        if (last && last->name == runOf(lane.name) && last->type == lane.type
            && last->offset + last->count * sizeOf(lane.type) == lane.offset)
            ++last->count;
        else
            fields.push_back({std::string(runOf(lane.name)), newId(runOf(lane.name), ids), lane.type, lane.offset});
    }
    return fields;
}

ScriptStep stepOf(const Plan &plan, Script::Kernel &kernel)
{
    ScriptStep step{.kind = ScriptStep::Kind::Launch, .range = plan.range};
    kernel.info = plan.kernel;
    for (const PlannedArgument &argument : plan.arguments) {
        const Buffer &data = argument.data;
        ScriptStep::Argument &given = step.arguments.emplace_back(
            ScriptStep::Argument{argument.hasContents() ? Binding::Buffer : argument.binding});
        given.number = argument.binding == Binding::Local ? data.count() * data.type.size
                                                          : &plan.ownerOf(argument) - plan.arguments.data();
        given.sampler = argument.sampler;
        if (argument.binding == Binding::Value)
            given.bytes.assign(data.bytes->span().begin(), data.bytes->span().end());
        kernel.elements.push_back(data.type);
    }
    return step;
}

} // namespace

std::string newId(std::string_view name, std::set<std::string> &taken)
{
    std::string base;
    for (const char c : name.substr(0, 60)) {
        if (isNamePart(c) || (!base.empty() && base.back() != '_'))
            base += isNamePart(c) ? c : '_';
    }
    base = base.substr(std::min(base.find_first_not_of('_'), base.size()), base.find_last_not_of('_') + 1);
    base = base.empty() || isDigit(base[0]) ? "v" + base : isOneOf(base, reservedWords) ? base + "_" : base;
    std::string id = base;
    for (int number = 2; !taken.insert(id).second; ++number)
        id = format("{}{}", base, number);
    return id;
}

std::string literalOf(std::string_view text)
{
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            literal += {'\\', c};
        else if (static_cast<unsigned char>(c) < ' ' || c == '\x7F' || (c == '?' && literal.back() == '?'))
            literal += format("\\{:03o}", c);
        else
            literal += c;
    }
    return literal + '"';
}

std::string wrapped(const std::string &start, const std::vector<std::string> &rest, std::size_t indent)
{
    constexpr std::size_t widestCall = 108;
    const std::string end = join(rest, ", ");
    if (rest.empty())
        return start;
    return start.size() + end.size() <= widestCall ? format("{}, {}", start, end)
                                                   : format("{},\n{:{}}{}", start, "", indent, end);
}

std::pair<std::string, std::string> constantsOf(const ImageFormat &format)
{
    std::string text = format.text();
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    const std::vector<std::string> words = splitWords(text);
    return {isOneOf(words[0], "R A RG RA RGB RGBA BGRA INTENSITY LUMINANCE") ? words[0] : std::to_string(format.order),
            words[1]};
}

HostProgram::HostProgram(const Plan &plan, std::string buildOptions, const ScriptLog &log)
    : isCuda(kernelpad::isCuda(buildOptions))
    , options(std::move(buildOptions))
{
    std::set<std::string> none;
    id = newId(plan.script ? std::filesystem::path(plan.kernel.name).stem().string() : plan.kernel.name, none);
    if (log.stepCount > log.steps.size())
        fail(Status::Refused, "the script has {}, and at most {} can be recorded", formatCount(log.stepCount, "step"),
             formatCount(Script::mostRecorded));
    addMemories(plan);
    std::map<std::uint64_t, std::uint64_t> counts;
    for (const auto &[number, memory] : memories)
        counts[number] = memory.argument->data.count();
    if (plan.script) {
        introduction = {format("Replays the commands that the host script {} queued in one run.", id),
                        "The script's own decisions are not here: with other data or sizes,",
                        "it might have queued other commands."};
        notes.push_back(
            i18n("it replays the {} that the script queued for these inputs, and does not make the script's decisions",
                 formatCount(log.stepCount, "command")));
        for (const ScriptStep &step : log.steps)
            addStep(step, plan.script->kernels, counts);
    } else {
        introduction = {format("Runs the kernel {} once.", id)};
        std::vector<Script::Kernel> one(1);
        addStep(stepOf(plan, one[0]), one, counts);
    }
    addOutputs(plan, log);
    if (plan.feedsItself())
        notes.emplace_back(i18n("it runs the first step, and feeds no output back"));
    if (std::ranges::any_of(plan.arguments,
                            [](const PlannedArgument &argument) { return argument.memory != MemoryMode::Device; }))
        notes.emplace_back(i18n("all of its buffers are in device memory"));
}

const HostProgram::Type *HostProgram::typeFor(const ElementType &element)
{
    const auto [entry, isNew] = types.try_emplace(element.key(), Type{element, {}, fieldsOf(element)});
    if (isNew && element.isRecord) {
        std::string name(split(element.name, ' ').back());
        name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
        entry->second.id = newId(name[0] >= 'A' && name[0] <= 'Z' ? name : "Struct " + name, m_ids);
    }
    return &entry->second;
}

HostProgram::Value HostProgram::valueOf(const std::string &name, const ElementType &element,
                                        const std::vector<std::byte> &bytes)
{
    if (bytes.size() != element.size || element.lanes.empty())
        fail(Status::Crashed, "the recording does not match the kernel");
    Value value{typeFor(element)};
    bool canBeSpelled = true;
    std::vector<std::byte> padding = bytes; // A union's other members may have a use for it.
    for (const Lane &lane : element.lanes) {
        const Number number = load(lane.type, &bytes[lane.offset]);
        const std::string text = formatNumber(number, lane.type);
        std::fill_n(&padding[lane.offset], sizeOf(lane.type), std::byte{0});
        canBeSpelled = canBeSpelled && lane.type != ScalarType::Half && std::isfinite(toDouble(number))
                       && (isFloating(lane.type) || std::abs(toDouble(number)) < 0x1p63);
        value.numbers.push_back(isFloating(lane.type) && text.find_first_of(".e") == std::string::npos ? text + ".0"
                                                                                                       : text);
    }
    if (canBeSpelled && !element.isRecord)
        return value;
    const auto [entry, isNew] = m_variables.try_emplace({value.type, bytes}, variables.size());
    if (isNew) {
        value.id = newId(name + "_value", m_ids);
        if (!canBeSpelled || std::ranges::count(padding, std::byte{0}) < std::ssize(padding)) {
            value.file = value.id + ".bin";
            files[value.file] = std::make_shared<Bytes>(bytes);
        }
        variables.push_back(std::move(value));
    }
    return variables[entry->second];
}

void HostProgram::addMemories(const Plan &plan)
{
    const Launch launch = plan.toLaunch();
    for (std::size_t index = 0; index < plan.arguments.size(); ++index) {
        const PlannedArgument &argument = plan.arguments[index];
        if (argument.binding != Binding::Buffer)
            continue;
        Memory &memory =
            memories[index] = {newId(argument.info.name + (argument.imageFormat ? "_image" : "_buffer"), m_ids),
                               typeFor(argument.data.type),
                               &argument,
                               {},
                               launch.arguments[index].image};
        const auto bytes = argument.data.bytes->span();
        if (std::ranges::count(bytes, argument.noInit ? firstPoison : std::byte{0}) < std::ssize(bytes)) {
            memory.file = memory.id + ".bin";
            files[memory.file] = argument.data.bytes;
        }
    }
}

void HostProgram::addStep(const ScriptStep &command, const std::vector<Script::Kernel> &known,
                          std::map<std::uint64_t, std::uint64_t> &counts)
{
    using Kind = ScriptStep::Kind;
    Step &step = steps.emplace_back(Step{command});
    if (command.kind == Kind::Launch) {
        const Script::Kernel &kernel = known.at(command.kernel);
        if (!kernels.contains(kernel.info.name))
            kernels[kernel.info.name] = newId(kernel.info.name + "_kernel", m_ids);
        step.kernel = kernels[kernel.info.name];
        for (const ArgumentInfo &argument : step.arguments = kernel.info.arguments) {
            if (argument.declared == Declared::AsVariable && !symbols.contains(argument.symbol))
                symbols[argument.symbol] = newId(argument.name + "_variable", m_ids);
        }
        for (std::size_t index = 0; const ScriptStep::Argument &argument : command.arguments) {
            step.values.push_back(argument.binding == Binding::Value ? valueOf(
                                      kernel.info.arguments.at(index).name, kernel.elements.at(index), argument.bytes)
                                                                     : Value());
            ++index;
        }
    } else if (command.kind == Kind::Copy) {
        step.count = counts.at(command.number);
    } else if (command.kind == Kind::Resize) {
        step.count = std::min(std::exchange(counts.at(command.buffer), command.number), command.number);
    } else {
        const PlannedArgument &argument = *memories.at(command.buffer).argument;
        step.count = command.kind == Kind::Fill ? counts.at(command.buffer) : 1;
        step.values = {valueOf(argument.info.name, argument.data.type, command.bytes)};
    }
}

void HostProgram::addAllowances(Output &output, const Buffer &expected, const Plan &plan)
{
    const std::vector<Field> &fields = output.memory->type->fields;
    output.allowanceFiles.resize(fields.size());
    if (output.tolerance.relative || output.tolerance.absolute || output.tolerance.ulps)
        return;
    std::vector<Allowance> sums = allowancesOfSums(expected, plan.inputs());
    const auto scale = sums.empty() && output.tolerance.scale
                           ? output.tolerance.scale
                           : std::make_shared<const DataScale>(expected, std::move(sums));
    std::size_t firstLane = 0;
    for (std::size_t index = 0; index < fields.size(); firstLane += fields[index++].count) {
        const Field &field = fields[index];
        if (!isFloating(field.type))
            continue;
        const std::uint64_t count = expected.count() * field.count;
        const auto bytes = std::make_shared<Bytes>(count * sizeof(double));
        for (std::uint64_t at = 0; at < count; ++at) {
            const Allowance allowance = scale->at({at / field.count, firstLane + at % field.count});
            const double error = allowance.admitsZero ? allowance.error : -allowance.error;
            std::memcpy(bytes->data() + at * sizeof error, &error, sizeof error);
        }
        output.allowanceFiles[index] =
            newId(output.name + (field.id.empty() ? "" : "_" + field.id) + "_allowed", m_ids) + ".bin";
        files[output.allowanceFiles[index]] = bytes;
    }
}

void HostProgram::addOutputs(const Plan &plan, const ScriptLog &log)
{
    const bool expectsAny = std::ranges::any_of(
        plan.arguments, [](const PlannedArgument &argument) { return argument.expected.has_value(); });
    for (std::size_t index = 0; index < plan.arguments.size(); ++index) {
        const PlannedArgument &argument = plan.arguments[index];
        if (!argument.hasContents()
            || !(argument.noInit || (expectsAny ? argument.expected.has_value() : argument.info.isWritable())))
            continue;
        const std::size_t number =
            plan.script ? log.buffers.at(index) : &plan.ownerOf(argument) - plan.arguments.data();
        Output &output = outputs.emplace_back(Output{argument.info.name,
                                                     newId(argument.info.name + "_result", m_ids),
                                                     &memories.at(number),
                                                     {},
                                                     argument.tolerance});
        output.mustBeWritten = argument.noInit;
        if (argument.expected) {
            output.file = newId(argument.info.name + "_expected", m_ids) + ".bin";
            files[output.file] = argument.expected->bytes;
            addAllowances(output, *argument.expected, plan);
        }
    }
    if (!expectsAny)
        notes.emplace_back(i18n("the project has no expectation, so it compares no value"));
}

std::string HostProgram::Output::nameOf(const Field &field) const
{
    return field.name.empty() ? name : name + "." + field.name;
}

std::string indented(const std::string &text)
{
    std::string result;
    for (const std::string_view line : splitLines(text))
        result += format("{}{}\n", line.empty() ? "" : "    ", line);
    return result.substr(0, result.find_last_not_of('\n') + 1) + '\n';
}

std::string addressOf(const std::string &kernel)
{
    const std::string_view name = templateNameOf(kernel);
    return kernel.ends_with(')') ? format("(void (*){}){}", kernel.substr(name.size()), name) : kernel;
}

HostProgram::GridLaunch HostProgram::gridLaunchOf(const Step &step, const ArgumentWriter &textOf) const
{
    const Range &range = step.command.range;
    GridLaunch launch;
    std::ranges::transform(range.global, range.local, std::back_inserter(launch.grid), std::divides());
    for (std::size_t index = 0; index < step.arguments.size(); ++index) {
        const std::uint64_t number = step.command.arguments.at(index).number;
        switch (step.arguments[index].declared) {
        case Declared::AsSharedArray: launch.sharedBytes = number; break;
        case Declared::AsVariable: launch.variables.push_back({&step.arguments[index], memories.at(number).id}); break;
        default: launch.arguments.push_back(textOf(step.command.arguments[index], step.values[index]));
        }
    }
    return launch;
}

bool HostProgram::has(ScriptStep::Kind kind) const
{
    return std::ranges::any_of(steps, [kind](const Step &step) { return step.command.kind == kind; });
}

bool HostProgram::hasImages() const
{
    return std::ranges::any_of(memories, [](const auto &entry) { return !entry.second.image.shape.empty(); });
}

bool HostProgram::checksAny() const
{
    return std::ranges::any_of(outputs, [](const Output &output) { return !output.file.empty(); });
}

bool HostProgram::hasNoInit() const
{
    return std::ranges::any_of(outputs, &Output::mustBeWritten);
}

bool HostProgram::checksUlps() const
{
    return std::ranges::any_of(outputs, [](const Output &output) { return output.tolerance.ulps > 0; });
}

bool HostProgram::checksHalves() const
{
    return std::ranges::any_of(outputs, [](const Output &output) {
        return !output.file.empty()
               && std::ranges::count(output.memory->type->fields, ScalarType::Half, &Field::type) > 0;
    });
}

std::vector<std::pair<std::size_t, std::vector<std::string>>>
HostProgram::loops(const std::function<std::string(const Step &)> &lineOf) const
{
    std::vector<std::string> lines;
    std::ranges::transform(steps, std::back_inserter(lines), lineOf);
    std::vector<std::pair<std::size_t, std::vector<std::string>>> folded;
    std::size_t written = 0;
    for (auto start = lines.begin(); start != lines.end() && written <= mostLines;) {
        std::ptrdiff_t length = 1;
        std::ptrdiff_t rounds = 1;
        for (std::ptrdiff_t period = 1; std::cmp_less_equal(period, longestLoop) && 2 * period <= lines.end() - start;
             ++period) {
            const std::ptrdiff_t repeats = (std::mismatch(start + period, lines.end(), start).first - start) / period;
            if (repeats > 1 && repeats * period > rounds * length)
                std::tie(length, rounds) = std::pair(period, repeats);
            if (rounds * length + period > lines.end() - start)
                break;
        }
        folded.emplace_back(rounds, std::vector(start, start + length));
        written += length;
        start += length * rounds;
    }
    if (written > mostLines)
        fail(Status::Refused, "the script's {} would take more than {} lines; export it with smaller sizes",
             formatCount(steps.size(), "command"), formatCount(mostLines));
    return folded;
}

const char *addressingOf(const Sampler &sampler)
{
    constexpr std::array names{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    return names.at(static_cast<std::size_t>(sampler.addressing));
}

} // namespace kernelpad
