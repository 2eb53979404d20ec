// Gives any bytes to one of Kernelpad's parsers, which KERNELPAD_FUZZ names. A parser may refuse them, with an Error,
// and may do nothing else: no other exception, no crash, no hang and no huge allocation.

#include "core/features/labs/LabWriter.h"
#include "core/features/labs/classes/RosterMatching.h"
#include "core/features/measure/HistoryFile.h"
#include "core/features/measure/Tables.h"
#include "core/features/tune/Space.h"
#include "core/features/tune/T4Results.h"
#include "core/formats/Netpbm.h"
#include "core/formats/NpyHeader.h"
#include "core/formats/NpyReader.h"
#include "core/formats/SimFile.h"
#include "core/formats/TableFile.h"
#include "core/formats/TextFile.h"
#include "core/ipc/Messages.h"
#include "core/languages/BuildLog.h"
#include "core/languages/Expansion.h"
#include "core/languages/Outline.h"
#include "core/languages/opencl/BarrierBranches.h"
#include "core/notation/Formula.h"
#include "core/notation/Value.h"
#include "core/project/Draft.h"
#include "core/project/Plan.h"
#include "core/project/SetupText.h"
#include "core/project/SimProject.h"
#include "core/project/T1Problem.h"
#include "core/project/UnnamedArguments.h"

#include <cstdlib>
#include <fstream>

namespace kernelpad {
namespace {

using Kind = TypeLayout::Kind;

void require(bool condition)
{
    if (!condition)
        std::abort();
}

/// `struct { char tag; float3 p; union { int i; float f; } as; }`
TypeLayout recordLayout()
{
    const TypeLayout either{
        Kind::Union, "union",
        "",          4,
        4,           {{Kind::BuiltIn, "int", "int", 4, 4, {}, "i"}, {Kind::BuiltIn, "float", "float", 4, 4, {}, "f"}},
        "as",        32};
    return {Kind::Struct,
            "S",
            "",
            48,
            16,
            {{Kind::BuiltIn, "char", "char", 1, 1, {}, "tag"},
             {Kind::BuiltIn, "float3", "float3", 16, 16, {}, "p", 16},
             either}};
}

/// The input's length chooses the type, so that a sample file is a seed as it is.
DataRequest requestFor(std::string_view input)
{
    static const std::vector<ElementType> types{ElementType::of(ScalarType::Float),
                                                ElementType::of(ScalarType::UChar, 3),
                                                ElementType::of(ScalarType::Long),
                                                ElementType::of(ScalarType::Half, 2),
                                                ElementType::of(ScalarType::Double),
                                                recordLayout().flattened(),
                                                ImageFormat::parse("bgra snorm_int8").element()};
    return {types[input.size() % types.size()], input.size() % 5 == 0 ? Shape{2, 3} : Shape(), [](std::uint64_t bytes) {
                if (bytes > 1 << 22)
                    fail(Status::Refused, "too large");
            }};
}

/// What was read must be written as text that reads back the same.
void checkRoundTrip(const Buffer &buffer)
{
    require(buffer.bytes->size() == buffer.count() * buffer.type.size);
    std::string text;
    writeTable(buffer, ',', [&](std::string_view piece) { text += piece; }, {}, {});
    const Outcome outcome = attempt([&] {
        require(changedCells(buffer, readTable(text, {buffer.type, buffer.shape, [](std::uint64_t) {}}).buffer).count
                    == 0
                || contains(text, "nan"));
    });
    require(outcome.ok());
}

KernelInfo kernelWithEveryKind()
{
    KernelInfo kernel{"k",
                      {{"x", "float*", AddressSpace::Global},
                       {"s", "S*", AddressSpace::Global},
                       {"image", "image2d_t", AddressSpace::Global},
                       {"sampler", "sampler_t"},
                       {"by", "S"},
                       {"room", "int*", AddressSpace::Local},
                       {"n", "int"},
                       {"v", "uchar4"}},
                      64};
    kernel.arguments[1].layout = kernel.arguments[4].layout = recordLayout();
    kernel.arguments[2].access = Access::Read;
    kernel.arguments[2].imageFormats = {ImageFormat::parse("rgba float"), ImageFormat::parse("r unorm_int8")};
    return kernel;
}

/// A line for each argument, then for an expectation, the launch, a parameter and an image format.
void fuzzValues(std::string_view input)
{
    if (contains(input, "@")) // No file of this machine is read.
        return;
    std::vector<std::string_view> lines = split(input, '\n');
    lines.resize(13);
    Signatures program{{kernelWithEveryKind(), kernelWithEveryKind()}, "kernel void k() { x[get_global_id(0)] = 1; }"};
    program.kernels[1].name = "other";
    Project project;
    Setup &setup = project.setup;
    setup.kernel = "k";
    setup.parameters["p"] = lines[11];
    setup.arguments["n"].value = "2"; // The default sizes follow it, and small buffers are quick.
    setup.setLaunch({std::string(lines[9]), std::string(lines[10])});
    for (std::size_t index = 0; index < 8; ++index) {
        if (!lines[index].empty())
            setup.arguments[program.kernels[0].arguments[index].name].value = lines[index];
    }
    if (!lines[8].empty())
        setup.expectations["s"].value = lines[8];
    if (!lines[12].empty())
        setup.arguments["image"].format = lines[12];

    const DeviceInfo device{.globalMemory = 1 << 20,
                            .maxAllocation = 1 << 16,
                            .localMemory = 1024,
                            .maxGroupSize = 64,
                            .maxItemSizes = {64, 64, 64},
                            .maxImage2d = {64, 64}};
    InputCache cache;
    const TimedStop limit({},
                          std::chrono::steady_clock::now() + std::chrono::milliseconds(200)); // A sum may be endless.
    makePlan(project, program, device, cache, limit.token()).toLaunch();
}

/// The same parsers without a plan around them, which is many times faster.
void fuzzNotation(std::string_view input)
{
    attempt([&] { ReferenceValue::parse(input); });
    attempt([&] { Sampler::parse(input).text(); });
    attempt([&] { ImageFormat::parse(input).element(); });
    const BufferValue value = BufferValue::parse(input);
    value.namesInBody();
    if (value.form == BufferValue::Form::Fill)
        Formula::parse(value.body).forLanes(recordLayout().flattened(value.members));
}

void fuzzProject(std::string_view input)
{
    const std::string text = TextFile::decode(std::string(input)).text;
    const ParsedSetup parsed = readSetup(text, "p.kpad");
    require(writeSetup(parsed.setup, parsed.source, text) == text);
    Setup changed = parsed.setup;
    changed.setLaunch(&LaunchText::global, "1, 2");
    changed.bench.cache = "cold";
    changed.defines = {};
    changed.arguments["x"] = {.value = "[4]", .view = "plot"};
    require(attempt([&] {
                const Setup read = readSetup(writeSetup(changed, parsed.source, text), "p.kpad").setup;
                require(read.launch().global == changed.launch().global && read.bench == changed.bench
                        && read.defines.empty() && *read.arguments.find("x") == changed.arguments["x"]);
            }).ok());
}

void fuzzSource(std::string_view input)
{
    if (contains(input, "include") && contains(input, "/")) // No file of this machine is read.
        return;
    const TextFile file = TextFile::decode(std::string(input));
    require(file.encode() == input);
    const Expansion expansion = expand(file.text, "/nowhere/k.cl", {});
    const Outline outline(expansion.program.text);
    outline.namesInConditions();
    require(withJoinedBranches(expansion.program.text).size() >= expansion.program.text.size());
    parseBuildLog(file.text, expansion.lines);
    BuildOptions::parse(file.text, {});
}

void fuzzMessage(std::string_view input)
{
    const protocol::Message message =
        protocol::decode({reinterpret_cast<const std::uint8_t *>(input.data()), input.size()});
    protocol::encode(message);
}

/// The readers below take files. It starts as a copy of a saved lab.
const std::filesystem::path &fuzzFolder()
{
    namespace fs = std::filesystem;
    static const fs::path folder = BINARY_FOLDER "/../fuzzed-files";
    [[maybe_unused]] static const bool isCopied = [] {
        fs::copy(SOURCE_ROOT "/tests/data/lab-format-1/lab", folder, fs::copy_options::overwrite_existing);
        return true;
    }();
    return folder;
}

std::filesystem::path fileOf(std::string_view input, const char *name)
{
    std::ofstream(fuzzFolder() / name, std::ios::binary) << input;
    return fuzzFolder() / name;
}

void fuzzHistory(std::string_view input)
{
    const History history = loadHistory(fileOf(input, "versions.history"));
    csvOf(history);
    for (const Version &version : history.versions()) {
        formatTimeInterval(version.timing.time);
        if (version.timeComparison)
            version.timeComparison->text();
    }
}

/// The lines are a budget, constraints, and then names with their values.
void fuzzSweep(std::string_view input)
{
    const auto lines = splitLines(input);
    Setup setup;
    Space space;
    for (std::size_t line = 2; line < lines.size(); ++line)
        space.axes.push_back(Axis::parse(lines[line]));
    if (lines.size() > 2 && space.combinations() < 200 && !contains(lines[1], "sum")) {
        setup.tune = {std::string(lines[1]), std::string(lines[0])};
        require(space.choose(setup, nullptr).size() <= space.combinations());
    }
}

/// For a kernel with as many arguments as the file has, of one kind after another.
void fuzzSim(std::string_view input)
{
    const auto sim = std::make_shared<const SimFile>(SimFile::parse(input, "k.sim"));
    const std::vector<ArgumentInfo> kinds = kernelWithEveryKind().arguments;
    KernelInfo kernel{sim->kernel};
    for (const SimFile::Argument &argument : sim->arguments) {
        if (argument.size > 1 << 16)
            return;
        kernel.arguments.push_back(kinds[(input.size() + kernel.arguments.size()) % kinds.size()]);
    }
    require(!withNamedArguments({.unnamed = argumentsOf(sim)}, kernel).unnamed);
}

void fuzzT1(std::string_view input)
{
    fileOf("kernel void k(global float4 *x, int n) {}", "k.cl");
    if (!contains(input, "/") && !contains(input, "\\u")) // No other file of this machine is read.
        openT1(fileOf(input, "problem.json"));
}

void fuzzLab(std::string_view input)
{
    labText(*readLab(fuzzFolder(), input));
}

void fuzzSubmitted(std::string_view input)
{
    static const LabPtr lab = readLab(fuzzFolder());
    const Submission work = readSubmission({"ann"}, fileOf(input, "ann.kpsub"), *lab);
    require(work.rejection ? !work.note.empty() : !work.sources.mainText().empty());
}

void fuzzClass(std::string_view input)
{
    static const LabPtr lab = readLab(fuzzFolder());
    for (const Enrolment &enrolment : listClass(fileOf(input, "class.zip"), {}).students) {
        const Submission work = readSubmission(enrolment.student, enrolment.listFiles, *lab);
        require(work.rejection ? !work.note.empty() : !work.sources.mainText().empty());
    }
}

void fuzzRoster(std::string_view input)
{
    ClassList list{.students = {{{"ann", "1"}}, {{"bob"}}}};
    const Roster roster(fileOf(input, "roster.csv"));
    require(matchWithRoster(list, roster).size() <= roster.rows().size());
}

const std::map<std::string_view, void (*)(std::string_view)> targets{
    {"class", fuzzClass},
    {"roster", fuzzRoster},
    {"table", [](std::string_view input) { checkRoundTrip(readTable(input, requestFor(input)).buffer); }},
    {"npy", [](std::string_view input) { checkRoundTrip(readNpy(input, requestFor(input)).buffer); }},
    {"raw", [](std::string_view input) { checkRoundTrip(readRaw(ByteSource::of(input), requestFor(input)).buffer); }},
    {"netpbm", [](std::string_view input) { checkRoundTrip(decodeNetpbm(input).toBuffer(requestFor(input)).buffer); }},
    {"notation", fuzzNotation},
    {"values", fuzzValues},
    {"project", fuzzProject},
    {"source", fuzzSource},
    {"message", fuzzMessage},
    {"history", fuzzHistory},
    {"sweep", fuzzSweep},
    {"sim", fuzzSim},
    {"t1", fuzzT1},
    {"t4", [](std::string_view input) { t4TextOf(readT4(fileOf(input, "results.json"), {})); }},
    {"lab", fuzzLab},
    {"submitted", fuzzSubmitted},
    {"draft", [](std::string_view input) { draftText(readDraft(fileOf(input, "unsaved.draft")).project); }},
};

} // namespace
} // namespace kernelpad

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size)
{
    static const char *const name = std::getenv("KERNELPAD_FUZZ");
    static const auto target = kernelpad::targets.at(name ? name : "table");
    try {
        target({reinterpret_cast<const char *>(data), size});
    } catch (const kernelpad::Error &error) {
        kernelpad::require(*error.what() != '\0');
    }
    return 0;
}
