#include "ui/panels/arguments/ArgumentModel.h"

#include "core/project/ArgumentTypes.h"
#include "ui/panels/arguments/ScriptBuffers.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Verdict.h"

namespace kernelpad {
namespace {

/// A pasted list can be megabytes long, and eliding all of it at each paint would be slow.
constexpr qsizetype maxShownCharacters = 300;

QString summaryOf(const PlannedArgument &argument)
{
    const Buffer &data = argument.data;
    if (argument.binding == Binding::Local)
        return qString(formatBytes(double(data.count()) * double(data.type.size)));
    if (argument.binding == Binding::Sampler)
        return {};
    if (argument.hasContents())
        return qString(data.shape.size() > 1 ? formatShape(data.shape) : formatCount(data.count(), "element"));
    if (argument.binding != Binding::Value || data.type.lanes.size() > 1 || data.type.isRecord)
        return {};
    // What an expression comes to, or what rounding made of a number.
    bool isNumber = false;
    const double typed = qString(argument.text).toDouble(&isNumber);
    const QString value = qString(data.text({}));
    return isNumber && typed == value.toDouble() ? QString() : QStringLiteral("= ") + value;
}

} // namespace

ArgumentModel::ArgumentModel(AppState &state, QObject *parent)
    : QAbstractTableModel(parent)
    , m_state(state)
{
    connect(&state.results(), &ResultStore::buildChanged, this, &ArgumentModel::refresh);
    connect(&state.results(), &ResultStore::planChanged, this, &ArgumentModel::refresh);
    connect(&state, &AppState::statusChanged, this, &ArgumentModel::refresh);
}

bool ArgumentModel::hasScript() const
{
    return m_state.document().setup().script() != nullptr;
}

ArgumentModel::Row ArgumentModel::rowFor(const ArgumentInfo &argument, bool resultIsCurrent) const
{
    const ArgumentValue *given = m_state.document().setup().arguments.find(argument.name);
    const PlannedArgument *planned = m_state.results().plan() ? m_state.results().plan()->find(argument.name) : nullptr;
    Row row{{qString(argument.name), qString(argument.declaration())}};
    row.isDefault = !given || !given->hasValue();
    row.texts[Value] = qString(!row.isDefault ? given->value : planned && planned->isDefault ? planned->text : "");
    if (hasScript() && !argument.isImage())
        row.texts[Type] = planned && planned->hasContents() ? qString(planned->data.type.name) : QString();
    if (given && !given->memory.empty())
        row.texts[Type] += QStringLiteral(" (%1)").arg(qString(given->memory));
    if (!planned || planned->info != argument)
        return row;
    row.reason = sentence(planned->reason);

    const auto describe = [&](const QString &text, Tone tone, std::string_view detail) {
        row.texts[State] = text;
        row.tone = tone;
        row.detail = sentence(detail);
        return row;
    };
    if (waitsForUser(planned->problem))
        return describe(tr("awaits Run"), Tone::Muted, planned->problem.message);
    if (!planned->problem.ok())
        return describe(tr("✗ problem"), Tone::Error, planned->problem.message);
    if (!planned->expectationProblem.ok())
        return describe(tr("✗ bad expectation"), Tone::Error, planned->expectationProblem.message);
    if (planned->doubt != Doubt::None) {
        const QStringList labels{
            {}, tr("⚠ wrong type?"), tr("⚠ too short?"), tr("⚠ partly used"), tr("⚠ lengthened"), tr("⚠ placeholder")};
        return describe(labels.value(static_cast<int>(planned->doubt)), Tone::Warning, planned->warning);
    }
    if (resultIsCurrent && m_state.results().result()->buffers.contains(argument.name)) {
        const BufferResult &result = m_state.results().result()->buffers.at(argument.name);
        if (const QString verdict = verdictOf(result); !verdict.isEmpty()) {
            return describe(verdict, toneOf(result),
                            result.isWrong()
                                ? explainMismatch(*m_state.results().result()->plan->find(argument.name), result)
                                : explainPass(argument.name, result));
        }
        if (result.changed.count > 0)
            return describe(tr("%1 changed").arg(qString(formatCount(result.changed.count))), Tone::Normal, "");
    }
    QString summary = summaryOf(*planned);
    if (!planned->feed.empty())
        summary = tr("fed by %1").arg(qString(planned->feed));
    if (given && !given->edits.empty())
        summary += QStringLiteral(", ") + qString(formatCount(given->edits.size(), "edit"));
    return describe(planned->notes.empty() ? summary : tr("%1, see note").arg(summary), Tone::Muted,
                    join(planned->notes, "; "));
}

void ArgumentModel::refresh()
{
    std::vector<Row> rows;
    if (const KernelInfo *kernel = m_state.results().kernel()) {
        const bool resultIsCurrent = m_state.results().result() && !m_state.results().isResultStale();
        for (const ArgumentInfo &argument : kernel->arguments)
            rows.push_back(rowFor(argument, resultIsCurrent));
        if (hasScript())
            rows.emplace_back();
    }
    const auto name = [](const Row &row) { return row.texts[Name]; };
    if (hasScript() && !rows.empty() && !m_rows.empty()) { // A reset would come while a name is being committed.
        if (const int count = static_cast<int>(rows.size()); count > rowCount()) {
            beginInsertRows({}, rowCount(), count - 1);
            m_rows.resize(count);
            endInsertRows();
        } else if (count < rowCount()) {
            beginRemoveRows({}, count, rowCount() - 1);
            m_rows.resize(count);
            endRemoveRows();
        }
    } else if (!std::ranges::equal(rows, m_rows, {}, name, name)) {
        beginResetModel();
        m_rows = rows;
        endResetModel();
    }
    if (rows != m_rows) {
        m_rows = std::move(rows);
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

int ArgumentModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ArgumentModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ArgumentModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Row &row = m_rows.at(index.row());
    const int column = index.column();
    const QString &text = row.texts.at(column);
    if (row.texts[Name].isEmpty() && column == Name && role != Qt::EditRole)
        return role == Qt::DisplayRole ? tr("Add…") : role == Qt::ForegroundRole ? Theme::current().muted : QVariant();
    const bool showsDefault = column == Value && row.isDefault;
    switch (role) {
    case Qt::DisplayRole: return text.left(maxShownCharacters);
    case Qt::EditRole: return text;
    case Qt::ToolTipRole:
        if (column == Value)
            return asToolTip(showsDefault
                                 ? tr("%1\nThis is inferred. %2\nType a value to replace it.").arg(text, row.reason)
                                 : text);
        return asToolTip(column == State ? row.detail : QString());
    case Qt::FontRole: {
        QFont font = column == State ? QFont() : Theme::monospace();
        font.setItalic(showsDefault);
        font.setBold(column == Name);
        return font;
    }
    case Qt::ForegroundRole:
        return Theme::current().colorOf(column == State                  ? row.tone
                                        : column == Type || showsDefault ? Tone::Muted
                                                                         : Tone::Normal);
    default: return {};
    }
}

QVariant ArgumentModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Name"), tr("Type"), tr("Value"), tr("State")}.value(section);
}

Qt::ItemFlags ArgumentModel::flags(const QModelIndex &index) const
{
    const bool isEditable =
        index.column() == Value ? !m_rows.at(index.row()).texts[Name].isEmpty() : index.column() == Name && hasScript();
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, isEditable);
}

bool ArgumentModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable))
        return false;
    const QString name = m_rows.at(index.row()).texts[Name];
    const std::string text = value.toString().trimmed().toStdString();
    if (index.column() == Name) {
        const Outcome outcome = attempt([&] { renameScriptBuffer(m_state.document(), name.toStdString(), text); });
        outcome.ok() ? emit named(index.row()) : emit rejected(sentence(outcome.message));
        return outcome.ok();
    }
    if (hasScript() && text.empty()) {
        emit rejected(tr("A script's buffer has no default. To remove it, clear its name."));
        return false;
    }
    m_state.document().edit(tr("the value of %1").arg(name), [&](Setup &setup) {
        ArgumentValue &argument = setup.arguments[name.toStdString()];
        if (argument.value != text)
            argument.assign(hasScript() ? withTypeOf(argument.value, text) : text);
        if (argument == ArgumentValue())
            setup.arguments.erase(name.toStdString());
    });
    return true;
}

} // namespace kernelpad
