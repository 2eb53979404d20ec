#pragma once

#include "core/features/labs/Grade.h"

#include <QWidget>

class QPlainTextEdit;

namespace kernelpad {

class RowTable;
enum class Tone;

/// "✓ passed" or "✗ data race"
QString textOf(Verdict verdict);
Tone toneOf(Verdict verdict);

/// Lists the verdict on each case of one submission, and shows the details of the chosen case.
class GradeView : public QWidget
{
    Q_OBJECT

public:
    explicit GradeView(const QString &name, QWidget *parent = nullptr);

    /// Shows a grade, and selects its first failed case. `grade` belongs to `gradebook`, or is null.
    void showGrade(const GradebookPtr &gradebook, const Grade *grade);
    /// The selected case, or null.
    const CaseGrade *chosen() const;

signals:
    void choiceChanged();
    /// The user has double-clicked a case, or pressed Return on it.
    void activated();

private:
    void showDetails();

    RowTable *m_cases;
    QPlainTextEdit *m_details;
    GradebookPtr m_gradebook; ///< Keeps m_grade alive.
    const Grade *m_grade = nullptr;
};

} // namespace kernelpad
