#include "ui/window/ThemeMenu.h"

#include "ui/widgets/Settings.h"
#include "ui/widgets/Widgets.h"

#include <QActionGroup>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>

namespace kernelpad {
namespace {

constexpr QLatin1String portalService("org.freedesktop.portal.Desktop");
constexpr QLatin1String portalPath("/org/freedesktop/portal/desktop");
constexpr QLatin1String portalSettings("org.freedesktop.portal.Settings");
constexpr QLatin1String appearanceGroup("org.freedesktop.appearance");
constexpr QLatin1String schemeKey("color-scheme");

/// The portal's Read wraps its answer twice.
Theme::Mode preferenceIn(const QVariant &value)
{
    if (value.metaType() == QMetaType::fromType<QDBusVariant>())
        return preferenceIn(value.value<QDBusVariant>().variant());
    const uint scheme = value.toUInt();
    return scheme == 1 ? Theme::Mode::Dark : scheme == 2 ? Theme::Mode::Light : Theme::Mode::System;
}

} // namespace

ThemeMenu::ThemeMenu(QWidget *parent)
    : QMenu(tr("&Theme"), parent)
{
    auto *group = new QActionGroup(this);
    for (const QString &title : {tr("&System"), tr("&Light"), tr("&Dark")}) {
        const auto mode = static_cast<int>(group->actions().size());
        QAction *action = group->addAction(addCommand(*this, this, title, {}, [this, mode] {
            settings::theme.set(mode);
            m_chosen = static_cast<Theme::Mode>(mode);
            apply();
        }));
        action->setCheckable(true);
    }
    group->actions().value(settings::theme.get(), group->actions().first())->trigger();

    qRegisterMetaType<QDBusVariant>(); // The slot is looked up by name.
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(portalService, portalPath, portalSettings, QStringLiteral("SettingChanged"), this,
                SLOT(onSettingChanged(QString, QString, QDBusVariant)));
    QDBusMessage read =
        QDBusMessage::createMethodCall(portalService, portalPath, portalSettings, QStringLiteral("Read"));
    read.setArguments({QString(appearanceGroup), QString(schemeKey)});
    auto *call = new QDBusPendingCallWatcher(bus.asyncCall(read), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
        const Theme::Mode preference = preferenceIn(call->reply().arguments().value(0));
        if (!call->isError() && std::exchange(m_desktop, preference) != preference)
            apply();
    });
}

void ThemeMenu::onSettingChanged(const QString &group, const QString &key, const QDBusVariant &value)
{
    if (group != appearanceGroup || key != schemeKey)
        return;
    // GNOME goes back to light by giving up its preference.
    m_desktop = preferenceIn(value.variant()) == Theme::Mode::Dark ? Theme::Mode::Dark : Theme::Mode::Light;
    apply();
}

void ThemeMenu::apply() const
{
    Theme::apply(m_chosen == Theme::Mode::System ? m_desktop : m_chosen);
}

} // namespace kernelpad
