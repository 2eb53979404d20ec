#pragma once

#include "ui/state/Course.h"
#include "ui/window/CaseOpener.h"

class QAction;
class QMenu;
class QStackedWidget;

namespace kernelpad {

class Banner;
class ChartTabs;
class CoursePage;
class FileCommands;
class InstructorDialog;
class LabPage;
class VerdictsPanel;

/// The Labs menu and the Labs page, for students and instructors.
class LabCommands : public QObject
{
    Q_OBJECT

public:
    struct Targets
    {
        AppState &state;
        FileCommands &files;
        Banner &banner;
        EditorPane &editor;
        BufferPanel &buffers;
        InspectorLinks &inspector;
        ChartTabs &charts;
    };

    LabCommands(const Targets &targets, QWidget *window);
    ~LabCommands() override;

    QMenu *menu() const { return m_menu; }
    QWidget *panel() const;
    QWidget *verdicts() const;
    Course &course() { return m_course; }

    /// Opens the student's work for the lab, and creates that work if there is none yet. It builds, but runs nothing.
    void openLab(const std::filesystem::path &folder);
    /// Shows a banner that suggests the labs, on the first start only.
    void welcome();

signals:
    void panelWanted();
    void verdictsWanted();
    void noted(const QString &message);

private:
    void makeMenu();
    void makePanel();
    void refresh();
    void showCourse();
    void showLab();
    void askForLab();
    void check();
    void catchUp();
    void exportReport();
    void writeReport();
    void submit();
    void startOver();
    void askForCase(bool makesLab);
    InstructorDialog &showInstructorDialog();
    /// Empty if the user cancels.
    std::filesystem::path askForFile(const QString &title, const std::string &name, const QString &kind,
                                     const QString &ending);
    /// Runs `work`, and returns whether it succeeded. If not, shows `failure` and the reason on the banner.
    bool tryTo(const QString &failure, const std::function<void()> &work);

    Targets m_targets;
    QWidget *m_window;
    Course m_course;
    CaseOpener m_opener;
    QMenu *m_menu;
    QStackedWidget *m_panel;
    VerdictsPanel *m_verdicts;
    CoursePage *m_coursePage = nullptr;
    LabPage *m_labPage = nullptr;
    InstructorDialog *m_instructor = nullptr;
    QAction *m_check = nullptr;
    QAction *m_hint = nullptr;
    QAction *m_report = nullptr;
    QAction *m_submit = nullptr;
    QAction *m_startOver = nullptr;
    std::filesystem::path m_authoredLab; ///< The lab that was last made, or that last had a case added.
    std::filesystem::path m_reportPath;  ///< Where to write the report; set while the report waits for a check.
};

} // namespace kernelpad
