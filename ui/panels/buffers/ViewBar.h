#pragma once

#include "core/model/display/Series.h"
#include "ui/panels/buffers/views/PictureView.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace kernelpad {

class LineLabel;

enum class ViewMode { Table, Image, Plot, Histogram, Layout };

/// The line below a view: its settings, and its statistics or what is under the pointer.
class ViewBar : public QWidget
{
    Q_OBJECT

public:
    explicit ViewBar(QWidget *parent = nullptr);

    /// Shows only the settings that apply to this mode and this buffer. `launchWidth` is the length of a 2D launch's
    /// rows, or 0.
    void adaptTo(ViewMode mode, const Buffer &buffer, std::uint64_t launchWidth, bool hasWrongCells);
    /// A 3D buffer's pages are its slices.
    void showPages(int page, int count, bool areSlices);
    void setStatistics(const QString &text);
    /// Shows `text` in place of the statistics. An empty text brings the statistics back.
    void setRemark(const QString &text, bool isError = false);
    void focusGoTo();
    void setLanes(std::optional<std::size_t> lane, std::optional<std::size_t> against);

    Radix radix() const;
    std::optional<std::size_t> lane() const;
    std::optional<std::size_t> against() const;
    bool isLogarithmic() const;
    bool marksWrong() const;
    PictureView::Options pictureOptions() const;

signals:
    void changed();
    void pageWanted(int page);
    void cellWanted(const QString &index);
    void fitWanted();

private:
    void adaptToType(const ElementType &type);

    ElementType m_type;
    Shape m_shape;
    QComboBox *m_radix;
    QComboBox *m_lane;
    QComboBox *m_against;
    QComboBox *m_colours;
    QCheckBox *m_logarithmic;
    QCheckBox *m_marks;
    QSpinBox *m_page;
    QSpinBox *m_width;
    QToolButton *m_fit;
    QLineEdit *m_goTo;
    LineLabel *m_label;
    QString m_statistics;
    bool m_hasRemark = false;
};

} // namespace kernelpad
