#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

/// A project's setup as a case needs it: with its defaults written out, and, if it has no expectation, with every
/// buffer that the kernel may write held to the solution's. Throws if the plan has a problem.
Setup setupForCase(const Setup &setup, const Plan &plan);
/// Makes a lab with one case, whose solution is the project's source. `folder` must be new or empty. Returns what the
/// author should know.
std::vector<std::string> makeLab(const std::filesystem::path &folder, const Project &project, LabCase first);
/// Adds a case at the end of the lab's file, which is otherwise left as it is. Data files that the case names from
/// `valuesFolder` are copied.
void addCase(const Lab &lab, LabCase labCase, const std::filesystem::path &valuesFolder);
/// The source without its comments and helper functions, and with empty kernels.
std::string starterFrom(std::string_view solution);

/// Copies what a student may see. `plans` are those of the lab's cases, in order, and give the values that only the
/// solution could. `folder` must be new or empty.
void writeHandout(const Lab &lab, const std::vector<std::shared_ptr<const Plan>> &plans,
                  const std::filesystem::path &folder);
/// Throws unless it is new or empty.
void requireUnusedFolder(const std::filesystem::path &folder);

/// The setup with a file in place of each expectation that needs the solution: `stem`, a dash, the buffer's name and
/// ".npy", from `folder`. Without a plan, those expectations are dropped.
Setup withoutSolution(Setup setup, const Plan *plan, const std::filesystem::path &folder, const std::string &stem);
/// Copies the starter's headers, the script and the visible cases' data files, apart from those that are there.
void copyPublicFiles(const Lab &lab, const std::filesystem::path &folder);

} // namespace kernelpad
