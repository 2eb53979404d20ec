#include "ui/window/CaseOpener.h"

#include "core/features/labs/Authoring.h"
#include "ui/panels/buffers/BufferPanel.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/state/AppState.h"
#include "ui/state/Course.h"
#include "ui/widgets/Strings.h"
#include "ui/window/InspectorLinks.h"

namespace kernelpad {

CaseOpener::CaseOpener(Course &course, EditorPane &editor, BufferPanel &buffers, InspectorLinks &inspector)
    : m_course(course)
    , m_editor(editor)
    , m_buffers(buffers)
    , m_inspector(inspector)
{
    // Queued, since it starts a command of its own while others are still being told of this one.
    connect(&course.state().jobs(), &JobController::commandEnded, this, [this](const Outcome &outcome) {
        if (std::exchange(m_awaitsRun, false))
            QMetaObject::invokeMethod(
                this, [this, outcome] { afterRun(outcome); }, Qt::QueuedConnection);
    });
}

void CaseOpener::open(const CaseGrade &grade)
{
    AppState &state = m_course.state();
    const Lab &lab = *m_course.runner().gradebook()->lab;
    const std::filesystem::path &folder = m_course.work().folder;
    copyPublicFiles(lab, folder);
    Setup values = withoutSolution(grade.labCase->setup, grade.plan.get(), folder,
                                   format("expected/case-{}", grade.labCase - lab.cases.data() + 1));
    if (!grade.local.empty())
        values.setLaunch(&LaunchText::local, join(textsOf(grade.local), ", "));
    state.jobs().setLive(false);
    state.document().edit(tr("the values of “%1”").arg(qString(grade.labCase->name)), [&](Setup &setup) {
        std::tie(values.bench, values.tune, values.sweep) = std::tie(setup.bench, setup.tune, setup.sweep);
        if (values.script() && setup.script() && values.script()->file == setup.script()->file)
            values.host = setup.host;
        setup = values;
    });

    m_verdict = grade.verdict;
    m_isOfMemoryModel = std::ranges::any_of(grade.budgets, [&](const CaseBudget &budget) {
        return grade.counts && budget.isMissedBy(*grade.counts)
               && isOneOf(wordsOf(budget.count).name, "sectors local_passes bank_conflicts");
    });
    if (m_verdict == Verdict::Timeout || m_verdict >= Verdict::BuildFailed) { // A run would tell no more.
        state.jobs().build();
        if (!grade.diagnostics.empty() && grade.diagnostics[0].file == state.document().project().sourcePath.filename())
            m_editor.goTo({{}, grade.diagnostics[0].line, grade.diagnostics[0].column});
    } else if (m_verdict == Verdict::OutOfBounds || m_verdict == Verdict::BarrierDivergence
               || m_verdict == Verdict::WarpFault) { // It would crash or hang.
        inspect();
    } else {
        state.jobs().run();
        m_awaitsRun = true;
    }
}

void CaseOpener::afterRun(const Outcome &outcome)
{
    const AppState &state = m_course.state();
    if (!state.results().result() || state.jobs().lastStudy()
        || state.jobs().activity() != JobController::Activity::Idle
        || (!outcome.ok() && outcome.status != Status::Mismatch))
        return;
    const RunResult &result = *state.results().result();
    const auto wrong = std::ranges::find_if(result.plan->arguments, [&](const PlannedArgument &argument) {
        return argument.hasContents() && result.buffers.at(argument.info.name).isWrong();
    });
    if (wrong != result.plan->arguments.end())
        m_buffers.choose(wrong->info.name);
    m_buffers.showFault(false);
    if (m_verdict == Verdict::Mismatch && !outcome.ok())
        m_inspector.findWriter();
    else if (m_verdict != Verdict::Passed)
        inspect();
}

void CaseOpener::inspect()
{
    using Page = InspectorPanel::Page;
    m_inspector.checkOn(m_verdict != Verdict::OverBudget ? Page::Findings
                        : m_isOfMemoryModel              ? Page::Memory
                                                         : Page::Cost,
                        true);
}

} // namespace kernelpad
