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
{
    m_line->setObjectName(name);
    m_line->setAccessibleName(title);
    m_line->setMinimumWidth(fontMetrics().averageCharWidth() * 50);
    auto *browse = new QPushButton(tr("Browse…"));
    browse->setAutoDefault(false);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_line, 1);
    row->addWidget(browse);
    setFocusPolicy(Qt::TabFocus); // Otherwise its label's shortcut passes it over.
    setFocusProxy(m_line);
    connect(browse, &QPushButton::clicked, this, [this, title] {
        const std::filesystem::path typed = this->folder();
        const QString start = qPath(QFileInfo(qPath(typed)).isDir() ? typed : typed.parent_path());
        if (const QString chosen = QFileDialog::getExistingDirectory(this, title, start); !chosen.isEmpty())
            m_line->setText(chosen);
    });
}

std::filesystem::path FolderField::folder() const
{
    const QString text = m_line->text().trimmed();
    return toPath(text == u"~" || text.startsWith(u"~/") ? QDir::homePath() + text.mid(1) : text);
}

} // namespace kernelpad
