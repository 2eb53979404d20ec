#include "ui/widgets/FolderField.h"

#include "ui/widgets/Strings.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace kernelpad {

FolderField::FolderField(const QString &name, const QString &title, const std::filesystem::path &folder,
                         QWidget *parent)
    : QWidget(parent)
    , m_line(new QLineEdit(qPath(folder)))
    , m_browse(new QPushButton(tr("Browse…")))
{
    m_line->setObjectName(name);
    m_line->setAccessibleName(title);
    m_line->setMinimumWidth(fontMetrics().averageCharWidth() * 50);
    m_browse->setAutoDefault(false);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_line, 1);
    row->addWidget(m_browse);
    setFocusPolicy(Qt::TabFocus); // Otherwise its label's shortcut passes it over.
    setFocusProxy(m_line);
    connect(m_browse, &QPushButton::clicked, this, [this, title] {
        if (const QString chosen = QFileDialog::getExistingDirectory(this, title, startOfBrowsing()); !chosen.isEmpty())
            m_line->setText(chosen);
    });
}

void FolderField::offerFiles(const QString &button, const QString &filter)
{
    auto *browse = new QPushButton(button);
    browse->setAutoDefault(false);
    static_cast<QBoxLayout *>(layout())->insertWidget(1, browse);
    connect(browse, &QPushButton::clicked, this, [this, filter] {
        if (const QString chosen =
                QFileDialog::getOpenFileName(this, m_line->accessibleName(), startOfBrowsing(), filter);
            !chosen.isEmpty())
            m_line->setText(chosen);
    });
}

void FolderField::refuseFolders()
{
    m_browse->hide();
}

QString FolderField::startOfBrowsing() const
{
    const std::filesystem::path typed = folder();
    return qPath(QFileInfo(qPath(typed)).isDir() ? typed : typed.parent_path());
}

std::filesystem::path FolderField::folder() const
{
    const QString text = m_line->text().trimmed();
    return toPath(text == u"~" || text.startsWith(u"~/") ? QDir::homePath() + text.mid(1) : text);
}

} // namespace kernelpad
