#include "core/inspection/RunCheck.h"

namespace kernelpad {

std::string RunCheck::headline() const
{
    if (!inspection)
        return obstacle;
    const std::string text = inspection->script ? inspection->headline() : inspection->outcome().message;
    return inspection->plan->feedsItself() ? format("in step {} alone, {}", formatCount(inspection->plan->step), text)
                                           : text;
}

const Finding *RunCheck::likelyCause() const
{
    if (!inspection || inspection->findings.empty())
        return nullptr;
    // A stray write does more harm than a stray read, and of a script's launches it is the last that crashed.
    return &*std::ranges::max_element(inspection->findings, {}, [](const Finding &finding) {
        return std::tuple(finding.canCrash(), finding.launch, finding.example.first.use != Use::Read);
    });
}

Outcome RunCheck::verdictOn(Outcome run) const
{
    const Finding *cause = likelyCause();
    if (run.ok() && cause)
        return {Status::Findings, "the kernel ran, but its outputs cannot be trusted: " + headline(), run.diagnostics};
    if (!inspection || (run.status != Status::Crashed && run.status != Status::Timeout))
        return run;

    const Halt &halt = inspection->coverage.halt;
    if (cause) {
        const std::size_t guess = run.message.find(run.conjecture);
        if (cause->canCrash() && guess != std::string::npos)
            run.message.erase(guess, std::exchange(run.conjecture, {}).size());
        run.message += format(". Check finds {} on {}: {}", cause->canCrash() ? "the cause" : "a possible cause",
                              inspection->launch.lineName(cause->example.first.line), inspection->messageOf(*cause));
        run.diagnostics.push_back({cause->where.file, cause->where.line, 0, Severity::Error,
                                   format("{}: {}", cause->title(), inspection->messageOf(*cause))});
    } else if (run.status == Status::Timeout && halt.isInLoop) {
        run.message += ". When a quick check ended, " + inspection->launch.placeOf(halt);
    } else if (run.status == Status::Crashed && inspection->hasCounts()) {
        run.message += ". Check finds " + headline();
    }
    return run;
}

} // namespace kernelpad
