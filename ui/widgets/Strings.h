#pragma once

#include "core/base/Text.h"

#include <QFile>
#include <QString>

#include <filesystem>
#include <string_view>

// The core's text is UTF-8 in std::string.
namespace kernelpad {

inline QString qString(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString durationText(double nanoseconds)
{
    return qString(formatDuration(nanoseconds));
}

inline QString qPath(const std::filesystem::path &path)
{
    return QFile::decodeName(path.c_str());
}

inline std::filesystem::path toPath(const QString &path)
{
    return QFile::encodeName(path).toStdString();
}

/// Turns one of the core's messages into a sentence, with a capital letter and a full stop.
inline QString sentence(std::string_view message)
{
    QString text = qString(message);
    if (text.isEmpty())
        return text;
    if (const QString first = text.section(u' ', 0, 0);
        !first.contains(u'.') && !first.contains(u'/') && !first.contains(u'(') && !first.startsWith(u"cl"))
        text[0] = text[0].toUpper();
    return text.endsWith(u'?') || text.endsWith(u'.') ? text : text + u'.';
}

/// Tooltips guess whether they hold HTML, so the user's text must be wrapped to stay text.
inline QString asToolTip(const QString &text)
{
    return text.isEmpty()
               ? text
               : QStringLiteral("<p style='white-space:pre-wrap'>%1</p>").arg(text.left(2000).toHtmlEscaped());
}

/// Escapes ampersands, since a lone one marks a shortcut in menus, tabs and buttons.
inline QString asLabel(QString text)
{
    return text.replace(u'&', QStringLiteral("&&"));
}

/// The text of a file that is compiled in.
inline QString resourceText(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

} // namespace kernelpad
