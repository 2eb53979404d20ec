#include "ui/panels/arguments/StudyPages.h"

#include "core/features/tune/SpaceSearch.h"
#include "ui/panels/arguments/NamedValueModel.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Background.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QFormLayout>
#include <QMenu>
#include <QTableView>
#include <QToolButton>

namespace kernelpad {
namespace {

/// A longer search is left to Tune, since it would disturb the timing of runs.
constexpr double countingSeconds = 1;

void onSetup(Document &document, QObject *receiver, const std::function<void()> &show)
{
    QObject::connect(&document, &Document::replaced, receiver, show);
    QObject::connect(&document, &Document::setupChanged, receiver, show);
}

/// A field for one text of the setup.
template<typename Part>
Field *makeField(Document &document, Part Setup::*part, std::string Part::*text, const char *name, const QString &title,
                 const QString &placeholder, const QString &help)
{
    auto *field = new Field(QLatin1String(name), title);
    field->setPlaceholderText(placeholder);
    field->setToolTip(help);
    QObject::connect(field, &Field::committed, field, [=, &document](const std::string &value) {
        document.edit(MeasurePage::tr("the change to “%1”").arg(title),
                      [&](Setup &setup) { setup.*part.*text = value; });
    });
    onSetup(document, field, [=, &document] { field->showValue(document.setup().*part.*text); });
    return field;
}

QFormLayout *makeForm()
{
    auto *form = new QFormLayout;
    form->setContentsMargins(8, 8, 8, 4);
    form->setSpacing(6);
    return form;
}

/// The first beside its title, and the others with theirs in the same row.
void addRow(QFormLayout &form, const std::vector<QWidget *> &widgets)
{
    auto *row = new QHBoxLayout;
    for (QWidget *widget : widgets) {
        if (widget != widgets.front() && !widget->accessibleName().isEmpty())
            row->addWidget(new QLabel(widget->accessibleName()));
        row->addWidget(widget, qobject_cast<Field *>(widget) ? 1 : 0);
    }
    form.addRow(widgets.front()->accessibleName(), row);
}

void fillTargetMenu(QMenu &menu, AppState &state)
{
    const auto add = [&](const QString &title, const std::string &text) {
        menu.addAction(asLabel(title), [&state, text] {
            state.document().edit(MeasurePage::tr("what to compare with"), [&](Setup &setup) {
                setup.bench.against += (trimmed(setup.bench.against).empty() ? "" : "; ") + text;
            });
        });
    };
    menu.clear();
    for (const std::string &name :
         state.results().kernel() ? state.results().program()->names() : std::vector<std::string>()) {
        if (name != state.results().kernel()->name && !state.document().setup().script())
            add(MeasurePage::tr("The kernel %1").arg(qString(name)), "kernel:" + name);
    }
    for (const PlatformInfo &platform : state.devices().platforms()) {
        for (const DeviceInfo &device : platform.devices) {
            const bool isAmbiguous =
                std::ranges::count(platform.devices, device.name, &DeviceInfo::name) > 1 || contains(device.name, ";");
            if (device != state.devices().current())
                add(MeasurePage::tr("The device %1").arg(qString(device.name)),
                    "device:" + (isAmbiguous ? device.id : device.name));
        }
    }
    if (menu.isEmpty())
        menu.addAction(MeasurePage::tr("There is no other kernel or device"))->setEnabled(false);
}

} // namespace

MeasurePage::MeasurePage(AppState &state, QWidget *parent)
    : QWidget(parent)
{
    Document &document = state.document();
    const auto field = [&](std::string BenchText::*text, const char *name, const QString &title,
                           const QString &placeholder, const QString &help) {
        return makeField(document, &Setup::bench, text, name, title, placeholder, help);
    };
    auto *caches = new Segments({{tr("Warm"), tr("The caches keep their data from one launch to the next")},
                                 {tr("Cold"), tr("The caches are emptied before each launch")}});
    caches->setAccessibleName(tr("Caches"));
    auto *targets = new QMenu(this);
    auto *status = new LineLabel(QStringLiteral("measureStatus"));
    status->setContentsMargins(8, 0, 8, 4);

    QFormLayout *form = makeForm();
    Field *bytes = field(&BenchText::bytes, "bytes", tr("Bytes moved"), tr("such as 12 * n; Check counts them too"),
                         tr("What one launch reads and writes, such as 12 * n"));
    addRow(*form, {bytes});
    addRow(*form, {field(&BenchText::flops, "flops", tr("Operations"), tr("such as 2 * n * n * n"),
                         tr("The floating-point operations of one launch"))});
    addRow(*form,
           {caches,
            field(&BenchText::seconds, "seconds", tr("Sample for up to"), QStringLiteral("2 s"), tr("In seconds")),
            field(&BenchText::precision, "precision", tr("or until ±"), QStringLiteral("1 %"),
                  tr("Sampling ends once the median's 99 % interval is this narrow"))});
    addRow(*form, {field(&BenchText::against, "against", tr("Compare with"),
                         QStringLiteral("kernel:NAME; device:NAME; old.cl"),
                         tr("Profile times each of these in turns with this kernel, and Scaling draws a line for "
                            "each.\nA kernel with a launch of its own is kernel:NAME [GLOBAL] [LOCAL].")),
                   makeMenuButton(tr("Add"), targets)});
    const QString toleranceHelp =
        tr("The tolerance for comparing an output that has no expectation with another version's or configuration's");
    addRow(*form, {field(&BenchText::rtol, "rtol", tr("Relative tolerance"), tr("automatic"), toleranceHelp),
                   field(&BenchText::atol, "atol", tr("absolute"), tr("automatic"), toleranceHelp)});
    QBoxLayout *column = makeColumn(this);
    column->addLayout(form);
    column->addWidget(status);
    column->addStretch();
    setFocusProxy(bytes);
    setMinimumWidth(fontMetrics().averageCharWidth() * 55);

    connect(targets, &QMenu::aboutToShow, this, [targets, &state] { fillTargetMenu(*targets, state); });
    connect(caches, &Segments::clicked, this, [&document](int index) {
        document.edit(tr("the choice of caches"), [&](Setup &setup) { setup.bench.cache = index == 1 ? "cold" : ""; });
    });
    const auto refresh = [=, &state] {
        const BenchText &text = state.document().setup().bench;
        const PlanPtr &plan = state.results().plan();
        caches->setCurrent(trimmed(text.cache) == "cold" ? 1 : 0);
        const Outcome problem =
            plan && !plan->workProblem.ok() ? plan->workProblem : attempt([&] { BenchOptions::parse(text); });
        if (!problem.ok() || !plan) {
            status->say(sentence(problem.message), Tone::Error);
            return;
        }
        const Workload &work = plan->work;
        status->say(tr("One launch: %1%2")
                        .arg(work.isEstimate ? tr("an unknown number of bytes") : qString(formatBytes(work.bytes)),
                             work.flops > 0 ? tr(" and %1").arg(qString(formatRate(work.flops, "FLOP"))) : QString()));
    };
    onSetup(document, this, refresh);
    connect(&state.results(), &ResultStore::planChanged, this, refresh);
}

SweepPage::SweepPage(AppState &state, QWidget *parent)
    : QWidget(parent)
{
    Document &document = state.document();
    auto *banner = new Banner(QStringLiteral("sweepBanner"));
    auto *status = new LineLabel(QStringLiteral("sweepStatus"));
    status->setContentsMargins(8, 0, 8, 4);
    QTableView *table = makeNamedValueTable(new NamedValueModel(document, &Setup::sweep, tr("Swept name"), this),
                                            QStringLiteral("sweep"),
                                            tr("A define or a parameter with its values, such as 4, 8, 16 or 4..64; or "
                                               "local, with sizes such as 16x16, 32x8"),
                                            banner);
    table->setFrameShape(QFrame::NoFrame);
    QFormLayout *form = makeForm();
    Field *budget =
        makeField(document, &Setup::tune, &TuneText::budget, "budget", tr("Budget"), tr("all"),
                  tr("Limits the search to a number of configurations, such as 20, or to a time, such as 60s"));
    budget->setMaximumWidth(fontMetrics().averageCharWidth() * 11);
    addRow(*form, {makeField(document, &Setup::tune, &TuneText::constraints, "constraints", tr("Constraints"),
                             tr("such as A * B <= 256, local_x >= A"),
                             tr("Conditions that a configuration must meet, separated by commas")),
                   budget});
    QBoxLayout *column = makeColumn(this);
    column->addWidget(table, 1);
    column->addLayout(form);
    column->addWidget(status);
    column->addWidget(banner);
    setFocusProxy(table);

    auto *counter = new Background;
    counter->setParent(this);
    onSetup(document, this, [=, &state] {
        const Setup &setup = state.document().setup();
        banner->hide();
        counter->cancel();
        const Outcome outcome = attempt([&] {
            const Space space = Space::of(setup);
            const bool hasBudget = Budget::parse(setup.tune.budget).isSet();
            if (space.axes.empty()) {
                status->say(
                    tr("If this list is empty, Tune (Ctrl+T) varies the local size, or the names in its expression"),
                    Tone::Muted);
                return;
            }
            const QString all = qString(formatCount(space.combinations(), "combination"));
            const QString ending = hasBudget ? tr(" at most, guided by the results") : QString();
            status->say(all + ending, Tone::Muted);
            const auto kernel = state.results().kernel() ? std::optional(*state.results().kernel()) : std::nullopt;
            // A constraint may take any time, however few the combinations are.
            counter->run(UINT64_MAX, [=](const std::stop_token &stop) -> std::function<void()> {
                SpaceChoice choice;
                const Outcome counted = attempt(
                    [&] { choice = searchSpace(space, setup, kernel ? &*kernel : nullptr, countingSeconds, stop); });
                if (counted.status == Status::Timeout || !choice.notes.empty())
                    return {};
                return [=, count = choice.configurations.size()] {
                    status->say(counted.ok() ? all + tr(", of which Tune (Ctrl+T) tries %1").arg(count) + ending
                                             : sentence(counted.message),
                                counted.ok() ? Tone::Muted : Tone::Error);
                };
            });
        });
        if (!outcome.ok())
            status->say(sentence(outcome.message), Tone::Error);
    });
}

} // namespace kernelpad
