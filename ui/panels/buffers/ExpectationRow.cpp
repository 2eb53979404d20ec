#include "ui/panels/buffers/ExpectationRow.h"

#include "core/model/DataScale.h"
#include "ui/panels/buffers/CellText.h"
#include "ui/panels/buffers/ExpectMenu.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Verdict.h"
#include "ui/widgets/Widgets.h"

#include <QDialog>
#include <QFormLayout>
#include <QPushButton>
#include <QToolButton>

namespace kernelpad {
namespace {

/// Throws unless the field is empty or holds a number of at least 0.
std::optional<double> boundIn(const QLineEdit &field)
{
    if (field.text().trimmed().isEmpty())
        return {};
    const double bound = qString(typedValue(field.text(), ScalarType::Double)).toDouble();
    if (!std::isfinite(bound) || bound < 0)
        fail(Status::BadInput, "a tolerance is a number of at least 0");
    return bound;
}

} // namespace

ExpectationRow::ExpectationRow(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
    , m_document(state.document())
    , m_value(new Field(QStringLiteral("expectation"), tr("Expected values")))
    , m_menu(new ExpectMenu(state, this))
    , m_tolerance(new QToolButton)
    , m_verdict(new LineLabel(QStringLiteral("verdict")))
    , m_firstFault(new QToolButton)
    , m_worstFault(new QToolButton)
{
    auto *label = new QLabel(tr("E&xpect"));
    label->setBuddy(m_value);
    m_tolerance->setText(tr("Tolerance…"));
    m_firstFault->setText(tr("Show first"));
    m_worstFault->setText(tr("Show worst"));
    QBoxLayout *row = makeRow();
    row->addWidget(label);
    row->addWidget(m_value, 1);
    row->addWidget(makeMenuButton(tr("From"), m_menu));
    row->addWidget(m_tolerance);
    row->addWidget(m_verdict);
    row->addWidget(m_firstFault);
    row->addWidget(m_worstFault);
    setLayout(row);

    connect(m_value, &Field::committed, this,
            [this](const std::string &text) { m_menu->setExpectation(m_name, text); });
    connect(m_tolerance, &QToolButton::clicked, this, &ExpectationRow::askForTolerance);
    connect(m_firstFault, &QToolButton::clicked, this, [this] { emit faultWanted(false); });
    connect(m_worstFault, &QToolButton::clicked, this, [this] { emit faultWanted(true); });
}

void ExpectationRow::showBuffer(const std::string &name, const BufferResult *result)
{
    m_name = name;
    m_menu->setArgument(name);
    const Expectation *expectation = m_document.setup().expectations.find(name);
    setEnabled(!name.empty());
    const bool isOfLab = expectation && m_state.lab().formulas.contains(std::string(trimmed(expectation->value)));
    m_value->setPlaceholderText(isOfLab ? tr("the lab's right answer")
                                        : tr("what it should hold, such as [n] 2 * x[i]"));
    m_value->setReadOnly(isOfLab);
    m_value->showValue(expectation && !isOfLab ? expectation->value : "");
    m_tolerance->setVisible(expectation);

    const bool isWrong = result && result->isWrong();
    m_verdict->say(result ? verdictOf(*result) : QString(), result ? toneOf(*result) : Tone::Good);
    m_verdict->setVisible(!m_verdict->text().isEmpty());
    m_firstFault->setVisible(isWrong);
    m_worstFault->setVisible(isWrong && result->worst() != result->faults().first);
}

bool ExpectationRow::isBeingEdited() const
{
    return m_value->isModified();
}

void ExpectationRow::askForTolerance()
{
    commitTyping();
    const Expectation *expectation = m_document.setup().expectations.find(m_name);
    if (!expectation)
        return;
    QDialog *dialog = makeDialog(tr("Tolerance for %1").arg(qString(m_name)), this);
    auto *form = new QFormLayout(dialog);
    form->addRow(
        new QLabel(tr("How far a float may be from its expected value.\nIf all three are empty, the tolerance follows "
                      "the data's scale: for float,\n%1 relative, and more where the terms of a sum cancel.")
                       .arg(defaultRelativeTolerance(ScalarType::Float))));
    const auto addField = [form](const QString &label, const std::optional<double> &bound) {
        auto *field = new QLineEdit(bound ? qString(formatNumber(*bound)) : QString());
        form->addRow(label, field);
        return field;
    };
    const std::array fields{addField(tr("&Relative"), expectation->tolerance.relative),
                            addField(tr("&Absolute"), expectation->tolerance.absolute),
                            addField(tr("In &ULPs"), expectation->tolerance.ulps)};
    auto *problem = new LineLabel(QStringLiteral("toleranceProblem"));
    form->addRow(problem);
    QPushButton *ok = addOkAndCancel(*dialog, *form);

    const auto tolerance = [fields] {
        return Tolerance{boundIn(*fields[0]), boundIn(*fields[1]), boundIn(*fields[2])};
    };
    for (const QLineEdit *field : fields) {
        connect(field, &QLineEdit::textChanged, dialog, [=] {
            const Outcome outcome = attempt(tolerance);
            problem->say(sentence(outcome.message), Tone::Error);
            ok->setEnabled(outcome.ok());
        });
    }
    connect(dialog, &QDialog::accepted, this, [this, name = m_name, tolerance] {
        m_document.edit(tr("the tolerance"), [&](Setup &setup) { setup.expectations[name].tolerance = tolerance(); });
    });
    dialog->open();
}

} // namespace kernelpad
