#pragma once

#include <QWidget>

#include <filesystem>

class QLineEdit;

namespace kernelpad {

/// A folder's path, typed or browsed for.
class FolderField : public QWidget
{
    Q_OBJECT

public:
    FolderField(const QString &name, const QString &title, const std::filesystem::path &folder,
                QWidget *parent = nullptr);

    /// Empty if nothing is typed. A leading "~" is the home folder.
    std::filesystem::path folder() const;
    QLineEdit &line() const { return *m_line; }

private:
    QLineEdit *m_line;
};

} // namespace kernelpad
