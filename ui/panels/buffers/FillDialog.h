#pragma once

#include "core/project/Plan.h"

#include <QDialog>

class QLineEdit;

namespace kernelpad {

/// Composes a buffer's value from a few fields, and shows it in the value notation so that the user can learn that.
class FillDialog : public QDialog
{
    Q_OBJECT

public:
    enum class Kind { Constant, Ramp, Random, Expression };

    FillDialog(Kind kind, const PlannedArgument &argument, QWidget *parent);

    std::string value() const;

private:
    Kind m_kind;
    bool m_isFloating;
    std::string m_typePrefix;
    QLineEdit *m_shape = nullptr;
    QLineEdit *m_first = nullptr;
    QLineEdit *m_second = nullptr;
};

} // namespace kernelpad
