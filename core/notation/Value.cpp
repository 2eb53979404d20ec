#include "core/notation/Value.h"

#include "core/base/Outcome.h"
#include "core/notation/Fill.h"

namespace kernelpad {
namespace {

constexpr std::size_t maxDimensions = 3;

/// Takes a leading "[rows, cols]" off `text`.
std::vector<std::string> takeShape(std::string_view &text)
{
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += (text[at] == '[') - (text[at] == ']');
        if (depth > 0)
            continue;
        auto shape = splitList(text.substr(1, at - 1));
        if (shape.empty() || shape.size() > maxDimensions) {
            fail(Status::BadInput,
                 "a shape has 1 to {} sizes, as in [n] or [rows, cols]; a list of values has no brackets",
                 maxDimensions);
        }
        text = trimmed(text.substr(at + 1));
        return shape;
    }
    fail(Status::BadInput, "the shape's ']' is missing");
}

} // namespace

BufferValue BufferValue::parse(std::string_view text)
{
    text = trimmed(text);
    if (text.empty())
        fail(Status::BadInput, "the value is empty; write a list such as 1, 2, 3 or a shape such as [1024]");
    if (text == "null")
        return {Form::Null};
    if (text.starts_with('&') && isName(trimmed(text.substr(1))))
        return {.form = Form::Alias, .body = std::string(trimmed(text.substr(1)))};

    BufferValue value;
    value.type = ElementType::builtIn(leadingName(text));
    if (value.type)
        text = trimmed(text.substr(leadingName(text).size()));
    if (text.starts_with('['))
        value.shape = takeShape(text);

    if (text.starts_with('@')) {
        value.form = Form::File;
        value.body = trimmed(text.substr(1));
        if (value.body.empty())
            fail(Status::BadInput, "a file's name must follow '@'");
    } else if (text.empty() || text == "noinit") {
        if (value.shape.empty())
            fail(Status::BadInput, "a shape is missing, as in {}[1024] {}", value.type ? value.type->name : "", text);
        value.form = text.empty() ? Form::Zeros : Form::NoInit;
    } else {
        value.form = !value.shape.empty() && splitList(text).size() == 1 ? Form::Fill : Form::List;
        value.body = text;
    }
    return value;
}

std::string BufferValue::text() const
{
    std::string head = type ? type->name : "";
    if (!shape.empty())
        head += "[" + join(shape, ", ") + "]";
    if (!head.empty() && form != Form::Zeros)
        head += " ";
    switch (form) {
    case Form::Null: return "null";
    case Form::Alias: return "&" + body;
    case Form::NoInit: return head + "noinit";
    case Form::File: return head + "@" + body;
    default: return head + body;
    }
}

std::set<std::string> BufferValue::namesInBody() const
{
    std::set<std::string> names;
    if (form == Form::Fill) {
        Expression::parse(body).collectNames(names);
        std::erase_if(names, isFillName);
    } else if (form == Form::List) {
        std::size_t position = 0;
        for (const std::string &item : splitList(body)) {
            ++position;
            try {
                Expression::parse(item).collectNames(names);
            } catch (const Error &error) {
                throw item == body ? error : error.within(format("value {}", position));
            }
        }
    }
    return names;
}

} // namespace kernelpad
