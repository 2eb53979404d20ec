#include "ui/panels/devices/DevicePicker.h"

#include "ui/widgets/Strings.h"
#include "ui/state/Workbench.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStandardItemModel>
#include <QStylePainter>

namespace kernelpad {
namespace {

/// A plain one cuts its text off in the middle of a letter.
class ElidingBox : public QComboBox
{
protected:
    void paintEvent(QPaintEvent *) override
    {
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect room = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        option.currentText = fontMetrics().elidedText(currentIndex() < 0 ? placeholderText() : currentText(),
                                                      Qt::ElideRight, room.width() - 2);
        QStylePainter painter(this);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

QComboBox *addPicker(QBoxLayout *row, const QString &name, const QString &title, int letters)
{
    auto *box = new ElidingBox;
    box->setObjectName(name);
    box->setAccessibleName(title);
    box->setPlaceholderText(DevicePicker::tr("none"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumContentsLength(10);
    box->setMinimumWidth(box->fontMetrics().averageCharWidth() * 14);
    box->setMaximumWidth(box->fontMetrics().averageCharWidth() * letters);
    row->addWidget(new QLabel(title));
    row->addWidget(box);
    row->addSpacing(6);
    return box;
}

} // namespace

DevicePicker::DevicePicker(Workbench &workbench, QWidget *parent)
    : QWidget(parent)
    , m_workbench(workbench)
{
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 0, 0);
    m_platforms = addPicker(row, QStringLiteral("platform"), tr("Platform"), 38);
    m_devices = addPicker(row, QStringLiteral("device"), tr("Device"), 46);
    m_kernels = addPicker(row, QStringLiteral("kernel"), tr("Kernel"), 32);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);

    const auto choose = [this](int device) {
        const auto &devices = m_workbench.platforms().at(m_platforms->currentIndex()).devices;
        if (std::cmp_less(device, devices.size()))
            m_workbench.setDevice(devices[device]);
    };
    connect(m_platforms, &QComboBox::activated, this, [choose] { choose(0); });
    connect(m_devices, &QComboBox::activated, this, choose);
    connect(m_kernels, &QComboBox::textActivated, this, [this](const QString &name) {
        m_workbench.document().edit(tr("the choice of kernel"),
                                    [&](Setup &setup) { setup.kernel = name.toStdString(); });
    });
    connect(&workbench, &Workbench::devicesChanged, this, &DevicePicker::showDevices);
    connect(&workbench, &Workbench::buildChanged, this, &DevicePicker::showKernels);
    connect(&workbench, &Workbench::planChanged, this, [this] {
        if (m_workbench.isBuildStale()) // After a paste, the kernels are known before they are built.
            showKernels();
    });
    connect(&workbench.document(), &Document::setupChanged, this, &DevicePicker::showKernels);
}

void DevicePicker::showDevices()
{
    m_platforms->clear();
    m_devices->clear();
    for (const PlatformInfo &platform : m_workbench.platforms()) {
        const int row = m_platforms->count();
        const QString name =
            qString(platform.launcher.empty() ? platform.name
                                              : format("{}: {}", shortened(platform.launcher, 24), platform.name));
        m_platforms->addItem(platform.devices.empty() ? tr("%1 (no devices)").arg(name) : name);
        QStandardItem *item = qobject_cast<QStandardItemModel *>(m_platforms->model())->item(row);
        item->setEnabled(!platform.devices.empty());
        item->setToolTip(asToolTip(platform.problem.empty() ? qString(platform.launcher) : sentence(platform.problem)));

        const auto chosen = std::ranges::find(platform.devices, m_workbench.device());
        if (chosen == platform.devices.end())
            continue;
        for (const DeviceInfo &device : platform.devices)
            m_devices->addItem(qString(device.name));
        m_platforms->setCurrentIndex(row);
        m_devices->setCurrentIndex(static_cast<int>(chosen - platform.devices.begin()));
    }
    m_devices->setToolTip(asToolTip(m_devices->currentText()));
    m_platforms->setToolTip(asToolTip(m_platforms->currentText()));
}

void DevicePicker::showKernels()
{
    m_kernels->clear();
    const Setup &setup = m_workbench.document().setup();
    m_kernels->setEnabled(!setup.hasScript());
    m_kernels->setToolTip(setup.hasScript() ? tr("The script chooses the kernels") : QString());
    if (setup.hasScript()) {
        m_kernels->addItem(tr("by the script"));
        m_kernels->setCurrentIndex(0);
        return;
    }
    for (const std::string &name : m_workbench.program() ? m_workbench.program()->names() : std::vector<std::string>())
        m_kernels->addItem(qString(name));
    m_kernels->setCurrentIndex(m_workbench.kernel() ? m_kernels->findText(qString(m_workbench.kernel()->name)) : -1);
}

} // namespace kernelpad
