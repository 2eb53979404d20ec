#include "app/Parser.h"

#include "app/HelpTexts.h"
#include "app/Report.h"
#include "app/commands/Commands.h"

#include <CLI/CLI.hpp>

namespace kernelpad {
namespace {

void addList(CLI::App &command, const std::string &name, std::vector<std::string> &values, const std::string &form,
             const std::string &help)
{
    command.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

template<typename T>
void addValue(CLI::App &command, const std::string &name, std::optional<T> &value, const std::string &form,
              const std::string &help)
{
    command
        .add_option_function<T>(
            name, [&](const T &given) { value = given; }, help)
        ->type_name(form)
        ->take_last();
}

void addDeviceFlag(CLI::App &command, Flags &flags)
{
    addList(command, "--remote", flags.remotes, "LAUNCHER",
            "Use another machine's devices, as in 'ssh gpu-box'; may be repeated");
    command.add_option("--device", flags.device, "PLATFORM:DEVICE, cpu, gpu, sim or part of a name")
        ->type_name("DEVICE")
        ->take_last();
}

void addFile(CLI::App &command, Flags &flags)
{
    command
        .add_option("FILE", flags.file,
                    "A .cl or .cu source, a .kpad project, a pack or a .sim file; flags override it")
        ->required()
        ->type_name("");
}

CLI::App &addProjectFlags(CLI::App &command, Flags &flags)
{
    addFile(command, flags);
    addValue(command, "--kernel", flags.kernel, "NAME",
             "The kernel, if the source has several; a template takes its arguments");
    addList(command, "-D", flags.defines, "NAME=VALUE", "Define a macro");
    addList(command, "-I", flags.includeFolders, "DIR", "Look for includes here too");
    addValue(command, "--options", flags.options, "TEXT", "Compiler options");
    addList(command, "--arg", flags.arguments, "NAME=VALUE", "Set an argument");
    addList(command, "--format", flags.formats, "NAME=FORMAT", "The format of an image, such as 'rgba unorm_int8'");
    addList(command, "--memory", flags.memories, "NAME=MODE", "Keep a buffer in device, pinned or shared memory");
    addList(command, "--param", flags.parameters, "NAME=VALUE", "Name a number for use in values");
    addValue(command, "--seed", flags.seed, "N", "The seed of random fills");
    command.add_option("--python", flags.python, "The interpreter for python: values (that of the active environment)")
        ->type_name("PROGRAM")
        ->take_last();
    addValue(command, "--global", flags.global, "SIZES", "The global size, such as 512,512");
    addValue(command, "--grid", flags.grid, "SIZES", "The count of CUDA's blocks, in place of a global size");
    addValue(command, "--local,--block", flags.local, "SIZES", "The local size or CUDA's block, or auto");
    addValue(command, "--shared", flags.shared, "BYTES", "The size of CUDA's extern __shared__ array");
    addValue(command, "--offset", flags.offset, "SIZES", "The global offset");
    addList(command, "--expect", flags.expectations, "NAME=VALUE", "What a buffer must hold after the run");
    addValue(command, "--rtol", flags.tolerance.relative, "X", "Relative tolerance for every expectation");
    addValue(command, "--atol", flags.tolerance.absolute, "X", "Absolute tolerance");
    addValue(command, "--ulp", flags.tolerance.ulps, "N", "Tolerance in units in the last place");
    addValue(command, "--timeout", flags.timeout, "SECONDS", "The time limit");
    addValue(command, "--build-timeout", flags.buildTimeout, "SECONDS", "The time limit of the build alone");
    return command;
}

void addRunFlags(CLI::App &command, Flags &flags)
{
    addList(command, "--feed", flags.feeds, "INPUT=OUTPUT", "Make an output the next step's input");
    addValue(command, "--steps", flags.steps, "N", "Run N steps, feeding each one's output to the next");
    addValue(command, "--after", flags.scriptStep, "STEP", "Stop a host script after this step");
    addList(command, "--print", flags.prints, "NAME", "Print a buffer after the run");
    addList(command, "--save", flags.saves, "NAME=FILE",
            "Write a buffer to a .csv, .tsv, .txt, .npy, .bin or picture file");
}

void addSamplingFlags(CLI::App &command, Flags &flags)
{
    addValue(command, "--bytes", flags.bytes, "EXPR", "The bytes that a launch moves; without it, no GB/s is given");
    addValue(command, "--flops", flags.flops, "EXPR", "The floating-point operations of a launch");
    addValue(command, "--cache", flags.cache, "warm|cold", "Cold empties the caches before each sample");
    addValue(command, "--seconds", flags.seconds, "X", "The longest time to sample for (2)");
    addValue(command, "--precision", flags.precision, "PERCENT",
             "Stop once the confidence interval is this narrow (1)");
    addValue(command, "--csv", flags.csv, "FILE", "Write the table of results");
}

void addBenchFlags(CLI::App &command, Flags &flags)
{
    addSamplingFlags(command, flags);
    addList(command, "--against", flags.targets, "TARGET",
            "Compare with kernel:NAME, device:NAME, baseline, version:N or a file");
    addValue(command, "--vary", flags.vary, "NAME=VALUES",
             "Measure for each value, as in n=1024..65536; '' takes the project's");
    addValue(command, "--trace", flags.trace, "FILE", "Write the timeline as Chrome trace JSON, for Perfetto");
    command.add_flag("--roofline", flags.roofline,
                     "Compare the speed with the device's ceilings, which are measured once");
    command.add_flag("--fresh", flags.isFresh, "Measure the ceilings again");
    command.add_flag("--fail-if-slower", flags.failsIfSlower, "End with exit code 1 if it is slower than a target");
    addValue(command, "--margin", flags.margin, "PERCENT", "How much slower --fail-if-slower lets it be (0)");
    command.add_flag("--record", flags.records, "Add this version to the project's history");
}

CLI::App &addTargetFlag(CLI::App &command, Flags &flags)
{
    command.add_option("--target", flags.target, "Answer for a GPU that is not here, such as sm_90 or gfx90a")
        ->type_name("TARGET")
        ->take_last();
    return command;
}

void addTuneFlags(CLI::App &command, Flags &flags)
{
    addList(command, "--sweep", flags.sweeps, "NAME=VALUES", "Values of a define or a parameter, or local=16x16,32x8");
    addList(command, "--constraint", flags.constraints, "EXPR", "Try only configurations for which this holds");
    addValue(command, "--budget", flags.budget, "N|Ns",
             "Try only a number of configurations, or for seconds, guided by the results so far");
    addValue(command, "--t4", flags.t4, "FILE", "Write the results in the T4 format");
    addValue(command, "--replay", flags.replay, "FILE",
             "Search recorded T4 results, in place of a project and a device");
    command.get_option("FILE")->required(false)->description(
        "A source, a .kpad project or a T1 problem; flags override it");
    addSamplingFlags(command, flags);
    command.add_flag("--fresh", flags.isFresh, "Do not resume a stopped sweep");
    command.add_flag("--apply", flags.applies, "Write the best values into the project file");
}

void addCheckFlags(CLI::App &command, Flags &flags)
{
    command.add_flag("--all", flags.checksAll, "Simulate every group, however long it takes");
    addValue(command, "--groups", flags.groups, "N",
             "Simulate only this many groups; the check does not count as partial");
    addList(command, "--feed", flags.feeds, "INPUT=OUTPUT", "Make an output the next step's input");
    addValue(command, "--steps", flags.steps, "N",
             "The steps to check when an output is fed back (default: at most 100)");
    command.add_flag("--costs", flags.showsCosts, "Print the counts and the memory patterns of each line");
    addValue(command, "--item", flags.item, "ID", "Print the steps of the work-item with this global id, such as 5,2");
    addValue(command, "--cell", flags.cell, "NAME[INDEX]", "Say which work-item wrote this cell, and print its steps");
    addValue(command, "--step", flags.scriptStep, "STEP", "For --item and --cell: the launch of a host script");
    command.add_option("--lanes", flags.model.lanes, "The memory model's sub-group size (32)")->type_name("N");
    command.add_option("--sector", flags.model.sectorBytes, "Its sectors of global memory (32)")->type_name("BYTES");
    command.add_option("--banks", flags.model.banks, "Its banks of local memory (32)")->type_name("N");
    addValue(command, "--trace-memory", flags.traceMemory, "MIB", "The cap on the trace's memory (512)");
}

void addExportFlags(CLI::App &command, Flags &flags)
{
    command.add_option("--to", flags.language, "C++ with OpenCL-CLHPP, or Python with PyOpenCL")
        ->required()
        ->check(CLI::IsMember({"cpp", "python"}));
    command.add_option("--out", flags.folder, "The folder to write to")->required()->type_name("DIR");
    command.add_flag("--function", flags.exportsFunction,
                     "Write a function that takes arrays and sizes, not a program");
    command.add_flag("--force", flags.replaces, "Overwrite existing files whose contents differ");
}

void addHistoryFlags(CLI::App &command, Flags &flags)
{
    addFile(command, flags);
    addValue(command, "--pin", flags.pin, "VERSION",
             "Make this version the baseline, by its number or name; 0 for none");
    addValue(command, "--name", flags.versionName, "VERSION=NAME", "Give a version a name");
    command.add_option("--diff", flags.comparedVersions, "Show what changed between two versions, or in one")
        ->type_name("VERSION")
        ->expected(1, 2);
    addValue(command, "--restore", flags.restore, "VERSION", "Write this version's source and values back");
    addValue(command, "--csv", flags.csv, "FILE", "Write the table of versions");
}

/// Adds subcommands to a command, and notes which is chosen.
struct Subcommands
{
    CLI::App &add(const char *name, const char *help, const char *examples, Subcommand function) const
    {
        CLI::App *command = parent.add_subcommand(name, help)->footer(examples)->callback([&choice = chosen, function] {
            choice = function;
        });
        addDeviceFlag(*command, flags);
        command->add_flag("--json")->description("Print one JSON object, whatever happens");
        return *command;
    }
    CLI::App &addWithFile(const char *name, const char *help, const char *examples, Subcommand function) const
    {
        return addProjectFlags(add(name, help, examples, function), flags);
    }
    CLI::App &addWithLab(const char *name, const char *help, const char *examples, Subcommand function) const
    {
        CLI::App &command = add(name, help, examples, function);
        command.add_option("LAB", flags.lab, "A lab's folder, or the name of a lab of the course")
            ->required()
            ->type_name("");
        return command;
    }

    CLI::App &parent;
    Flags &flags;
    Subcommand &chosen;
};

void addKernelCommands(const Subcommands &commands)
{
    Flags &flags = commands.flags;
    commands.add("devices", "List the OpenCL devices", devicesExamples, devicesCommand);
    addRunFlags(commands.addWithFile("build", "Build a source and list its kernels", buildExamples, buildCommand),
                flags);
    CLI::App &run = commands.addWithFile("run", "Run a kernel once, and check it quickly", runExamples, runCommand);
    addRunFlags(run, flags);
    run.add_flag("--no-check", flags.skipsCheck, "Leave out the quick check on the simulator");
    addBenchFlags(
        commands.addWithFile("bench", "Measure a kernel, and compare it with others", benchExamples, benchCommand),
        flags);
    CLI::App &advise = commands.addWithFile("advise", "Say what limits a kernel's speed, and what to change",
                                            adviseExamples, adviseCommand);
    addValue(addTargetFlag(advise, flags), "--cache", flags.cache, "warm|cold",
             "Cold empties the caches before each sample");
    addValue(advise, "--seconds", flags.seconds, "X", "The longest time to sample for (2)");
    addValue(advise, "--flops", flags.flops, "EXPR", "The floating-point operations of a launch, if it is very long");
    addTuneFlags(
        commands.addWithFile("tune", "Search for the fastest defines and local size", tuneExamples, tuneCommand),
        flags);
    addCheckFlags(commands.addWithFile("check", "Find a kernel's faults on the simulator, and count its work",
                                       checkExamples, checkCommand),
                  flags);
    addExportFlags(commands.addWithFile("export", "Write a host program that runs without Kernelpad", exportExamples,
                                        exportCommand),
                   flags);
    addTargetFlag(commands.addWithFile("facts", "Show a kernel's limits, registers and compiled code", factsExamples,
                                       factsCommand),
                  flags)
        .add_flag("--code", flags.showsCode, "Print the compiled code, with its source lines");
    addHistoryFlags(commands.add("history", "List, name, compare, pin and restore a project's versions",
                                 historyExamples, historyCommand),
                    flags);
}

void addSharingCommands(const Subcommands &commands)
{
    Flags &flags = commands.flags;
    const auto addOut = [&](CLI::App &command, const char *form, const char *help) {
        return command.add_option("--out", flags.folder, help)->type_name(form);
    };
    CLI::App &capture = commands.add("capture", "Run an OpenCL program, and write a project for each of its kernels",
                                     captureExamples, captureCommand);
    addOut(capture, "DIR", "A new or empty folder for the projects")->required();
    addList(capture, "--kernel", flags.kernelPatterns, "PATTERN",
            "Save only the kernels with such a name, as in 'gemm*'");
    addValue(capture, "--launch", flags.launches, "NUMBERS", "Which launches of each kernel to save, or none (1)");
    addValue(capture, "--max-size", flags.mostMebibytes, "MIB", "The most data to save in all (1024)");
    addOut(commands.addWithFile("pack", "Write one file with a project's sources, data and history", packExamples,
                                packCommand),
           "FILE", "NAME.kpack; by default it is named after the project, and lies beside it");
    CLI::App &unpack = commands.add("unpack", "Put a pack's files into a new folder", packExamples, unpackCommand);
    unpack.add_option("FILE", flags.file, "A .kpack file")->required()->type_name("");
    addOut(unpack, "DIR", "The new folder; by default it is named after the pack, and lies beside it");
    addOut(commands.addWithFile("report", "Run, check and measure a kernel, and write an HTML page about it",
                                reportExamples, reportCommand),
           "FILE", "NAME.html")
        ->required();
    commands.add("serve", "Answer the Python package, which starts this itself", "", serveCommand);
}

CLI::App &addCaseFlags(CLI::App &command, Flags &flags)
{
    std::string counts;
    for (const NameAndTitle &count : countWords)
        counts += format("{}{}", counts.empty() ? "" : ", ", count.name);
    command.add_option("--name", flags.caseName, "The case's name")->type_name("TEXT");
    command.add_option("--points", flags.points, "Its points (1)")->type_name("X");
    command.add_flag("--no-check", flags.skipsCheck, "Do not require a clean Check for this case");
    addList(command, "--budget", flags.budgets, "COUNT=EXPR", "The most that it may take of " + counts);
    return command;
}

void addLabCommands(const Subcommands &commands)
{
    Flags &flags = commands.flags;
    const auto addOut = [&](CLI::App &command, const char *form, const char *help) {
        return command.add_option("--out", flags.folder, help)->type_name(form);
    };
    const auto addWork = [&](CLI::App &command) -> CLI::App & {
        command.add_option("FILE", flags.file, "Your source or project, a folder, or a submitted file")
            ->required()
            ->type_name("");
        return command;
    };
    CLI::App &grade =
        commands.addWithLab("grade", "Grade a folder or a zip archive of submissions", gradeExamples, gradeCommand);
    grade.add_option("DIR", flags.submissions, "The submissions, such as the zip archive from Moodle or Canvas")
        ->required()
        ->type_name("");
    grade
        .add_option("--roster", flags.classOptions.roster,
                    "Moodle's grading worksheet, Canvas's gradebook, or a table of names")
        ->type_name("FILE");
    grade
        .add_option("--assignment", flags.classOptions.assignment, "Canvas's name for the assignment (the lab's title)")
        ->type_name("NAME");
    grade.add_option("--seed", flags.classOptions.seed, "The secret that the inputs are drawn from (the lab's own)")
        ->type_name("TEXT");
    grade.add_option("--language", flags.labLanguage, "Accept only opencl, or only cuda")->type_name("NAME");
    grade.add_flag("--one-student", flags.classOptions.isOneStudent, "Take all the files for the work of one student");
    addOut(grade, "DIR", "The folder for the gradebook and the feedback (DIR-grades)");
    addValue(grade, "--jobs", flags.jobs, "N", "The most submissions at a time (one for each core)");
    grade.add_flag("--no-sandbox", flags.skipsSandbox, "Run submissions with your rights, without bubblewrap");

    const Subcommands lab{*commands.parent.add_subcommand("lab", "Work on a lab, or write one")
                               ->footer(labExamples)
                               ->require_subcommand(1),
                          flags, commands.chosen};
    lab.add("list", "List the labs of the course", "", listLabsCommand);
    CLI::App &start = lab.addWithLab("start", "Make your own project from a lab's starter", "", startLabCommand);
    addOut(start, "DIR", "The folder for all your labs (~/kernelpad-labs)");
    start.add_option("--language", flags.labLanguage, "opencl or cuda, if the lab has both (opencl)")
        ->type_name("NAME");
    addValue(addWork(lab.addWithLab("check", "Give a verdict on your work for each case", "", checkLabCommand)),
             "--report", flags.page, "FILE", "Write an HTML report");
    addOut(addWork(lab.addWithLab("submit", "Make the one file to hand in", "", submitLabCommand)), "FILE",
           "NAME.kpsub")
        ->required();
    CLI::App &make = addCaseFlags(
        lab.addWithFile("make", "Make a lab whose solution and first case are a project", "", makeLabCommand), flags);
    addOut(make, "DIR", "The new lab's folder")->required();
    addValue(make, "--title", flags.title, "TEXT", "The lab's title");
    addCaseFlags(
        addProjectFlags(lab.addWithLab("add-case", "Add a project's values to a lab as a case", "", addCaseCommand),
                        flags),
        flags)
        .add_flag("--hidden", flags.isHidden, "Keep the case from the students");
    lab.addWithLab("validate", "Try a lab's own answers, and attack it as students would", "", validateLabCommand);
    addOut(lab.addWithLab("handout", "Copy a lab without its solution and hidden cases", "", handoutCommand), "DIR",
           "The new folder")
        ->required();
    addOut(lab.addWithLab("variant", "Copy a lab with new secret inputs and sizes", "", variantCommand), "DIR",
           "The new folder")
        ->required();
    CLI::App &autograder = lab.addWithLab("autograder", "Make an autograder for Gradescope", "", autograderCommand);
    addOut(autograder, "FILE", "NAME.zip")->required();
    autograder.add_option("--archive", flags.programArchive, "Kernelpad's own .tar.xz, which the autograder installs")
        ->type_name("FILE");
}

} // namespace

ParsedLine parseLine(const std::vector<std::string> &words, Report &report)
{
    ParsedLine line;
    Flags &flags = line.flags;
    CLI::App program("A playground for OpenCL kernels. Without a subcommand, it opens its window.", "kernelpad");
    program.footer(overview)->require_subcommand(0, 1);
    program.set_version_flag("--version", "kernelpad " KERNELPAD_VERSION);
    program.add_option("FILE", flags.filesToOpen, "Sources, projects, packs or labs, each for a window of its own")
        ->type_name("");
    addDeviceFlag(program, flags);
    addKernelCommands({program, flags, line.subcommand});
    addSharingCommands({program, flags, line.subcommand});
    addLabCommands({program, flags, line.subcommand});

    // Known before parsing, so that a wrong flag is answered in JSON too.
    const auto end = std::ranges::find(words, "--");
    flags.json = std::find(words.begin(), end, "--json") != end;
    // The words of a captured program are its own.
    const bool isCapture = !words.empty() && words[0] == "capture" && end != words.end();
    if (isCapture)
        flags.command.assign(end + 1, words.end());
    try {
        program.parse(std::vector(std::make_reverse_iterator(isCapture ? end : words.end()), words.rend()));
        line.isWellFormed = true;
    } catch (const CLI::Success &request) {
        std::ostringstream help;
        program.exit(request, help);
        report.outcome.message = trimmed(help.str());
    } catch (const CLI::ParseError &error) {
        const bool lacksSubcommand = program.get_subcommands().empty() && words.size() > 1 && isName(words[0]);
        report.endWith({Status::BadInput, lacksSubcommand ? format("'{}' is not a subcommand; the subcommands are {}",
                                                                   words[0], join(splitWords(subcommandNames), ", "))
                                                          : format("{}; see kernelpad --help", error.what())});
    }
    return line;
}

} // namespace kernelpad
