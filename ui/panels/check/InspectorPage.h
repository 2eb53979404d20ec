#pragma once

#include "ui/state/Inspector.h"
#include "ui/widgets/RowTable.h"

#include <QWidget>

namespace kernelpad {

/// A page of the inspector. It is refreshed only while it is in sight and there is an inspection.
class InspectorPage : public QWidget
{
    Q_OBJECT

public:
    explicit InspectorPage(Inspector &inspector, QWidget *parent = nullptr);

signals:
    void lineWanted(const kernelpad::SourceLine &line);
    void cellWanted(const std::string &buffer, std::uint64_t value);
    void stepsWanted();

protected:
    Inspector &inspector() const { return m_inspector; }
    const Inspection &inspection() const { return *m_inspector.inspection(); }
    const Inspection &summary() const { return *m_inspector.summary(); }
    /// Every page follows Inspector::changed.
    void follow(void (Inspector::*signal)());
    virtual void refresh() = 0;
    void showEvent(QShowEvent *event) override;
    void changeEvent(QEvent *event) override;

    /// Sorts as the expanded source does.
    static RowModel::Item lineItem(const TracedLaunch &launch, std::uint32_t line);
    /// Empty for 0.
    static RowModel::Item countItem(std::uint64_t count);
    /// Asks for the cell, if the access is to a buffer.
    void pointOut(const Replay &replay, const TraceEvent &access);
    /// Asks for the line, and keeps the focus.
    void pointOut(const SourceLine &line);

private:
    void refreshIfShown();

    Inspector &m_inspector;
};

} // namespace kernelpad
