#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <filesystem>
#include <map>

namespace kernelpad {

class Banner;
class Document;
class EditorPane;
class AppState;

/// Watches for changes that other programs make to the source, the script and the headers. It asks before reloading a
/// file if that has unsaved changes here, or if the user is working in this window; otherwise it just reloads. A header
/// without unsaved changes is always reloaded, since builds read it from the disk. It also reports deleted files,
/// including the project file.
class OutsideChanges : public QObject
{
    Q_OBJECT

public:
    OutsideChanges(AppState &state, EditorPane &pane, QWidget &window, QObject *parent);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    std::vector<std::filesystem::path> followedFiles() const;
    void watch();
    void showMissingFiles();
    void look();
    void reload(const std::filesystem::path &file);

    AppState &m_state;
    Document &m_document;
    Banner *m_banner;
    Banner *m_missingBanner;
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
    std::vector<std::filesystem::path> m_watched;
    /// The files that were not reloaded, each with its stamp at that time.
    std::map<std::filesystem::path, std::string> m_declined;
    std::filesystem::path m_askedAbout;
    std::vector<std::filesystem::path> m_toldMissing;
};

} // namespace kernelpad
