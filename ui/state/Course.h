#pragma once

#include "core/features/labs/Coursework.h"
#include "ui/state/LabRunner.h"

namespace kernelpad {

class AppState;

/// Tracks which lab, if any, the open project belongs to, and the verdicts on the student's work.
class Course : public QObject
{
    Q_OBJECT

public:
    explicit Course(AppState &state, QObject *parent = nullptr);

    /// The folder that holds the student's work for all labs. It is kept in the settings.
    static std::filesystem::path home();
    static void setHome(const std::filesystem::path &folder);

    /// The name of the language in which the student takes labs that offer it. It is kept in the settings.
    static std::string language();
    static void setLanguage(const QString &name);
    /// Reads a lab in that language, or else in its own.
    static Lab readInLanguage(const std::filesystem::path &folder);

    AppState &state() const { return m_state; }
    /// The open lab, or null unless the project is in a lab's work folder. work() is valid only if this is not null.
    const LabPtr &lab() const { return m_lab; }
    const Coursework &work() const { return m_work; }
    /// The folder of the lab after this one in the course; or empty.
    const std::filesystem::path &nextLab() const { return m_nextLab; }
    /// A submission of the source as it is now in the editor.
    Submission submission() const;

    /// Starts grading the student's work. It first reads the lab again, since the author may have changed it.
    void check();
    LabRunner &runner() { return m_runner; }
    /// The grade from the last check, or null.
    const Grade *grade() const;
    /// Whether the source has changed since the last check.
    bool isStale() const;

    void showNextHint();

signals:
    /// Another lab is open now, or none is.
    void labChanged();
    void hintShown();
    /// A check has ended with a verdict on every case.
    void checked();
    void warned(const QString &message);

private:
    void followDocument();
    void onEnded(const Outcome &outcome);
    void saveProgress();
    void shareStanding();

    AppState &m_state;
    std::filesystem::path m_folder; ///< The project's folder, as followDocument() last saw it.
    LabPtr m_lab;
    std::filesystem::path m_nextLab;
    Coursework m_work;
    LabRunner m_runner;
};

} // namespace kernelpad
