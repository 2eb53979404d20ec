#pragma once

#include "core/features/check/Replay.h"
#include "ui/state/MeasurementStore.h"

namespace kernelpad {

/// Where the user is looking inside the checked launch: at which work-item, at which of its steps, and for which cell.
class Inspector : public QObject
{
    Q_OBJECT

public:
    /// Whose cells light up.
    enum class Scope { Item, SubGroup, Group };

    /// Where a replay opens: at the step on that line that touches the byte.
    struct Place
    {
        std::uint32_t line = 0;
        std::string object;
        std::int64_t offset = 0;
    };

    explicit Inspector(MeasurementStore &measurements, QObject *parent = nullptr);

    MeasurementStore &measurements() const { return m_measurements; }
    /// The latest, which may be stale or under way; or null.
    const Inspection *summary() const { return m_measurements.inspection().get(); }
    /// The check's inspection, or for a script the inspection of the chosen launch.
    const Inspection *inspection() const;
    /// The index of the chosen launch, among the launches that a script's check has kept.
    std::size_t launch() const;
    void setLaunch(std::size_t launch);
    /// The name in the tables of the buffer that the launch takes as this argument.
    std::string bufferOf(const std::string &argument) const;
    /// False if a script has given the buffer another size since the launch.
    bool isAsLaunched(const std::string &buffer, const Buffer &shown) const;
    bool isStale() const { return m_isStale; }
    /// Why no work-item can be picked now; empty if one can.
    QString obstacle() const;

    /// Takes every group that fits in the time limit, or with `everyGroup` all of them.
    void check(bool everyGroup = false);
    /// Checks a sample that takes a few seconds, for callers that need only the counts or a cell's writers.
    void checkSample();
    const MemoryModel &model() const { return m_options.model; }
    std::uint64_t memoryCap() const { return m_options.memoryCap; }
    /// Both check again. The model is remembered for the next start.
    void setModel(const MemoryModel &model);
    void setMemoryCap(std::uint64_t bytes);

    void pick(std::uint64_t item, Place place);
    void pick(std::uint64_t item) { pick(item, {}); }
    const std::optional<std::uint64_t> &item() const { return m_item; }
    /// The replay of the picked work-item, or null until that replay is ready.
    const Replay *replay() const { return m_replay && m_replay->item == m_item ? m_replay.get() : nullptr; }
    Scope scope() const { return m_scope; }
    void setScope(Scope scope);
    /// The work-items in that scope.
    CellMarks::Run chosenItems() const;

    /// Picks the work-item that wrote a value of a buffer, after a check if it takes one.
    void ask(const std::string &buffer, std::uint64_t value);
    /// The answer, for as long as its work-item stays picked.
    const std::optional<Authorship> &authorship() const { return m_authorship; }
    bool isWritten(const std::string &buffer) const;

    std::size_t step() const { return m_step; }
    /// Either picks the first work-item if there is none.
    void setStep(std::int64_t step);
    void goToBarrier(bool isForward);

    /// With `ofStep`, what the step touches in place of all that the chosen work-items do.
    CellMarks marksOf(const std::string &buffer, bool ofStep) const;

signals:
    /// The inspection, or whether it is stale or can be picked in.
    void changed();
    /// The work-item, its replay, the scope or the answer.
    void pickChanged();
    void stepChanged();

private:
    /// Null unless a script was checked.
    const ScriptCheck::Launch *scriptLaunch() const;
    std::optional<std::uint32_t> objectOf(const std::string &buffer) const;
    void startCheck(std::uint64_t groups, bool isSample);
    /// Unlike a replay, who wrote a cell is known only once a check has ended.
    bool canAnswer() const;
    void choose(std::uint64_t item, Place place);
    void openAtPlace();
    void forgetPick();
    void goToWriterOf(const std::string &buffer, std::uint64_t value);
    void answer();
    void onMeasured(Study study);
    void onEnded();
    void refresh();

    MeasurementStore &m_measurements;
    CheckOptions m_options;
    bool m_isStale = false;
    bool m_isReplaying = false;
    std::uint64_t m_launchStep = 0; ///< By its step, since a check under way adds launches before it.
    QString m_obstacle;
    std::optional<std::uint64_t> m_item;
    Place m_place;
    ReplayPtr m_replay;
    Scope m_scope = Scope::Item;
    std::size_t m_step = 0;
    std::optional<std::pair<std::string, std::uint64_t>> m_question; ///< That waits for a check or a replay.
    std::optional<Authorship> m_authorship;
};

} // namespace kernelpad
