#include "core/project/PossibleHeaders.h"

#include "core/languages/Comments.h"
#include "core/languages/Preprocessing.h"

#include <set>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// The words that macros can put together. Digits and punctuation count as given, since a device's macros supply some.
class Vocabulary
{
public:
    void learn(std::string_view text)
    {
        m_leadsUpwards = m_leadsUpwards || contains(text, "../");
        while (!text.empty()) {
            const std::string_view word = leadingName(text);
            if (!word.empty())
                m_words.emplace(word);
            text.remove_prefix(std::max<std::size_t>(word.size(), 1));
        }
    }

    void learnDirectivesOf(std::string_view source)
    {
        const std::string code = withoutComments(source);
        bool continues = false;
        for (const std::string_view line : splitLines(code)) {
            const bool isDirective = continues || trimmed(line).starts_with('#');
            if (isDirective)
                learn(line);
            continues = isDirective && line.ends_with('\\');
        }
    }

    bool leadsUpwards() const { return m_leadsUpwards; }

    bool spells(std::string_view name) const
    {
        std::set<std::size_t> ends{0};
        for (std::size_t end = 1; end <= name.size(); ++end) {
            const auto isWordFrom = [&](std::size_t start) {
                return m_words.contains(name.substr(start, end - start));
            };
            if ((!isNameStart(name[end - 1]) && ends.contains(end - 1)) || std::ranges::any_of(ends, isWordFrom))
                ends.insert(end);
        }
        return ends.contains(name.size());
    }

private:
    std::set<std::string, std::less<>> m_words;
    bool m_leadsUpwards = false;
};

std::set<fs::path> filesSpeltBy(const Vocabulary &vocabulary, std::vector<fs::path> folders)
{
    std::set<fs::path> files;
    std::set<fs::path> visited;
    while (!folders.empty()) {
        std::error_code error;
        const fs::path folder = fs::canonical(folders.back().empty() ? "." : folders.back(), error);
        folders.pop_back();
        if (error || !visited.insert(folder).second)
            continue;
        if (vocabulary.leadsUpwards())
            folders.push_back(folder.parent_path());
        for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
            if (!vocabulary.spells(entry->path().filename().native()))
                continue;
            if (entry->is_directory(error))
                folders.push_back(entry->path());
            else if (entry->is_regular_file(error))
                files.insert(fs::weakly_canonical(entry->path(), error));
        }
    }
    return files;
}

} // namespace

std::map<fs::path, std::string> possibleHeadersOf(const Project &project)
{
    BuildOptions options; // Without options that make sense, the headers beside the source are still found.
    attempt([&] { options = project.buildOptions(); });
    Vocabulary vocabulary;
    for (const auto &[name, value] : options.defines)
        vocabulary.learn(value);
    for (const auto &[name, values] : project.setup.sweep) {
        vocabulary.learn(values);
        options.defines.erase(name);
    }

    std::map<fs::path, std::string> headers;
    std::vector<fs::path> folders = options.includeFolders;
    folders.insert(folders.end(), {project.sourcePath.parent_path(), "/"});
    const auto add = [&](const fs::path &file) {
        const auto [header, isNew] = headers.try_emplace(file);
        if (!isNew)
            return false;
        std::string &text = header->second;
        if (project.headers.contains(file))
            text = project.headers.at(file);
        else
            attempt([&] { text = TextFile::read(file, maxSourceBytes).text; });
        vocabulary.learnDirectivesOf(text);
        folders.push_back(file.parent_path());
        return true;
    };

    const Expansion expansion = expand(project.source.text, project.sourcePath, options);
    for (const auto &[file, stamp] : expansion.headers)
        add(file);
    for (const auto &[file, text] : project.headers)
        add(file);
    if (!leavesIncludesOpen(expansion.program))
        return headers;
    vocabulary.learnDirectivesOf(project.source.text);
    std::error_code error;
    const fs::path source = fs::weakly_canonical(project.sourcePath, error);
    // A header that is found may name further ones.
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        for (const fs::path &file : filesSpeltBy(vocabulary, folders))
            hasGrown = (file != source && add(file)) || hasGrown;
    }
    return headers;
}

} // namespace kernelpad
