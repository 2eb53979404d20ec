#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace kernelpad::tracer {

/// Holds a Cell for each word of memory that has been touched, so its size follows the accesses and not the buffers. In
/// a page where part of a word was accessed, there is a Cell for each byte.
template<typename Cell>
class Shadow
{
public:
    /// Calls `visit(cell, offset, size)` for each cell of the range.
    template<typename Visit>
    void visit(std::uint32_t object, std::uint64_t offset, std::uint64_t size, Visit visit)
    {
        const bool isWhole = (offset | size) % wordBytes == 0;
        for (const std::uint64_t end = offset + size; offset < end;) {
            std::vector<Cell> &cells = pageAt(std::uint64_t{object} << objectShift | offset / pageBytes, isWhole);
            const std::uint32_t step = cells.size() == pageBytes ? 1 : wordBytes;
            do
                visit(cells[offset % pageBytes / step], offset, step);
            while ((offset += step) < end && offset % pageBytes != 0);
        }
    }

    /// Calls `visit(cell, object, offset, size)` for every cell that exists, whether it was touched or not.
    template<typename Visit>
    void forEach(Visit visit) const
    {
        for (const auto &[key, cells] : m_pages) {
            const auto step = static_cast<std::uint32_t>(pageBytes / cells.size());
            const std::uint64_t start = key % (std::uint64_t{1} << objectShift) * pageBytes;
            for (std::size_t at = 0; at < cells.size(); ++at)
                visit(cells[at], static_cast<std::uint32_t>(key >> objectShift), start + at * step, step);
        }
    }

    std::uint64_t bytesHeld() const { return m_cellCount * sizeof(Cell) + m_pages.size() * pageOverhead; }

private:
    static constexpr std::uint32_t wordBytes = 4;
    static constexpr std::uint64_t pageBytes = 64;
    static constexpr int objectShift = 42;
    static constexpr std::uint64_t pageOverhead = 80;

    std::vector<Cell> &pageAt(std::uint64_t key, bool isWhole)
    {
        if (!m_last || key != m_lastKey)
            m_last = &m_pages[m_lastKey = key];
        if (const std::size_t wanted = isWhole ? pageBytes / wordBytes : pageBytes; m_last->size() < wanted) {
            std::vector<Cell> finer(wanted);
            for (std::size_t at = 0; at < wanted && !m_last->empty(); ++at)
                finer[at] = (*m_last)[at / wordBytes];
            m_cellCount += wanted - m_last->size();
            *m_last = std::move(finer);
        }
        return *m_last;
    }

    std::unordered_map<std::uint64_t, std::vector<Cell>> m_pages;
    std::vector<Cell> *m_last = nullptr;
    std::uint64_t m_lastKey = 0;
    std::uint64_t m_cellCount = 0;
};

} // namespace kernelpad::tracer
