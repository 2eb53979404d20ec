#pragma once

#include "core/features/labs/Grade.h"

namespace kernelpad {

/// Turns a project's setup into a case's, with its defaults written out. If it has no expectation, every buffer that
/// the kernel may write is expected to match the solution's. Throws if the plan has a problem.
Setup setupForCase(const Setup &setup, const Plan &plan);
/// Makes a lab with one case, whose solution is the project's source. `folder` must be new or empty. Returns what the
/// author should know.
std::vector<std::string> makeLab(const std::filesystem::path &folder, const Project &project, LabCase first);
/// Adds a case at the end of the lab's file, which is otherwise left as it is. Data files that the case names from
/// `valuesFolder` are copied.
void addCase(const Lab &lab, LabCase labCase, const std::filesystem::path &valuesFolder);
/// The source without its comments and helper functions, and with empty kernels.
std::string starterFrom(std::string_view solution);

/// Copies what a student may see. `plans` are those of the lab's cases, in order, and supply the values that only the
/// solution can compute. `folder` must be new or empty.
void writeHandout(const Lab &lab, const std::vector<std::shared_ptr<const Plan>> &plans,
                  const std::filesystem::path &folder);
/// Throws unless the folder is new or empty.
void requireUnusedFolder(const std::filesystem::path &folder);
/// Runs `fill` for such a folder, and leaves nothing behind if that fails.
void fillUnusedFolder(const std::filesystem::path &folder, const std::function<void()> &fill);

/// Returns the setup with a file in place of each expectation that needs the solution. The file lies in `folder`, and
/// is named "STEM-BUFFER.npy". Without a plan, those expectations are dropped.
Setup withoutSolution(Setup setup, const Plan *plan, const std::filesystem::path &folder, const std::string &stem);
/// Copies the starter's headers, the script and the visible cases' data files, unless they are already in `folder`.
void copyPublicFiles(const Lab &lab, const std::filesystem::path &folder);

} // namespace kernelpad
