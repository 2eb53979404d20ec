#pragma once

#include <qcustomplot.h>

namespace kernelpad {

/// An axis ticker that puts ticks only at whole numbers, and labels them with thousands separators.
class CountTicker : public QCPAxisTicker
{
protected:
    double getTickStep(const QCPRange &range) override;
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale &, QChar, int) override;
};

/// An axis ticker for durations, which are given in nanoseconds.
class DurationTicker : public QCPAxisTicker
{
public:
    DurationTicker() { setTickCount(4); }

protected:
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale &, QChar, int) override;
    QVector<QString> createLabelVector(const QVector<double> &ticks, const QLocale &locale, QChar format,
                                       int precision) override;

private:
    double m_step = 0;
};

/// A ticker for a logarithmic axis. It puts a few ticks at round values, however narrow or wide the range is.
class LogTicker : public QCPAxisTicker
{
public:
    explicit LogTicker(std::function<QString(double)> label)
        : m_label(std::move(label))
    {}

    void generate(const QCPRange &range, const QLocale &, QChar, int, QVector<double> &ticks, QVector<double> *subTicks,
                  QVector<QString> *labels) override;

private:
    std::function<QString(double)> m_label;
};

/// A ticker that puts the labels at 0, 1, 2 and so on. If there are more than `most` labels, it skips some.
QSharedPointer<QCPAxisTicker> categoryTicker(const QStringList &labels, int most = 16);

/// Gives the background and every axis the current theme's look.
void applyChartTheme(QCustomPlot &plot, const QFont &font);

} // namespace kernelpad
