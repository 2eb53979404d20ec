#include "ui/widgets/MarkdownView.h"

#include "core/base/Files.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QDesktopServices>
#include <QImageReader>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace kernelpad {
namespace {

constexpr int pageMargin = 14;
/// Drawings are rendered this much finer than they are shown, so that they stay sharp when they shrink.
constexpr int drawingScale = 2;

void ruleTable(QTextTable &table)
{
    QTextTableFormat look = table.format();
    look.setBorderCollapse(true);
    look.setBorder(0);
    look.setCellPadding(4);
    look.setTopMargin(8);
    look.setBottomMargin(10);
    table.setFormat(look);
    for (int index = 0; index < table.rows() * table.columns(); ++index) {
        QTextTableCell cell = table.cellAt(index / table.columns(), index % table.columns());
        QTextTableCellFormat lines = cell.format().toTableCellFormat();
        lines.setBorder(1);
        lines.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        lines.setBorderBrush(Theme::current().line);
        cell.setFormat(lines);
    }
}

/// Changing a fragment's format may join it to another, so they are listed first.
std::vector<std::pair<QTextCursor, QTextCharFormat>> fragmentsOf(QTextDocument &document)
{
    std::vector<std::pair<QTextCursor, QTextCharFormat>> fragments;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            QTextCursor cursor(&document);
            cursor.setPosition(part.fragment().position());
            cursor.setPosition(part.fragment().position() + part.fragment().length(), QTextCursor::KeepAnchor);
            fragments.emplace_back(cursor, part.fragment().charFormat());
        }
    }
    return fragments;
}

} // namespace

MarkdownView::MarkdownView(const QString &name, QWidget *parent)
    : QTextBrowser(parent)
{
    setObjectName(name);
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    document()->setDocumentMargin(pageMargin);
    connect(this, &QTextBrowser::anchorClicked, this, [](const QUrl &link) {
        if (link.scheme() == u"https" || link.scheme() == u"http")
            QDesktopServices::openUrl(link);
    });
}

void MarkdownView::showPage(const QString &markdown, const std::filesystem::path &folder)
{
    m_markdown = markdown;
    m_folder = folder;
    render();
}

void MarkdownView::render()
{
    document()->clear(); // With the pictures of the last page, whose names this one may use too.
    document()->setMarkdown(m_markdown, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    document()->setDocumentMargin(pageMargin);
    styleBlocks();
    fitPictures();
    moveCursor(QTextCursor::Start);
}

void MarkdownView::styleBlocks()
{
    const Theme &theme = Theme::current();
    for (QTextFrame *frame : document()->rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame))
            ruleTable(*table);
    }
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat look = block.blockFormat();
        look.setLineHeight(2, QTextBlockFormat::LineDistanceHeight);
        if (look.hasProperty(QTextFormat::BlockCodeLanguage)) {
            look.setBackground(theme.window);
            look.setNonBreakableLines(false);
        } else if (look.headingLevel() > 0) {
            look.setTopMargin(14);
        }
        QTextCursor(block).setBlockFormat(look);
    }
    for (auto &[cursor, look] : fragmentsOf(*document())) {
        if (look.fontFixedPitch() || cursor.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage))
            look.setFont(Theme::monospace(), QTextCharFormat::FontPropertiesSpecifiedOnly);
        if (cursor.blockFormat().headingLevel() > 1)
            look.setProperty(QTextFormat::FontSizeAdjustment, 1);
        cursor.setCharFormat(look);
    }
}

void MarkdownView::fitPictures()
{
    const double room = std::max(1, viewport()->width() - 2 * pageMargin);
    for (auto &[cursor, look] : fragmentsOf(*document())) {
        QTextImageFormat picture = look.toImageFormat();
        if (!picture.isValid())
            continue;
        const QSizeF size = document()
                                ->resource(QTextDocument::ImageResource, QUrl(picture.name()))
                                .value<QImage>()
                                .deviceIndependentSize();
        picture.setWidth(std::min(room, size.width()));
        picture.setHeight(picture.width() * size.height() / size.width());
        cursor.setCharFormat(picture);
    }
}

QVariant MarkdownView::loadResource(int type, const QUrl &name)
{
    QImage picture;
    const std::filesystem::path path = m_folder / toPath(name.path());
    if (type == QTextDocument::ImageResource && !m_folder.empty() && name.isRelative() && isInside(path, m_folder)
        && QFileInfo(qPath(path)).isFile()) {
        QImageReader reader(qPath(path));
        const int scale = reader.format() == "svg" ? drawingScale * qCeil(devicePixelRatio()) : 1;
        if (scale > 1)
            reader.setScaledSize(reader.size() * scale);
        picture = reader.read();
        picture.setDevicePixelRatio(scale);
    }
    // Given nothing, the document would look for the file itself.
    return picture.isNull() ? style()->standardIcon(QStyle::SP_FileIcon).pixmap(16).toImage() : picture;
}

void MarkdownView::resizeEvent(QResizeEvent *event)
{
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitPictures();
}

void MarkdownView::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        const int place = verticalScrollBar()->value();
        render();
        verticalScrollBar()->setValue(place);
    }
}

} // namespace kernelpad
