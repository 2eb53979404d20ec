#pragma once

#include <QObject>

#include <filesystem>

class QWidget;

namespace kernelpad {

/// Catches a file that is dropped anywhere on a window, also on the fields that would take its name as text.
class FileDrops : public QObject
{
    Q_OBJECT

public:
    /// The window's child widgets must already exist.
    explicit FileDrops(QWidget *window);

signals:
    /// `position` is in screen coordinates.
    void dropped(const std::filesystem::path &path, QPoint position);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
};

} // namespace kernelpad
