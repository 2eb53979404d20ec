#pragma once

#include <QTabWidget>

class QMenu;

namespace kernelpad {

class MeasurementStore;

/// The tabs with the results of the Optimise workspace. It also saves the current chart.
class ChartTabs : public QTabWidget
{
    Q_OBJECT

public:
    explicit ChartTabs(MeasurementStore &measurements, QWidget *parent = nullptr);

    QMenu *saveMenu() const { return m_saveMenu; }

    /// Adds a button for the action to the corner beside the tabs.
    void addEnlargeAction(QAction *action);

    /// Pairs of a chart's title and its picture as PNG data.
    using Pictures = std::vector<std::pair<QString, QByteArray>>;
    /// Pictures of the charts that have a measurement which is not stale.
    Pictures currentPictures() const;

signals:
    void saved(const QString &name);
    void failed(const QString &message);

private:
    void fillSaveMenu();
    void save(const QString &ending);

    MeasurementStore &m_measurements;
    QMenu *m_saveMenu;
};

} // namespace kernelpad
