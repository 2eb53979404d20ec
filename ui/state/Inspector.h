#pragma once

#include "core/features/check/Replay.h"
#include "ui/state/MeasurementStore.h"

namespace kernelpad {

/// The user's position in the checked launch: the picked work-item, its current step, and the cell that was asked
/// about.
class Inspector : public QObject
{
    Q_OBJECT

public:
    /// Whose cells are highlighted: those of the picked work-item, of its sub-group or of its group.
    enum class Scope { Item, SubGroup, Group };

    /// Selects the step at which a replay opens: the step on `line` that accesses the byte at `offset` in `object`.
    struct Place
    {
        std::uint32_t line = 0;
        std::string object;
        std::int64_t offset = 0;
    };

    explicit Inspector(MeasurementStore &measurements, QObject *parent = nullptr);

    MeasurementStore &measurements() const { return m_measurements; }
    /// The inspection of the latest check, which may be stale or still running; or null.
    const Inspection *summary() const { return m_measurements.inspection().get(); }
    /// The check's inspection, or for a script the inspection of the chosen launch.
    const Inspection *inspection() const;
    /// The index of the chosen launch, among the launches that a script's check has kept.
    std::size_t launch() const;
    void setLaunch(std::size_t launch);
    /// The name that the tables show for the buffer that the launch passes as this argument.
    std::string bufferOf(const std::string &argument) const;
    /// False if a script has given the buffer another size since the launch.
    bool isAsLaunched(const std::string &buffer, const Buffer &shown) const;
    bool isStale() const { return m_isStale; }
    /// Why no work-item can be picked now; empty if one can.
    QString obstacle() const;

    /// Starts a check of as many groups as fit in the time limit, or of all groups if `everyGroup` is true.
    void check(bool everyGroup = false);
    /// Checks a sample that takes a few seconds, for callers that need only the counts or a cell's writers.
    void checkSample();
    const MemoryModel &model() const { return m_options.model; }
    std::uint64_t memoryCap() const { return m_options.memoryCap; }
    /// Both setters start a new check. The model is also saved in the settings.
    void setModel(const MemoryModel &model);
    void setMemoryCap(std::uint64_t bytes);

    void pick(std::uint64_t item, Place place);
    void pick(std::uint64_t item) { pick(item, {}); }
    const std::optional<std::uint64_t> &item() const { return m_item; }
    /// The replay of the picked work-item, or null until that replay is ready.
    const Replay *replay() const { return m_replay && m_replay->item == m_item ? m_replay.get() : nullptr; }
    Scope scope() const { return m_scope; }
    void setScope(Scope scope);
    /// The range of work-items that scope() covers around the picked one.
    CellMarks::Run chosenItems() const;

    /// Picks the work-item that wrote cell number `value` of a buffer. It starts a check first if one is needed.
    void ask(const std::string &buffer, std::uint64_t value);
    /// The answer to ask(). It is kept for as long as its work-item stays picked.
    const std::optional<Authorship> &authorship() const { return m_authorship; }
    bool isWritten(const std::string &buffer) const;

    std::size_t step() const { return m_step; }
    /// setStep() and goToBarrier() pick the first work-item if none is picked.
    void setStep(std::int64_t step);
    void goToBarrier(bool isForward);

    /// The marks for a buffer's cells. With `ofStep`, they show the current step's accesses instead of all accesses of
    /// the chosen work-items.
    CellMarks marksOf(const std::string &buffer, bool ofStep) const;

signals:
    /// The inspection, isStale() or obstacle() has changed.
    void changed();
    /// The picked work-item, its replay, the scope or authorship() has changed.
    void pickChanged();
    void stepChanged();

private:
    /// Null unless a script was checked.
    const ScriptCheck::Launch *scriptLaunch() const;
    std::optional<std::uint32_t> objectOf(const std::string &buffer) const;
    void startCheck(std::uint64_t groups, bool isSample);
    /// Whether ask() can be answered now. A replay can run during a check, but a cell's writer is known only once the
    /// check has ended.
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
    /// The script step of the chosen launch. An index would not stay valid, since a running check inserts launches.
    std::uint64_t m_launchStep = 0;
    QString m_obstacle;
    std::optional<std::uint64_t> m_item;
    Place m_place;
    ReplayPtr m_replay;
    Scope m_scope = Scope::Item;
    std::size_t m_step = 0;
    /// The buffer and cell given to ask(), while the answer waits for a check or a replay.
    std::optional<std::pair<std::string, std::uint64_t>> m_question;
    std::optional<Authorship> m_authorship;
};

} // namespace kernelpad
