#pragma once

#include "core/project/Project.h"

#include <QWidget>

class QLabel;
class QStackedWidget;
class QTableView;

namespace kernelpad {

class ArgumentModel;
class Banner;
class Field;
class LineLabel;
class ScalarSlider;
class AppState;
struct Plan;

/// Shows the argument table, the launch sizes, and any problem that prevents a run.
class ArgumentsPage : public QWidget
{
    Q_OBJECT

public:
    explicit ArgumentsPage(AppState &state, QWidget *parent = nullptr);

    /// Selects the argument at a position on the screen, if there is one.
    void chooseAt(QPoint position);

signals:
    void argumentChosen(const std::string &name);

private:
    struct LaunchField
    {
        std::string LaunchText::*member;
        QLabel *label;
        Field *field;
    };

    QLayout *makeLaunchRows();
    void nameLaunchFields();
    void announce(const QModelIndex &index);
    void showArguments();
    void showLaunch();
    void showReason();
    void showDoubt(const Plan &plan);
    void showProblem();

    AppState &m_state;
    ArgumentModel *m_model;
    QTableView *m_table;
    QLabel *m_placeholder;
    QStackedWidget *m_stack;
    QLabel *m_reason;
    ScalarSlider *m_slider;
    Banner *m_problem;
    QWidget *m_launchFields;
    std::vector<LaunchField> m_fields;
    LineLabel *m_summary;
};

} // namespace kernelpad
