#pragma once

#include "core/features/labs/Coursework.h"
#include "ui/state/LabRunner.h"

namespace kernelpad {

class AppState;

/// The lab that the open project is work for, if any, and the verdicts on that work.
class Course : public QObject
{
    Q_OBJECT

public:
    explicit Course(AppState &state, QObject *parent = nullptr);

    /// The student's folder for all labs. It is remembered.
    static std::filesystem::path home();
    static void setHome(const std::filesystem::path &folder);

    AppState &state() const { return m_state; }
    /// Null unless the project lies in a folder of work. work() is then of no use either.
    const LabPtr &lab() const { return m_lab; }
    const Coursework &work() const { return m_work; }
    /// The folder of the lab after this one in the course; or empty.
    const std::filesystem::path &nextLab() const { return m_nextLab; }
    /// The source as it is in the editor.
    Submission submission() const;

    /// Reads the lab again, which its author may have changed.
    void check();
    LabRunner &runner() { return m_runner; }
    /// The grade from the last check, or null.
    const Grade *grade() const;
    /// Whether the source or the device has changed since the last check.
    bool isStale() const;

    void showNextHint();

signals:
    /// Another lab, or none.
    void labChanged();
    void hintShown();
    /// It has ended with a verdict on every case.
    void checked();
    void warned(const QString &message);

private:
    void followDocument();
    void onEnded(const Outcome &outcome);
    void saveProgress();

    AppState &m_state;
    std::filesystem::path m_folder; ///< Of the project, when it was last looked at.
    LabPtr m_lab;
    std::filesystem::path m_nextLab;
    Coursework m_work;
    LabRunner m_runner;
};

} // namespace kernelpad
