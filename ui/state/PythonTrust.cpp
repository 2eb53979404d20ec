#include "ui/state/PythonTrust.h"

#include "core/project/SetupPaths.h"
#include "ui/state/Document.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"

#include <QDateTime>
#include <QFileInfo>

namespace kernelpad {
namespace {

constexpr qsizetype mostTrusted = 200;

/// With the time at which its folder was made, since another download may later be unpacked under the same name.
QString entryOf(const std::filesystem::path &file)
{
    const QDateTime made = QFileInfo(qPath(file.parent_path())).birthTime();
    return QStringLiteral("%1 %2").arg(QString::number(made.isValid() ? made.toMSecsSinceEpoch() : 0), qPath(file));
}

} // namespace

PythonTrust::PythonTrust(const Document &document)
    : m_document(document)
{
    connect(&document, &Document::replaced, this, [this] { m_named = pythonFilesOf(m_document.project()); });
    connect(&document, &Document::setupChanged, this, &PythonTrust::followSetup);
}

void PythonTrust::followSetup()
{
    for (const std::filesystem::path &file : pythonFilesOf(m_document.project())) {
        if (m_named.insert(file).second && !m_document.isRestoring())
            trust(file);
    }
}

PythonPolicy PythonTrust::policy() const
{
    PythonPolicy policy{PythonPolicy::Calls::OfTrustedFiles, {}, toPath(settings::pythonInterpreter.get())};
    // A project that is compared with may have Python of its own.
    if (m_named.empty() && m_document.setup().bench.against.empty())
        return policy;
    for (const QString &entry : settings::trustedPython.get()) {
        if (const std::filesystem::path file = toPath(entry.section(u' ', 1)); entryOf(file) == entry)
            policy.trustedFiles.insert(file);
    }
    return policy;
}

void PythonTrust::trust(const std::filesystem::path &file)
{
    QStringList entries = settings::trustedPython.get();
    entries.removeAll(entryOf(file));
    entries.prepend(entryOf(file));
    settings::trustedPython.set(entries.mid(0, mostTrusted));
}

} // namespace kernelpad
