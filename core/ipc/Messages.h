#pragma once

#include "core/base/Outcome.h"
#include "core/model/CodeFacts.h"
#include "core/model/DeviceInfo.h"
#include "core/model/Inference.h"
#include "core/model/Launch.h"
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
    std::string driver; ///< Empty: every driver, each in a process of its own.
    double seconds = 0; ///< How long a driver may take.
};

/// Comes once, before any of the requests below. Answered with Done.
struct OpenDevice
{
    DeviceAddress address;
    bool shareMemory = false; ///< Both ends are on one machine.
    std::string kind;         ///< If given, the device must be of it. A launcher may lead to another machine each time.
    bool pulses = false;
};

/// Comes first, if at all. The worker then passes all further messages to and from another that it has started with
/// these settings. Answered with Done.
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
};

/// Uploads, launches and downloads once. Answered with Ran.
struct Run
{
    Launch launch;
    bool keep = false;      ///< Keeps the buffers for Repeat.
    bool quiet = false;     ///< Drops what the kernel prints.
    std::uint64_t slot = 0; ///< Where it is kept. Slot 0 is emptied by the next Build or Run, others only by Release.
    /// For a traced simulator. Unless it is 0, every group of every launch is traced, up to so many instructions in
    /// all, and a Traced comes for each launch. One that halts fails the run.
    std::uint64_t instructionLimit = 0;
};

/// Runs the kept launch from the same inputs until the time is up, and at least once. Answered with Ran.
struct Repeat
{
    std::uint64_t nanoseconds = 0;
    bool wantOutputs = false;
    std::uint64_t slot = 0;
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

/// For the analyzer. Answered with Analysis.
struct Analyze
{
    std::string source;
    std::string options;
    std::uint32_t addressBits = 64;
    std::vector<std::string> kernels;
    std::vector<Macro> macros; ///< Those that the source tests, as the device has them.

    bool operator==(const Analyze &) const = default;
};

/// For the analyzer too. Answered with a CodeAnswer.
struct AskAboutCode
{
    Analyze program;
    bool hasDoubles = false;
    bool hasHalves = false;
    CodeQuestion question;
};

/// For the analyzer too, which keeps the source compiled. Answered with a SourceDescription.
struct Describe
{
    Analyze program;
};

/// Likewise. Answered with an InferredLaunch.
struct Infer
{
    Analyze program;
    LaunchQuestion question;
};

struct Done
{
};

/// A remote worker sends these while it serves a request, so that a silent link is told from a kernel that never ends.
struct Pulse
{
};

struct Platforms
{
    std::vector<PlatformInfo> platforms;
};

struct Built
{
    std::string error; ///< The OpenCL error, explained; empty on success.
    std::string log;
    std::vector<KernelInfo> kernels;
    std::uint64_t nanoseconds = 0;
};

struct Ran
{
    std::vector<Sample> samples;
    Clock clock = Clock::Device;
    std::vector<BytesPtr> outputs; ///< By argument, null where the input still holds; or none at all.
    Timeline timeline;             ///< Of the last sample.
    ScriptLog log;                 ///< Likewise, if it is a script's. Its `outputs` arrive by buffer, not by name.
    std::vector<BytesPtr>
        buffers; ///< Where the engine keeps those, once it has put `outputs` in the order of the names.
};

struct ScriptParsed
{
    std::vector<Diagnostic> diagnostics;
};

struct Times
{
    std::vector<LaunchTime> launches;
};

/// Each part may be empty.
struct Inspected
{
    std::string text;
    BytesPtr library; ///< An ELF file.
    std::string log;
};

struct Printed
{
    std::string text;
    std::uint64_t droppedBytes = 0; ///< All that this run has printed beyond the cap.
};

/// The sum of a launch's rounds, without who wrote what.
struct Traced
{
    std::string kernel;
    int line = 0; ///< Of the script.
    Range range;  ///< With the local size that was simulated.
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
                 Describe, SourceDescription, Infer, InferredLaunch>;

/// Changes with any change to a message or to the framing.
constexpr std::uint32_t version = 11;

/// The name of the message's type, such as "Build".
std::string_view messageName(const Message &message);
/// Everything but the blocks of bytes, which travel beside it.
std::vector<std::uint8_t> encode(const Message &message);
/// Throws unless the message is well formed.
Message decode(std::span<const std::uint8_t> encoded);
/// Where a message holds blocks of bytes.
std::vector<BytesPtr *> blocksOf(Message &message);

} // namespace kernelpad::protocol
