#pragma once

#include "core/features/compiled/CompiledCode.h"

#include <QPlainTextEdit>

namespace kernelpad {

QColor colorOf(InstructionKind kind);

/// Compiled code, coloured by the kind of each instruction, with its source line in front.
class ListingView : public QPlainTextEdit
{
    Q_OBJECT

public:
    explicit ListingView(QWidget *parent = nullptr);

    /// `code` may be null.
    void setCode(CompiledCodePtr code);
    /// Marks the instructions of a source line, and scrolls to the first unless one is in view. Returns their number.
    int showLine(const SourceLine &line);

signals:
    /// The user has moved to an instruction that comes from this line.
    void lineChosen(const kernelpad::SourceLine &line);

protected:
    void changeEvent(QEvent *event) override;

private:
    class Colours;

    SourceLine sourceAt(int row) const;

    CompiledCodePtr m_code;
    Colours *m_colours;
};

} // namespace kernelpad
