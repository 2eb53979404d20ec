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
    /// Refreshes the page on this signal too. Every page already refreshes on Inspector::changed.
    void follow(void (Inspector::*signal)());
    virtual void refresh() = 0;
    void refreshIfShown();
    void showEvent(QShowEvent *event) override;
    void changeEvent(QEvent *event) override;

    /// A table item for a line number. It sorts by the line's position in the expanded source.
    static RowModel::Item lineItem(const TracedLaunch &launch, std::uint32_t line);
    /// A table item for a count. Its text is empty for 0.
    static RowModel::Item countItem(std::uint64_t count);
    /// Emits cellWanted() for the accessed cell, if the access is to a buffer.
    void pointOut(const Replay &replay, const TraceEvent &access);
    /// Emits lineWanted(), and keeps the keyboard focus in this page.
    void pointOut(const SourceLine &line);

private:
    Inspector &m_inspector;
};

} // namespace kernelpad
