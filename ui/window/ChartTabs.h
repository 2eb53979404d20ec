#pragma once

#include <QTabWidget>

class QMenu;

namespace kernelpad {

class MeasurementStore;

/// The results of the Optimise workspace, and the saving of the current chart.
class ChartTabs : public QTabWidget
{
    Q_OBJECT

public:
    explicit ChartTabs(MeasurementStore &measurements, QWidget *parent = nullptr);

    QMenu *saveMenu() const { return m_saveMenu; }

    /// Puts its button in the corner.
    void addEnlargeAction(QAction *action);

    /// Titles, with PNG files.
    using Pictures = std::vector<std::pair<QString, QByteArray>>;
    /// The charts of what has been measured of the project as it is now.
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
