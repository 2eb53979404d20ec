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

/// The verdict on each case of one submission, and all that is known of the chosen one.
class GradeView : public QWidget
{
    Q_OBJECT

public:
    explicit GradeView(const QString &name, QWidget *parent = nullptr);

    /// Chooses the first case that has failed. `grade` is one of the gradebook's, or null.
    void showGrade(const GradebookPtr &gradebook, const Grade *grade);
    /// Null for none.
    const CaseGrade *chosen() const;

signals:
    void choiceChanged();
    /// By a double click or Return.
    void activated();

private:
    void showDetails();

    RowTable *m_cases;
    QPlainTextEdit *m_details;
    GradebookPtr m_gradebook; ///< Keeps the grade.
    const Grade *m_grade = nullptr;
};

} // namespace kernelpad
