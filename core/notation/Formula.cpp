#include "core/notation/Formula.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr int maxNesting = 32;

bool isDesignated(std::string_view item)
{
    return item.size() > 1 && item[0] == '.' && isNameStart(item[1]);
}

std::vector<std::string> itemsInBraces(std::string_view text)
{
    if (text.size() < 2 || !text.ends_with('}'))
        fail(Status::BadInput, "a '}}' is missing at the end of '{}'", shortened(text));
    std::vector<std::string> items = splitList(text.substr(1, text.size() - 2));
    if (!items.empty() && items.back().empty())
        items.pop_back();
    return items;
}

void addValues(std::string_view text, int depth, std::vector<Expression> &values)
{
    if (!text.starts_with('{')) {
        values.push_back(Expression::parse(text));
        return;
    }
    if (depth > maxNesting)
        fail(Status::BadInput, "the braces are nested more than {} deep", maxNesting);
    for (const std::string &item : itemsInBraces(text)) {
        if (isDesignated(item))
            fail(Status::BadInput,
                 "name a field by its whole path, in the outermost braces, as in {{.outer.inner = 1}}");
        addValues(item, depth + 1, values);
    }
}

std::vector<std::size_t> lanesIn(const std::string &field, const ElementType &type)
{
    if (const auto lane = type.laneNamed(field))
        return {*lane};
    std::vector<std::size_t> lanes;
    std::vector<std::string> fields;
    for (std::size_t lane = 0; lane < type.lanes.size(); ++lane) {
        const std::string &name = type.lanes[lane].name;
        if (field.empty() || name.starts_with(field + ".") || name.starts_with(field + "["))
            lanes.push_back(lane);
        if (fields.empty() || fields.back() != type.lanes[lane].field())
            fields.emplace_back(type.lanes[lane].field());
    }
    if (lanes.empty())
        fail(Status::BadInput, "{} has no part named '{}'{}", type.name, shortened(field), suggestion(field, fields));
    return lanes;
}

} // namespace

Formula::Formula(Expression forAll)
{
    m_parts.emplace_back().values.push_back(std::move(forAll));
}

Formula Formula::parse(std::string_view text)
{
    text = trimmed(text);
    if (!text.starts_with('{'))
        return Formula(Expression::parse(text));

    Formula formula;
    const std::vector<std::string> items = itemsInBraces(text);
    if (!items.empty() && std::ranges::none_of(items, isDesignated)) {
        addValues(text, 0, formula.m_parts.emplace_back().values);
        return formula;
    }
    for (const std::string_view item : items) {
        const std::size_t equals = item.find('=');
        if (!isDesignated(item) || equals == std::string_view::npos)
            fail(Status::BadInput, "where fields are named, each is written .name = value, and '{}' is not",
                 shortened(item));
        Part &part = formula.m_parts.emplace_back();
        part.field = trimmed(item.substr(1, equals - 1));
        within("." + part.field, [&] { addValues(trimmed(item.substr(equals + 1)), 1, part.values); });
    }
    return formula;
}

std::vector<const Expression *> Formula::forLanes(const ElementType &type) const
{
    std::vector<const Expression *> expressions(type.lanes.size());
    for (const Part &part : m_parts) {
        const std::vector<std::size_t> lanes = lanesIn(part.field, type);
        if (part.values.size() > 1 && type.lanes.size() == 1 && !type.isRecord)
            fail(Status::BadInput,
                 "braces hold the parts of one vector or struct, and {} is one number. A buffer's list needs none: 1, "
                 "2, 3",
                 type.name);
        if (part.values.size() != 1 && part.values.size() != lanes.size()) {
            fail(Status::BadInput, "{} takes {}{}, not {}", part.field.empty() ? type.name : "." + part.field,
                 formatCount(lanes.size(), "value"), lanes.size() > 1 ? i18n(", or one for all") : "",
                 part.values.size());
        }
        for (std::size_t at = 0; at < lanes.size(); ++at)
            expressions[lanes[at]] = &part.values[at % part.values.size()];
    }
    return expressions;
}

void Formula::collectNames(std::set<std::string> &names) const
{
    for (const Part &part : m_parts) {
        for (const Expression &value : part.values)
            value.collectNames(names);
    }
}

} // namespace kernelpad
