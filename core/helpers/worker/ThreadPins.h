#pragma once

#include <vector>

namespace kernelpad {

/// Gives each of a CPU driver's threads a core of its own. Linux often wakes two of them on one core and leaves them
/// there for a second or more, which makes a short kernel twice as slow in some spells as in others.
class ThreadPins
{
public:
    /// Made before the driver is loaded, to tell its threads from the others.
    ThreadPins();

    /// Takes the threads that have appeared since, if they are `count` and as many as there are cores.
    void adopt(std::size_t count);

    /// PoCL compiles on those threads too, and workers that compile side by side need them free.
    void setPinned(bool isPinned);

private:
    std::vector<int> m_earlier;
    std::vector<int> m_threads;
    std::vector<int> m_cores;
    bool m_isPinned = false;
};

} // namespace kernelpad
