#include "ui/buffers/CellText.h"

#include "core/base/Outcome.h"
#include "core/formats/DataFile.h"
#include "core/formats/NumberText.h"
#include "core/formats/TextTable.h"
#include "core/notation/Fill.h"
#include "ui/common/Strings.h"

#include <QLocale>

namespace kernelpad {
namespace {

using Room = std::array<std::byte, sizeof(double)>;

class NoNames : public Scope
{
public:
    std::optional<Symbol> find(const std::string &) override { return {}; }
    std::vector<std::string> names() const override { return {}; }
};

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
        NoNames scope;
        store(type, evaluate(typed, {scope}), room.data());
    }
    return textOf(room, type);
}

QString spreadsheetValue(const Buffer &buffer, Cell cell)
{
    return qString(buffer.text(cell)).replace(u'.', QLatin1Char(desktopDecimalMark()));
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
    std::vector<std::string> sizes;
    for (const std::uint64_t size : shapeForTable(m_rows, m_columns, type, shape))
        sizes.push_back(std::to_string(size));
    return format("[{}] {}", join(sizes, ", "), join(texts, ", "));
}

} // namespace kernelpad
