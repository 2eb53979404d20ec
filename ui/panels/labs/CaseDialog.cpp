#include "ui/panels/labs/CaseDialog.h"

#include "core/features/labs/Authoring.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/FolderField.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QGroupBox>
#include <QLineEdit>
#include <QPushButton>

namespace kernelpad {
namespace {

std::filesystem::path folderForLab(const Project &project)
{
    return (project.folder().empty() ? toPath(QDir::homePath()) : project.folder())
           / (project.sourcePath.stem() += "-lab");
}

} // namespace

CaseDialog::CaseDialog(AppState &state, const std::optional<std::filesystem::path> &lab, QWidget *parent)
    : QDialog(parent)
    , m_state(state)
    , m_makesLab(!lab)
    , m_banner(new Banner(QStringLiteral("caseBanner")))
    , m_folder(new FolderField(QStringLiteral("labFolder"), tr("The lab's folder"),
                               lab.value_or(folderForLab(state.document().project()))))
    , m_title(new QLineEdit(qString(state.document().setup().title)))
    , m_name(new QLineEdit(m_makesLab ? tr("First case") : QString()))
    , m_points(new QDoubleSpinBox)
    , m_isHidden(new QCheckBox(tr("&Hidden from the students")))
    , m_needsCheck(new QCheckBox(tr("&Check must find no fault")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(m_makesLab ? tr("Make a Lab") : tr("Add a Case to a Lab"));
    m_name->setObjectName(QStringLiteral("caseName"));
    m_points->setRange(0, 1000);
    m_points->setDecimals(1);
    m_points->setValue(1);
    m_needsCheck->setChecked(true);

    auto *budgets = new QGroupBox(tr("Budgets on counted work: numbers or expressions, such as 2 * n"));
    auto *grid = new QGridLayout(budgets);
    for (int index = 0; const NameAndTitle &count : countWords) {
        QLineEdit *limit = m_budgets.emplace_back(new QLineEdit);
        limit->setObjectName(qString(count.name));
        limit->setPlaceholderText(tr("no limit"));
        auto *label = new QLabel(sentence(count.title()).chopped(1));
        label->setBuddy(limit);
        grid->addWidget(label, index / 2, index % 2 * 2);
        grid->addWidget(limit, index / 2, index % 2 * 2 + 1);
        ++index;
    }

    auto *form = new QFormLayout(this);
    form->addRow(m_banner);
    form->addRow(new QLabel(m_makesLab ? tr("The source becomes the solution, and the values become the first case.")
                                       : tr("The values, the launch and the expectations become the case.")));
    form->addRow(tr("&Lab's folder"), m_folder);
    form->addRow(tr("&Title"), m_title);
    form->addRow(tr("Case's &name"), m_name);
    form->addRow(tr("&Points"), m_points);
    form->addRow(QString(), m_isHidden);
    form->addRow(QString(), m_needsCheck);
    form->addRow(budgets);
    form->setRowVisible(m_title, m_makesLab);
    form->setRowVisible(m_isHidden, !m_makesLab);
    addOkAndCancel(*this, *form)->setText(m_makesLab ? tr("Make the Lab") : tr("Add the Case"));
    m_folder->line().selectAll();
    (m_makesLab || m_folder->folder().empty() ? m_folder->line() : *m_name).setFocus();
}

LabCase CaseDialog::labCase() const
{
    const Plan *plan = m_state.results().currentPlan();
    if (!plan)
        fail(Status::BadInput, "the project must build first");
    LabCase made{m_name->text().trimmed().toStdString(),
                 m_points->value(),
                 m_isHidden->isChecked(),
                 m_needsCheck->isChecked(),
                 {},
                 setupForCase(m_state.document().setup(), *plan)};
    if (made.name.empty())
        fail(Status::BadInput, "the case needs a name");
    for (std::size_t index = 0; index < countWords.size(); ++index) {
        if (const QString limit = m_budgets[index]->text().trimmed(); !limit.isEmpty())
            made.budgets[std::string(countWords[index].name)] = limit.toStdString();
    }
    made.setup.title = m_title->text().trimmed().toStdString();
    return made;
}

void CaseDialog::accept()
{
    const Project &project = m_state.document().project();
    const std::filesystem::path folder = m_folder->folder();
    QString message = tr("The case is added to %1.").arg(qPath(folder));
    const Outcome outcome = attempt([&] {
        if (m_makesLab)
            message = tr("The lab is in %1. %2")
                          .arg(qPath(folder), sentence(join(makeLab(folder, project, labCase()), "; ")));
        else
            addCase(*readLab(folder), labCase(), project.folder());
    });
    m_banner->say(Severity::Error, sentence(outcome.message));
    if (outcome.ok()) {
        emit written(folder, message);
        QDialog::accept();
    }
}

} // namespace kernelpad
