#pragma once

#include <QToolButton>

namespace kernelpad {

class MeasurementStore;

/// Summarises what is known about the kernel as it is now: whether its output matches, whether it has faults, and how
/// much of the launch was checked for them.
class VerdictBadge : public QToolButton
{
    Q_OBJECT

public:
    explicit VerdictBadge(MeasurementStore &measurements, QWidget *parent = nullptr);

private:
    void refresh();

    const MeasurementStore &m_measurements;
};

} // namespace kernelpad
