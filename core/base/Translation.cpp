#include "core/base/Translation.h"

#include "core/base/System.h"
#include "core/base/Text.h"

#include <libintl.h>

#include <atomic>
#include <clocale>
#include <cstdlib>
#include <stdexcept>

namespace kernelpad {
namespace {

constexpr auto textDomain = "kernelpad";
constexpr auto folderVariable = "KERNELPAD_TRANSLATIONS";

std::atomic<bool> &isTranslating()
{
    static std::atomic<bool> flag = false;
    return flag;
}

} // namespace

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
    return isTranslating() && *text ? ::dgettext(textDomain, text) : text; // The empty text stands for the header.
}

std::string nounFor(std::uint64_t count, std::string_view noun)
{
    const std::string singular(noun);
    const std::string plural = singular + "s";
    if (isTranslating())
        return ::dngettext(textDomain, singular.c_str(), plural.c_str(), count);
    return count == 1 ? singular : plural;
}

std::string formatTranslated(fmt::string_view pattern, fmt::format_args arguments)
{
    if (!isTranslating())
        return formatArguments(pattern, arguments);
    const std::string english(pattern.data(), pattern.size());
    try {
        return formatArguments(i18n(english.c_str()), arguments);
    } catch (const std::runtime_error &) {
        return formatArguments(pattern, arguments); // The translator has mistyped a placeholder.
    }
}

} // namespace kernelpad
