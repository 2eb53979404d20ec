#include "ui/panels/buffers/ExpectMenu.h"

#include "core/model/DeviceChoice.h"
#include "core/project/Pins.h"
#include "ui/panels/buffers/DataFiles.h"
#include "ui/panels/buffers/PythonFiles.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Strings.h"

#include <QDateTime>
#include <QStandardPaths>

namespace kernelpad {
namespace {

/// The first way of naming the device that finds it. A kind or a name also holds on another computer.
std::string choiceFor(const DeviceInfo &device, const std::vector<PlatformInfo> &platforms)
{
    for (const std::string &choice : {std::string(nameOf(device.type)), device.name}) {
        bool finds = false;
        attempt([&] { finds = chooseDevice(platforms, choice) == device; });
        if (finds)
            return choice;
    }
    return device.id;
}

} // namespace

ExpectMenu::ExpectMenu(AppState &state, QWidget *parent)
    : QMenu(tr("E&xpect"), parent)
    , m_state(state)
    , m_pin(addAction(tr("&Pin This Run's Output"), this, &ExpectMenu::pin))
    , m_kernels(new QMenu(tr("What Another &Kernel Gives"), this))
    , m_devices(new QMenu(tr("What Another &Device Gives"), this))
{
    addAction(tr("What a &File Holds…"), this, [this] {
        if (const std::string value =
                askForDataFile(tr("Expected values"), m_state.document().project(), parentWidget());
            !value.empty())
            setExpectation(m_name, value);
    });
    addAction(tr("What a P&ython Function Gives…"), this, [this] {
        const KernelInfo *kernel = m_state.results().kernel();
        if (const std::string value =
                askForPythonFunction(PythonUse::Expectation, m_name, kernel ? KernelInfo(*kernel) : KernelInfo(),
                                     m_state.document().project(), parentWidget());
            !value.empty())
            setExpectation(m_name, value);
    });
    addMenu(m_kernels);
    addMenu(m_devices);
    connect(m_kernels, &QMenu::aboutToShow, this, &ExpectMenu::listKernels);
    connect(m_devices, &QMenu::aboutToShow, this, &ExpectMenu::listDevices);
    connect(&state.document(), &Document::replaced, this, [this] { m_pinsUnderWay.clear(); });
    connect(&state.saves(), &SaveQueue::saved, this, [this](const std::filesystem::path &path, const Outcome &outcome) {
        if (const auto pinned = m_pinsUnderWay.extract(path); pinned && outcome.ok())
            setExpectation(pinned.mapped(), fileValue(path, m_state.document().project()));
    });
}

void ExpectMenu::setArgument(const std::string &name)
{
    m_name = name;
    const RunResultPtr &result = m_state.results().result();
    menuAction()->setEnabled(!name.empty());
    // A later step's output would be compared with the first step's.
    m_pin->setEnabled(result && result->buffers.contains(name) && !m_state.results().isResultStale()
                      && result->plan->step == 1);
    m_pin->setText(m_pin->isEnabled()                 ? tr("&Pin This Run's Output")
                   : result && result->plan->step > 1 ? tr("&Pin This Run's Output (only the first step's)")
                                                      : tr("&Pin This Run's Output (run first)"));
}

void ExpectMenu::setExpectation(const std::string &name, const std::string &text)
{
    m_state.document().edit(tr("the expectation for %1").arg(qString(name)), [&](Setup &setup) {
        if (text.empty())
            setup.expectations.erase(name);
        else
            setup.expectations[name].value = text;
    });
}

void ExpectMenu::pin()
{
    // Each pin is a new file, so that Undo finds the earlier one.
    const std::filesystem::path unsaved =
        toPath(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)) / "unsaved.kpad";
    const Project &project = m_state.document().project();
    const std::filesystem::path folder = pinFolderOf(project.path.empty() ? unsaved : project.path);
    const std::filesystem::path path =
        folder
        / format("{}-{}.npy", m_name,
                 QDateTime::currentDateTime().toString(QStringLiteral("yyyyMMdd-HHmmss-zzz")).toStdString());
    std::error_code error;
    std::filesystem::create_directories(folder, error); // If that fails, so does the save, which says why.
    m_pinsUnderWay[path] = m_name;
    m_state.saves().add(m_state.results().result()->buffers.at(m_name).after, path);
}

void ExpectMenu::listKernels()
{
    m_kernels->clear();
    for (std::size_t at = 0; m_state.results().kernel() && at < m_state.results().program()->kernels.size(); ++at) {
        const KernelInfo &kernel = m_state.results().program()->kernels[at];
        if (const ArgumentInfo *output = kernel.find(m_name);
            &kernel != m_state.results().kernel() && output && output->isWritable())
            m_kernels->addAction(asLabel(qString(kernel.name)), this,
                                 [this, name = kernel.name] { setExpectation(m_name, "kernel:" + name); });
    }
    if (m_kernels->isEmpty())
        m_kernels->addAction(tr("No other kernel of the source writes %1").arg(qString(m_name)))->setEnabled(false);
}

void ExpectMenu::listDevices()
{
    m_devices->clear();
    for (const PlatformInfo &platform : m_state.devices().platforms()) {
        for (const DeviceInfo &device : platform.devices) {
            if (device != m_state.devices().current())
                m_devices->addAction(asLabel(qString(device.name)), this,
                                     [this, choice = choiceFor(device, m_state.devices().platforms())] {
                                         setExpectation(m_name, "device:" + choice);
                                     });
        }
    }
    if (m_devices->isEmpty())
        m_devices->addAction(tr("There is no other device"))->setEnabled(false);
}

} // namespace kernelpad
