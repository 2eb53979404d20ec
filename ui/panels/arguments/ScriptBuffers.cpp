#include "ui/panels/arguments/ScriptBuffers.h"

#include "core/base/Text.h"
#include "core/project/Scripts.h"
#include "ui/state/Document.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {
namespace {

template<typename Value>
void renameEntry(NamedList<Value> &list, const std::string &name, const std::string &newName)
{
    NamedList<Value> renamed;
    for (const auto &[key, value] : list)
        renamed[key == name ? newName : key] = value;
    renamed.erase("");
    list = std::move(renamed);
}

} // namespace

void renameScriptBuffer(Document &document, const std::string &name, const std::string &newName)
{
    if (newName == name)
        return;
    if (!newName.empty() && !isName(newName))
        fail(Status::BadInput, "“{}” is not a valid name: use letters, digits and _, and start with a letter", newName);
    if (document.setup().arguments.find(newName))
        fail(Status::BadInput, "there is a buffer “{}” already", newName);
    const QString label = name.empty()      ? Document::tr("the new buffer %1").arg(qString(newName))
                          : newName.empty() ? Document::tr("the removal of %1").arg(qString(name))
                                            : Document::tr("the name of %1").arg(qString(name));
    document.edit(label, [&](Setup &setup) {
        if (name.empty()) {
            setup.arguments[newName].value = newScriptBuffer;
            return;
        }
        renameEntry(setup.arguments, name, newName);
        renameEntry(setup.expectations, name, newName);
        for (auto &[key, buffer] : setup.arguments)
            buffer.feed = buffer.feed == name ? newName : buffer.feed;
    });
}

} // namespace kernelpad
