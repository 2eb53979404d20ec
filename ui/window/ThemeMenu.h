#pragma once

#include "ui/widgets/Theme.h"

#include <QDBusVariant>
#include <QMenu>

namespace kernelpad {

/// The remembered choice of a theme. Qt 6.4 does not tell whether the desktop is dark, so its settings portal is asked.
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
    Theme::Mode m_desktop = Theme::Mode::System; ///< Until the portal has a preference.
};

} // namespace kernelpad
