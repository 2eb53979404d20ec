#pragma once

#include "core/project/Project.h"

#include <QToolButton>

#include <optional>

class QTemporaryDir;

namespace kernelpad {

/// The `@file` value for a path, which starts from the project's folder if there is one.
std::string fileValue(const std::filesystem::path &path, const Project &project);
/// Returns that value, or nothing if the user cancels.
std::string askForDataFile(const QString &title, const Project &project, QWidget *parent);
/// The kinds of file, as a dialog lists them. A name without an ending gets that of the kind that is chosen.
std::filesystem::path askWhereToSave(const QString &title, const std::filesystem::path &suggested, QWidget *parent);

/// A click asks where to save a buffer, and a drag hands it to another program as a file.
class SaveButton : public QToolButton
{
    Q_OBJECT

public:
    explicit SaveButton(QWidget *parent = nullptr);
    ~SaveButton() override;

    /// Writes the file that is to be dragged, which lasts as long as this button. Throws if that would take long.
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
