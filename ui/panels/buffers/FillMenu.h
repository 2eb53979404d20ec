#pragma once

#include "core/engine/Results.h"

#include <QMenu>

namespace kernelpad {

class AppState;

/// All the ways to say what a buffer starts with: a fill, a file, the last run's output, its type and its image format.
/// And which memory it is in.
class FillMenu : public QMenu
{
    Q_OBJECT

public:
    FillMenu(AppState &state, QWidget *parent);

    /// The argument that it acts on; for `&other`, that is the other one.
    void setArgument(const std::string &name);
    /// In the value notation. A type that was picked stays in front.
    void setValue(const std::string &value);

signals:
    void filled();

private:
    const PlannedArgument *argument() const;
    /// Changes the argument's entry, which starts from its default if there is none.
    void change(const QString &label, const std::function<void(ArgumentValue &)> &edit);
    void listFeeds();
    void listTypes();
    void listFormats();
    void listMemoryModes();

    AppState &m_state;
    std::string m_name;
    QList<QAction *> m_fills;
    QMenu *m_feeds;
    QMenu *m_types;
    QMenu *m_formats;
    QMenu *m_memory;
};

} // namespace kernelpad
