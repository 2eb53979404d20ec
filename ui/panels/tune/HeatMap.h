#pragma once

#include "core/features/tune/Tuning.h"
#include "ui/widgets/ChartView.h"

namespace kernelpad {

/// A heat map of a sweep over two of its swept names. Each cell shows the best configuration with that pair of values.
class HeatMap : public ChartView
{
    Q_OBJECT

public:
    explicit HeatMap(QWidget *parent = nullptr);

    /// The swept names. A local size of several dimensions gives one name for each dimension.
    static QStringList namesOf(const Space &space);

    /// The indexes into namesOf(), sorted so that the name with the most values comes first.
    static std::vector<int> byValueCount(const Space &space);

    /// `across` and `up` are the indexes into namesOf() for the horizontal and the vertical axis; `up` may be -1.
    void setTuning(TuningPtr tuning, int across, int up);

private:
    void draw() override;
    void drawCell(QPointF at, const Trial &trial, double slowest, bool hasRoom);

    TuningPtr m_tuning;
    std::array<int, 2> m_names{0, -1};
};

} // namespace kernelpad
