#pragma once

#include <QToolButton>

namespace kernelpad {

class Notebook;

/// Says in a few words how much is known of the kernel as it is now: whether its output matches, whether it has
/// faults, and in how much of the launch they were looked for.
class VerdictBadge : public QToolButton
{
    Q_OBJECT

public:
    explicit VerdictBadge(Notebook &notebook, QWidget *parent = nullptr);

private:
    void refresh();

    const Notebook &m_notebook;
};

} // namespace kernelpad
