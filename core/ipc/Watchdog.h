#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

namespace kernelpad::protocol {

/// Kills a process group whose processes together take too much memory, or are too many. A resource limit would hold
/// for each process alone, and would count the address space that drivers only reserve.
class Watchdog
{
public:
    /// The watchdog must be stopped before the leader is waited for, because another process may then get the same id.
    Watchdog(int leader, std::uint64_t memoryLimit);

    /// Returns the reason if it has killed the processes, and otherwise an empty text.
    std::string stop();

private:
    void watch(const std::stop_token &quit);

    int m_leader;
    std::uint64_t m_memoryLimit;
    std::string m_reason;
    std::jthread m_thread;
};

} // namespace kernelpad::protocol
