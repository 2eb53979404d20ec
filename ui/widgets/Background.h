#pragma once

#include "core/base/JobLane.h"

#include <QObject>

namespace kernelpad {

/// Works something out for a widget without making the window wait. Only the latest request is answered.
class Background : public QObject
{
public:
    /// Runs on any thread, so it owns all that it reads. What it returns is called on the window's thread.
    using Work = std::function<std::function<void()>(const std::stop_token &)>;

    /// Work on few `values` is done before this returns, which spares a small view a flicker.
    void run(std::uint64_t values, Work work);
    void cancel();
    bool isBusy() const { return m_isBusy; }

private:
    std::uint64_t m_latest = 0;
    bool m_isBusy = false;
    std::optional<JobLane> m_lane; ///< Most views never need the thread.
};

} // namespace kernelpad
