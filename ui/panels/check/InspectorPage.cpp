#include "ui/panels/check/InspectorPage.h"

#include "ui/widgets/Strings.h"

#include <QApplication>

namespace kernelpad {

InspectorPage::InspectorPage(Inspector &inspector, QWidget *parent)
    : QWidget(parent)
    , m_inspector(inspector)
{
    follow(&Inspector::changed);
}

void InspectorPage::follow(void (Inspector::*signal)())
{
    connect(&m_inspector, signal, this, &InspectorPage::refreshIfShown);
}

void InspectorPage::refreshIfShown()
{
    if (isVisible() && m_inspector.inspection())
        refresh();
}

void InspectorPage::showEvent(QShowEvent *)
{
    refreshIfShown();
}

void InspectorPage::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange)
        refreshIfShown();
}

RowModel::Item InspectorPage::lineItem(const TracedLaunch &launch, std::uint32_t line)
{
    return {qString(launch.lineName(line)).section(u' ', 1), line, true};
}

RowModel::Item InspectorPage::countItem(std::uint64_t count)
{
    return {count == 0 ? QString() : qString(formatCount(count)), double(count), true};
}

void InspectorPage::pointOut(const Replay &replay, const TraceEvent &access)
{
    const TracedObject &object = replay.launch.objects[access.object];
    if (object.isArgument && object.space != AddressSpace::Local && access.kind != TraceEvent::Kind::Outside)
        emit cellWanted(m_inspector.bufferOf(object.name),
                        replay.launch.valuesOf(access.object, access.offset, access.size).first);
}

void InspectorPage::pointOut(const SourceLine &line)
{
    QWidget *focus = QApplication::focusWidget();
    emit lineWanted(line);
    if (focus && isAncestorOf(focus))
        focus->setFocus();
}

} // namespace kernelpad
