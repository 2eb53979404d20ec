#include "ui/panels/devices/DevicePicker.h"

#include "ui/state/AppState.h"
#include "ui/widgets/Strings.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QInputDialog>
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

DevicePicker::DevicePicker(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
{
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 0, 0);
    m_platforms = addPicker(row, QStringLiteral("platform"), tr("Platform"), 38);
    m_devices = addPicker(row, QStringLiteral("device"), tr("Device"), 46);
    m_kernels = addPicker(row, QStringLiteral("kernel"), tr("Kernel"), 32);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);

    const auto choose = [this](int device) {
        const auto &devices = m_state.devices().platforms().at(m_platforms->currentIndex()).devices;
        if (std::cmp_less(device, devices.size()))
            m_state.devices().choose(devices[device]);
    };
    connect(m_platforms, &QComboBox::activated, this, [choose] { choose(0); });
    connect(m_devices, &QComboBox::activated, this, choose);
    connect(m_kernels, &QComboBox::activated, this, [this](int index) {
        const bool asks = m_kernels->itemData(index).toBool();
        asks ? askForInstance() : chooseKernel(m_kernels->itemText(index));
    });
    connect(&state.devices(), &DeviceList::changed, this, &DevicePicker::showDevices);
    connect(&state.results(), &ResultStore::buildChanged, this, &DevicePicker::showKernels);
    connect(&state.results(), &ResultStore::planChanged, this, [this] {
        if (m_state.results().isBuildStale()) // After a paste, the kernels are known before they are built.
            showKernels();
    });
    connect(&state.document(), &Document::setupChanged, this, &DevicePicker::showKernels);
}

void DevicePicker::showDevices()
{
    m_platforms->clear();
    m_devices->clear();
    for (const PlatformInfo &platform : m_state.devices().platforms()) {
        const int row = m_platforms->count();
        const QString name =
            qString(platform.launcher.empty() ? platform.name
                                              : format("{}: {}", shortened(platform.launcher, 24), platform.name));
        m_platforms->addItem(platform.devices.empty() ? tr("%1 (no devices)").arg(name) : name);
        QStandardItem *item = qobject_cast<QStandardItemModel *>(m_platforms->model())->item(row);
        item->setEnabled(!platform.devices.empty());
        item->setToolTip(asToolTip(platform.problem.empty() ? qString(platform.launcher) : sentence(platform.problem)));

        const auto chosen = std::ranges::find(platform.devices, m_state.devices().current());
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

void DevicePicker::chooseKernel(const QString &name)
{
    m_state.document().edit(tr("the choice of kernel"), [&](Setup &setup) { setup.kernel = name.toStdString(); });
}

void DevicePicker::askForInstance()
{
    showKernels(); // The list shows the chosen kernel again.
    auto *dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Template Arguments"));
    dialog->setLabelText(tr("Name the kernel with its template's arguments.\nAn example is reduce<float, 64>. A define "
                            "can be an argument too."));
    dialog->setTextValue(m_kernels->currentText());
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this](const QString &name) { chooseKernel(name.trimmed()); });
    dialog->open();
}

void DevicePicker::showKernels()
{
    m_kernels->clear();
    const Setup &setup = m_state.document().setup();
    m_kernels->setEnabled(!setup.script());
    m_kernels->setToolTip(setup.script() ? tr("The script chooses the kernels") : QString());
    if (setup.script()) {
        m_kernels->addItem(tr("by the script"));
        m_kernels->setCurrentIndex(0);
        return;
    }
    for (const std::string &name :
         m_state.results().program() ? m_state.results().program()->names() : std::vector<std::string>())
        m_kernels->addItem(qString(name));
    const Project &project = m_state.document().project();
    if (project.language().launchesGrids() && mentions(project.source.text, "template"))
        m_kernels->addItem(tr("Template…"), true);
    m_kernels->setCurrentIndex(
        m_state.results().kernel() ? m_kernels->findText(qString(m_state.results().kernel()->name)) : -1);
}

} // namespace kernelpad
