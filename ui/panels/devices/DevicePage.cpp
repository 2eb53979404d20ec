#include "ui/panels/devices/DevicePage.h"

#include "core/model/DeviceChoice.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QEvent>

namespace kernelpad {
namespace {

QString html(std::string_view text)
{
    return qString(text).toHtmlEscaped();
}

QString heading(const QString &text)
{
    return QStringLiteral("<h4 style='margin-top:16px'>%1</h4>").arg(text);
}

QString row(const QString &name, const QString &value, const QString &meaning = {})
{
    return QStringLiteral(
               "<tr><td style='white-space:nowrap; padding-right:14px'>%1</td>"
               "<td style='white-space:nowrap; padding-right:14px'><b>%2</b></td><td style='color:%3'>%4</td></tr>")
        .arg(name, value, Theme::current().muted.name(), meaning);
}

QString table(const QStringList &rows)
{
    return QStringLiteral("<table cellspacing=0 cellpadding=2 style='margin-top:8px'>%1</table>")
        .arg(rows.join(QString()));
}

QString limitsOf(const DeviceInfo &device)
{
    const auto bytes = [](std::uint64_t size) { return html(formatBytes(double(size))); };
    const auto yesOrNo = [](bool has) { return has ? DevicePage::tr("yes") : DevicePage::tr("no"); };
    return table({
        row(DevicePage::tr("Compute units"), html(formatCount(device.computeUnits)),
            DevicePage::tr("Each runs whole work-groups. Launch more groups than this.")),
        row(DevicePage::tr("Clock"), DevicePage::tr("%1 MHz").arg(device.clockMegahertz)),
        row(DevicePage::tr("Largest group"), html(formatCount(device.maxGroupSize)),
            DevicePage::tr("Work-items in one group. A kernel may allow fewer.")),
        row(DevicePage::tr("By dimension"), html(formatShape(device.maxItemSizes)),
            DevicePage::tr("The largest local size in each.")),
        row(DevicePage::tr("Global memory"), bytes(device.globalMemory),
            device.sharesHostMemory ? DevicePage::tr("For all buffers together; shared with this computer.")
                                    : DevicePage::tr("For all buffers together.")),
        row(DevicePage::tr("Largest buffer"), bytes(device.maxAllocation)),
        row(DevicePage::tr("Local memory"), bytes(device.localMemory),
            DevicePage::tr("Shared by the work-items of one group.")),
        row(DevicePage::tr("Constant memory"), bytes(device.constantMemory),
            DevicePage::tr("The largest constant buffer.")),
        row(DevicePage::tr("Arithmetic in double"), yesOrNo(device.has("cl_khr_fp64"))),
        row(DevicePage::tr("Arithmetic in half"),
            device.has("cl_khr_fp16") ? DevicePage::tr("yes") : DevicePage::tr("not listed"),
            DevicePage::tr("vload_half and vstore_half work everywhere.")),
        row(DevicePage::tr("Images"), yesOrNo(device.hasImages)),
    });
}

QString extensionsOf(const DeviceInfo &device)
{
    static const QStringList known = resourceText(QStringLiteral(":/extensions.txt")).split(u'\n');
    QStringList rows;
    QStringList others;
    for (const std::string &extension : device.extensions) {
        const QString name = qString(extension);
        const auto line =
            std::ranges::find_if(known, [&](const QString &entry) { return entry.startsWith(name + u' '); });
        if (line == known.end())
            others += row(name.toHtmlEscaped(), {}, DevicePage::tr("See the driver's documentation."));
        else
            rows += row(name.toHtmlEscaped(), {}, line->mid(name.size()).trimmed().toHtmlEscaped());
    }
    return table(rows + others);
}

} // namespace

DevicePage::DevicePage(AppState &state, QWidget *parent)
    : QTextBrowser(parent)
    , m_state(state)
{
    setObjectName(QStringLiteral("devicePage"));
    setAccessibleName(tr("Device"));
    setFrameShape(QFrame::NoFrame);
    setPlaceholderText(tr("Looking for devices…"));
    document()->setDocumentMargin(10);
    connect(&state.devices(), &DeviceList::changed, this, &DevicePage::refresh);
}

void DevicePage::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !document()->isEmpty())
        refresh();
}

void DevicePage::refresh()
{
    QString page;
    if (const auto &device = m_state.devices().current()) {
        const QStringList kinds{tr("A graphics processor"), tr("An accelerator"), tr("This computer's processor"),
                                tr("A simulator, slow but strict,")};
        page += QStringLiteral("<h3>%1</h3>").arg(html(device->name));
        page += tr("<p>%1 through %2, driver %3. Kernels are written in %4.</p>")
                    .arg(kinds.value(static_cast<int>(device->type)), html(device->platform),
                         html(device->driverVersion), html(device->languageVersion));
        page += limitsOf(*device) + heading(tr("Extensions")) + extensionsOf(*device);
    } else {
        const Outcome advice = attempt([&] { chooseDevice(m_state.devices().platforms(), {}); });
        page += QStringLiteral("<p>%1</p>").arg(sentence(advice.message).toHtmlEscaped());
    }
    QStringList empty;
    for (const PlatformInfo &platform : m_state.devices().platforms()) {
        if (!platform.problem.empty())
            empty += row(html(platform.name), {}, sentence(platform.problem).toHtmlEscaped());
    }
    setHtml(empty.isEmpty() ? page : page + heading(tr("Platforms without a device")) + table(empty));
}

} // namespace kernelpad
