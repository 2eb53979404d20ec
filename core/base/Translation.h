#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Messages are translated with gettext, because the helpers have no Qt. They stay in English until the window asks for
// a translation, so scripts that read the command line's output do not depend on the locale. `./dev translate` collects
// the texts that are passed to i18n(), translatable(), fail() and formatCount().
namespace kernelpad {

/// Uses FOLDER/LANGUAGE/LC_MESSAGES/kernelpad.mo from now on, here and in helpers that start later. An empty folder
/// returns to English. No other thread may be running.
void translateMessages(const std::string &folder);
/// Called in a helper process, to use the translation that its parent process has chosen.
void inheritTranslation();
bool areMessagesTranslated();

/// Marks a text in a constant table. Pass it to i18n() where it is used.
constexpr const char *translatable(const char *text)
{
    return text;
}

/// Pairs of an English term and the one to use in its place, such as "work-item" and "thread". An earlier pair wins.
using Terms = std::span<const std::pair<std::string_view, std::string_view>>;

/// Messages are written in OpenCL's terms. From now on they use these, which must outlive the program. Only a
/// message's fixed text changes, and never a name that is put into it.
void useTerms(Terms terms);
/// Overrides useTerms() for the calling thread, as long as it lives.
class ThreadTerms
{
public:
    explicit ThreadTerms(Terms terms);
    ThreadTerms(const ThreadTerms &) = delete;
    ThreadTerms &operator=(const ThreadTerms &) = delete;
    ~ThreadTerms();

private:
    Terms m_terms;
    const Terms *m_outer;
};

std::string inTerms(std::string_view text, Terms terms);
/// Rewrites a fixed text in the terms in use.
std::string inTermsInUse(std::string_view text);

const char *i18n(const char *text);
/// The noun in the form for that count. In English, the plural ends in an added "s".
std::string nounFor(std::uint64_t count, std::string_view noun);

std::string formatTranslated(fmt::string_view pattern, fmt::format_args arguments);

/// Like format(), for a message.
template<typename First, typename... Others>
std::string i18n(fmt::format_string<First, Others...> pattern, First &&first, Others &&...others)
{
    return formatTranslated(pattern, fmt::make_format_args(first, others...));
}

} // namespace kernelpad
