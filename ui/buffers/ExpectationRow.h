#pragma once

#include "core/engine/Results.h"

#include <QWidget>

class QToolButton;

namespace kernelpad {

class Document;
class Field;
class LineLabel;

/// What one buffer should hold and how closely, and whether it does.
class ExpectationRow : public QWidget
{
    Q_OBJECT

public:
    explicit ExpectationRow(Document &document, QWidget *parent = nullptr);

    /// `result` is null unless there is one that is current.
    void showBuffer(const std::string &name, const BufferResult *result);
    bool isBeingEdited() const;

signals:
    void firstFaultWanted();

private:
    void setExpectation(const std::string &text);
    void askForTolerance();

    Document &m_document;
    std::string m_name;
    Field *m_value;
    QToolButton *m_tolerance;
    LineLabel *m_verdict;
    QToolButton *m_firstFault;
};

} // namespace kernelpad
