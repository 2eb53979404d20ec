#pragma once

#include "app/Flags.h"

namespace kernelpad {

class Console;
struct Report;

// Each subcommand fills in its report as it goes, and throws to fail.

void devicesCommand(const Flags &flags, Console &console, Report &report);
void buildCommand(const Flags &flags, Console &console, Report &report);
void runCommand(const Flags &flags, Console &console, Report &report);

/// The steps that every subcommand with a FILE starts with: open it, choose the device, build.
std::pair<JobRequest, BuildResultPtr> openAndBuild(const Flags &flags, bool launches, Console &console, Report &report);

/// Returns the exit code once the window is closed.
int windowCommand(const Flags &flags, char *programName);

} // namespace kernelpad
