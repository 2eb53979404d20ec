#include "ui/panels/buffers/CellText.h"

#include "core/base/Outcome.h"
#include "core/formats/DataFile.h"
#include "core/formats/NumberText.h"
#include "core/formats/TextTable.h"
#include "core/notation/Fill.h"
#include "core/notation/Formula.h"
#include "ui/widgets/Strings.h"

#include <QLocale>
#include <QRegularExpression>

namespace kernelpad {
namespace {

using Room = std::array<std::byte, sizeof(double)>;

class NoNames : public Scope
{
public:
    std::optional<Symbol> find(const std::string &) override { return {}; }
    std::vector<std::string> names() const override { return {}; }
};

/// This runs on the window's thread. Only sum() can take long, and no index, tolerance or slider's end needs it.
Number constantIn(std::string_view text)
{
    if (mentions(text, "sum"))
        fail(Status::BadInput, "sum() cannot be used here");
    NoNames scope;
    return evaluate(text, {scope});
}

char desktopDecimalMark()
{
    return QLocale().decimalPoint() == u',' ? ',' : '.';
}

TextTable tableOf(const std::string &text)
{
    return TextTable(text, {.decimalMark = desktopDecimalMark()});
}

std::string textOf(const Room &room, ScalarType type)
{
    return formatNumber(load(type, room.data()), type);
}

} // namespace

std::string typedValue(const QString &text, ScalarType type)
{
    const std::string typed = text.trimmed().toStdString();
    Room room{};
    if (isNumberText(typed)) {
        // The table shows decimal points, so a typed point is one on any desktop.
        const MarkEvidence evidence = markEvidence(typed);
        const bool comma =
            evidence == MarkEvidence::Comma || (evidence == MarkEvidence::WeakComma && desktopDecimalMark() == ',');
        readNumberText(typed, comma ? ',' : '.', type, room.data());
    } else {
        store(type, constantIn(typed), room.data());
    }
    return textOf(room, type);
}

std::string typedEdit(const QString &text, ScalarType type)
{
    std::string typed = text.trimmed().toStdString();
    if (!mentions(typed, "sum"))
        return typedValue(text, type);
    Formula::parse(typed);
    return typed;
}

QString spreadsheetValue(std::string_view text)
{
    return qString(text).replace(u'.', QLatin1Char(desktopDecimalMark()));
}

Cell typedCell(const QString &text, const Buffer &buffer)
{
    static const QRegularExpression form(QStringLiteral(R"(^\s*\[?(.*?)\]?(?:\.([A-Za-z_].*))?\s*$)"));
    const QRegularExpressionMatch parts = form.match(text);
    Cell cell;
    if (const std::string name = parts.captured(2).trimmed().toStdString(); !name.empty()) {
        const auto lane = buffer.type.laneNamed(name);
        if (!lane)
            fail(Status::BadInput, "{} has no part named '{}'", buffer.type.name, name);
        cell.lane = *lane;
    }
    const std::vector<std::string> indexes = splitList(parts.captured(1).toStdString());
    const Shape shape = indexes.size() == 1 ? Shape{buffer.count()} : buffer.shape;
    if (indexes.size() != shape.size() || indexes.empty())
        fail(Status::BadInput, "give one index{}",
             shape.size() == 2   ? ", or a row and a column"
             : shape.size() == 3 ? ", or a slice, a row and a column"
                                 : "");
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        const double index = toDouble(constantIn(indexes[dimension]));
        if (!(index >= 0 && index < double(shape[dimension])) || index != std::floor(index))
            fail(Status::BadInput, "{} is not an index from 0 to {}", shortened(indexes[dimension]),
                 shape[dimension] - 1);
        cell.element = cell.element * shape[dimension] + static_cast<std::uint64_t>(index);
    }
    return cell;
}

PastedTable::PastedTable(const QString &text)
    : m_text(text.toStdString())
{
    const TextTable table = tableOf(m_text);
    m_rows = table.rows();
    m_columns = table.columns();
}

std::vector<std::string> PastedTable::values(const std::function<ScalarType(std::uint64_t)> &typeAt) const
{
    std::vector<Room> rooms(count());
    tableOf(m_text).read([&](std::uint64_t row, std::uint64_t column) {
        const std::uint64_t index = row * m_columns + column;
        return std::pair(typeAt(index), rooms[index].data());
    });
    std::vector<std::string> texts;
    texts.reserve(rooms.size());
    for (const Room &room : rooms)
        texts.push_back(textOf(room, typeAt(texts.size())));
    return texts;
}

std::string PastedTable::asBuffer(const ElementType &type, const Shape &shape) const
{
    const std::size_t lanes = type.lanes.size();
    const auto texts = values([&](std::uint64_t index) { return type.lanes[index % lanes].type; });
    const auto sizes = textsOf(shapeForTable(m_rows, m_columns, type, shape));
    return format("[{}] {}", join(sizes, ", "), join(texts, ", "));
}

} // namespace kernelpad
