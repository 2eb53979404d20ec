#include "ui/widgets/ShownLanguage.h"

#include "core/languages/Language.h"
#include "ui/widgets/Strings.h"

#include <QCoreApplication>
#include <QPointer>
#include <QTranslator>

namespace kernelpad {
namespace {

class TermsTranslator : public QTranslator
{
public:
    using QTranslator::QTranslator;

    bool isEmpty() const override { return true; } // Installing it then sends no event to the widgets.

    QString translate(const char *context, const char *text, const char *, int) const override
    {
        const bool isOurs = std::string_view(context).starts_with("kernelpad") && !areMessagesTranslated();
        return isOurs && !shownLanguage().terms().empty() ? qString(inTermsInUse(text)) : QString();
    }
};

struct Shown
{
    const Language *language = &defaultLanguage();
    std::vector<std::pair<QPointer<QObject>, std::function<void()>>> followers;
    QPointer<QTranslator> translator;
};

Shown &shown()
{
    static Shown state;
    return state;
}

} // namespace

const Language &shownLanguage()
{
    return *shown().language;
}

void showLanguage(const Language &language)
{
    Shown &state = shown();
    if (std::exchange(state.language, &language) == &language)
        return;
    if (!state.translator)
        QCoreApplication::installTranslator(state.translator = new TermsTranslator(QCoreApplication::instance()));
    useTerms(language.terms());
    for (const auto &[context, update] : std::vector(state.followers)) {
        if (context)
            update();
    }
}

void followLanguage(QObject *context, const std::function<void()> &update)
{
    std::erase_if(shown().followers, [](const auto &follower) { return !follower.first; });
    shown().followers.emplace_back(context, update);
    update();
}

QString inShownTerms(const QString &text)
{
    return qString(inTermsInUse(text.toStdString()));
}

} // namespace kernelpad
