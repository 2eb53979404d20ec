#include "ui/panels/editor/OutsideChanges.h"

#include "core/base/Files.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Strings.h"

#include <QApplication>

namespace kernelpad {
namespace {

/// Editors save in several steps.
constexpr std::chrono::milliseconds settlingTime(150);

/// The source or the script as it is here may be the last copy now, so it becomes an unsaved change to the disk's text.
void keepAsEdit(Document &document, const std::filesystem::path &file)
{
    const bool isSource = file == document.project().sourcePath;
    const std::string mine = isSource ? document.project().source.text : document.setup().scriptText();
    if (!attempt([&] { document.reload(file); }).ok())
        return;
    if (isSource)
        document.replaceSource(mine);
    else
        document.edit(OutsideChanges::tr("the kept script"), [&](Setup &setup) { setup.setScriptText(mine); });
}

} // namespace

OutsideChanges::OutsideChanges(AppState &state, EditorPane &pane, QWidget &window, QObject *parent)
    : QObject(parent)
    , m_state(state)
    , m_document(state.document())
    , m_banner(pane.addBanner(QStringLiteral("outsideBanner")))
    , m_missingBanner(pane.addBanner(QStringLiteral("missingBanner")))
{
    m_settling.setSingleShot(true);
    m_settling.setInterval(settlingTime);
    connect(&m_settling, &QTimer::timeout, this, [this] {
        watch(); // A file that is replaced is no longer watched.
        look();
    });
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
        connect(&m_watcher, signal, this, [this] {
            if (!m_settling.isActive()) // A busy folder must not put it off for ever.
                m_settling.start();
        });
    }
    const auto follow = [this] {
        if (followedFiles() != m_watched) {
            watch();
            m_state.results().lookAtHeaders(); // One may have changed during the build.
        }
        if (!m_askedAbout.empty() && !m_document.hasChangedOutside(m_askedAbout)) {
            m_askedAbout.clear();
            m_banner->hide();
        }
    };
    connect(&m_document, &Document::changed, this, follow);
    connect(&m_document, &Document::changed, this, &OutsideChanges::showMissingFiles);
    connect(&m_document, &Document::recovered, &m_settling, qOverload<>(&QTimer::start));
    connect(&state.results(), &ResultStore::buildChanged, this, follow);
    connect(&pane, &EditorPane::currentChanged, this, follow);
    window.installEventFilter(this);
}

bool OutsideChanges::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::WindowActivate) // Some file systems tell of no changes.
        look();
    return false;
}

std::vector<std::filesystem::path> OutsideChanges::followedFiles() const
{
    std::vector<std::filesystem::path> files = m_document.textFiles();
    if (!m_document.project().path.empty())
        files.push_back(m_document.project().path);
    for (const auto &[header, stamp] : m_state.results().headersOnDisk())
        files.push_back(header);
    return files;
}

void OutsideChanges::watch()
{
    m_watched = followedFiles();
    QStringList wanted;
    for (const std::filesystem::path &file : m_watched)
        wanted << qPath(file) << qPath(file.parent_path());
    wanted.removeDuplicates();
    const QStringList watched = m_watcher.files() + m_watcher.directories();
    for (const QString &path : watched) {
        if (!wanted.contains(path))
            m_watcher.removePath(path);
    }
    for (const QString &path : wanted) {
        if (!watched.contains(path) && QFile::exists(path))
            m_watcher.addPath(path);
    }
}

void OutsideChanges::showMissingFiles()
{
    if (std::exchange(m_toldMissing, m_document.missingFiles()) == m_document.missingFiles())
        return;
    QStringList names;
    for (const std::filesystem::path &file : m_toldMissing)
        names += qPath(file.filename());
    m_missingBanner->say(Severity::Warning,
                         names.isEmpty() ? QString()
                                         : tr("Another program has deleted or moved %1. Save (Ctrl+S) to keep the copy "
                                              "that is open here.")
                                               .arg(names.join(tr(" and "))));
}

void OutsideChanges::look()
{
    m_document.lookForMissingFiles();
    m_state.results().lookAtHeaders();
    // A question that is open is about the document as it is.
    if (QApplication::activeModalWidget())
        return;
    for (const std::filesystem::path &file : m_document.textFiles()) {
        if (!m_document.hasChangedOutside(file) || m_declined[file] == fileStamp(file))
            continue;
        const bool isHeader = file != m_document.project().sourcePath && file != m_document.project().scriptPath();
        if (!m_document.isModified(file)) {
            reload(file);
            continue;
        }
        m_askedAbout = file;
        m_banner->say(
            Severity::Warning,
            tr("Another program has changed %1, and you have unsaved changes to it.").arg(qPath(file.filename())),
            {{tr("Reload it"),
              [this, file] {
                  reload(file);
                  look();
              }},
             {tr("Keep mine"), [this, file, isHeader] {
                  m_declined[file] = fileStamp(file);
                  if (m_document.hasChangedOutside(file) && !m_document.isModified(file) && !isHeader)
                      keepAsEdit(m_document, file);
                  look();
              }}});
    }
}

void OutsideChanges::reload(const std::filesystem::path &file)
{
    const std::vector<std::filesystem::path> files = m_document.textFiles();
    if (std::ranges::count(files, file) == 0)
        return;
    if (const Outcome outcome = attempt([&] { m_document.reload(file); }); !outcome.ok()) {
        m_declined[file] = fileStamp(file);
        m_askedAbout = file;
        m_banner->say(
            Severity::Error,
            tr("%1 has changed, and was not reloaded. %2").arg(qPath(file.filename()), sentence(outcome.message)));
    }
}

} // namespace kernelpad
