#include "ui/window/Workspaces.h"

#include "ui/widgets/Icons.h"
#include "ui/widgets/Widgets.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabWidget>

namespace kernelpad {
namespace {

const Setting<double> &toolsShareIn(Workspace workspace)
{
    switch (workspace) {
    case Workspace::Debug: return settings::debugShare;
    case Workspace::Optimise: return settings::optimiseShare;
    case Workspace::Lab: return settings::labShare;
    default: return settings::writeShare;
    }
}

} // namespace

Workspaces::Workspaces(QTabWidget *outputs, QTabWidget *charts, QWidget *parent)
    : QWidget(parent)
    , m_tools(new QTabWidget)
    , m_outputs(outputs)
    , m_charts(charts)
    , m_results(new QStackedWidget)
    , m_divider(new Divider("right", Qt::Vertical, m_tools, m_results))
    , m_switches(new QActionGroup(this))
{
    m_tools->setObjectName(QStringLiteral("inputTabs"));
    m_tools->setDocumentMode(true);
    m_results->addWidget(outputs);
    m_results->addWidget(charts);
    // Otherwise a panel that grows, even a hidden one, would push the dividers.
    for (QWidget *half : std::initializer_list<QWidget *>{m_tools, m_results})
        half->setMinimumHeight(fontMetrics().height() * 10);
    setMinimumWidth(fontMetrics().averageCharWidth() * 60);
    m_divider->follow(toolsShareIn(m_current));
    makeColumn(this)->addWidget(m_divider);

    addSwitch(Workspace::Write, tr("&Write"), "write", tr("Write a kernel and run it"));
    addSwitch(Workspace::Debug, tr("&Debug"), "debug", tr("Find a fault"));
    addSwitch(Workspace::Optimise, tr("&Optimise"), "optimise", tr("Make the kernel faster"));
    addSwitch(Workspace::Lab, tr("&Lab"), "lab", tr("Take a lab"));
}

void Workspaces::addSwitch(Workspace workspace, const QString &text, const char *icon, const QString &help)
{
    QAction *action = m_switches->addAction(iconNamed(icon), text);
    action->setCheckable(true);
    action->setChecked(workspace == m_current);
    action->setShortcut(Qt::CTRL | Qt::ALT | static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(workspace)));
    action->setToolTip(QStringLiteral("%1 (%2)").arg(help, action->shortcut().toString(QKeySequence::NativeText)));
    connect(action, &QAction::triggered, this, [this, workspace] { setCurrent(workspace); });
}

QList<QAction *> Workspaces::switches() const
{
    return m_switches->actions();
}

void Workspaces::addTool(QWidget *panel, const QString &title, const QList<Workspace> &workspaces)
{
    m_homes[panel] = workspaces;
    for (const Workspace workspace : workspaces)
        m_lastTools.try_emplace(workspace, panel);
    m_tools->setTabVisible(m_tools->addTab(panel, title), workspaces.contains(m_current));
    if (m_lastTools.contains(m_current))
        m_tools->setCurrentWidget(m_lastTools.at(m_current));
}

void Workspaces::setCurrent(Workspace workspace)
{
    emit wanted();
    if (workspace == m_current)
        return;
    emit toolsWanted();
    m_lastTools[std::exchange(m_current, workspace)] = m_tools->currentWidget();
    // The new tab comes first, so that Qt shows no other page on the way.
    m_tools->setTabVisible(m_tools->indexOf(m_lastTools.at(workspace)), true);
    m_tools->setCurrentWidget(m_lastTools.at(workspace));
    for (int index = 0; index < m_tools->count(); ++index)
        m_tools->setTabVisible(index, m_homes.at(m_tools->widget(index)).contains(workspace));
    m_results->setCurrentWidget(workspace == Workspace::Optimise ? m_charts : m_outputs);
    m_divider->follow(toolsShareIn(workspace));
    switches().at(static_cast<int>(workspace))->setChecked(true);
}

void Workspaces::reveal(QWidget *panel)
{
    if (const auto homes = m_homes.find(panel); homes != m_homes.end()) {
        setCurrent(homes->second.contains(m_current) ? m_current : homes->second.front());
        emit toolsWanted();
        m_tools->setCurrentWidget(panel);
    } else if (m_charts->indexOf(panel) >= 0) {
        setCurrent(Workspace::Optimise);
        m_charts->setCurrentWidget(panel);
    } else {
        setCurrent(m_current == Workspace::Optimise ? Workspace::Write : m_current);
        m_outputs->setCurrentWidget(panel);
    }
}

void Workspaces::setResultsEnlarged(bool isEnlarged)
{
    m_tools->setHidden(isEnlarged);
}

void Workspaces::resetDividers()
{
    for (const auto &[workspace, tool] : m_lastTools)
        toolsShareIn(workspace).reset();
    m_divider->follow(toolsShareIn(m_current));
}

} // namespace kernelpad
