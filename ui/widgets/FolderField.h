#pragma once

#include <QWidget>

#include <filesystem>

class QLineEdit;
class QPushButton;

namespace kernelpad {

/// A folder's path, typed or browsed for.
class FolderField : public QWidget
{
    Q_OBJECT

public:
    FolderField(const QString &name, const QString &title, const std::filesystem::path &folder,
                QWidget *parent = nullptr);

    /// Adds a button that browses for a file, of the kinds in this filter.
    void offerFiles(const QString &button, const QString &filter);
    /// Takes away the button that browses for a folder.
    void refuseFolders();

    /// Empty if nothing is typed. A leading "~" is the home folder.
    std::filesystem::path folder() const;
    QLineEdit &line() const { return *m_line; }

private:
    QString startOfBrowsing() const;

    QLineEdit *m_line;
    QPushButton *m_browse;
};

} // namespace kernelpad
