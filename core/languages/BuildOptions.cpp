#include "core/languages/BuildOptions.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {

BuildOptions BuildOptions::parse(std::string_view options, const std::filesystem::path &base)
{
    BuildOptions result;
    const std::vector<std::string> words = within(i18n("build options"), [&] { return splitWords(options); });
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string &word = words[at];
        const auto operand = [&] {
            if (word.size() == 2 && at + 1 == words.size())
                fail(Status::BadInput, "build options: nothing follows {}", word);
            return word.size() > 2 ? word.substr(2) : words[++at];
        };
        if (word.starts_with("-I")) {
            result.includeFolders.push_back(base / operand());
        } else if (word.starts_with("-D")) {
            const auto [name, value] = splitDefine(operand());
            result.define(name, value);
        } else if (!word.starts_with('-') || std::ranges::any_of(word, isSpace)) {
            fail(Status::BadInput, "build options: '{}' is not an option; an option starts with '-' and has no spaces",
                 word);
        } else {
            result.flags.push_back(word);
        }
    }
    return result;
}

void BuildOptions::define(const std::string &name, const std::string &value)
{
    const std::string_view parameters = std::string_view(name).substr(leadingName(name).size());
    const bool functionLike = parameters.starts_with('(') && parameters.ends_with(')');
    if (leadingName(name).empty() || !(parameters.empty() || functionLike))
        fail(Status::BadInput, "'{}' cannot be the name of a define", shortened(name));
    if ((name + value).find_first_of("\r\n") != std::string::npos || trimmed(value).ends_with('\\'))
        fail(Status::BadInput, "the define {} must fit on one line", name);
    defines[name] = value;
}

std::pair<std::string, std::string> splitDefine(std::string_view text)
{
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        return {std::string(text), "1"};
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

} // namespace kernelpad
