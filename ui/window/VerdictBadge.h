#pragma once

#include <QToolButton>

namespace kernelpad {

class MeasurementStore;

/// Says in a few words how much is known of the kernel as it is now: whether its output matches, whether it has
/// faults, and in how much of the launch they were looked for.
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
