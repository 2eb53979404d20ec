#include "ui/panels/buffers/FillMenu.h"

#include "core/project/ArgumentTypes.h"
#include "ui/panels/buffers/DataFiles.h"
#include "ui/panels/buffers/FillDialog.h"
#include "ui/panels/buffers/PythonFiles.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {
namespace {

void addChoice(QMenu &menu, const QString &text, bool isChosen, const std::function<void()> &choose)
{
    QAction *action = menu.addAction(asLabel(text));
    action->setCheckable(true);
    action->setChecked(isChosen);
    QObject::connect(action, &QAction::triggered, &menu, choose);
}

std::string typeInFront(std::string_view value)
{
    return TypePick::take(value).text();
}

} // namespace

FillMenu::FillMenu(AppState &state, QWidget *parent)
    : QMenu(tr("F&ill Buffer"), parent)
    , m_state(state)
    , m_feeds(new QMenu(tr("From the &Last Run"), this))
    , m_types(new QMenu(tr("&Type"), this))
    , m_formats(new QMenu(tr("&Image Format"), this))
    , m_memory(new QMenu(tr("&Memory"), this))
{
    using Kind = FillDialog::Kind;
    for (const auto &entry : {std::pair{Kind::Constant, tr("&Constant…")},
                              {Kind::Ramp, tr("&Ramp…")},
                              {Kind::Random, tr("Ran&dom…")},
                              {Kind::Expression, tr("&Expression…")}}) {
        m_fills += addAction(entry.second, this, [this, kind = entry.first] {
            auto *dialog = new FillDialog(kind, *argument(), parentWidget());
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QDialog::accepted, this, [this, dialog] { setValue(dialog->value()); });
            dialog->open();
        });
    }
    addAction(tr("From a &File…"), this, [this] {
        if (const std::string value =
                askForDataFile(tr("Fill from a file"), m_state.document().project(), parentWidget());
            !value.empty())
            setValue(value);
    });
    addAction(tr("From a &Python Function…"), this, [this] {
        const PlanPtr plan = m_state.results().plan();
        if (const std::string value = askForPythonFunction(PythonUse::Input, m_name, plan ? plan->kernel : KernelInfo(),
                                                           m_state.document().project(), parentWidget());
            !value.empty())
            setValue(value);
    });
    addMenu(m_feeds);
    addSeparator();
    addMenu(m_types);
    addMenu(m_formats);
    addMenu(m_memory);
    connect(m_memory, &QMenu::aboutToShow, this, &FillMenu::listMemoryModes);
    connect(m_feeds, &QMenu::aboutToShow, this, &FillMenu::listFeeds);
    connect(m_types, &QMenu::aboutToShow, this, &FillMenu::listTypes);
    connect(m_formats, &QMenu::aboutToShow, this, &FillMenu::listFormats);
}

const PlannedArgument *FillMenu::argument() const
{
    return m_state.results().plan() ? m_state.results().plan()->find(m_name) : nullptr;
}

void FillMenu::setArgument(const std::string &name)
{
    m_name = name;
    const PlannedArgument *planned = argument();
    menuAction()->setEnabled(planned);
    for (QAction *fill : m_fills)
        fill->setEnabled(planned && planned->hasContents());
    m_feeds->menuAction()->setEnabled(planned && planned->hasContents());
    m_types->menuAction()->setVisible(planned && !possibleTypes(planned->info).empty());
    m_memory->menuAction()->setVisible(planned && planned->info.isBuffer());
    m_formats->menuAction()->setVisible(planned && planned->info.isImage());
}

void FillMenu::change(const QString &label, const std::function<void(ArgumentValue &)> &edit)
{
    if (!argument())
        return;
    m_state.document().edit(label.arg(qString(m_name)), [&](Setup &setup) {
        ArgumentValue &given = setup.arguments[m_name];
        edit(given);
        if (given == ArgumentValue())
            setup.arguments.erase(m_name);
    });
}

void FillMenu::setValue(const std::string &value)
{
    change(tr("the fill of %1"), [&](ArgumentValue &given) { given.assign(withTypeOf(given.value, value)); });
    emit filled();
}

void FillMenu::listFeeds()
{
    m_feeds->clear();
    const PlannedArgument *input = argument();
    if (!input || !input->hasContents())
        return;
    const auto add = [&](const QString &text, const std::string &output) {
        addChoice(*m_feeds, text, input->feed == output,
                  [this, output] { change(tr("the feed of %1"), [&](ArgumentValue &given) { given.feed = output; }); });
    };
    add(tr("Nothing: every run starts afresh"), "");
    for (const PlannedArgument &output : m_state.results().plan()->arguments) {
        if (output.hasContents() && output.info.isWritable() && output.data.isLike(input->data))
            add(tr("Output %1").arg(qString(output.info.name)), output.info.name);
    }
}

void FillMenu::listTypes()
{
    m_types->clear();
    if (!argument())
        return;
    for (const std::string &type : possibleTypes(argument()->info)) {
        addChoice(
            *m_types, qString(type), typeInFront(argument()->text) == type, [this, type, text = argument()->text] {
                change(tr("the type of %1"), [&](ArgumentValue &given) { given.assign(withTypeInFront(text, type)); });
            });
    }
}

void FillMenu::listFormats()
{
    qDeleteAll(m_formats->findChildren<QMenu *>());
    m_formats->clear();
    if (!argument())
        return;
    const ArgumentValue *chosen = m_state.document().setup().arguments.find(m_name);
    const auto choose = [this](const std::string &text) {
        return [this, text] { change(tr("the format of %1"), [&](ArgumentValue &given) { given.format = text; }); };
    };
    addChoice(*m_formats, tr("As the kernel reads or writes it"), !chosen || chosen->format.empty(), choose(""));
    std::map<std::uint32_t, QMenu *> orders;
    for (const ImageFormat &pixel : argument()->info.imageFormats) {
        const QString text = qString(pixel.text());
        QMenu *&order = orders[pixel.order];
        order = order ? order : m_formats->addMenu(text.section(u' ', 0, 0));
        addChoice(*order, text, argument()->imageFormat == pixel, choose(pixel.text()));
    }
}

void FillMenu::listMemoryModes()
{
    m_memory->clear();
    const std::array titles{tr("On the Device, with Copies"), tr("Pinned, for Faster Copies"),
                            tr("Shared with the Host, without Copies")};
    for (std::size_t mode = 0; argument() && mode < titles.size(); ++mode) {
        addChoice(*m_memory, titles.at(mode), argument()->memory == static_cast<MemoryMode>(mode), [this, mode] {
            change(tr("the memory of %1"),
                   [&](ArgumentValue &given) { given.memory = mode == 0 ? "" : memoryModeNames.at(mode); });
        });
    }
}

} // namespace kernelpad
