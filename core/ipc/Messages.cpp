#include "core/ipc/Messages.h"

#include <nlohmann/json.hpp>

using nlohmann::json;

/// Only the place of a block is encoded.
template<>
struct nlohmann::adl_serializer<kernelpad::BytesPtr>
{
    // NOLINTBEGIN(readability-identifier-naming): the library's names
    static void to_json(json &, const kernelpad::BytesPtr &) {}
    static void from_json(const json &, kernelpad::BytesPtr &) {}
    // NOLINTEND(readability-identifier-naming)
};

namespace kernelpad {
template<typename T>
constexpr bool isTraceRecord =
    std::has_unique_object_representations_v<
        T> && (std::is_same_v<T, std::byte> || std::is_same_v<T, LaneAccess> || std::is_same_v<T, Written> || std::is_same_v<T, TraceEvent> || std::is_same_v<T, Recording::Step> || std::is_same_v<T, Recording::Barrier>);
} // namespace kernelpad

/// Long lists of plain numbers travel as they lie in memory.
template<typename Record>
requires kernelpad::isTraceRecord<Record>
struct nlohmann::adl_serializer<std::vector<Record>>
{
    // NOLINTBEGIN(readability-identifier-naming): the library's names
    static void to_json(json &value, const std::vector<Record> &records)
    {
        const auto *bytes = reinterpret_cast<const std::uint8_t *>(records.data());
        value = json::binary({bytes, bytes + records.size() * sizeof(Record)});
    }
    static void from_json(const json &value, std::vector<Record> &records)
    {
        const json::binary_t &bytes = value.get_binary();
        records.resize(bytes.size() / sizeof(Record));
        std::copy_n(bytes.begin(), records.size() * sizeof(Record), reinterpret_cast<std::uint8_t *>(records.data()));
    }
    // NOLINTEND(readability-identifier-naming)
};

namespace kernelpad {

// A number that is out of range becomes the first value, so no enum that arrives is invalid.
NLOHMANN_JSON_SERIALIZE_ENUM(
    DeviceType, {{DeviceType::Gpu, 0}, {DeviceType::Accelerator, 1}, {DeviceType::Cpu, 2}, {DeviceType::Simulator, 3}})
NLOHMANN_JSON_SERIALIZE_ENUM(AddressSpace, {{AddressSpace::Private, 0},
                                            {AddressSpace::Global, 1},
                                            {AddressSpace::Constant, 2},
                                            {AddressSpace::Local, 3}})
NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::Crashed, 0},
                                      {Status::Refused, 1},
                                      {Status::NoDevice, 2},
                                      {Status::BadInput, 3},
                                      {Status::Timeout, 4},
                                      {Status::Mismatch, 5}})

NLOHMANN_JSON_SERIALIZE_ENUM(Access, {{Access::None, 0}, {Access::Read, 1}, {Access::Write, 2}, {Access::ReadWrite, 3}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageFormat, order, channelType)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageDescription, format, shape, isFromBuffer, isRead, isWritten)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sampler, isNormalized, addressing, isLinear)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeLayout, kind, typeName, plainName, size, alignment, members, name, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceAddress, driver, platform, device, isTraced)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DriverQuirks, miscompilesBarrierBranches, keepsGroupOnStack, misreadsHalfImages,
                                   missesOpaqueTypedefs, misreadsPackedValues, understatesGroupSize, hidesPrivateMemory,
                                   padsLocalMemory, doublesLocalMemory, hidesArgumentTypes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, address, id, platform, name, vendor, version, languageVersion,
                                   driverVersion, type, computeUnits, clockMegahertz, addressBits, globalMemory,
                                   maxAllocation, localMemory, constantMemory, maxGroupSize, maxItemSizes,
                                   sharesHostMemory, hasImages, extensions, maxImage2d, maxImage3d, maxBufferImage,
                                   computesWithHalves, compilesToPtx, quirks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlatformInfo, name, version, driver, problem, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentInfo, name, typeName, space, isConst, access, imageFormats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, name, arguments, maxGroupSize, localMemory, requiredGroupSize,
                                   statedGroupSize, preferredMultiple, privateMemory, tellsPrivateMemory, obstacle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, global, local, offset)
NLOHMANN_JSON_SERIALIZE_ENUM(MemoryMode, {{MemoryMode::Device, 0}, {MemoryMode::Pinned, 1}, {MemoryMode::Shared, 2}})
NLOHMANN_JSON_SERIALIZE_ENUM(Clock, {{Clock::Host, 1}, {Clock::Device, 0}})
NLOHMANN_JSON_SERIALIZE_ENUM(Command::Kind, {{Command::Kind::Upload, 0},
                                             {Command::Kind::Kernel, 1},
                                             {Command::Kind::Download, 2},
                                             {Command::Kind::Fill, 3},
                                             {Command::Kind::Copy, 4},
                                             {Command::Kind::Read, 5},
                                             {Command::Kind::Write, 6}})
NLOHMANN_JSON_SERIALIZE_ENUM(Severity, {{Severity::Error, 0}, {Severity::Warning, 1}, {Severity::Note, 2}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, file, line, column, severity, message)
NLOHMANN_JSON_SERIALIZE_ENUM(SymbolKind, {{SymbolKind::Variable, 0},
                                          {SymbolKind::Function, 1},
                                          {SymbolKind::Kernel, 2},
                                          {SymbolKind::Type, 3},
                                          {SymbolKind::Macro, 4}})
NLOHMANN_JSON_SERIALIZE_ENUM(CodeQuestion::Kind, {{CodeQuestion::Kind::Review, 0},
                                                  {CodeQuestion::Kind::Complete, 1},
                                                  {CodeQuestion::Kind::Describe, 2}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodePlace, line, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeEdit, place, length, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeHint, place, severity, message, fix, edits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeSymbol, kind, name, declaration, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeQuestion, kind, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeAnswer, diagnostics, hints, symbols)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lane, name, type, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ElementType, name, size, lanes, isRecord)
NLOHMANN_JSON_SERIALIZE_ENUM(PixelFamily,
                             {{PixelFamily::Float, 0}, {PixelFamily::Signed, 1}, {PixelFamily::Unsigned, 2}})
NLOHMANN_JSON_SERIALIZE_ENUM(Doubt,
                             {{Doubt::None, 0}, {Doubt::TooShort, 1}, {Doubt::PartlyUsed, 2}, {Doubt::Lengthened, 3}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceDescription, kernels, defines, pixelFamilies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownArgument, name, type, isGiven, shape, shapeTexts, countText)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchQuestion, kernel, arguments, range, globalTexts, driverChoosesLocal,
                                   maxItemSizes, maxGroupSize, localMemory, constantMemory, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Remark, line, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InferredValue, text, reason, doubt, warning)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InferredArgument, value, sizes, conflict)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InferredLaunch, arguments, global, local, premises)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Script::Kernel, info, elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Script::Parameter, name, text, isNumber)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Script, path, text, parameters, kernels, seed, seconds, stepLimit, records)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScriptStep::Argument, binding, number, bytes, sampler)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScriptStep, kind, line, kernel, range, arguments, buffer, number, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScriptLog, stepCount, steps, last, next, buffers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchArgument, name, binding, elementSize, download, localBytes, aliasOf, image,
                                   sampler, isNoInit, identity, access, memory, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, range, arguments, script)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, upload, kernel, download)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Command, kind, name, bytes, queued, submitted, start, end, memory, line, count, busy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchTime, at, device, host)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryModel, lanes, sectorBytes, banks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryModel::Cost, used, least)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedObject, name, space, size, type, shape, isArgument, isPointer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Party, item, line, use, isCopy, isAhead)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Incident, cause, first, second, object, offset, size, value, limit, text, count,
                                   loopLine, isLucky)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineTally, line, executions, globalLoads, globalStores, localLoads, localStores,
                                   globalBytes, flops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AccessPattern, line, object, use, size, requests, cost, example, exampleItem,
                                   exampleCost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, groups, instructions, lines, patterns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recording::Scope, function, variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recording, steps, scopes, barriers, events, touches, data, areStepsCut,
                                   areTouchesCut)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceOptions, model, memoryCap, itemsOnStack, stackBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceOrder, groups, seconds, records, item, groupInstructions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Halt, cause, item, line, isInLoop, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReachableCode, lines, hasOutputStore)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceRound, objects, tally, incidents, writes, memoryHeld, halt, recording, code)

} // namespace kernelpad

namespace kernelpad::protocol {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListPlatforms, driver, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenDevice, address, shareMemory, kind, pulses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Confine, variables, memoryLimit, sandboxedFor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, source, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Run, launch, keep, quiet, slot, instructionLimit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repeat, nanoseconds, wantOutputs, slot)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Release, slot)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Time, slot, nanoseconds, isCold, warmsUp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Times, launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inspect, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BeginTrace, launch, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ContinueTrace, order)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inspected, text, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Platforms, platforms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Built, error, log, kernels, nanoseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ran, samples, clock, outputs, timeline, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ParseScript, path, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScriptParsed, diagnostics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Printed, text, droppedBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traced, kernel, line, range, round)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failed, status, message, diagnostics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeMacros, names, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Macros, defined, hasFailed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Macro, name, isDefined, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Analyze, source, options, addressBits, kernels, macros)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskAboutCode, program, hasDoubles, hasHalves, question)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Describe, program)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Infer, program, question)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalyzedArgument, layout, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Analysis, kernels)

namespace {

/// The library parses by recursion, so a message that nests without end would overrun the stack.
class ShallowParser : public nlohmann::detail::json_sax_dom_parser<json>
{
public:
    using json_sax_dom_parser::json_sax_dom_parser;

    // NOLINTBEGIN(readability-identifier-naming): the library's names
    bool start_object(std::size_t size) { return descend() && json_sax_dom_parser::start_object(size); }
    bool start_array(std::size_t size) { return descend() && json_sax_dom_parser::start_array(size); }
    bool end_object() { return --m_depth >= 0 && json_sax_dom_parser::end_object(); }
    bool end_array() { return --m_depth >= 0 && json_sax_dom_parser::end_array(); }
    // NOLINTEND(readability-identifier-naming)

private:
    static constexpr int deepest = 200; ///< Two for each level of a struct.

    bool descend()
    {
        if (++m_depth > deepest)
            fail(Status::Crashed, "a message is malformed: it nests more than {} deep", deepest);
        return true;
    }

    int m_depth = 0;
};

/// The library would cast a real to an integer field unchecked.
void rejectStrayReals(const json &value)
{
    if (value.is_number_float())
        fail(Status::Crashed, "a message is malformed: a whole number is wanted");
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
        if (!value.is_object() || item.key() != "seconds")
            rejectStrayReals(*item);
    }
}

template<std::size_t Index = 0>
Message decodeAs(std::size_t index, const json &fields)
{
    if constexpr (Index == std::variant_size_v<Message>) {
        fail(Status::Crashed, "a message has the unknown number {}", index);
    } else {
        using Type = std::variant_alternative_t<Index, Message>;
        if (index != Index)
            return decodeAs<Index + 1>(index, fields);
        if constexpr (std::is_empty_v<Type>)
            return Type();
        else
            return fields.get<Type>();
    }
}

} // namespace

std::vector<std::uint8_t> encode(const Message &message)
{
    json fields;
    std::visit(
        [&]<typename Type>(const Type &alternative) {
            if constexpr (!std::is_empty_v<Type>)
                fields = alternative;
        },
        message);
    // Not CBOR, whose tags and strings in pieces can nest without the parser being told.
    return json::to_msgpack(json::array({message.index(), std::move(fields)}));
}

Message decode(std::span<const std::uint8_t> encoded)
{
    try {
        json message;
        ShallowParser parser(message);
        json::sax_parse(encoded.begin(), encoded.end(), &parser, json::input_format_t::msgpack);
        rejectStrayReals(message);
        return decodeAs(message.at(0).get<std::size_t>(), message.at(1));
    } catch (const json::exception &error) {
        fail(Status::Crashed, "a message is malformed: {}", error.what());
    }
}

std::vector<BytesPtr *> blocksOf(Message &message)
{
    std::vector<BytesPtr *> blocks;
    if (auto *run = std::get_if<Run>(&message)) {
        for (LaunchArgument &argument : run->launch.arguments)
            blocks.push_back(&argument.bytes);
    } else if (auto *trace = std::get_if<BeginTrace>(&message)) {
        for (LaunchArgument &argument : trace->launch.arguments)
            blocks.push_back(&argument.bytes);
    } else if (auto *infer = std::get_if<Infer>(&message)) {
        for (KnownArgument &argument : infer->question.arguments)
            blocks.push_back(&argument.bytes);
    } else if (auto *ran = std::get_if<Ran>(&message)) {
        for (BytesPtr &output : ran->outputs)
            blocks.push_back(&output);
    } else if (auto *inspected = std::get_if<Inspected>(&message)) {
        blocks.push_back(&inspected->library);
    }
    return blocks;
}

} // namespace kernelpad::protocol
