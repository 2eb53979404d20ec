#pragma once

#include "core/features/labs/Lab.h"

#include <QDialog>

class QCheckBox;
class QDoubleSpinBox;
class QLineEdit;

namespace kernelpad {

class Banner;
class FolderField;
class AppState;

/// Turns the open project's values into a case, either as the first case of a new lab or added to an existing lab.
class CaseDialog : public QDialog
{
    Q_OBJECT

public:
    /// If `lab` is unset, the dialog makes a new lab.
    CaseDialog(AppState &state, const std::optional<std::filesystem::path> &lab, QWidget *parent);

    /// Stays open if the files cannot be written, and says why.
    void accept() override;

signals:
    void written(const std::filesystem::path &lab, const QString &message);

private:
    LabCase labCase() const;

    AppState &m_state;
    bool m_makesLab;
    Banner *m_banner;
    FolderField *m_folder;
    QLineEdit *m_title;
    QLineEdit *m_name;
    QDoubleSpinBox *m_points;
    QCheckBox *m_isHidden;
    QCheckBox *m_needsCheck;
    std::vector<QLineEdit *> m_budgets; ///< One field for each entry of countWords, in the same order.
};

} // namespace kernelpad
