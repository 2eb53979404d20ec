#pragma once

#include "core/base/Outcome.h"
#include "core/model/CodeFacts.h"
#include "core/model/DeviceInfo.h"
#include "core/model/Inference.h"
#include "core/model/Launch.h"
#include "core/model/Precompiled.h"
#include "core/model/Statistics.h"
#include "core/model/Timeline.h"
#include "core/model/Trace.h"

#include <map>

// A worker serves one request at a time, in order. It answers each with the reply named below or with Failed, and may
// send Printed, Traced and Pulse before that.
namespace kernelpad::protocol {

/// Answered with Platforms.
struct ListPlatforms
{
    std::string driver; ///< If empty, every driver is asked, each in a process of its own.
    double seconds = 0; ///< How long a driver may take.
};

/// Comes once, before any of the requests below. Answered with Done.
struct OpenDevice
{
    DeviceAddress address;
    bool shareMemory = false; ///< Whether both ends are on one machine, and so can share memory.
    /// The DeviceInfo::kind() that the device must have, if not empty. A launcher may lead to another machine each
    /// time.
    std::string kind;
    bool pulses = false;
};

/// Makes the worker start a second worker with these settings, and relay all further messages to and from it. If it is
/// sent, it must be the first request. Answered with Done.
struct Confine
{
    std::vector<std::string> variables;
    std::uint64_t memoryLimit = 0;
    std::vector<DeviceInfo> sandboxedFor; ///< Empty for no sandbox.
};

/// Loads the driver's compiler, so that the first real build is as quick as later ones. Answered with Done.
struct WarmUp
{
};

/// Replaces the worker's program. Answered with Built, also when the source has errors.
struct Build
{
    std::string source;
    std::string options;
    Precompiled precompiled;
};

/// Uploads, launches and downloads once. Answered with Ran.
struct Run
{
    Launch launch;
    bool keep = false;  ///< Keeps the buffers for Repeat.
    bool quiet = false; ///< Drops what the kernel prints.
    /// The slot that keeps the launch. The next Build or Run empties slot 0, and only Release empties the others.
    std::uint64_t slot = 0;
    /// If this is not 0, a traced simulator traces every group of every launch, and sends a Traced for each launch. The
    /// run fails if a launch halts, or if the launches together execute more instructions than this.
    std::uint64_t instructionLimit = 0;
    std::uint64_t orderSeed = 0; ///< As in TraceOrder, for such a run.
};

/// Runs the kept launch from the same inputs until the time is up, and at least once. Answered with Ran.
struct Repeat
{
    std::uint64_t nanoseconds = 0;
    bool wantOutputs = false;
    std::uint64_t slot = 0;
    bool lendsOutputs = false; ///< The next run may overwrite the outputs, which saves making new blocks for them.
};

/// Frees a kept launch. Answered with Done.
struct Release
{
    std::uint64_t slot = 0;
};

/// Times a kept launch alone, from the same inputs, until the time is up and at least once. Answered with Times.
struct Time
{
    std::uint64_t slot = 0;
    std::uint64_t nanoseconds = 0;
    bool isCold = false;  ///< Empties the caches before each launch.
    bool warmsUp = false; ///< Launches once first without timing it.
};

/// Asks for the compiled form of one of the program's kernels. Answered with Inspected.
struct Inspect
{
    std::string kernel;
};

/// Asks a worker, which needs no device for it, to compile with NVRTC. Answered with Inspected.
struct CompileCuda
{
    std::string source;
    std::string options;
    int architecture = 0; ///< Such as 90 for an H100.
    std::string kernel;   ///< As KernelInfo::symbol has it.
};

/// For a traced simulator: uploads the buffers, and keeps the launch in slot 0. Answered with Done.
struct BeginTrace
{
    Launch launch;
    TraceOptions options;
};

/// Simulates some more of that launch's groups. Answered with a TraceRound.
struct ContinueTrace
{
    TraceOrder order;
};

/// Compiles a host script without running it. Answered with ScriptParsed.
struct ParseScript
{
    std::string path;
    std::string text;
};

/// Asks which of these macros the device's compiler defines. Answered with Macros.
struct ProbeMacros
{
    std::vector<std::string> names;
    std::string options;
};

struct Macro
{
    std::string name;
    bool isDefined = false;
    std::string value;

    bool operator==(const Macro &) const = default;
};

/// Asks the analyzer for the layouts of the kernels' arguments. Answered with Analysis.
struct Analyze
{
    std::string source;
    std::string options;
    std::uint32_t addressBits = 64;
    std::vector<std::string> kernels;
    std::vector<Macro> macros; ///< The device's values of the macros that the source tests.

    bool operator==(const Analyze &) const = default;
};

/// Asks the analyzer one of the editor's questions. Answered with a CodeAnswer.
struct AskAboutCode
{
    Analyze program;
    bool hasDoubles = false;
    bool hasHalves = false;
    CodeQuestion question;
};

/// Asks the analyzer to describe a source, which it then keeps compiled. Answered with a SourceDescription.
struct Describe
{
    Analyze program;
};

/// Asks the analyzer for the values that a project leaves out. Answered with an InferredLaunch.
struct Infer
{
    Analyze program;
    LaunchQuestion question;
};

/// Asks the analyzer to compile a source for a driver. Answered with a Precompiled.
struct Precompile
{
    Analyze program;
    CompileTarget target = CompileTarget::None;
};

struct Done
{
};

/// A remote worker sends these while it serves a request. They let the engine tell a dead connection from a kernel that
/// never ends.
struct Pulse
{
};

struct Platforms
{
    std::vector<PlatformInfo> platforms;
};

struct Built
{
    std::string error; ///< Why the build failed; empty on success.
    std::string log;
    std::vector<KernelInfo> kernels;
    std::uint64_t nanoseconds = 0;
    std::string mendedSource; ///< The text that the driver got, if a fault of its compiler had to be worked around.
};

struct Ran
{
    std::vector<Sample> samples;
    Clock clock = Clock::Device;
    /// The buffers' contents by argument, with null for one that is unchanged. The list is empty if none were wanted.
    std::vector<BytesPtr> outputs;
    Timeline timeline; ///< The timeline of the last sample.
    /// What a script did in the last sample. A script's `outputs` arrive in the order of its buffers, not of their
    /// names.
    ScriptLog log;
    /// The engine sorts a script's `outputs` by name, and keeps the order that they arrived in here.
    std::vector<BytesPtr> buffers;
};

struct ScriptParsed
{
    std::vector<Diagnostic> diagnostics;
};

struct Times
{
    std::vector<LaunchTime> launches;
};

/// What a driver reveals of a compiled kernel. Each part may be empty.
struct Inspected
{
    std::string text;
    BytesPtr library; ///< An ELF file.
    std::string log;
    std::string symbol; ///< What the code and the log call the kernel, if that is not its name.
};

struct Printed
{
    std::string text;
    std::uint64_t droppedBytes = 0; ///< The number of bytes that this run has printed beyond the cap.
};

/// The trace of one whole launch. It does not record which work-item wrote which cell.
struct Traced
{
    std::string kernel;
    int line = 0; ///< The script's line that made the launch.
    Range range;  ///< The launch's range, with the local size that was simulated.
    TraceRound round;
};

struct Macros
{
    std::map<std::string, std::string> defined;
    bool hasFailed = false;
};

struct AnalyzedArgument
{
    TypeLayout layout;
    std::string problem; ///< Why there is no layout, if there is none.
};

struct Analysis
{
    std::map<std::string, std::vector<AnalyzedArgument>> kernels;
};

struct Failed
{
    Status status = Status::Crashed;
    std::string message;
    std::vector<Diagnostic> diagnostics;
    FailureKind kind = FailureKind::Other;
    std::string argument;
    std::string guess;

    static Failed of(const Outcome &outcome)
    {
        return {outcome.status, outcome.message, outcome.diagnostics, outcome.kind, outcome.argument, outcome.guess};
    }
    Outcome outcome() const { return {status, message, diagnostics, kind, argument, guess}; }
};

/// A message's position here is its number on the wire.
using Message =
    std::variant<Failed, Done, ListPlatforms, Platforms, OpenDevice, WarmUp, Build, Built, Run, Repeat, Release, Ran,
                 Printed, ProbeMacros, Macros, Analyze, Analysis, Time, Times, Inspect, Inspected, BeginTrace,
                 ContinueTrace, TraceRound, ParseScript, ScriptParsed, Traced, Confine, AskAboutCode, CodeAnswer, Pulse,
                 Describe, SourceDescription, Infer, InferredLaunch, Precompile, Precompiled, CompileCuda>;

/// Changes with any change to a message or to the framing.
constexpr std::uint32_t version = 15;

/// The name of the message's type, such as "Build".
std::string_view messageName(const Message &message);
/// Encodes everything but the blocks of bytes, which travel beside the message.
std::vector<std::uint8_t> encode(const Message &message);
/// Throws unless the message is well formed.
Message decode(std::span<const std::uint8_t> encoded);
/// Pointers to the message's members that hold blocks of bytes.
std::vector<BytesPtr *> blocksOf(Message &message);

} // namespace kernelpad::protocol
