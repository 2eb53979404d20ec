#pragma once

#include "core/base/Outcome.h"
#include "core/base/Work.h"
#include "core/languages/LineMap.h"
#include "core/model/DeviceInfo.h"
#include "core/model/HostLaunch.h"
#include "core/model/Inference.h"
#include "core/model/Launch.h"
#include "core/project/InputCache.h"
#include "core/project/Project.h"
#include "core/project/PythonFunctions.h"

namespace kernelpad {

struct PlannedArgument
{
    ArgumentInfo info;
    std::string text; ///< The value as given, or as inferred.
    bool isDefault = false;
    std::string reason; ///< Why an inferred value was chosen, such as "line 7 reads starts[r + 1]".
    Outcome problem;    ///< If this is not ok, the members below are unset.
    Binding binding = Binding::Value;
    Buffer data; ///< A `local` argument has a type and a shape, but no bytes.
    std::uint32_t aliasOf = 0;
    bool noInit = false;
    bool mayRunInPlace = false; ///< See LaunchArgument.
    std::vector<std::string> notes;
    Doubt doubt = Doubt::None;
    std::string warning; ///< The explanation of `doubt`.
    /// The arguments that could be derived from this buffer's size, which would end the doubt.
    std::vector<std::string> sizeArguments;

    std::optional<Buffer> expected;
    Tolerance tolerance;
    Outcome expectationProblem;

    std::optional<TypeLayout> layout; ///< The layout of a named type, or of the type that was picked.
    std::optional<ImageFormat> imageFormat;
    Sampler sampler;
    Access access = Access::None; ///< Set if the project restricts the kernel's access.
    MemoryMode memory = MemoryMode::Device;
    std::string feed;   ///< The argument whose output is this one's next input, if any.
    std::string recipe; ///< A key that is equal for equal given values, whatever has been fed in since.

    /// Whether `data` is a buffer's contents.
    bool hasContents() const { return problem.ok() && (binding == Binding::Buffer || binding == Binding::Alias); }
};

/// A change to the setup that removes a problem.
struct Fix
{
    std::string label;
    std::function<void(Setup &)> apply;
};

struct Problem
{
    Outcome outcome;
    std::vector<Fix> fixes;
};

struct Plan;

/// Another run, whose output is what a buffer should hold.
struct Reference
{
    std::string buffer;
    std::string device; ///< A device name as `--device` takes it; empty for the same device.
    std::shared_ptr<const Plan> plan;
    /// For a kernel in another source. `plan` is then the project's own, with the reference's launch.
    std::filesystem::path file;
    std::string kernel;
};

/// The outputs of one run that are inputs of the next.
struct Feedback
{
    struct Input
    {
        BytesPtr bytes;
        std::string recipe; ///< The recipe of the first input. If it changes, the steps start again.
    };

    std::map<std::string, Input> inputs;
    std::uint64_t steps = 0;  ///< The number of runs that led to these contents.
    std::uint64_t serial = 0; ///< Stands for these contents in cache keys.
};

/// What one launch does, for rates.
struct Workload
{
    double bytes = 0;
    double flops = 0;       ///< 0 if the count is not known.
    bool isEstimate = true; ///< The bytes are only the sizes of the buffers, or scaled up from a sample.
    bool isDouble = false;  ///< A buffer holds doubles.
    bool isCounted = false; ///< The simulator counted the operations.
    /// The simulator also counted the bytes, as all that the kernel loads and stores in global memory.
    bool areBytesCounted = false;

    /// The bytes that the launch moves. This is 0 unless they are given or counted, since a kernel may touch any part
    /// of its buffers.
    double movedBytes() const { return !isEstimate || areBytesCounted ? bytes : 0; }
};

/// Everything that a launch needs, as bytes and sizes, or else what stands in its way.
struct Plan
{
    KernelInfo kernel;
    std::vector<PlannedArgument> arguments;
    LaunchText launch; ///< The launch's sizes as text, with the defaults filled in.
    Range range;
    Problem problem;      ///< The first problem, if any.
    std::string identity; ///< Equal for plans that give the device the same work.
    std::string files;    ///< Equal for plans that found the same source, headers and data files.

    std::vector<Reference> references; ///< The reference runs. Their buffers get `expected` once they have run.
    std::uint64_t step = 1;            ///< Above 1 if the inputs were fed back.
    std::uint64_t stepSerial = 0;      ///< The serial of the feedback that gave the inputs.
    Workload work;
    std::map<std::string, double> counts;
    Outcome workProblem;      ///< A problem that prevents measuring, but not running.
    std::string globalReason; ///< This and `localReason` say why a size was inferred. They are empty for a given size.
    std::string localReason;
    std::string launchWarning;
    std::map<std::uint32_t, std::vector<std::uint32_t>> premises; ///< A copy of InferredLaunch::premises.
    /// With a script, `kernel` is only a stand-in: it has the script's name, and the script's buffers as its arguments.
    std::shared_ptr<const Script> script;

    bool feedsItself() const;
    /// What its buffers hold before the run, without the `noinit` ones.
    std::vector<Buffer> inputs() const;
    /// The argument that holds the value: for `&other`, the other one.
    const PlannedArgument &ownerOf(const PlannedArgument &argument) const
    {
        return argument.binding == Binding::Alias ? arguments[argument.aliasOf] : argument;
    }
    const PlannedArgument *find(std::string_view name) const;
    /// The start of a message about a fault in `argument` on that line of the expanded source, such as "with the
    /// inferred x = [n] and n = 1024, ". Empty if the fault depends on nothing inferred.
    std::string premiseOf(std::string_view argument, std::uint32_t line, bool dependsOnGroups) const;
    Launch toLaunch() const;
    /// The setup with every default written out.
    Setup writtenOut(Setup setup) const;
};

/// What a device's compiler expands each name to, or nothing if it does not define it.
using DeviceMacros = std::map<std::string, std::optional<std::string>>;

/// A built program, as far as planning needs it.
struct Signatures
{
    std::vector<KernelInfo> kernels; ///< In the order of the source.
    std::string expandedSource;
    std::string options;
    LineMap lines;
    std::string sourcePath;    ///< What `lines` calls the main file.
    DeviceMacros testedMacros; ///< The device's macros that the source tests.
    std::vector<HostLaunch> launches;

    /// Spaces do not count, and a template's name alone finds its instance if there is only one.
    const KernelInfo *find(std::string_view name) const;
    /// Like find(), but returns the first kernel if the name is empty.
    const KernelInfo *findOrFirst(std::string_view name) const;
    std::vector<std::string> names() const;
    /// The kernel of that name, or the only one if the name is empty. Throws if there is no such kernel.
    const KernelInfo &choose(const std::string &name) const;
    /// The setup's kernel, or the stand-in kernel for its script.
    KernelInfo subjectOf(const Setup &setup) const;
};

struct PlanExtras
{
    Feedback feedback;
    /// The step that an expectation describes, unless the expectation depends on a fed input.
    std::uint64_t checkedStep = 1;
    /// Called before each buffer is made, with a text such as "filling x". It returns the callback for that
    /// work's progress.
    std::function<Progress(const std::string &)> progressOf;
    std::function<void(const std::string &argument, BufferPreview)> preview;
    /// A script stops after this many steps. With a limit, its expectations do not apply.
    std::uint64_t stepLimit = Script::noLimit;
    NamedList<std::string> counts; ///< Further expressions, for the plan's `counts`.
    /// These two ask the analyzer about the program, and throw if it has no answer.
    std::function<SourceDescription()> describe;
    std::function<InferredLaunch(const LaunchQuestion &)> infer;
    PythonFunctions *python = nullptr;
};

/// A fault in a value or in the launch is recorded in the plan, so that the rest can still be shown.
Plan makePlan(const Project &project, const Signatures &program, const DeviceInfo &device, InputCache &cache,
              const std::stop_token &stop = {}, const PlanExtras &extras = {});

} // namespace kernelpad
