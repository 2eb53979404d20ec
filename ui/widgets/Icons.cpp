#include "ui/widgets/Icons.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QBuffer>
#include <QIconEngine>
#include <QImageReader>
#include <QPainter>
#include <QPixmapCache>

namespace kernelpad {
namespace {

/// In an icon's file, each of these colour names stands for one of the theme's colours.
QString inThemeColours(QString svg, bool isEnabled)
{
    const Theme &theme = Theme::current();
    const QColor disabled = theme.tint(theme.muted, 0.5F);
    for (const auto &[name, colour] :
         {std::pair("\"black\"", theme.text), std::pair("\"gray\"", theme.muted), std::pair("\"white\"", theme.base),
          std::pair("\"blue\"", theme.accent), std::pair("\"green\"", theme.good),
          std::pair("\"orange\"", theme.warning), std::pair("\"red\"", theme.error)})
        svg.replace(QLatin1String(name), u'"' + (isEnabled ? colour : disabled).name() + u'"');
    return svg;
}

class ThemedSvgEngine : public QIconEngine
{
public:
    explicit ThemedSvgEngine(QString svg)
        : m_svg(std::move(svg))
    {}

    QIconEngine *clone() const override { return new ThemedSvgEngine(m_svg); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State) override
    {
        const QString svg = inThemeColours(m_svg, mode != QIcon::Disabled);
        const QString key = QStringLiteral("%1x%2 ").arg(size.width()).arg(size.height()) + svg;
        QPixmap result;
        if (!QPixmapCache::find(key, &result)) {
            QBuffer file;
            file.setData(svg.toUtf8());
            QImageReader reader(&file, "svg");
            reader.setScaledSize(size);
            result = QPixmap::fromImageReader(&reader);
            QPixmapCache::insert(key, result);
        }
        return result;
    }

private:
    QString m_svg;
};

} // namespace

QIcon iconNamed(const char *name)
{
    return QIcon(new ThemedSvgEngine(resourceText(QStringLiteral(":/icons/%1.svg").arg(QLatin1String(name)))));
}

QIcon iconOf(Severity severity)
{
    return iconNamed(severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note");
}

} // namespace kernelpad
