#include "ui/window/VerdictBadge.h"

#include "ui/state/MeasurementStore.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Verdict.h"

namespace kernelpad {
namespace {

/// From the least grave to the gravest, which gives the badge its icon.
enum class Standing { Good, Unknown, Doubtful, Bad };

struct Part
{
    Standing standing = Standing::Good;
    QString text; ///< May be empty.
    QString explanation;
};

bool hasFailedOnDevice(const AppState &state)
{
    const Status status = state.jobs().outcome().status;
    return (status == Status::Crashed || status == Status::Timeout) && !state.jobs().lastStudy()
           && state.jobs().activity() == JobController::Activity::Idle && state.results().currentPlan();
}

Part outputPart(const AppState &state)
{
    const RunResultPtr &result = state.results().result();
    if (hasFailedOnDevice(state))
        return {Standing::Bad,
                state.jobs().outcome().status == Status::Crashed ? VerdictBadge::tr("crashed")
                                                                 : VerdictBadge::tr("timed out"),
                VerdictBadge::tr("The last run did not finish.")};
    if (!result && isFailedAssertion(state.jobs().outcome()) && !state.jobs().lastStudy())
        return {Standing::Bad, VerdictBadge::tr("assertion failed"), sentence(state.jobs().outcome().message)};
    if (state.lab().failsCase && (!result || state.results().isResultStale() || result->verdict.ok()))
        return {Standing::Bad, VerdictBadge::tr("fails a case of the lab"),
                VerdictBadge::tr("The Verdicts tab says why.")};
    if (!result || state.results().isResultStale() || result->pausedAfter)
        return {
            state.isInDoubt() ? Standing::Unknown : Standing::Good, {}, VerdictBadge::tr("Run (F5) gives the output.")};
    if (!result->verdict.ok())
        return {Standing::Bad, VerdictBadge::tr("wrong output"), sentence(result->verdict.message)};
    for (const auto &[name, buffer] : result->buffers) {
        if (buffer.nans.count > 0 && !buffer.comparison)
            return {Standing::Doubtful, VerdictBadge::tr("output has NaNs"), sentence(explainNans(name, buffer))};
    }
    if (result->wasChecked())
        return {Standing::Good, VerdictBadge::tr("matches"),
                VerdictBadge::tr("The output matches its expectation %1.").arg(qString(result->closeness()))};
    return {Standing::Good, {}, VerdictBadge::tr("The output has no expectation, so it has not been verified.")};
}

Part inspectionPart(const Inspection &inspection)
{
    const QString explanation = sentence(inspection.coverageText());
    const QString extent = qString(inspection.extentText() + inspection.stepsText());
    if (!inspection.findings.empty())
        return {Standing::Bad,
                VerdictBadge::tr("%1 (checked %2)")
                    .arg(qString(formatCount(inspection.findings.size(), "finding")), extent),
                explanation};
    if (!inspection.hasCounts())
        return {Standing::Unknown, VerdictBadge::tr("faults not checked"), explanation};
    if (inspection.missesEveryStore())
        return {Standing::Doubtful, VerdictBadge::tr("no store ran in %1").arg(extent), explanation};
    if (!inspection.warnings.empty())
        return {Standing::Doubtful,
                VerdictBadge::tr("%1, no faults in %2")
                    .arg(qString(formatCount(inspection.warnings.size(), "warning")), extent),
                explanation};
    return {inspection.isWhole() ? Standing::Good : Standing::Unknown, VerdictBadge::tr("no faults in %1").arg(extent),
            explanation};
}

Part faultsPart(const MeasurementStore &measurements)
{
    const AppState &state = measurements.state();
    const RunChecker &checker = state.jobs().runChecker();
    if (checker.isBusy() && hasFailedOnDevice(state))
        return {
            Standing::Unknown,
            VerdictBadge::tr("looking for the cause… %1 %").arg(qRound(100 * checker.progress().fraction.value_or(0))),
            VerdictBadge::tr("Check is looking for the line. Stop (Shift+F5) ends it.")};
    if (checker.isBusy() || (measurements.isRunning(Study::Check) && !measurements.inspection()))
        return {Standing::Unknown, VerdictBadge::tr("checking…"), VerdictBadge::tr("Check is looking for faults.")};
    if (measurements.inspection() && !measurements.isStale(Study::Check))
        return inspectionPart(*measurements.inspection());
    const bool hasObstacle = checker.result() && !checker.result()->inspection;
    return {Standing::Unknown, VerdictBadge::tr("faults not checked"),
            hasObstacle           ? sentence(checker.result()->obstacle)
            : checker.isEnabled() ? VerdictBadge::tr("Run (F5) and Check (Ctrl+K) look for faults.")
                                  : VerdictBadge::tr("Check (Ctrl+K) looks for faults.")};
}

} // namespace

VerdictBadge::VerdictBadge(MeasurementStore &measurements, QWidget *parent)
    : QToolButton(parent)
    , m_measurements(measurements)
{
    setObjectName(QStringLiteral("verdict"));
    setAutoRaise(true);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({14, 14});
    // A long text must not widen the window.
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMinimumWidth(1);
    connect(&measurements, &MeasurementStore::changed, this, &VerdictBadge::refresh);
    connect(&measurements.state(), &AppState::statusChanged, this, &VerdictBadge::refresh);
    refresh();
}

void VerdictBadge::refresh()
{
    const Part output = outputPart(m_measurements.state());
    const Part faults = faultsPart(m_measurements);
    QString words = output.text.isEmpty() ? faults.text : output.text + QStringLiteral(" · ") + faults.text;
    words[0] = words[0].toUpper();
    if (words != text()) {
        constexpr std::array icons{"good", "note", "warning", "error"};
        setIcon(iconNamed(icons.at(static_cast<std::size_t>(std::max(output.standing, faults.standing)))));
        setText(words);
    }
    const QString explanation = output.explanation + u'\n' + faults.explanation;
    setToolTip(asToolTip(explanation + u'\n' + tr("A click opens the findings.")));
    setAccessibleDescription(explanation);
}

} // namespace kernelpad
