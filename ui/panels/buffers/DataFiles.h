#pragma once

#include "core/project/Project.h"

#include <QToolButton>

#include <optional>

class QTemporaryDir;

namespace kernelpad {

/// The `@file` value for a path. The path is made relative to the project's folder, if the project has one.
std::string fileValue(const std::filesystem::path &path, const Project &project);
/// Asks for a data file and returns its `@file` value, or an empty string if the user cancels.
std::string askForDataFile(const QString &title, const Project &project, QWidget *parent);
/// Asks for one of a file's parts, unless there is only one. Returns an empty string if the user cancels.
std::string askForPart(const QString &label, const QStringList &names, QWidget *parent);
/// Asks where to save a buffer, and returns an empty path if the user cancels. A name without an extension gets the
/// extension of the chosen file type.
std::filesystem::path askWhereToSave(const QString &title, const std::filesystem::path &suggested, QWidget *parent);

/// A click asks where to save a buffer, and a drag hands it to another program as a file.
class SaveButton : public QToolButton
{
    Q_OBJECT

public:
    explicit SaveButton(QWidget *parent = nullptr);
    ~SaveButton() override;

    /// Writes the buffer to a temporary file for dragging, which lasts as long as this button. Throws if the buffer is
    /// too large to write quickly.
    std::filesystem::path fileOf(const Buffer &buffer, const std::string &fileName);

signals:
    void dragged();

protected:
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    QPoint m_pressedAt;
    std::unique_ptr<QTemporaryDir> m_folder;
};

} // namespace kernelpad
