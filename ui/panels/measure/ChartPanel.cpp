#include "ui/panels/measure/ChartPanel.h"

namespace kernelpad {

void ChartPanel::follow(const std::vector<Study> &studies, const std::function<void()> &show)
{
    connect(&m_measurements, &MeasurementStore::changed, this, [=](Study study) {
        if (std::ranges::count(studies, study) > 0)
            show();
    });
    show();
}

void ChartPanel::followStatus(const std::function<void()> &show)
{
    connect(&state(), &AppState::statusChanged, this, show);
    connect(&m_measurements, &MeasurementStore::changed, this, show);
    show();
}

} // namespace kernelpad
