#include "core/base/Translation.h"

#include "core/base/System.h"
#include "core/base/Text.h"

#include <libintl.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <clocale>
#include <cstdlib>
#include <mutex>
#include <set>
#include <stdexcept>
#include <utility>

namespace kernelpad {
namespace {

constexpr auto textDomain = "kernelpad";
constexpr auto folderVariable = "KERNELPAD_TRANSLATIONS";

std::atomic<bool> &isTranslating()
{
    static std::atomic<bool> flag = false;
    return flag;
}

struct TermsInUse
{
    std::atomic<bool> areSet = false;
    std::mutex mutex;
    Terms terms;
    std::set<std::string> texts; ///< What i18n() has returned, which callers may keep.
};

TermsInUse &termsInUse()
{
    static auto &state = *new TermsInUse(); // Threads may word messages while the program ends.
    return state;
}

thread_local const Terms *threadTerms = nullptr;

bool areTermsSet()
{
    return threadTerms ? !threadTerms->empty() : termsInUse().areSet.load();
}

/// Whether the term stands at the start of `rest` as a word, or as the plural of one. Its first letter may be a
/// capital.
bool startsWithTerm(std::string_view rest, std::string_view term)
{
    if (rest.size() < term.size() || lowercase(rest.substr(0, 1)) != lowercase(term.substr(0, 1))
        || rest.substr(1, term.size() - 1) != term.substr(1))
        return false;
    const std::string_view ending = isNamePart(term.back()) ? leadingName(rest.substr(term.size())) : "";
    return ending.empty() || ending == "s";
}

} // namespace

void useTerms(Terms terms)
{
    const std::scoped_lock lock(termsInUse().mutex);
    termsInUse().terms = terms;
    termsInUse().areSet = !terms.empty();
}

ThreadTerms::ThreadTerms(Terms terms)
    : m_terms(terms)
    , m_outer(std::exchange(threadTerms, &m_terms))
{}

ThreadTerms::~ThreadTerms()
{
    threadTerms = m_outer;
}

std::string inTermsInUse(std::string_view text)
{
    const std::scoped_lock lock(termsInUse().mutex);
    return inTerms(text, threadTerms ? *threadTerms : termsInUse().terms);
}

std::string inTerms(std::string_view text, Terms terms)
{
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        const bool startsWord = at == 0 || !(isNamePart(text[at - 1]) || text[at - 1] == '-');
        const auto term = std::ranges::find_if(
            terms, [&](const auto &pair) { return startsWord && startsWithTerm(text.substr(at), pair.first); });
        if (term == terms.end()) {
            result += text[at++];
            continue;
        }
        std::string replacement(term->second);
        if (text[at] != term->first[0] && !contains(replacement, "Idx"))
            replacement[0] = static_cast<char>(std::toupper(replacement[0]));
        result += replacement;
        at += term->first.size();
    }
    return result;
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet
void translateMessages(const std::string &folder)
{
    isTranslating() = !folder.empty();
    ::setenv(folderVariable, folder.c_str(), 1);
    if (folder.empty())
        return;
    static_cast<void>(std::setlocale(LC_MESSAGES, ""));
    ::bindtextdomain(textDomain, folder.c_str());
    ::bind_textdomain_codeset(textDomain, "UTF-8");
}
// NOLINTEND(concurrency-mt-unsafe)

void inheritTranslation()
{
    translateMessages(std::string(environmentVariable(folderVariable)));
}

bool areMessagesTranslated()
{
    return isTranslating();
}

const char *i18n(const char *text)
{
    text = isTranslating() && *text ? ::dgettext(textDomain, text) : text; // The empty text stands for the header.
    if (!areTermsSet())
        return text;
    std::string reworded = inTermsInUse(text);
    const std::scoped_lock lock(termsInUse().mutex);
    return termsInUse().texts.insert(std::move(reworded)).first->c_str();
}

std::string nounFor(std::uint64_t count, std::string_view noun)
{
    const std::string singular(noun);
    const std::string plural = singular + "s";
    if (isTranslating())
        return ::dngettext(textDomain, singular.c_str(), plural.c_str(), count);
    return inTermsInUse(count == 1 ? singular : plural);
}

std::string formatTranslated(fmt::string_view pattern, fmt::format_args arguments)
{
    if (!isTranslating() && !areTermsSet())
        return formatArguments(pattern, arguments);
    const std::string english(pattern.data(), pattern.size());
    try {
        return formatArguments(i18n(english.c_str()), arguments);
    } catch (const std::runtime_error &) {
        return formatArguments(pattern, arguments); // The translator has mistyped a placeholder.
    }
}

} // namespace kernelpad
