#pragma once

#include <qcustomplot.h>

namespace kernelpad {

/// Ticks only at whole numbers, with their thousands set apart.
class CountTicker : public QCPAxisTicker
{
protected:
    double getTickStep(const QCPRange &range) override;
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale &, QChar, int) override;
};

/// For nanoseconds.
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

/// For a logarithmic axis. It has a few round ticks however short or long that is.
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

/// A label at each of 0, 1, 2 …, or at fewer if there are more than `most`.
QSharedPointer<QCPAxisTicker> categoryTicker(const QStringList &labels, int most = 16);

/// Gives the background and every axis the current theme's look.
void applyChartTheme(QCustomPlot &plot, const QFont &font);

} // namespace kernelpad
