#include "app/Commands.h"
#include "app/Console.h"
#include "app/Report.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>

namespace kernelpad {
namespace {

constexpr auto overview = R"(Examples:
  kernelpad                     open the window on an example
  kernelpad saxpy.kpad          open a project, or a .cl file
  kernelpad devices
  kernelpad run add.cl --arg a=1,2,3 --arg b=4,5,6 --print c
  kernelpad run --help          the value notation, and more examples

Exit codes: 0 ok, 1 mismatch, 2 bad input, 3 build failed, 4 refused, crashed or
timed out, 5 no device, 130 cancelled.)";

constexpr auto devicesExamples = R"(Examples:
  kernelpad devices
  kernelpad devices --json      with limits and extensions)";

constexpr auto buildExamples = R"(Examples:
  kernelpad build matmul.cl -D TILE=16 -I include
  kernelpad build matmul.kpad --device gpu --json)";

constexpr auto runExamples = R"(Values:
  2.5   n / 2        a scalar: any C expression
  1, 2, 3            a list
  [1024]             zeros; for local memory, that many elements
  [n] i * 0.5        a fill; also row, col, rand(), randint(lo, hi), normal(mean, sd)
  [n] noinit         an output that the kernel must write in full
  @data.csv          a file: text, .npy, raw .bin or a picture
  [n] {.mass = 1}    the fields of a struct, by name
  kernel:naive       as an expectation: what another kernel computes; also device:sim
What is left out gets a default, which is shown.

Examples:
  kernelpad run saxpy.kpad
  kernelpad run add.cl --arg a=1,2,3 --arg b=4,5,6 --print c
  kernelpad run add.cl --arg n=4096 --arg 'a=[n] rand()' --expect 'c=[n] a[i] + b[i]'
  kernelpad run matmul.cl --global 512,512 --local 16,16 -D TILE=16 --json)";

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
    command.add_option("--device", flags.device, "PLATFORM:DEVICE, cpu, gpu, sim or part of a name")
        ->type_name("DEVICE")
        ->take_last();
}

void addProjectFlags(CLI::App &command, Flags &flags)
{
    command.add_option("FILE", flags.file, "A .cl source or a .kpad project; flags override it")
        ->required()
        ->type_name("");
    addValue(command, "--kernel", flags.kernel, "NAME", "The kernel, if the source has several");
    addList(command, "-D", flags.defines, "NAME=VALUE", "Define a macro");
    addList(command, "-I", flags.includeFolders, "DIR", "Look for includes here too");
    addValue(command, "--options", flags.options, "TEXT", "Compiler options");
    addList(command, "--arg", flags.arguments, "NAME=VALUE", "Set an argument");
    addList(command, "--format", flags.formats, "NAME=FORMAT", "The format of an image, such as 'rgba unorm_int8'");
    addList(command, "--param", flags.parameters, "NAME=VALUE", "Name a number for use in values");
    addValue(command, "--seed", flags.seed, "N", "The seed of random fills");
    addValue(command, "--global", flags.global, "SIZES", "The global size, such as 512,512");
    addValue(command, "--local", flags.local, "SIZES", "The local size, or auto");
    addValue(command, "--offset", flags.offset, "SIZES", "The global offset");
    addList(command, "--feed", flags.feeds, "INPUT=OUTPUT", "Make an output the next step's input");
    addValue(command, "--steps", flags.steps, "N", "Run that many steps, each fed by the last");
    addList(command, "--expect", flags.expectations, "NAME=VALUE", "What a buffer must hold after the run");
    addValue(command, "--rtol", flags.tolerance.relative, "X", "Relative tolerance for every expectation");
    addValue(command, "--atol", flags.tolerance.absolute, "X", "Absolute tolerance");
    addValue(command, "--ulp", flags.tolerance.ulps, "N", "Tolerance in units in the last place");
    addList(command, "--print", flags.prints, "NAME", "Print a buffer after the run");
    addList(command, "--save", flags.saves, "NAME=FILE",
            "Write a buffer to a .csv, .tsv, .txt, .npy, .bin or picture file");
    addValue(command, "--timeout", flags.timeout, "SECONDS", "The time limit");
    addValue(command, "--build-timeout", flags.buildTimeout, "SECONDS", "The time limit of the build alone");
}

int start(int argc, char **argv)
{
    Flags flags;
    CLI::App program("A playground for OpenCL kernels. Without a subcommand, it opens its window.", "kernelpad");
    program.footer(overview)->require_subcommand(0, 1);
    program.set_version_flag("--version", "kernelpad " KERNELPAD_VERSION);
    program.add_option("FILE", flags.file, "A .cl source or a .kpad project to open")->type_name("");
    addDeviceFlag(program, flags);

    decltype(&runCommand) chosen = nullptr;
    const auto addCommand = [&](const char *name, const char *help, const char *examples, decltype(chosen) function) {
        CLI::App *command =
            program.add_subcommand(name, help)->footer(examples)->callback([&chosen, function] { chosen = function; });
        addDeviceFlag(*command, flags);
        command->add_flag("--json")->description("Print one JSON object, whatever happens");
        return command;
    };
    addCommand("devices", "List the OpenCL devices", devicesExamples, devicesCommand);
    addProjectFlags(*addCommand("build", "Build a source and list its kernels", buildExamples, buildCommand), flags);
    addProjectFlags(*addCommand("run", "Run a kernel once", runExamples, runCommand), flags);

    // Known before parsing, so that a wrong flag is answered in JSON too.
    flags.json = std::any_of(argv + 1, argv + argc, [](std::string_view word) { return word == "--json"; });
    Report report;
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success &request) {
        std::ostringstream help;
        program.exit(request, help);
        report.outcome.message = trimmed(help.str());
        return report.print(flags.json);
    } catch (const CLI::ParseError &error) {
        const bool lacksSubcommand = program.get_subcommands().empty() && argc > 2 && isName(argv[1]);
        report.endWith({Status::BadInput,
                        lacksSubcommand ? format("'{}' is no subcommand: there are devices, build and run", argv[1])
                                        : format("{}; see kernelpad --help", error.what())});
        return report.print(flags.json);
    }

    int windowExitCode = 0;
    report.endWith(attempt([&] {
        if (!chosen) {
            windowExitCode = windowCommand(flags, argv[0]);
            return;
        }
        int count = 1;
        const QCoreApplication application(count, argv);
        Console console;
        chosen(flags, console, report);
    }));
    return chosen || !report.outcome.ok() ? report.print(flags.json) : windowExitCode;
}

} // namespace
} // namespace kernelpad

int main(int argc, char **argv)
try {
    return kernelpad::start(argc, argv);
} catch (const std::exception &error) {
    std::fprintf(stderr, "kernelpad: %s\n", error.what());
    return kernelpad::exitCode(kernelpad::Status::Crashed);
}
