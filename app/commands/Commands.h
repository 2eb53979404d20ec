#pragma once

#include "app/Flags.h"

namespace kernelpad {

class Console;
struct Report;

// Each subcommand fills in its report as it goes, and throws to fail.

void devicesCommand(const Flags &flags, Console &console, Report &report);
void buildCommand(const Flags &flags, Console &console, Report &report);
void runCommand(const Flags &given, Console &console, Report &report);
void benchCommand(const Flags &flags, Console &console, Report &report);
void adviseCommand(const Flags &flags, Console &console, Report &report);
void tuneCommand(const Flags &flags, Console &console, Report &report);
void checkCommand(const Flags &flags, Console &console, Report &report);
void exportCommand(const Flags &flags, Console &console, Report &report);
void factsCommand(const Flags &flags, Console &console, Report &report);
void historyCommand(const Flags &flags, Console &console, Report &report);

void captureCommand(const Flags &flags, Console &console, Report &report);
void packCommand(const Flags &flags, Console &console, Report &report);
void unpackCommand(const Flags &flags, Console &console, Report &report);
void reportCommand(const Flags &flags, Console &console, Report &report);
void serveCommand(const Flags &flags, Console &console, Report &report);

void gradeCommand(const Flags &flags, Console &console, Report &report);
void listLabsCommand(const Flags &flags, Console &console, Report &report);
void startLabCommand(const Flags &flags, Console &console, Report &report);
void checkLabCommand(const Flags &flags, Console &console, Report &report);
void submitLabCommand(const Flags &flags, Console &console, Report &report);
void makeLabCommand(const Flags &flags, Console &console, Report &report);
void addCaseCommand(const Flags &flags, Console &console, Report &report);
void validateLabCommand(const Flags &flags, Console &console, Report &report);
void handoutCommand(const Flags &flags, Console &console, Report &report);
void variantCommand(const Flags &flags, Console &console, Report &report);
void autograderCommand(const Flags &flags, Console &console, Report &report);

/// The names of the subcommands, separated by spaces.
constexpr std::string_view subcommandNames =
    "devices build run bench advise tune check export facts history capture pack unpack report serve grade lab";

/// If FILE is a pack, unpacks it into a folder that lasts as long as the result, and puts its project in FILE's place.
std::shared_ptr<void> unpackForCommand(Flags &flags);

/// The steps that a subcommand with a FILE starts with: open it, and choose the device.
LaunchRequest openRequest(const Flags &flags, bool launches, Console &console, Report &report);

/// Opens the project, and then builds it.
std::pair<LaunchRequest, BuildResultPtr> openAndBuild(const Flags &flags, bool launches, Console &console,
                                                      Report &report);
/// Opens the project for a subcommand that takes `--target`, and builds it where that can tell of wrong flags.
LaunchRequest openForTarget(const Flags &flags, Console &console, Report &report);
void reportBuild(const BuildResult &build, Report &report);

/// Adds to the report which values are defaults, and what looks wrong in the plan.
void reportPlan(const Plan &plan, const Setup &setup, Report &report);
/// The findings as text, each with its file and line, its example and its fix.
std::string textOfFindings(const Inspection &inspection);
/// A text table of how many times each command of a run was issued, and how long it took.
std::string textOfTotals(const Timeline &timeline);

/// Opens the window, and returns the exit code once it is closed.
int windowCommand(const Flags &flags, char *programName);

} // namespace kernelpad
