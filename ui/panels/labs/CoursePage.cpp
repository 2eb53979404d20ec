#include "ui/panels/labs/CoursePage.h"

#include "ui/state/Course.h"
#include "ui/widgets/RowTable.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QPushButton>

namespace kernelpad {
namespace {

bool isDone(const Coursework &work)
{
    return work.score && *work.score >= work.points;
}

RowModel::Item progressOf(const Coursework *work)
{
    if (!work || !work->score)
        return {work ? CoursePage::tr("begun") : CoursePage::tr("not begun"), work ? -1 : -2, false, Tone::Muted};
    const QString score = qString(formatScore(*work->score, work->points));
    return {isDone(*work) ? QStringLiteral("✓ ") + score : score, *work->score, false,
            isDone(*work) ? Tone::Good : Tone::Warning};
}

} // namespace

CoursePage::CoursePage(QWidget *parent)
    : QWidget(parent)
    , m_summary(new LineLabel(QStringLiteral("courseSummary")))
    , m_language(new QComboBox)
    , m_labs(new RowTable(QStringLiteral("course")))
    , m_description(makeParagraph(QStringLiteral("labDescription")))
    , m_open(new QPushButton(tr("Start This Lab")))
    , m_home(new LineLabel(QStringLiteral("labHome")))
{
    m_labs->setAccessibleName(tr("Labs"));
    auto *other = new QPushButton(tr("Open Another Lab…"));
    auto *move = new QPushButton(tr("Change…"));
    QBoxLayout *column = makeColumn(this);
    const auto addRow = [column](const std::vector<QWidget *> &widgets) {
        QBoxLayout *row = makeRow();
        for (QWidget *widget : widgets)
            row->addWidget(widget, widget == widgets.front() ? 1 : 0);
        column->addLayout(row);
    };
    m_language->setObjectName(QStringLiteral("labLanguage"));
    m_language->setAccessibleName(tr("Language of the labs"));
    for (const std::string &ending : sourceEndings())
        m_language->addItem(qString(languageOf("source" + ending, {}).name()));
    connect(m_language, &QComboBox::currentTextChanged, this, [this](const QString &name) {
        Course::setLanguage(name);
        refresh();
    });
    addRow({m_summary, m_language, other});
    column->addWidget(m_labs, 1);
    m_description->setMinimumHeight(2 * fontMetrics().lineSpacing());
    addRow({m_description, m_open});
    addRow({m_home, move});
    setFocusProxy(m_labs);

    connect(m_labs, &RowTable::choiceChanged, this, &CoursePage::showChoice);
    connect(m_labs, &RowTable::activated, this, &CoursePage::openChosen);
    connect(m_open, &QPushButton::clicked, this, &CoursePage::openChosen);
    connect(other, &QPushButton::clicked, this, &CoursePage::otherLabWanted);
    connect(move, &QPushButton::clicked, this, [this] {
        if (const QString folder =
                QFileDialog::getExistingDirectory(this, tr("Folder for Your Work"), qPath(Course::home()));
            !folder.isEmpty()) {
            Course::setHome(toPath(folder));
            refresh();
        }
    });
}

void CoursePage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    if (!event->spontaneous())
        refresh();
}

void CoursePage::refresh()
{
    if (const QSignalBlocker blocker(m_language); !Course::language().empty())
        m_language->setCurrentText(qString(Course::language()));
    std::vector<Coursework> begun = Coursework::allIn(Course::home());
    std::vector<RowModel::Row> rows;
    std::optional<int> next;
    int doneCount = 0;
    m_entries.clear();
    const auto add = [&](Entry entry, const std::string &title, const Coursework *work) {
        const auto row = static_cast<int>(rows.size());
        doneCount += work && isDone(*work) ? 1 : 0;
        next = next || (work && isDone(*work)) ? next : row;
        rows.push_back({{QString::number(row + 1), row, true, Tone::Muted}, {qString(title)}, progressOf(work)});
        m_entries.push_back(std::move(entry));
    };
    for (const std::filesystem::path &folder : courseLabs()) {
        LabPtr lab;
        const Outcome outcome = attempt([&] { lab = std::make_shared<const Lab>(Course::readInLanguage(folder)); });
        const auto work = std::ranges::find_if(begun, [&](const Coursework &each) { return lab && each.isFor(*lab); });
        const bool isBegun = work != begun.end();
        add({folder, lab ? qString(lab->setup.description) : sentence(outcome.message), isBegun},
            lab ? lab->setup.title : folder.filename().string(), isBegun ? &*work : nullptr);
        // Work in the other language is listed when that one is chosen.
        std::erase_if(begun, [&](const Coursework &each) {
            return lab && each.title == lab->setup.title && each.labFolder.filename() == lab->id();
        });
    }
    for (const Coursework &work : begun)
        add({work.labFolder, tr("From %1").arg(qPath(work.labFolder)), true}, work.title, &work);

    m_summary->say(rows.empty() ? tr("The course is not installed in %1").arg(qPath(courseFolder()))
                                : tr("%1 of %2 labs done").arg(doneCount).arg(rows.size()),
                   Tone::Normal);
    m_home->say(tr("Your work is kept in %1").arg(qPath(Course::home())));
    m_labs->setRows({QStringLiteral("#"), tr("Lab"), tr("Progress")}, std::move(rows), 0, Qt::AscendingOrder);
    m_labs->chooseRow(next.value_or(0));
    showChoice();
}

void CoursePage::showChoice()
{
    const int row = m_labs->chosenRow();
    const Entry *entry = row >= 0 && row < std::ssize(m_entries) ? &m_entries[row] : nullptr;
    m_description->setText(entry ? entry->description : QString());
    m_open->setText(entry && entry->isBegun ? tr("Continue This Lab") : tr("Start This Lab"));
    m_open->setEnabled(entry);
}

void CoursePage::openChosen()
{
    if (m_labs->chosenRow() >= 0)
        emit labChosen(std::filesystem::path(m_entries.at(m_labs->chosenRow()).folder));
}

} // namespace kernelpad
