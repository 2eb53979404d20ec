#pragma once

#include "core/engine/Results.h"
#include "core/features/measure/Measurements.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QCoreApplication>

namespace kernelpad {

/// A short verdict, such as "✓ matches" or "✗ 3 wrong". It is empty if the buffer was not judged and holds no NaN.
inline QString verdictOf(const BufferResult &result)
{
    if (!result.isWrong() && result.comparison && result.comparison->zerosWouldMatch)
        return QCoreApplication::translate("Verdict", "✓ matches, but so would zeros");
    if (!result.isWrong() && result.comparison && result.comparison->expectedNans > 0)
        return QCoreApplication::translate("Verdict", "✓ matches, with %1 NaN")
            .arg(qString(formatCount(result.comparison->expectedNans)));
    if (!result.isWrong() && !result.comparison && result.nans.count > 0)
        return QCoreApplication::translate("Verdict", "⚠ %1 NaN").arg(qString(formatCount(result.nans.count)));
    if (!result.isWrong())
        return result.comparison ? QCoreApplication::translate("Verdict", "✓ matches") : QString();
    const QString text = result.unwritten.count > 0 ? QCoreApplication::translate("Verdict", "✗ %1 unwritten")
                                                    : QCoreApplication::translate("Verdict", "✗ %1 wrong");
    return text.arg(qString(formatCount(result.faults().count)));
}

/// Explains the verdict on a buffer that is not wrong: how closely it matches, or which NaNs it holds.
inline std::string explainPass(const std::string &name, const BufferResult &result)
{
    if (!result.comparison)
        return explainNans(name, result);
    const std::string doubt = explainDoubt(*result.comparison);
    return format("'{}' matches {}{}{}", name, closenessOf({*result.comparison}), doubt.empty() ? "" : "; ", doubt);
}

/// Whether a script's `assert` has failed. That is reported as a mismatch that leaves no result, with an error at a
/// line.
inline bool isFailedAssertion(const Outcome &outcome)
{
    return outcome.status == Status::Mismatch
           && std::ranges::count(outcome.diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

inline Tone toneOf(const BufferResult &result)
{
    return result.isWrong()                                                                            ? Tone::Error
           : result.nans.count > 0 || (result.comparison && !explainDoubt(*result.comparison).empty()) ? Tone::Warning
                                                                                                       : Tone::Good;
}

inline Tone toneOf(const TimeComparison &timeComparison)
{
    if (!timeComparison.problem.ok() || timeComparison.outputs.isWrong())
        return Tone::Error;
    const Pace pace = paceOf(timeComparison.ratio);
    return pace == Pace::Slower || !timeComparison.hasSameInputs ? Tone::Warning
           : pace == Pace::Faster                                ? Tone::Good
                                                                 : Tone::Normal;
}

} // namespace kernelpad
