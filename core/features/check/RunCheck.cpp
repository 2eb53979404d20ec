#include "core/features/check/RunCheck.h"
#include "core/base/Translation.h"

namespace kernelpad {

namespace {

void withdrawGuess(Outcome &outcome)
{
    if (const std::size_t start = outcome.message.rfind(outcome.guess); start != std::string::npos)
        outcome.message.erase(start, outcome.guess.size());
    outcome.guess.clear();
}

} // namespace

std::string RunCheck::headline() const
{
    if (!inspection)
        return obstacle;
    return inspection->script ? inspection->headline() : inspection->outcome().message;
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
        return {Status::Findings, i18n("the kernel ran, but its outputs cannot be trusted: ") + headline(),
                run.diagnostics};
    if (!inspection || (run.status != Status::Crashed && run.status != Status::Timeout))
        return run;

    const Halt &halt = inspection->coverage.halt;
    if (cause) {
        if (cause->canCrash())
            withdrawGuess(run);
        // An endless loop is no finding, so a kernel that has one may still hang for that reason.
        const bool isCertain = cause->canCrash() && run.status == Status::Crashed;
        run.message += i18n(". Check finds {} on {}: {}", isCertain ? i18n("the cause") : i18n("a possible cause"),
                            inspection->launch.lineName(cause->example.first.line), inspection->messageOf(*cause));
    } else if (run.status == Status::Timeout && halt.isInLoop) {
        run.message += i18n(". When a quick check ended, ") + inspection->launch.placeOf(halt);
    } else if (run.status == Status::Crashed && inspection->hasCounts()) {
        const bool isCleared = inspection->isWhole();
        if (isCleared)
            withdrawGuess(run);
        run.message += i18n(". Check finds ") + headline();
        if (isCleared)
            run.message += i18n(", so the driver may have compiled the kernel wrongly. Try the build option "
                                "-cl-opt-disable, or another device");
    }
    return run;
}

} // namespace kernelpad
