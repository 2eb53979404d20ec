#include "core/project/Recipe.h"

#include "core/formats/DataFile.h"
#include "core/project/Plan.h"

#include <algorithm>

namespace kernelpad {
namespace {

using Form = BufferValue::Form;

void applyEdit(const EditTarget &target, const std::string &text, const Buffer &buffer, const FillContext &context,
               Bytes &bytes)
{
    if (target.element >= buffer.count())
        fail(Status::BadInput, "it is outside the buffer's {}", formatCount(buffer.count(), "element"));
    const auto lane = buffer.type.laneNamed(target.lane);
    if (!lane && !target.lane.empty())
        fail(Status::BadInput, "{} has no part named '{}'", buffer.type.name, target.lane);
    fillElement(text, lane ? ElementType::of(buffer.type.lanes[*lane].type) : buffer.type, context,
                bytes.data() + target.element * buffer.type.size + (lane ? buffer.type.lanes[*lane].offset : 0));
}

} // namespace

std::set<std::string> Recipe::names() const
{
    std::set<std::string> used = python ? python->names() : value.namesInBody();
    for (const auto &[target, text] : edits)
        used.merge(BufferValue{.form = Form::List, .body = text}.namesInBody());
    return used;
}

std::string Recipe::key() const
{
    std::string result = format("{}\n{}\n{}\n{}\n", type.key(), isImage, formatShape(shape), value.text());
    for (const auto &[target, text] : edits)
        result += format("{} = {}\n", target.text(), text);
    return result;
}

InputCache::Input Recipe::make(const FillContext &context) const
{
    InputCache::Input made{{type, shape}};
    std::shared_ptr<Bytes> bytes;
    if (value.namesFile()) {
        // A preview would not show the edits.
        const DataRequest request{
            type,    shape,      admit,       context.stop, context.progress, edits.empty() ? preview : nullptr,
            isImage, value.part, context.name};
        LoadedData loaded = python ? python->load(context.scope, request) : readDataFile(file, request);
        made = {std::move(loaded.buffer), std::move(loaded.notes)};
        bytes = std::const_pointer_cast<Bytes>(made.buffer.bytes); // No one else has seen them yet.
    } else {
        const auto items = splitList(value.form == Form::List ? value.body : "");
        if (value.form == Form::List)
            made.buffer.shape = shapeForValues(items.size(), type, shape);
        const std::uint64_t size = productOf({made.buffer.count(), type.size});
        admit(size);
        made.buffer.bytes = bytes = std::make_shared<Bytes>(size);
        if (value.form == Form::List)
            fillFromList(items, type, context, bytes->data());
        else if (value.form == Form::Fill)
            fill(Formula::parse(value.body), type, shape, context, bytes->data());
        else if (value.form == Form::NoInit)
            std::fill_n(bytes->data(), bytes->size(), firstPoison);
    }
    for (const auto &edit : edits)
        within(i18n("the edit of cell ") + edit.first.text(),
               [&] { applyEdit(edit.first, edit.second, made.buffer, context, *bytes); });
    return made;
}

} // namespace kernelpad
