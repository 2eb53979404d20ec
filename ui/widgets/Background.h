#pragma once

#include "core/base/JobLane.h"

#include <QObject>

namespace kernelpad {

/// Works something out for a widget without making the window wait. Only the latest request is answered.
class Background : public QObject
{
public:
    /// A computation that may run on any thread, so it must own all the data that it reads. The function that it
    /// returns is called on the window's thread.
    using Work = std::function<std::function<void()>(const std::stop_token &)>;

    /// Starts `work`, which processes that number of `values`. If they are few, the work is done before this returns,
    /// so that a small view does not flicker.
    void run(std::uint64_t values, Work work);
    void cancel();
    bool isBusy() const { return m_isBusy; }

private:
    std::uint64_t m_latest = 0;
    bool m_isBusy = false;
    std::optional<JobLane> m_lane; ///< Created on first use, since most views never need the thread.
};

} // namespace kernelpad
