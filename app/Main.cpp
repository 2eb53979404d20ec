#include "app/Console.h"
#include "app/Parser.h"
#include "app/Report.h"
#include "app/commands/Commands.h"

#include <QCoreApplication>

namespace kernelpad {
namespace {

int start(int argc, char **argv)
{
    Report report;
    ParsedLine line = parseLine({argv + 1, argv + argc}, report);
    Flags &flags = line.flags;
    if (!line.isWellFormed)
        return report.print(flags.json);

    int windowExitCode = 0;
    report.endWith(attempt([&] {
        if (!line.subcommand) {
            windowExitCode = windowCommand(flags, argv[0]);
            return;
        }
        int count = 1;
        const QCoreApplication application(count, argv);
        const auto unpacked = line.subcommand == unpackCommand ? nullptr : unpackForCommand(flags);
        Console console(flags.remotes);
        line.subcommand(flags, console, report);
    }));
    return line.subcommand || !report.outcome.ok() ? report.print(flags.json) : windowExitCode;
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
