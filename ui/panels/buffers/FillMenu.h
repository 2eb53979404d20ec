#pragma once

#include "core/engine/Results.h"

#include <QMenu>

namespace kernelpad {

class AppState;

/// The menu that sets a buffer's initial contents (a fill, a file or the last run's output), its type, its image format
/// and its memory mode.
class FillMenu : public QMenu
{
    Q_OBJECT

public:
    FillMenu(AppState &state, QWidget *parent);

    /// Sets the argument that the menu acts on. For a value of `&other`, pass the argument `other`.
    void setArgument(const std::string &name);
    /// Sets the argument's value, given in the value notation. A type that was picked earlier stays as its prefix.
    void setValue(const std::string &value);

signals:
    void filled();

private:
    const PlannedArgument *argument() const;
    /// Applies `edit` to the argument's entry in the setup. If there is no entry yet, it starts from a default one.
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
