#include "ui/window/FileDrops.h"

#include "ui/widgets/Strings.h"

#include <QDropEvent>
#include <QMimeData>
#include <QTimer>
#include <QWidget>

namespace kernelpad {

FileDrops::FileDrops(QWidget *window)
    : QObject(window)
{
    window->setAcceptDrops(true);
    window->installEventFilter(this);
    for (QWidget *widget : window->findChildren<QWidget *>()) {
        if (widget->acceptDrops())
            widget->installEventFilter(this);
    }
}

bool FileDrops::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove && event->type() != QEvent::Drop)
        return false;
    auto *drop = static_cast<QDropEvent *>(event);
    const QList<QUrl> urls = drop->mimeData()->urls();
    if (urls.isEmpty() || !urls[0].isLocalFile())
        return false;

    // What is dragged out of this window is a temporary file, and of several files it is unclear which goes where.
    drop->setDropAction(Qt::CopyAction);
    drop->setAccepted(urls.size() == 1 && !drop->source());
    if (drop->isAccepted() && event->type() == QEvent::Drop) {
        // Later, since a question about unsaved work would hold up the program that the file comes from.
        const QPoint position = static_cast<QWidget *>(watched)->mapToGlobal(drop->position().toPoint());
        QTimer::singleShot(0, this,
                           [this, path = toPath(urls[0].toLocalFile()), position] { emit dropped(path, position); });
    }
    return true;
}

} // namespace kernelpad
