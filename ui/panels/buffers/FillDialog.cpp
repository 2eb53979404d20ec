#include "ui/panels/buffers/FillDialog.h"

#include "core/notation/Formula.h"
#include "core/notation/Value.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace kernelpad {
namespace {

std::string textOf(const QLineEdit *field)
{
    return field ? field->text().trimmed().toStdString() : std::string();
}

/// In brackets, unless it is a single number or name.
std::string operand(const std::string &text)
{
    return std::ranges::all_of(text, [](char c) { return isNamePart(c) || c == '.'; }) ? text : "(" + text + ")";
}

} // namespace

FillDialog::FillDialog(Kind kind, const PlannedArgument &argument, QWidget *parent)
    : QDialog(parent)
    , m_kind(kind)
    , m_isFloating(std::ranges::all_of(argument.data.type.lanes, isFloating, &Lane::type))
    , m_typePrefix(BufferValue::parse(argument.text).pick().text())
{
    setWindowTitle(tr("Fill %1").arg(qString(argument.info.name)));
    auto *form = new QFormLayout(this);
    const auto addField = [&](const QString &label, const std::string &text) {
        auto *field = new QLineEdit(qString(text));
        field->setFont(Theme::monospace());
        field->setMinimumWidth(field->fontMetrics().averageCharWidth() * 40);
        form->addRow(label, field);
        return field;
    };

    BufferValue current = BufferValue::parse(argument.text);
    for (std::size_t dimension = current.shape.size(); dimension < argument.data.shape.size(); ++dimension)
        current.shape.push_back(std::to_string(argument.data.shape[dimension]));
    m_shape = addField(tr("&Shape"), join(current.shape, ", "));
    if (kind == Kind::Constant) {
        m_first = addField(tr("&Value"), "0");
    } else if (kind == Kind::Ramp) {
        m_first = addField(tr("&Start"), "0");
        m_second = addField(tr("S&tep"), "1");
    } else if (kind == Kind::Random) {
        m_first = addField(tr("&From"), "0");
        m_second = addField(tr("&Up to, not including"), m_isFloating ? "1" : "100");
    } else {
        m_first = addField(tr("&Expression"), current.form == BufferValue::Form::Fill ? current.body : "i % 10");
        form->addRow(QString(),
                     new QLabel(tr("A C expression. It can use i (the index), row, col and the arguments.")));
    }
    auto *preview = new LineLabel(QStringLiteral("fillPreview"));
    preview->setFont(Theme::monospace());
    preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    form->addRow(tr("As a value"), preview);
    QPushButton *ok = addOkAndCancel(*this, *form);

    const auto check = [=, this] {
        const Outcome outcome = attempt([&] {
            const BufferValue parsed = BufferValue::parse(value());
            Formula::parse(parsed.body);
            std::ranges::for_each(parsed.shape, Expression::parse);
        });
        preview->say(qString(outcome.ok() ? value() : outcome.message), outcome.ok() ? Tone::Muted : Tone::Error);
        ok->setEnabled(outcome.ok());
    };
    for (const QLineEdit *field : findChildren<QLineEdit *>())
        connect(field, &QLineEdit::textChanged, this, check);
    check();
    m_first->setFocus();
    m_first->selectAll();
}

std::string FillDialog::value() const
{
    std::string body = textOf(m_first);
    const std::string second = textOf(m_second);
    if (m_kind == Kind::Ramp)
        body = format("{}i{}", body == "0" ? "" : operand(body) + " + ", second == "1" ? "" : " * " + operand(second));
    else if (m_kind == Kind::Random)
        body = format("{}({}, {})", m_isFloating ? "rand" : "randint", body, second);
    return format("{}[{}] {}", m_typePrefix, textOf(m_shape), body);
}

} // namespace kernelpad
