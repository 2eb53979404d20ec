#include "core/project/TomlEditor.h"

#include "core/project/Toml.h"

// toml++ drops comments and spellings, so it only decodes quoted keys here.
namespace kernelpad {
namespace {

bool startsWith(const TomlEditor::Path &path, const TomlEditor::Path &start)
{
    return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

std::string dotted(std::span<const std::string> keys)
{
    std::vector<std::string> spelt;
    std::ranges::transform(keys, std::back_inserter(spelt), tomlKey);
    return join(spelt, ".");
}

std::size_t afterSpaces(std::string_view text, std::size_t at)
{
    return std::min(text.find_first_not_of(" \t", at), text.size());
}

std::size_t endOfLine(std::string_view text, std::size_t at)
{
    return std::min(text.find_first_of("\r\n", at), text.size());
}

/// Skips comments and line breaks too.
std::size_t afterBlanks(std::string_view text, std::size_t at)
{
    while (at < text.size() && (isSpace(text[at]) || text[at] == '#'))
        at = text[at] == '#' ? endOfLine(text, at) : at + 1;
    return at;
}

std::size_t afterString(std::string_view text, std::size_t at)
{
    const char quote = text[at];
    const std::string mark(text.substr(at, 3) == std::string(3, quote) ? 3 : 1, quote);
    for (at += mark.size(); text.substr(at, mark.size()) != mark;)
        at += quote == '"' && text.at(at) == '\\' ? 2 : 1;
    // A string of several lines may itself end in quotes.
    return mark.size() == 1 ? at + 1 : std::min(text.find_first_not_of(quote, at), text.size());
}

} // namespace

TomlEditor::TomlEditor(std::string text)
    : m_text(std::move(text))
    , m_lineEnd(contains(m_text, "\r\n") ? "\r\n" : "\n")
{
    scan();
}

void TomlEditor::scan()
{
    m_items.clear();
    std::size_t heading = top;
    const std::string_view mark = "\xEF\xBB\xBF";
    for (std::size_t at = m_text.starts_with(mark) ? mark.size() : 0; (at = afterBlanks(m_text, at)) < m_text.size();) {
        if (m_text[at] != '[') {
            scanPair(at, heading);
            continue;
        }
        const std::size_t brackets = m_text[at + 1] == '[' ? 2 : 1;
        Item item{.kind = brackets == 2 ? Item::Kind::ArrayHeading : Item::Kind::Heading, .whole = {at}};
        scanKeys(at += brackets, item);
        item.whole.end = at += brackets;
        heading = m_items.size();
        m_items.push_back(std::move(item));
    }
}

void TomlEditor::scanKeys(std::size_t &at, Item &item) const
{
    for (bool isFirst = true;; isFirst = false, ++at) {
        const std::size_t begin = at = afterSpaces(m_text, at);
        const bool isQuoted = m_text.at(at) == '"' || m_text[at] == '\'';
        at = isQuoted ? afterString(m_text, at) : m_text.find_first_of(" \t.=]", at);
        const std::string key = m_text.substr(begin, at - begin);
        item.path.push_back(isQuoted ? toml::parse("key = " + validUtf8(key))["key"].value_or(key) : key);
        item.firstKey = isFirst ? Span{begin, at} : item.firstKey;
        at = afterSpaces(m_text, at);
        if (m_text.at(at) != '.')
            return;
    }
}

void TomlEditor::scanPair(std::size_t &at, std::size_t holder)
{
    Item item{.path = holder == top ? Path() : m_items[holder].path, .holder = holder, .whole = {at}};
    scanKeys(at, item);
    item.value.begin = at = afterSpaces(m_text, at + 1);
    const std::size_t index = m_items.size();
    m_items.push_back(std::move(item));
    scanValue(at, index);
    m_items[index].whole.end = m_items[index].value.end = at;
}

void TomlEditor::scanValue(std::size_t &at, std::size_t owner)
{
    const char first = m_text.at(at);
    if (first == '"' || first == '\'') {
        at = afterString(m_text, at);
        return;
    }
    if (first != '[' && first != '{') {
        at = m_text.find_last_not_of(" \t", m_text.find_first_of(",]}#\r\n", at) - 1) + 1;
        return;
    }
    std::vector<Span> elements;
    const std::size_t count = m_items.size();
    for (at = afterBlanks(m_text, at + 1); m_text.at(at) != ']' && m_text[at] != '}';) {
        const std::size_t begin = at;
        first == '{' ? scanPair(at, owner) : scanValue(at, owner);
        elements.push_back({begin, at});
        at = afterBlanks(m_text, at);
        at = m_text.at(at) == ',' ? afterBlanks(m_text, at + 1) : at;
    }
    ++at;
    if (first == '[') {
        m_items.resize(count); // No path leads into an array.
        m_items[owner].elements = std::move(elements);
    }
}

const TomlEditor::Item *TomlEditor::pairAt(const Path &path) const
{
    const auto found = std::ranges::find(m_items, path, &Item::path);
    return found == m_items.end() || found->kind != Item::Kind::Pair ? nullptr : &*found;
}

bool TomlEditor::isInBraces(const Item &item) const
{
    return item.holder != top && m_items[item.holder].kind == Item::Kind::Pair;
}

bool TomlEditor::has(const Path &path) const
{
    return std::ranges::any_of(m_items, [&](const Item &item) { return startsWith(item.path, path); });
}

bool TomlEditor::isTable(const Path &path) const
{
    const auto found = std::ranges::find(m_items, path, &Item::path);
    if (found == m_items.end())
        return has(path);
    return found->kind == Item::Kind::Pair ? m_text[found->value.begin] == '{' : found->kind == Item::Kind::Heading;
}

std::string TomlEditor::valueAt(const Path &path) const
{
    const Item *pair = pairAt(path);
    return pair ? m_text.substr(pair->value.begin, pair->value.end - pair->value.begin) : "";
}

std::size_t TomlEditor::lengthAt(const Path &path) const
{
    const Item *pair = pairAt(path);
    return pair ? pair->elements.size() : 0;
}

void TomlEditor::replace(Span span, std::string_view text)
{
    m_text.replace(span.begin, span.end - span.begin, text);
}

/// Single quotes stay where they can hold the text.
void TomlEditor::replaceValue(Span span, const std::string &value)
{
    const bool isLiteral =
        m_text[span.begin] == '\'' && value.starts_with('"') && value.find_first_of("'\\") == std::string::npos;
    replace(span, isLiteral ? format("'{}'", value.substr(1, value.size() - 2)) : value);
}

void TomlEditor::set(const Path &path, const std::string &value, const std::string &after)
{
    for (auto end = path.begin() + 1; end != path.end(); ++end) {
        if (const Path table(path.begin(), end); !isTable(table))
            remove(table);
    }
    if (const Item *pair = pairAt(path)) {
        replaceValue(pair->value, value);
    } else {
        remove(path);
        insert(path, value, after);
    }
    scan();
}

void TomlEditor::insert(const Path &path, const std::string &value, const std::string &after)
{
    const Path table(path.begin(), path.end() - 1);
    Path sibling = table;
    sibling.push_back(after);
    std::size_t holder = top; // The deepest heading or braces on the way.
    std::size_t depth = 0;
    for (std::size_t index = 0; index < m_items.size(); ++index) {
        if (const Path &way = m_items[index].path; way.size() > depth && startsWith(table, way)) {
            holder = index;
            depth = way.size();
        }
    }
    const auto lastUnder = [&](const Path &start) {
        const auto found = std::find_if(m_items.rbegin(), m_items.rend(), [&](const Item &item) {
            return item.kind == Item::Kind::Pair && item.holder == holder && startsWith(item.path, start);
        });
        return found == m_items.rend() ? nullptr : &*found;
    };
    const bool isDirect = depth == table.size();
    const bool comesFirst = after.empty() && isDirect && holder != top;
    const Item *previous = comesFirst ? nullptr : lastUnder(sibling) ? lastUnder(sibling) : lastUnder(table);

    const std::string pair = format("{} = {}", dotted(std::span(path).subspan(depth)), value);
    if (holder != top && m_items[holder].kind == Item::Kind::Pair) {
        const Span braces = m_items[holder].value;
        if (previous)
            m_text.insert(previous->whole.end, ", " + pair);
        else if (lastUnder({}))
            m_text.insert(afterSpaces(m_text, braces.begin + 1), pair + ", ");
        else
            replace(braces, "{ " + pair + " }");
    } else if (previous || (isDirect && holder != top)) {
        m_text.insert(endOfLine(m_text, (previous ? *previous : m_items[holder]).whole.end), m_lineEnd + pair);
    } else if (table.empty()) {
        m_text.insert(0, pair + m_lineEnd);
    } else {
        m_text += format("{0}{1}[{2}]{1}{3} = {4}{1}", m_text.ends_with('\n') ? "" : m_lineEnd, m_lineEnd,
                         dotted(table), tomlKey(path.back()), value);
    }
}

void TomlEditor::splice(const Path &path, std::size_t first, std::size_t count, std::span<const std::string> values)
{
    // From the back, so that the places of the others hold.
    const std::vector<Span> elements = pairAt(path)->elements;
    if (values.size() > count) {
        const std::string more = join({values.begin() + std::ptrdiff_t(count), values.end()}, ", ");
        if (first + count == 0)
            m_text.insert(elements.at(0).begin, more + ", ");
        else
            m_text.insert(elements.at(first + count - 1).end, ", " + more);
    }
    for (std::size_t index = count; index-- > 0;) {
        if (index < values.size())
            replaceValue(elements.at(first + index), values[index]);
        else
            eraseMember(elements.at(first + index));
    }
    scan();
}

void TomlEditor::eraseLine(Span span)
{
    const std::size_t next = afterSpaces(m_text, span.end);
    if (m_text[next] == '#') {
        replace({span.begin, next}, "");
        return;
    }
    const std::size_t lineBreak = m_text.find('\n', next);
    replace({m_text.rfind('\n', span.begin) + 1, lineBreak == std::string::npos ? m_text.size() : lineBreak + 1}, "");
}

/// With one of the commas beside it.
void TomlEditor::eraseMember(Span span)
{
    const std::size_t next = afterBlanks(m_text, span.end);
    const std::size_t previous = m_text.find_last_not_of(" \t", span.begin - 1);
    if (m_text[next] == ',')
        replace({next, afterSpaces(m_text, next + 1)}, "");
    else if (m_text[previous] == ',')
        span.begin = previous;
    replace(span, "");
}

void TomlEditor::remove(const Path &path)
{
    if (!has(path))
        return;
    for (auto item = m_items.rbegin(); item != m_items.rend(); ++item) {
        if (!startsWith(item->path, path))
            continue;
        if (!isInBraces(*item))
            eraseLine(item->whole);
        else if (!startsWith(m_items[item->holder].path, path))
            eraseMember(item->whole);
    }
    scan();
}

void TomlEditor::removeIfEmpty(const Path &table)
{
    if (isTable(table) && std::ranges::none_of(m_items, [&](const Item &item) {
            return item.path.size() > table.size() && startsWith(item.path, table);
        }))
        remove(table);
}

void TomlEditor::rename(const std::string &from, const std::string &to)
{
    for (auto item = m_items.rbegin(); item != m_items.rend(); ++item) {
        if (item->holder == top && item->path.front() == from)
            replace(item->firstKey, tomlKey(to));
    }
    scan();
}

} // namespace kernelpad
