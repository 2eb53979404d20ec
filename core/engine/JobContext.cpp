#include "core/engine/JobContext.h"

namespace kernelpad {

Progress JobContext::progressOf(const std::string &what) const
{
    using std::chrono::steady_clock;
    constexpr std::chrono::milliseconds interval(100);
    return [this, what, interval,
            due = std::make_shared<steady_clock::time_point>(steady_clock::now() + interval)](double fraction) {
        if (const auto now = steady_clock::now(); now >= *due) {
            *due = now + interval;
            report(WorkProgress{what, fraction});
        }
    };
}

JobContext JobContext::progressOnly() const
{
    return {stop, [this](const JobEvent &event) {
                if (std::holds_alternative<WorkProgress>(event))
                    report(event);
            }};
}

} // namespace kernelpad
