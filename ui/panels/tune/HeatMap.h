#pragma once

#include "core/features/tune/Tuning.h"
#include "ui/widgets/ChartView.h"

namespace kernelpad {

/// A sweep by two of its names. Each cell is the best configuration that has its two values.
class HeatMap : public ChartView
{
    Q_OBJECT

public:
    explicit HeatMap(QWidget *parent = nullptr);

    /// The sweep's names, with a local size of several dimensions taken apart.
    static QStringList namesOf(const Space &space);

    /// The positions among those, that of the name with the most values first.
    static std::vector<int> byValueCount(const Space &space);

    /// `across` and `up` are positions among those; `up` may be -1.
    void setTuning(TuningPtr tuning, int across, int up);

private:
    void draw() override;
    void drawCell(QPointF at, const Trial &trial, double slowest, bool hasRoom);

    TuningPtr m_tuning;
    std::array<int, 2> m_names{0, -1};
};

} // namespace kernelpad
