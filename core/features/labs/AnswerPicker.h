#pragma once

#include "core/features/labs/Lab.h"

namespace kernelpad {

/// Finds the answer among a student's files, and sets the submission's sources. Otherwise it throws the reason, and
/// sets the rejection unless that is BadSubmission.
void pickAnswer(Submission &submission, const HandedFiles &files, const Lab &lab);
/// Like pickAnswer(), where the main file is known.
void takeSources(Submission &submission, const std::filesystem::path &main, const SourceReader &reader, const Lab &lab);
/// "work.cl" for "work.cl.txt" or "WORK.CL". Any other path stays as it is.
std::filesystem::path withUsualEnding(const std::filesystem::path &path);

} // namespace kernelpad
