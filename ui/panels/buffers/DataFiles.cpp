#include "ui/panels/buffers/DataFiles.h"

#include "core/base/Outcome.h"
#include "core/formats/DataFile.h"
#include "core/formats/NpzReader.h"
#include "ui/widgets/Strings.h"

#include <QApplication>
#include <QFileDialog>
#include <QInputDialog>
#include <QMouseEvent>
#include <QTemporaryDir>

namespace kernelpad {
namespace {

/// The file is written on the window's thread, since a drag cannot wait for it.
constexpr std::uint64_t mostDraggedValues = 1 << 22;

struct FileTexts
{
    Q_DECLARE_TR_FUNCTIONS(DataFiles)
};

QString arrayLabel()
{
    return FileTexts::tr("The array");
}

QString kindsToOpen()
{
    return FileTexts::tr("Numbers and pictures (%1 *.npz);;All files (*)")
        .arg(qString(dataEndings).replace(u'.', QStringLiteral("*.")));
}

QStringList kindsToSave()
{
    return {FileTexts::tr("Comma-separated (*.csv)"),
            FileTexts::tr("Tab-separated (*.tsv)"),
            FileTexts::tr("Text (*.txt)"),
            FileTexts::tr("NumPy (*.npy)"),
            FileTexts::tr("Raw values (*.bin)"),
            FileTexts::tr("PNG picture (*.png)"),
            FileTexts::tr("JPEG picture (*.jpg)"),
            FileTexts::tr("BMP picture (*.bmp)"),
            FileTexts::tr("Grey PGM picture (*.pgm)"),
            FileTexts::tr("Colour PPM picture (*.ppm)")};
}

} // namespace

std::string fileValue(const std::filesystem::path &path, const Project &project)
{
    // Through any links and dots in the folders, since ".." leads out of where a folder really is.
    std::error_code error;
    const auto relative =
        project.folder().empty() ? "" : std::filesystem::relative(path.parent_path(), project.folder(), error);
    return "@" + (relative.empty() ? path : (relative / path.filename()).lexically_normal()).string();
}

std::string askForDataFile(const QString &title, const Project &project, QWidget *parent)
{
    const auto path = toPath(QFileDialog::getOpenFileName(parent, title, qPath(project.folder()), kindsToOpen()));
    std::vector<std::string> arrays;
    attempt([&] { arrays = isNpzPath(path) ? arraysInNpz(path) : arrays; }); // Reading it later names any fault.
    if (arrays.size() < 2)
        return path.empty() ? "" : fileValue(path, project);
    QStringList names;
    std::ranges::transform(arrays, std::back_inserter(names), qString);
    const std::string array = askForPart(arrayLabel(), names, parent);
    return array.empty() ? "" : format("{}:{}", fileValue(path, project), array);
}

std::string askForPart(const QString &label, const QStringList &names, QWidget *parent)
{
    bool isChosen = true;
    const QString name = names.size() == 1 ? names[0]
                                           : QInputDialog::getItem(parent, QStringLiteral("Kernelpad"), label, names, 0,
                                                                   false, &isChosen);
    return isChosen ? name.toStdString() : "";
}

std::filesystem::path askWhereToSave(const QString &title, const std::filesystem::path &suggested, QWidget *parent)
{
    const QStringList kinds = kindsToSave();
    QFileDialog dialog(parent, title, qPath(suggested));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(kinds);
    const auto choose = [&](const QString &kind) { dialog.setDefaultSuffix(kind.section(u'.', -1).chopped(1)); };
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, choose);
    const QString first = kinds.filter(qPath(suggested.extension())).value(0, kinds[0]);
    dialog.selectNameFilter(first);
    choose(first);
    return dialog.exec() == QDialog::Accepted ? toPath(dialog.selectedFiles().value(0)) : std::filesystem::path();
}

SaveButton::SaveButton(QWidget *parent)
    : QToolButton(parent)
{
    setText(tr("Save…"));
    setToolTip(tr("Save this buffer. Drag the button to hand it to another program as a file"));
    setAutoRaise(true);
}

SaveButton::~SaveButton() = default;

std::filesystem::path SaveButton::fileOf(const Buffer &buffer, const std::string &fileName)
{
    if (buffer.valueCount() > mostDraggedValues)
        fail(Status::Refused, "at most {} values can be dragged; click Save instead", formatCount(mostDraggedValues));
    if (!m_folder)
        m_folder = std::make_unique<QTemporaryDir>();
    if (!m_folder->isValid())
        fail(Status::IoError, "no temporary folder can be made: {}", m_folder->errorString().toStdString());
    std::filesystem::path path = toPath(m_folder->path()) / fileName;
    writeDataFile(path, buffer);
    return path;
}

void SaveButton::mousePressEvent(QMouseEvent *event)
{
    m_pressedAt = event->pos();
    QToolButton::mousePressEvent(event);
}

void SaveButton::mouseMoveEvent(QMouseEvent *event)
{
    if (isDown() && (event->pos() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance()) {
        setDown(false);
        emit dragged();
    }
}

} // namespace kernelpad
