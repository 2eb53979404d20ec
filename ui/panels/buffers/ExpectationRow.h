#pragma once

#include "core/engine/Results.h"

#include <QWidget>

class QToolButton;

namespace kernelpad {

class Document;
class ExpectMenu;
class Field;
class LineLabel;
class AppState;

/// The row that shows a buffer's expectation, its tolerance, and whether the output matches.
class ExpectationRow : public QWidget
{
    Q_OBJECT

public:
    explicit ExpectationRow(AppState &state, QWidget *parent = nullptr);

    /// `result` is null if the buffer has no up-to-date result.
    void showBuffer(const std::string &name, const BufferResult *result);
    bool isBeingEdited() const;
    ExpectMenu &menu() const { return *m_menu; }

signals:
    void faultWanted(bool worst);

private:
    void askForTolerance();

    const AppState &m_state;
    Document &m_document;
    std::string m_name;
    Field *m_value;
    ExpectMenu *m_menu;
    QToolButton *m_tolerance;
    LineLabel *m_verdict;
    QToolButton *m_firstFault;
    QToolButton *m_worstFault;
};

} // namespace kernelpad
