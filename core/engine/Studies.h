#pragma once

#include "core/engine/LaunchPreparer.h"

// The jobs that measure. Each reports snapshots while it works, and a last one when it ends well.
namespace kernelpad {

/// All of it outlives the job.
struct StudyContext
{
    LaunchPreparer &preparer;
    WorkerPool &workers;
    const JobRequest &request;
    const JobContext &job;
};

/// Times the kernel, and then compares it with each target. It ends as a mismatch if the output is wrong.
void profile(const StudyContext &context);

/// Times the kernel and each target for every value of the name that the project varies.
void scale(const StudyContext &context);

void tune(const StudyContext &context);

/// Reports those that are remembered, unless the request wants fresh ones.
void measureCeilings(const StudyContext &context);

void showCompiledCode(const StudyContext &context);
/// Simulates the launch, or as many of its groups as the request allows. It ends as findings if there are any, as
/// partial if it saw less than it aimed at, and also reports when stopped.
void check(const StudyContext &context);
/// Records the work-item that the request names.
void replay(const StudyContext &context);
/// Writes a host program, and reports notes on it. A script is run first, to record its commands.
void exportProgram(const StudyContext &context);

} // namespace kernelpad
