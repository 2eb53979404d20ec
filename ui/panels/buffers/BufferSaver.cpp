#include "ui/panels/buffers/BufferSaver.h"

#include "core/base/Files.h"
#include "core/project/OutputGuard.h"
#include "ui/panels/buffers/BufferViews.h"
#include "ui/panels/buffers/DataFiles.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Strings.h"

#include <QBuffer>
#include <QDrag>
#include <QFileDialog>
#include <QMimeData>

namespace kernelpad {

BufferSaver::BufferSaver(AppState &state, BufferViews &views, Banner &banner, SaveButton &button)
    : QObject(&views)
    , m_state(state)
    , m_views(views)
    , m_banner(banner)
    , m_button(button)
{
    connect(&button, &SaveButton::dragged, this, &BufferSaver::dragOut);
}

const Buffer *BufferSaver::bufferToSave()
{
    const BufferView &view = m_views.view();
    if (view.shown.bytes && !view.base)
        return &view.shown;
    m_banner.say(Severity::Note,
                 view.base ? tr("A difference cannot be saved. Save After and the values that it is compared with.")
                           : tr("No buffer is shown, so there is nothing to save."));
    return nullptr;
}

std::string BufferSaver::fileNameToSave() const
{
    const BufferView &view = m_views.view();
    const Buffer pixels = withChannelsAsLanes(view.shown);
    const bool isPicture = m_views.mode() == ViewMode::Image && pixels.shape.size() == 2 && !pixels.type.isRecord
                           && (view.isImage || pixels.type.lanes[0].type == ScalarType::UChar)
                           && pixels.type.lanes.size() <= 4;
    return m_name + (isPicture ? ".png" : ".csv");
}

void BufferSaver::saveAs(const QString &side)
{
    if (!bufferToSave())
        return;
    const Buffer buffer = *bufferToSave(); // Live may replace it while the dialog is open.
    const QString title = tr("Save %1 (%2)").arg(qString(m_name), side);
    if (const auto path = askWhereToSave(title, m_state.document().project().folder() / fileNameToSave(), &m_views);
        !path.empty())
        m_state.saves().add(buffer, path);
}

void BufferSaver::savePictureAs()
{
    const QPixmap picture = m_views.picture();
    if (picture.isNull()) {
        m_banner.say(Severity::Note, tr("Choose Image, Plot or Histogram first."));
        return;
    }
    QFileDialog dialog(&m_views, tr("Save the view"),
                       qPath(m_state.document().project().folder() / (m_name + "-view.png")),
                       tr("PNG picture (*.png)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QStringLiteral("png"));
    QBuffer file;
    if (dialog.exec() != QDialog::Accepted || !picture.save(&file, "png"))
        return;
    const Outcome outcome = attempt([&] {
        const std::filesystem::path path = toPath(dialog.selectedFiles().value(0));
        OutputGuard(m_state.document().project()).check(path);
        StagedFile(path, file.data().toStdString()).commit();
    });
    m_banner.say(Severity::Error, sentence(outcome.message));
}

void BufferSaver::dragOut()
{
    const Buffer *buffer = bufferToSave();
    QUrl file;
    if (const Outcome outcome = attempt(
            [&] { file = buffer ? QUrl::fromLocalFile(qPath(m_button.fileOf(*buffer, fileNameToSave()))) : file; });
        !outcome.ok())
        m_banner.say(Severity::Error, sentence(outcome.message));
    if (file.isEmpty())
        return;
    auto *drag = new QDrag(&m_button);
    drag->setMimeData(new QMimeData);
    drag->mimeData()->setUrls({file});
    drag->exec(Qt::CopyAction);
}

} // namespace kernelpad
