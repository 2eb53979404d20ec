#pragma once

#include "ui/state/MeasurementStore.h"

#include <QWidget>

namespace kernelpad {

class ChartView;

/// A page among the charts.
class ChartPanel : public QWidget
{
    Q_OBJECT

public:
    /// What can be saved of it.
    struct Contents
    {
        std::string name;           ///< For the file.
        ChartView *chart = nullptr; ///< Null while there is nothing to save.
        std::function<std::string()> csv;
        std::function<std::string()> json; ///< May be empty.
        QStringList caption; ///< The lines above a saved picture, after one that names the kernel and the device.
    };

    explicit ChartPanel(MeasurementStore &measurements, QWidget *parent = nullptr)
        : QWidget(parent)
        , m_measurements(measurements)
    {}

    virtual Contents contents() const = 0;

protected:
    MeasurementStore &measurements() const { return m_measurements; }
    AppState &state() const { return m_measurements.state(); }

    /// Calls `show` now, and whenever one of these results changes.
    void follow(const std::vector<Study> &studies, const std::function<void()> &show);

    /// The same for when only what is stale, or what runs, may have changed.
    void followStatus(const std::function<void()> &show);

private:
    MeasurementStore &m_measurements;
};

} // namespace kernelpad
