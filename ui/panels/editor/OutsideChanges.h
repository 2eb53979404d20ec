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

/// Follows what other programs do to the source, the script and the headers. It asks if the file has changes here too,
/// or if the user is at work in this window; otherwise it reloads. A header without changes is always reloaded, since
/// builds read it from the disk. It also tells of a file that has been deleted, the project file included.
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
    std::map<std::filesystem::path, std::string> m_declined; ///< With the stamp of the change that was not wanted.
    std::filesystem::path m_askedAbout;
    std::vector<std::filesystem::path> m_toldMissing;
};

} // namespace kernelpad
