#include "core/ipc/Messages.h"

#include "core/ipc/Wire.h"

#include <array>

namespace kernelpad::protocol::wire {

/// A block of bytes travels beside the message, which only keeps its place.
void transfer(Node, BytesPtr &) {}

// A trace's long lists, which are too slow to send field by field.

void transfer(Node node, std::vector<std::byte> &records)
{
    transferAsBytes(node, records);
}

void transfer(Node node, std::vector<LaneAccess> &records)
{
    transferAsBytes(node, records);
}

void transfer(Node node, std::vector<Written> &records)
{
    transferAsBytes(node, records);
}

void transfer(Node node, std::vector<TraceEvent> &records)
{
    transferAsBytes(node, records);
}

void transfer(Node node, std::vector<Recording::Step> &records)
{
    transferAsBytes(node, records);
}

void transfer(Node node, std::vector<Recording::Barrier> &records)
{
    transferAsBytes(node, records);
}

// The enums that the receiver uses without validating them.

void transfer(Node node, DeviceType &value)
{
    transferOneOf(node, value, {DeviceType::Gpu, DeviceType::Accelerator, DeviceType::Cpu, DeviceType::Simulator});
}

void transfer(Node node, AddressSpace &value)
{
    transferOneOf(node, value,
                  {AddressSpace::Private, AddressSpace::Global, AddressSpace::Constant, AddressSpace::Local});
}

void transfer(Node node, Status &value)
{
    transferOneOf(
        node, value,
        {Status::Crashed, Status::Refused, Status::NoDevice, Status::BadInput, Status::Timeout, Status::Mismatch});
}

void transfer(Node node, FailureKind &value)
{
    transferOneOf(node, value, {FailureKind::Other, FailureKind::OutsideBuffer, FailureKind::MissingBuffer});
}

void transfer(Node node, CodeHint::Kind &value)
{
    transferOneOf(node, value,
                  {CodeHint::Kind::Other, CodeHint::Kind::PrintfFormat, CodeHint::Kind::UndefinedFunction});
}

void transfer(Node node, Access &value)
{
    transferOneOf(node, value, {Access::None, Access::Read, Access::Write, Access::ReadWrite});
}

void transfer(Node node, MemoryMode &value)
{
    transferOneOf(node, value, {MemoryMode::Device, MemoryMode::Pinned, MemoryMode::Shared});
}

void transfer(Node node, Clock &value)
{
    transferOneOf(node, value, {Clock::Host, Clock::Device});
}

void transfer(Node node, Command::Kind &value)
{
    transferOneOf(node, value,
                  {Command::Kind::Upload, Command::Kind::Kernel, Command::Kind::Download, Command::Kind::Fill,
                   Command::Kind::Copy, Command::Kind::Read, Command::Kind::Write});
}

void transfer(Node node, Severity &value)
{
    transferOneOf(node, value, {Severity::Error, Severity::Warning, Severity::Note});
}

void transfer(Node node, SymbolKind &value)
{
    transferOneOf(
        node, value,
        {SymbolKind::Variable, SymbolKind::Function, SymbolKind::Kernel, SymbolKind::Type, SymbolKind::Macro});
}

void transfer(Node node, CodeQuestion::Kind &value)
{
    transferOneOf(node, value,
                  {CodeQuestion::Kind::Review, CodeQuestion::Kind::Complete, CodeQuestion::Kind::Describe});
}

void transfer(Node node, PixelFamily &value)
{
    transferOneOf(node, value, {PixelFamily::Float, PixelFamily::Signed, PixelFamily::Unsigned});
}

void transfer(Node node, Doubt &value)
{
    transferOneOf(node, value, {Doubt::None, Doubt::TooShort, Doubt::PartlyUsed, Doubt::Lengthened});
}

// FIELDS(Type, a, b) defines transfer() and typeName() for a struct. A field that is not listed does not travel. A
// macro cannot call itself, so EACH_FIELD leaves the next call for RESCAN to expand, which allows for 40 fields.
#define PARENTHESES ()
#define EACH_FIELD(name, ...)                                                                                          \
    transfer(node.member(#name), value.name);                                                                          \
    __VA_OPT__(NEXT_FIELD PARENTHESES(__VA_ARGS__))
#define NEXT_FIELD() EACH_FIELD
#define RESCAN(...) RESCAN_13(RESCAN_13(RESCAN_13(__VA_ARGS__)))
#define RESCAN_13(...) RESCAN_4(RESCAN_4(RESCAN_4(__VA_ARGS__)))
#define RESCAN_4(...) RESCAN_1(RESCAN_1(RESCAN_1(__VA_ARGS__)))
#define RESCAN_1(...) __VA_ARGS__
#define FIELDS(Type, ...)                                                                                              \
    constexpr std::string_view typeName(const Type &)                                                                  \
    {                                                                                                                  \
        return #Type;                                                                                                  \
    }                                                                                                                  \
    void transfer([[maybe_unused]] Node node, [[maybe_unused]] Type &value)                                            \
    {                                                                                                                  \
        __VA_OPT__(RESCAN(EACH_FIELD(__VA_ARGS__)))                                                                    \
    }

FIELDS(ImageFormat, order, channelType)
FIELDS(ImageDescription, format, shape, isFromBuffer, isRead, isWritten)
FIELDS(Sampler, isNormalized, addressing, isLinear)
FIELDS(TypeLayout, kind, typeName, plainName, size, alignment, members, name, offset)
FIELDS(DeviceAddress, driver, platform, device, isTraced)
FIELDS(DriverQuirks, miscompilesBarrierBranches, keepsGroupOnStack, misreadsHalfImages, missesOpaqueTypedefs,
       misreadsPackedValues, understatesGroupSize, hidesPrivateMemory, padsLocalMemory, doublesLocalMemory,
       hidesArgumentTypes)
FIELDS(DeviceInfo, address, id, platform, name, vendor, version, languageVersion, driverVersion, type, computeUnits,
       clockMegahertz, vectorWidth, addressBits, globalMemory, maxAllocation, localMemory, constantMemory, maxGroupSize,
       maxItemSizes, sharesHostMemory, hasImages, extensions, maxImage2d, maxImage3d, maxBufferImage,
       computesWithHalves, compilesToPtx, hasCudaDriver, takesSpir, quirks)
FIELDS(PlatformInfo, name, version, driver, problem, devices)
FIELDS(ArgumentInfo, name, typeName, space, isConst, access, imageFormats, declared, symbol, variableBytes, usualValue)
FIELDS(KernelInfo, name, arguments, maxGroupSize, localMemory, requiredGroupSize, statedGroupSize, preferredMultiple,
       privateMemory, tellsPrivateMemory, obstacle, obstacleLine, symbol, allowsPartialGroups, localMemoryLimit)
FIELDS(Precompiled, hasFailed, hasSafeJumps, log, module, kernels)
FIELDS(Range, global, local, offset)
FIELDS(Diagnostic, file, line, column, severity, message)
FIELDS(CodePlace, line, column)
FIELDS(CodeEdit, place, length, text)
FIELDS(CodeHint, place, severity, message, fix, edits, kind, name)
FIELDS(CodeSymbol, kind, name, declaration, place)
FIELDS(CodeQuestion, kind, place)
FIELDS(CodeAnswer, diagnostics, hints, symbols)
FIELDS(Lane, name, type, offset)
FIELDS(ElementType, name, size, lanes, isRecord)
FIELDS(SourceDescription, kernels, defines, pixelFamilies)
FIELDS(KnownArgument, name, type, isGiven, shape, shapeTexts, countText)
FIELDS(LaunchQuestion, kernel, arguments, range, globalTexts, driverChoosesLocal, maxItemSizes, maxGroupSize,
       localMemory, constantMemory, seed)
FIELDS(Remark, line, text)
FIELDS(InferredValue, text, reason, doubt, warning)
FIELDS(InferredArgument, value, sizes, conflict)
FIELDS(InferredLaunch, arguments, global, local, premises)
FIELDS(Script::Kernel, info, elements)
FIELDS(Script::Parameter, name, text, isNumber)
FIELDS(Script, path, text, parameters, kernels, seed, seconds, stepLimit, records)
FIELDS(ScriptStep::Argument, binding, number, bytes, sampler)
FIELDS(ScriptStep, kind, line, kernel, range, arguments, buffer, number, bytes)
FIELDS(ScriptLog, stepCount, steps, last, next, buffers)
FIELDS(LaunchArgument, name, binding, elementSize, download, localBytes, aliasOf, image, sampler, isNoInit, identity,
       access, memory, type, mayRunInPlace)
FIELDS(Launch, kernel, range, arguments, script)
FIELDS(Sample, upload, kernel, download)
FIELDS(Command, kind, name, bytes, queued, submitted, start, end, memory, line, count, busy, isEstimate)
FIELDS(LaunchTime, at, device, host)
FIELDS(MemoryModel, lanes, sectorBytes, banks)
FIELDS(MemoryModel::Cost, used, least)
FIELDS(TracedObject, name, space, size, type, shape, isArgument, isPointer)
FIELDS(Party, item, line, use, isCopy, isAhead)
FIELDS(Incident, cause, first, second, object, offset, size, value, limit, text, count, loopLine, isLucky, isInWarp)
FIELDS(LineTally, line, executions, globalLoads, globalStores, localLoads, localStores, globalBytes, flops, operations,
       vectorOperations, steps, issuedSteps, idleSteps, longestSteps, divergentBranches)
FIELDS(AccessPattern, line, object, use, size, requests, cost, example, exampleItem, exampleCost, accesses,
       keptRequests, cacheLines, newSectors, newRequests, jumps, lowestOffset, highestOffset)
FIELDS(Tally, groups, instructions, lines, patterns, criticalPath)
FIELDS(Recording::Scope, function, variables)
FIELDS(Recording, steps, scopes, barriers, events, touches, data, areStepsCut, areTouchesCut)
FIELDS(TraceOptions, model, memoryCap, itemsOnStack, stackBytes)
FIELDS(TraceOrder, groups, seconds, records, item, groupInstructions, excerptInstructions, orderSeed)
FIELDS(Halt, cause, item, line, isInLoop, text)
FIELDS(ReachableCode, lines, hasOutputStore, hasAtomics)
FIELDS(TraceRound, objects, tally, incidents, writes, memoryHeld, halt, recording, code)
FIELDS(ListPlatforms, driver, seconds)
FIELDS(OpenDevice, address, shareMemory, kind, pulses)
FIELDS(Confine, variables, memoryLimit, sandboxedFor)
FIELDS(Build, source, options, precompiled)
FIELDS(Run, launch, keep, quiet, slot, instructionLimit, orderSeed)
FIELDS(Repeat, nanoseconds, wantOutputs, slot, lendsOutputs)
FIELDS(Release, slot)
FIELDS(Time, slot, nanoseconds, isCold, warmsUp)
FIELDS(Times, launches)
FIELDS(Inspect, kernel)
FIELDS(CompileCuda, source, options, architecture, kernel)
FIELDS(BeginTrace, launch, options)
FIELDS(ContinueTrace, order)
FIELDS(Inspected, text, log, symbol)
FIELDS(Platforms, platforms)
FIELDS(Built, error, log, kernels, nanoseconds, mendedSource)
FIELDS(Ran, samples, clock, outputs, timeline, log)
FIELDS(ParseScript, path, text)
FIELDS(ScriptParsed, diagnostics)
FIELDS(Printed, text, droppedBytes)
FIELDS(Traced, kernel, line, range, round)
FIELDS(Failed, status, message, diagnostics, kind, argument, guess)
FIELDS(ProbeMacros, names, options)
FIELDS(Macros, defined, hasFailed)
FIELDS(Macro, name, isDefined, value)
FIELDS(Analyze, source, options, addressBits, kernels, macros)
FIELDS(AskAboutCode, program, hasDoubles, hasHalves, question)
FIELDS(Describe, program)
FIELDS(Infer, program, question)
FIELDS(Precompile, program, target)
FIELDS(AnalyzedArgument, layout, problem)
FIELDS(Analysis, kernels)
FIELDS(Done)
FIELDS(WarmUp)
FIELDS(Pulse)

#undef FIELDS
#undef RESCAN_1
#undef RESCAN_4
#undef RESCAN_13
#undef RESCAN
#undef NEXT_FIELD
#undef EACH_FIELD
#undef PARENTHESES

template<std::size_t... Indexes>
Message blankMessage(std::size_t index, std::index_sequence<Indexes...>)
{
    constexpr std::array makers{+[] { return Message(std::in_place_index<Indexes>); }...};
    if (index >= makers.size())
        fail(Status::Crashed, "a message has the unknown number {}", index);
    return makers[index]();
}

/// A message is a list of its number and its fields.
void transferMessage(Node node, Message &message)
{
    node.list(2);
    std::size_t index = message.index();
    transfer(node.item(0), index);
    if (node.isReading())
        message = blankMessage(index, std::make_index_sequence<std::variant_size_v<Message>>());
    std::visit([&](auto &fields) { transfer(node.item(1), fields); }, message);
}

} // namespace kernelpad::protocol::wire

namespace kernelpad::protocol {

std::string_view messageName(const Message &message)
{
    return std::visit([](const auto &fields) { return wire::typeName(fields); }, message);
}

std::vector<std::uint8_t> encode(const Message &message)
{
    // Writing changes nothing in the message.
    return wire::write([&](wire::Node node) { wire::transferMessage(node, const_cast<Message &>(message)); });
}

Message decode(std::span<const std::uint8_t> encoded)
{
    Message message;
    wire::read(encoded, [&](wire::Node node) { wire::transferMessage(node, message); });
    return message;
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
