#pragma once

#include "core/features/compiled/CompiledCode.h"
#include "ui/widgets/ChartView.h"

namespace kernelpad {

/// The occupancy that the kernel would have with each group size.
class OccupancyChart : public ChartView
{
    Q_OBJECT

public:
    explicit OccupancyChart(QWidget *parent = nullptr);

    /// `code` may be null.
    void setCode(CompiledCodePtr code);
    /// The sizes that the chart shows, each with its occupancy.
    std::vector<std::pair<std::uint64_t, Occupancy>> points() const;

private:
    void draw() override;

    CompiledCodePtr m_code;
};

} // namespace kernelpad
