#include "ui/state/PasteWatcher.h"

#include "ui/state/Document.h"

#include <QApplication>
#include <QLineEdit>

namespace kernelpad {
namespace {

/// No kernel is shorter, and a completion or an indented new line seldom is as long.
constexpr std::ptrdiff_t shortestPaste = 24;

} // namespace

PasteWatcher::PasteWatcher(const Document &document, Engine &engine)
    : m_document(document)
    , m_engine(engine)
{
    connect(&document, &Document::changed, this, &PasteWatcher::onChanged);
    connect(&document, &Document::replaced, this, [this] {
        m_source = m_document.project().source.text;
        m_job = 0;
    });
    connect(&engine, &Engine::built, this, [this](JobId job, const BuildResultPtr &result) {
        if (job == m_job)
            emit described(result);
    });
    connect(&engine, &Engine::finished, this, [this](JobId job) { m_job = job == m_job ? 0 : m_job; });
}

void PasteWatcher::onChanged()
{
    const std::string &now = m_document.project().source.text;
    if (now == m_source)
        return;
    const auto [first, firstBefore] = std::ranges::mismatch(now, m_source);
    const auto last = std::mismatch(now.rbegin(), std::make_reverse_iterator(first), m_source.rbegin(),
                                    std::make_reverse_iterator(firstBefore))
                          .first;
    const bool isPaste = last.base() - first >= shortestPaste;
    m_source = now;
    m_job = 0;
    // While a field is being typed in, the change came from elsewhere, and a new table would drop what is typed.
    if (isPaste && !qobject_cast<QLineEdit *>(QApplication::focusWidget()))
        emit pasted();
}

} // namespace kernelpad
