#pragma once

#include <array>
#include <cstdlib>
#include <utility>

namespace kernelpad::script {

/// Small blocks of malloc's, kept for reuse. A launch makes a few short-lived tables, and a driver's threads contend
/// for malloc's lock.
class SpareBlocks
{
public:
    SpareBlocks() = default;
    SpareBlocks(const SpareBlocks &) = delete;
    SpareBlocks &operator=(const SpareBlocks &) = delete;
    ~SpareBlocks()
    {
        for (std::size_t size = 0; size < m_firsts.size(); ++size) {
            while (m_firsts[size])
                std::free(take(size));
        }
    }

    void *take(std::size_t size)
    {
        if (size >= m_firsts.size() || !m_firsts[size])
            return std::malloc(size);
        --m_count;
        void *block = m_firsts[size];
        m_firsts[size] = *static_cast<void **>(block);
        return block;
    }

    void give(void *block, std::size_t size)
    {
        if (size < sizeof(void *) || size >= m_firsts.size() || m_count == mostKept) {
            std::free(block);
            return;
        }
        ++m_count;
        *static_cast<void **>(block) = std::exchange(m_firsts[size], block);
    }

private:
    static constexpr std::size_t mostKept = 4096;

    std::array<void *, 65> m_firsts{}; ///< A free list for each size. Each block starts with the address of the next.
    std::size_t m_count = 0;
};

} // namespace kernelpad::script
