#pragma once

#include <vector>

namespace kernelpad {

/// Gives each of a CPU driver's threads a core of its own. Linux often wakes two of them on one core and leaves them
/// there for a second or more, during which a short kernel is twice as slow.
class ThreadPins
{
public:
    /// Construct this before the driver is loaded, so that it can tell the driver's threads from the others.
    ThreadPins();

    /// Takes charge of the threads that have started since construction, if there are exactly `count` of them and as
    /// many cores.
    void adopt(std::size_t count);

    /// Pin the threads only for timing. PoCL also compiles on them, and workers that compile side by side need them
    /// unpinned.
    void setPinned(bool isPinned);

private:
    std::vector<int> m_earlier;
    std::vector<int> m_threads;
    std::vector<int> m_cores;
    bool m_isPinned = false;
};

} // namespace kernelpad
