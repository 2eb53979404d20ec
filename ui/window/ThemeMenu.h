#pragma once

#include "ui/widgets/Theme.h"

#include <QDBusVariant>
#include <QMenu>

namespace kernelpad {

/// The menu that chooses the theme, and remembers the choice. Qt 6.4 does not report whether the desktop is dark, so
/// the menu asks the desktop's settings portal.
class ThemeMenu : public QMenu
{
    Q_OBJECT

public:
    explicit ThemeMenu(QWidget *parent);

private slots:
    void onSettingChanged(const QString &group, const QString &key, const QDBusVariant &value);

private:
    void apply() const;

    Theme::Mode m_chosen = Theme::Mode::System;
    Theme::Mode m_desktop = Theme::Mode::System; ///< The desktop's theme; System until the portal reports a preference.
};

} // namespace kernelpad
