#pragma once

#include "core/engine/Results.h"

#include <QStringDecoder>
#include <QWidget>

class QPlainTextEdit;

namespace kernelpad {

class Banner;
class AppState;

/// What the kernel printed in the latest run.
class PrintfPanel : public QWidget
{
    Q_OBJECT

public:
    explicit PrintfPanel(AppState &state, QWidget *parent = nullptr);

signals:
    void lineCountChanged(int lines);

private:
    void clear();
    void append(const PrintedText &printed);

    QPlainTextEdit *m_view;
    Banner *m_cut;
    /// Keeps its state between calls, since a character's bytes may arrive in two parts.
    QStringDecoder m_decoder{QStringDecoder::Utf8};
    int m_lineLength = 0;
};

} // namespace kernelpad
