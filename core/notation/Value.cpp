#include "core/notation/Value.h"

#include "core/base/Outcome.h"
#include "core/notation/Fill.h"

#include <algorithm>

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

void parseFile(std::string_view text, BufferValue &value)
{
    value.form = BufferValue::Form::File;
    value.body = text;
    if (text.empty())
        fail(Status::BadInput, "a file's name must follow '@'");
    constexpr std::string_view archive = ".npz:";
    if (const std::size_t at = lowercase(text).rfind(archive); at != std::string::npos) {
        value.body = text.substr(0, at + archive.size() - 1);
        value.part = trimmed(text.substr(at + archive.size()));
    }
}

/// What follows "python:", or nothing for a text of another form.
std::optional<std::string_view> afterPython(std::string_view text)
{
    const std::string_view rest = trimmed(text.substr(leadingName(text).size()));
    return leadingName(text) == "python" && rest.starts_with(':') ? std::optional(rest.substr(1)) : std::nullopt;
}

void parsePython(std::string_view text, BufferValue &value)
{
    const std::size_t colon = std::min(text.rfind(':'), text.size());
    value.form = BufferValue::Form::Python;
    value.body = trimmed(text.substr(0, colon));
    value.part = trimmed(text.substr(std::min(colon + 1, text.size())));
    if (!value.body.ends_with(".py") || value.part.empty() || value.part.find_first_of("( ") != std::string::npos)
        fail(Status::BadInput, "a Python function is named by its file and its name, as in python:ref.py:softmax");
}

} // namespace

TypePick TypePick::take(std::string_view &text)
{
    TypePick pick;
    const auto takeName = [&text] {
        const std::string_view name = leadingName(text);
        text = trimmed(text.substr(name.size()));
        return name;
    };
    text = trimmed(text);
    pick.builtIn = ElementType::builtIn(leadingName(text));
    if (pick.builtIn) {
        takeName();
        return pick;
    }
    if (isOneOf(leadingName(text), "struct union")) {
        pick.record = takeName();
        pick.record += format(" {}", takeName());
    }
    while (text.size() > 1 && text[0] == '.' && isNameStart(text[1])) {
        const std::size_t end =
            std::ranges::find_if(text, [](char c) { return !isNamePart(c) && c != '.'; }) - text.begin();
        pick.members.emplace_back(text.substr(1, end - 1));
        text = trimmed(text.substr(end));
    }
    return pick;
}

std::string TypePick::text() const
{
    std::string result = builtIn ? builtIn->name : record;
    for (const std::string &member : members)
        result += (result.empty() ? "." : " .") + member;
    return result;
}

void BufferValue::setPick(TypePick pick)
{
    type = std::move(pick.builtIn);
    record = std::move(pick.record);
    members = std::move(pick.members);
}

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
    value.setPick(TypePick::take(text));
    if (text.starts_with('['))
        value.shape = takeShape(text);

    if (text.starts_with('@')) {
        parseFile(trimmed(text.substr(1)), value);
    } else if (const auto function = afterPython(text)) {
        parsePython(*function, value);
    } else if (text.empty() || text == "noinit") {
        if (value.shape.empty())
            fail(Status::BadInput, "a shape is missing, as in {}[1024] {}", value.pick().text(), text);
        value.form = text.empty() ? Form::Zeros : Form::NoInit;
    } else {
        value.form = !value.shape.empty() && splitList(text).size() == 1 ? Form::Fill : Form::List;
        value.body = text;
    }
    return value;
}

std::string BufferValue::text() const
{
    std::string head = pick().text();
    if (!shape.empty())
        head += "[" + join(shape, ", ") + "]";
    if (!head.empty() && form != Form::Zeros)
        head += " ";
    switch (form) {
    case Form::Null: return "null";
    case Form::Alias: return "&" + body;
    case Form::NoInit: return head + "noinit";
    case Form::File: return head + "@" + body + (part.empty() ? "" : ":" + part);
    case Form::Python: return head + "python:" + body + ":" + part;
    default: return head + body;
    }
}

std::set<std::string> BufferValue::namesInBody() const
{
    std::set<std::string> names;
    if (form == Form::Fill) {
        Formula::parse(body).collectNames(names);
        std::erase_if(names, isFillName);
    } else if (form == Form::List) {
        std::size_t position = 0;
        for (const std::string &item : splitList(body)) {
            ++position;
            try {
                Formula::parse(item).collectNames(names);
            } catch (const Error &error) {
                throw item == body ? error : error.within(i18n("value {}", position));
            }
        }
    }
    return names;
}

std::optional<ReferenceValue> ReferenceValue::parse(std::string_view text)
{
    text = trimmed(text);
    const std::string_view kind = leadingName(text);
    text = trimmed(text.substr(kind.size()));
    if (!isOneOf(kind, "kernel device") || !text.starts_with(':'))
        return {};
    text = trimmed(text.substr(1));
    if (kind == "device") {
        if (text.empty())
            fail(Status::BadInput, "a device must follow, as in device:sim");
        return ReferenceValue{.device = std::string(text)};
    }
    ReferenceValue reference;
    std::string_view name = trimmed(text.substr(0, text.find('[')));
    text = trimmed(text.substr(name.size()));
    if (const std::string_view head = name.substr(0, name.find_first_of(":<")); contains(head, ".")) {
        reference.file = trimmed(head);
        name = trimmed(name.substr(std::min(head.size() + 1, name.size())));
    }
    reference.kernel = name;
    const bool isNamed =
        name.empty() ? !reference.file.empty() : isName(name) || contains(name, "<") || contains(name, "::");
    for (auto *sizes : {&reference.global, &reference.local}) {
        if (text.starts_with('['))
            *sizes = takeShape(text);
    }
    if (!isNamed || !text.empty())
        fail(Status::BadInput,
             "a reference is written kernel:NAME, or kernel:NAME [GLOBAL] [LOCAL] if it has a launch of its own");
    return reference;
}

} // namespace kernelpad
