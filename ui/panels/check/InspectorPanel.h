#pragma once

#include "ui/state/Inspector.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace kernelpad {

class LineLabel;
class Segments;

/// A check's headline above the pages that look into it.
class InspectorPanel : public QWidget
{
    Q_OBJECT

public:
    enum class Page { Findings, Items, Steps, Cost, Memory };

    explicit InspectorPanel(Inspector &inspector, QWidget *parent = nullptr);

    Page page() const;
    /// Also asks to be brought forward.
    void open(Page page);

signals:
    void wanted();
    /// The page, or whether the panel is in sight.
    void viewChanged();
    void lineWanted(const kernelpad::SourceLine &line);
    void cellWanted(const std::string &buffer, std::uint64_t value);
    void rooflineWanted();

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    void refresh();
    void showLaunches();

    Inspector &m_inspector;
    Segments *m_pages;
    QPushButton *m_check;
    LineLabel *m_headline;
    QComboBox *m_launches; ///< Of a script.
    QStackedWidget *m_stack;
    QLabel *m_placeholder;
    QString m_failure; ///< Of the last check, if it left no inspection.
};

} // namespace kernelpad
