#pragma once

#include "ui/state/MeasurementStore.h"

#include <QWidget>

namespace kernelpad {

class ChartView;

/// The base class of the pages in the chart tabs.
class ChartPanel : public QWidget
{
    Q_OBJECT

public:
    /// The parts of the page that can be saved to a file.
    struct Contents
    {
        std::string name;           ///< Used to name the saved file.
        ChartView *chart = nullptr; ///< Null while there is nothing to save.
        std::function<std::string()> csv;
        std::function<std::string()> json; ///< May be empty.
        /// The caption of a saved picture. A line that names the kernel and the device precedes it.
        QStringList caption;
        std::function<std::string()> t4; ///< A sweep's results for other tuners; may be empty.
    };

    explicit ChartPanel(MeasurementStore &measurements, QWidget *parent = nullptr)
        : QWidget(parent)
        , m_measurements(measurements)
    {}

    virtual Contents contents() const = 0;

protected:
    MeasurementStore &measurements() const { return m_measurements; }
    AppState &state() const { return m_measurements.state(); }

    /// Calls `show` now, and whenever the result of one of these studies changes.
    void follow(const std::vector<Study> &studies, const std::function<void()> &show);

    /// Calls `show` now, and whenever a result may have become stale or a job may have started or ended.
    void followStatus(const std::function<void()> &show);

private:
    MeasurementStore &m_measurements;
};

} // namespace kernelpad
