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

/// Shows a check's headline, and below it the pages with the details.
class InspectorPanel : public QWidget
{
    Q_OBJECT

public:
    enum class Page { Findings, Items, Steps, Cost, Memory };

    explicit InspectorPanel(Inspector &inspector, QWidget *parent = nullptr);

    Page page() const;
    /// Switches to the page, and emits wanted() so that the panel is brought forward.
    void open(Page page);

signals:
    void wanted();
    /// The current page has changed, or the panel has been shown or hidden.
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
    QComboBox *m_launches; ///< Chooses among a script's launches.
    QStackedWidget *m_stack;
    QLabel *m_placeholder;
    QString m_failure; ///< Why the last check failed, if it left no inspection.
};

} // namespace kernelpad
