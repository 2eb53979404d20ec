#include "core/project/SetupEntries.h"
#include "core/project/SetupText.h"
#include "core/project/TomlEditor.h"

namespace kernelpad {
namespace {

using Entries = std::vector<SetupEntry>;
using Kind = SetupEntry::Kind;
using Path = TomlEditor::Path;

/// More were pasted and not typed, and are written anew, since each single change reads the whole text.
constexpr std::size_t mostEditsChangedSingly = 200;

Path below(Path path, const std::string &key)
{
    path.push_back(key);
    return path;
}

void updateEntry(TomlEditor &editor, const Path &path, const SetupEntry &old, const SetupEntry &entry);

void updateTable(TomlEditor &editor, const Path &path, const Entries &olds, const Entries &entries)
{
    std::string previous;
    for (const SetupEntry &entry : entries) {
        const Path place = below(path, entry.key);
        const auto old = std::ranges::find(olds, entry.key, &SetupEntry::key);
        if (old == olds.end())
            editor.set(place, entry.spelling, previous);
        else if (old->spelling != entry.spelling || entry.kind == Kind::Section)
            updateEntry(editor, place, *old, entry);
        previous = editor.has(place) ? entry.key : previous;
    }
    for (const SetupEntry &old : olds) {
        if (std::ranges::count(entries, old.key, &SetupEntry::key) == 0)
            editor.remove(below(path, old.key));
    }
}

void updateList(TomlEditor &editor, const Path &path, const Entries &olds, const Entries &items)
{
    const auto isSame = [](const SetupEntry &a, const SetupEntry &b) { return a.spelling == b.spelling; };
    std::vector<std::string> values;
    std::ranges::transform(items, std::back_inserter(values), &SetupEntry::spelling);
    const std::size_t shared = std::min(olds.size(), items.size());
    std::size_t tail = 0;
    while (tail < shared && isSame(olds[olds.size() - 1 - tail], items[items.size() - 1 - tail]))
        ++tail;
    const std::size_t head = shared - tail;
    for (std::size_t index = 0; index < head; ++index) {
        if (!isSame(olds[index], items[index]))
            editor.splice(path, index, 1, std::span(values).subspan(index, 1));
    }
    editor.splice(path, head, olds.size() - shared, std::span(values).subspan(head, items.size() - shared));
}

void updateEntry(TomlEditor &editor, const Path &path, const SetupEntry &old, const SetupEntry &entry)
{
    const auto isInFile = [&](const SetupEntry &part) { return editor.has(below(path, part.key)); };
    if (entry.kind == Kind::Section) {
        updateTable(editor, path, old.parts, entry.parts);
        if (entry.parts.empty() && !old.parts.empty())
            editor.removeIfEmpty(path);
    } else if (entry.kind == Kind::List && editor.lengthAt(path) == old.parts.size()) {
        updateList(editor, path, old.parts, entry.parts);
    } else if (entry.kind == Kind::Value && (editor.isTable(path) || entry.parts.size() > 1)) {
        if (!editor.isTable(path))
            editor.set(path, format("{{ value = {} }}", editor.valueAt(path)));
        // Only beside a setting may the long form leave its value out.
        const auto isSetting = [](const SetupEntry &part) { return !isOneOf(part.key, "value edits"); };
        if (!isInFile(entry.parts.front()) && std::ranges::none_of(entry.parts, isSetting))
            editor.set(below(path, "value"), entry.parts.front().spelling);
        updateTable(editor, path, old.parts, entry.parts);
    } else if (entry.kind == Kind::Edits && std::max(old.parts.size(), entry.parts.size()) <= mostEditsChangedSingly
               && std::ranges::all_of(old.parts, isInFile)) {
        updateTable(editor, path, old.parts, entry.parts);
    } else {
        editor.set(path, entry.spelling);
    }
}

} // namespace

std::string updatedSetupText(std::string_view text, const Setup &setup, const std::string &source)
{
    ParsedSetup old = readSetup(text, i18n("the project file"));
    TomlEditor editor{std::string(text)};
    const bool saysBlock = editor.has({"block"}) || (!editor.has({"local"}) && languageOf(source, "").launchesGrids());
    Entries olds = entriesOf(old.setup, old.source, saysBlock);
    if (old.setup.host.index() != setup.host.index()) {
        editor.remove({setup.argumentsKey()});
        editor.rename(old.setup.argumentsKey(), setup.argumentsKey());
        for (SetupEntry &entry : olds)
            entry.key = entry.key == old.setup.argumentsKey() ? setup.argumentsKey() : entry.key;
        // Sizes had no effect beside the script, and must not gain one.
        for (const char *key : {"global", "local", "offset", "grid", "block", "shared"}) {
            if (old.setup.script())
                editor.remove({key});
        }
    }
    updateTable(editor, {}, olds, entriesOf(setup, source, saysBlock));
    readSetup(editor.text(), i18n("the changed project file")); // One that would not open again must not be saved.
    return editor.text();
}

} // namespace kernelpad
