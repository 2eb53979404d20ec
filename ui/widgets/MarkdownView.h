#pragma once

#include <QTextBrowser>

#include <filesystem>

namespace kernelpad {

/// Shows a page of Markdown, which may be untrusted. HTML in it is shown as text, and nothing is downloaded for it.
class MarkdownView : public QTextBrowser
{
    Q_OBJECT

public:
    explicit MarkdownView(const QString &name, QWidget *parent = nullptr);

    /// Pictures come from `folder` alone, and shrink to the page's width.
    void showPage(const QString &markdown, const std::filesystem::path &folder = {});

    QVariant loadResource(int type, const QUrl &name) override;

protected:
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void render();
    void styleBlocks();
    void fitPictures();

    QString m_markdown;
    std::filesystem::path m_folder;
};

} // namespace kernelpad
