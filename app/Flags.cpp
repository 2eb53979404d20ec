#include "app/Flags.h"

#include "core/base/Files.h"
#include "core/formats/DataFile.h"
#include "core/project/ArgumentTypes.h"

namespace kernelpad {
namespace {

/// A compiler needs a few seconds to load, which a short limit for a launch should not cut off.
constexpr double shortestImpliedBuildLimit = 10;

std::pair<std::string, std::string> assignment(std::string_view flag, std::string_view text)
{
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || !isName(trimmed(text.substr(0, equals))))
        fail(Status::BadInput, "{} takes NAME=VALUE, not '{}'", flag, shortened(text));
    return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

} // namespace

OpenedProject Flags::open() const
{
    OpenedProject opened = openProject(file);
    const bool writes = csv || trace || t4 || !saves.empty();
    OutputGuard guard = writes ? OutputGuard(opened.project) : OutputGuard(); // Also what the flags override.
    Setup &setup = opened.project.setup;
    setup.kernel = kernel.value_or(setup.kernel);
    if (setup.script() && (global || local || offset || grid || shared))
        fail(Status::BadInput, "{} gives each launch its sizes, so {} have no effect", setup.script()->file,
             grid || shared ? "--grid, --block and --shared" : "--global, --local and --offset");
    if (global && grid)
        fail(Status::BadInput, "--grid and --global say the same thing, so give only one of them");
    if (scriptStep && (*scriptStep < 0 || !setup.script()))
        fail(Status::BadInput, "{}",
             setup.script() ? "a step number must be at least 0"
                            : "the project has no host script, so it has no step to choose");
    for (const auto &[field, flag] : {std::pair{&LaunchText::global, &global},
                                      {&LaunchText::local, &local},
                                      {&LaunchText::offset, &offset},
                                      {&LaunchText::grid, &grid},
                                      {&LaunchText::shared, &shared}}) {
        if (*flag)
            setup.setLaunch(field, **flag);
    }
    useTerms(opened.project.language().terms());
    setup.options = options.value_or(setup.options);
    setValuesIn(opened.project);
    setStudiesIn(setup);
    if (const std::string *blocks = opened.project.language().launchesGrids() ? setup.sweep.find("block") : nullptr) {
        const std::string sizes = *blocks;
        setup.sweep.erase("block");
        setup.sweep["local"] = sizes;
    }
    for (const std::string &text : defines) {
        const auto [name, value] = splitDefine(text);
        setup.defines[name] = value;
    }
    std::vector<std::filesystem::path> folders = BuildOptions::parse(options.value_or(""), {}).includeFolders;
    folders.insert(folders.begin(), includeFolders.begin(), includeFolders.end());
    for (auto position = setup.includeFolders.begin(); const auto &folder : folders)
        position =
            std::next(setup.includeFolders.insert(position, std::filesystem::absolute(folder.empty() ? "." : folder)));

    if (writes)
        checkOutputs(std::move(guard), opened.project);
    return opened;
}

void Flags::setValuesIn(Project &project) const
{
    Setup &setup = project.setup;
    setup.seed = seed.value_or(setup.seed);

    // A path in a flag starts from the current folder, and one in the project from the project's.
    const auto fromHere = [&](const std::string &value) { return rebasedValue(value, ".", project.folder()); };
    for (const std::string &text : arguments) {
        const auto [name, value] = assignment("--arg", text);
        if (setup.script() && !setup.arguments.find(name))
            fail(Status::BadInput, "--arg: the project has no buffer '{}'{}", name,
                 setup.parameters.find(name) ? "; --param sets a parameter"
                                             : suggestion(name, setup.arguments.names()));
        ArgumentValue &argument = setup.arguments[name];
        argument.assign(setup.script() ? withTypeOf(argument.value, fromHere(value)) : fromHere(value));
    }
    for (const std::string &text : memories) {
        const auto [name, value] = assignment("--memory", text);
        if (std::ranges::count(memoryModeNames, value) == 0)
            fail(Status::BadInput, "--memory is device, pinned or shared, not '{}'", shortened(value));
        if (setup.script() && !setup.arguments.find(name))
            fail(Status::BadInput, "--memory: the project has no buffer '{}'{}", name,
                 suggestion(name, setup.arguments.names()));
        setup.arguments[name].memory = value;
    }
    for (const std::string &text : formats) {
        const auto [name, value] = assignment("--format", text);
        setup.arguments[name].format = value;
    }
    for (const std::string &text : feeds) {
        const auto [name, value] = assignment("--feed", text);
        setup.arguments[name].feed = value;
    }
    if (steps && *steps < 1)
        fail(Status::BadInput, "--steps must be at least 1, not {}", *steps);
    for (const std::string &text : expectations) {
        const auto [name, value] = assignment("--expect", text);
        setup.expectations[name].value = fromHere(value);
        if (value.empty())
            setup.expectations.erase(name);
    }
    for (const std::string &text : parameters) {
        const auto [name, value] = assignment("--param", text);
        setup.parameters[name] = value;
    }
    for (const auto &bound : {tolerance.relative, tolerance.absolute, tolerance.ulps}) {
        if (bound && !(std::isfinite(*bound) && *bound >= 0))
            fail(Status::BadInput, "a tolerance must be a number of at least 0, not {}", *bound);
    }
    for (auto &[name, expectation] : setup.expectations)
        expectation.tolerance = tolerance == Tolerance() ? expectation.tolerance : tolerance;
}

void Flags::setStudiesIn(Setup &setup) const
{
    BenchText &bench = setup.bench;
    for (const auto &[text, flag] : {std::pair{&bench.bytes, &bytes},
                                     {&bench.flops, &flops},
                                     {&bench.cache, &cache},
                                     {&bench.seconds, &seconds},
                                     {&bench.precision, &precision},
                                     {&setup.tune.budget, &budget}})
        *text = flag->value_or(*text);
    if (vary && !vary->empty())
        bench.vary = *vary;
    if (tolerance != Tolerance()) {
        for (const auto &[text, bound] : {std::pair{&bench.rtol, tolerance.relative},
                                          {&bench.atol, tolerance.absolute},
                                          {&bench.ulp, tolerance.ulps}})
            *text = bound ? format("{}", *bound) : "";
    }

    if (!sweeps.empty())
        setup.sweep = {};
    for (const std::string &text : sweeps) {
        const auto [name, values] = assignment("--sweep", text);
        setup.sweep[name] += (setup.sweep[name].empty() ? "" : ", ") + values;
    }
    if (!constraints.empty())
        setup.tune.constraints = join(constraints, ", ");
}

void Flags::checkOutputs(OutputGuard guard, const Project &project) const
{
    guard.protect(project);
    guard.protect(file, "the file that the command reads");
    guard.protect(historyPath(), "the kernel's history"); // That of a .sim file is not named after the source.
    for (const std::string &target : targets) {
        guard.protectComparedFile(target, project);
        guard.protectComparedFile(std::filesystem::path(file).parent_path() / target, project);
    }
    const auto claim = [&](std::string_view flag, const std::string &path) {
        within(flag, [&] { guard.check(path); });
        guard.protect(path, format("the file of an earlier {}", flag));
    };
    for (const auto &[name, path] : filesToSave())
        claim("--save", path);
    if (csv)
        claim("--csv", *csv);
    if (trace)
        claim("--trace", *trace);
    if (t4)
        claim("--t4", *t4);

    // A long measurement should not end with a file that cannot be written.
    for (const auto &path : {csv, trace, t4}) {
        if (path)
            const StagedFile trial(*path, "");
    }
}

std::filesystem::path Flags::historyPath() const
{
    return historyPathOf({.sourcePath = std::filesystem::absolute(file)});
}

std::vector<std::pair<std::string, std::string>> Flags::filesToSave() const
{
    std::vector<std::pair<std::string, std::string>> files;
    for (const std::string &text : saves) {
        files.push_back(assignment("--save", text));
        within("--save", [&] { checkWritableKind(files.back().second); });
    }
    return files;
}

void Flags::checkNames(const KernelInfo &chosen) const
{
    const auto check = [&](std::string_view flag, const std::string &name) -> const ArgumentInfo & {
        const ArgumentInfo *argument = chosen.find(name);
        if (!argument) {
            const auto names = chosen.argumentNames();
            fail(Status::BadInput, "{}: the kernel {}({}) has no argument '{}'{}", flag, chosen.name, join(names, ", "),
                 name, suggestion(name, names));
        }
        return *argument;
    };
    for (const std::string &text : arguments)
        check("--arg", assignment("--arg", text).first);
    for (const std::string &text : expectations)
        check("--expect", assignment("--expect", text).first);
    for (const std::string &text : feeds)
        check("--feed", assignment("--feed", text).first);
    for (const std::string &text : memories) {
        if (const ArgumentInfo &argument = check("--memory", assignment("--memory", text).first); !argument.isBuffer())
            fail(Status::BadInput, "--memory: '{}' is not a global or constant buffer", argument.name);
    }
    for (const std::string &text : formats) {
        if (const ArgumentInfo &argument = check("--format", assignment("--format", text).first); !argument.isImage())
            fail(Status::BadInput, "--format: '{}' is not an image", argument.name);
    }
    for (const auto &[name, path] : filesToSave()) {
        if (!check("--save", name).holdsData())
            fail(Status::BadInput, "--save: '{}' is not a global or constant buffer, or an image", name);
    }
    for (const std::string &name : prints) {
        if (check("--print", name).space == AddressSpace::Local)
            fail(Status::BadInput, "--print: '{}' is local memory, which is gone when the kernel ends", name);
        if (chosen.find(name)->isSampler())
            fail(Status::BadInput, "--print: '{}' is a sampler, which holds no numbers", name);
    }
}

TimeLimits Flags::limits(bool launches) const
{
    for (const auto &seconds : {timeout, buildTimeout}) {
        if (seconds && !(*seconds > 0))
            fail(Status::BadInput, "a time limit must be more than 0 seconds, not {}", *seconds);
    }
    TimeLimits result;
    if (timeout)
        result = {launches ? std::max(*timeout, shortestImpliedBuildLimit) : *timeout, *timeout};
    result.build = buildTimeout.value_or(result.build);
    return result;
}

CheckOptions Flags::checkOptions() const
{
    model.validate();
    if (groups && *groups < 1)
        fail(Status::BadInput, "--groups must be at least 1, not {}", *groups);
    if (traceMemory && !(*traceMemory >= 1 && *traceMemory <= 1e6))
        fail(Status::BadInput, "--trace-memory takes from 1 to 1,000,000 MiB, not {}", *traceMemory);
    return {.model = model,
            .groups = checksAll ? CheckOptions::everyGroup : static_cast<std::uint64_t>(groups.value_or(0)),
            .memoryCap =
                traceMemory ? static_cast<std::uint64_t>(*traceMemory * (1 << 20)) : CheckOptions::usualMemoryCap,
            .steps = static_cast<std::uint64_t>(steps.value_or(0))};
}

LabCase Flags::labCase() const
{
    LabCase result{caseName, points, isHidden, !skipsCheck};
    for (const std::string &text : budgets) {
        const auto [name, limit] = assignment("--budget", text);
        if (std::ranges::count(countWords, name, &NameAndTitle::name) == 0)
            fail(Status::BadInput, "--budget: '{}' is not counted; see kernelpad lab make --help", name);
        result.budgets[name] = limit;
    }
    return result;
}

} // namespace kernelpad
