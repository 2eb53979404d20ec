#include "ui/widgets/Theme.h"

#include "ui/widgets/Style.h"

#include <QApplication>
#include <QFontDatabase>
#include <QFontInfo>
#include <QPalette>

namespace kernelpad {
namespace {

bool isDark(const QPalette &palette)
{
    return palette.color(QPalette::Window).lightness() < palette.color(QPalette::WindowText).lightness();
}

const Theme &themeFor(bool dark)
{
    static const Theme lightTheme{.window = 0xF3F4F6,
                                  .base = 0xFFFFFF,
                                  .text = 0x1D2127,
                                  .muted = 0x667080,
                                  .line = 0xDADEE4,
                                  .accent = 0x1F66D0,
                                  .good = 0x18793A,
                                  .warning = 0x9A6200,
                                  .error = 0xC4262E,
                                  .keyword = 0x8A2FB5,
                                  .type = 0x1558B8,
                                  .function = 0x0A7377,
                                  .literal = 0xAD4E0B};
    static const Theme darkTheme{.window = 0x343941,
                                 .base = 0x1B1E23,
                                 .text = 0xDFE3E9,
                                 .muted = 0xA0A9B6,
                                 .line = 0x464D58,
                                 .accent = 0x5AA2FF,
                                 .good = 0x5CC77F,
                                 .warning = 0xE5B04C,
                                 .error = 0xFF7B7B,
                                 .keyword = 0xD09BF2,
                                 .type = 0x7DB6FF,
                                 .function = 0x5CCFCB,
                                 .literal = 0xF2A968};
    return dark ? darkTheme : lightTheme;
}

} // namespace

const Theme &Theme::current()
{
    return themeFor(isDark(QApplication::palette()));
}

void Theme::apply(Mode mode)
{
    static const bool systemIsDark = isDark(QApplication::palette());
    if (!dynamic_cast<Style *>(QApplication::style()))
        QApplication::setStyle(new Style);

    const Theme &theme = themeFor(mode == Mode::System ? systemIsDark : mode == Mode::Dark);
    QPalette palette(theme.window, theme.window);
    palette.setColor(QPalette::Base, theme.base);
    palette.setColor(QPalette::AlternateBase, theme.tint(theme.muted, 0.05F));
    palette.setColor(QPalette::Mid, theme.line);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, theme.base);
    // Only the view that has the focus has its selection in full colour.
    palette.setColor(QPalette::Inactive, QPalette::Highlight, theme.tint(theme.accent, 0.25F));
    palette.setColor(QPalette::Inactive, QPalette::HighlightedText, theme.text);
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.tint(theme.muted, 0.65F));
    }
    QApplication::setPalette(palette);
    // A colour from the model would make a new palette for each painting, and Fusion caches a picture for each palette.
    palette.setColor(QPalette::ButtonText, theme.muted);
    QApplication::setPalette(palette, "QHeaderView");
}

QFont Theme::monospace()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    if (!QFontInfo(font).fixedPitch())
        font.setFamily(QStringLiteral("DejaVu Sans Mono"));
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QColor Theme::tint(const QColor &color, float strength) const
{
    const auto mix = [=](float from, float to) { return from + (to - from) * strength; };
    return QColor::fromRgbF(mix(base.redF(), color.redF()), mix(base.greenF(), color.greenF()),
                            mix(base.blueF(), color.blueF()));
}

QColor Theme::colorOf(Tone tone) const
{
    return std::array{text, muted, good, warning, error}.at(static_cast<std::size_t>(tone));
}

QColor Theme::colorOf(Severity severity) const
{
    return severity == Severity::Error ? error : severity == Severity::Warning ? warning : accent;
}

} // namespace kernelpad
