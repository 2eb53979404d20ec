#pragma once

#include "core/helpers/analyzer/lowering/ScalarCode.h"
#include "core/notation/Column.h"

#include <memory>
#include <unordered_map>

namespace kernelpad::inference {

/// What an object holds when a trial starts.
struct TrialContents
{
    std::span<const std::byte> bytes; ///< The object's first bytes. The rest come from the formula, or are 0.
    std::int64_t size = 0;            ///< In bytes; 0 if it is as long as the kernel wants.
    ElementType type;
    std::string formula; ///< A fill in the value notation, without names.
    std::string name;
    std::uint64_t seed = 0;
};

/// One object of a trial. It has no end: pages come into being as they are touched.
class TrialMemory
{
public:
    /// Who last touched a place, and in which of the trial's intervals between barriers. Work-items count from 1.
    struct Shadow
    {
        std::uint32_t writer = 0;
        std::uint32_t written = 0;
        std::uint32_t reader = 0;
        std::uint32_t read = 0;
        Register readSite = 0;
    };
    struct Place
    {
        std::byte *bytes = nullptr;
        Shadow *shadow = nullptr; ///< Null unless the object has shadows.
    };

    /// If `grain` is given, each block of `grain` bytes has a shadow.
    TrialMemory(const TrialContents &contents, std::int64_t grain);

    /// A scalar that starts at the returned place never runs past the end of its page.
    Place at(std::int64_t offset)
    {
        if (offset / pageBytes != m_lastNumber)
            turnTo(offset / pageBytes);
        const std::int64_t within = offset % pageBytes;
        return {m_last->bytes.data() + within,
                m_last->shadows.empty() ? nullptr : &m_last->shadows[within >> m_grainBits]};
    }

    std::size_t pageCount() const { return m_pages.size(); }
    /// The sites that have read a place which nothing has written.
    std::vector<Register> unsetReads() const;
    void clear();

private:
    static constexpr std::int64_t pageBytes = 512;

    struct Page
    {
        std::array<std::byte, pageBytes + sizeof(double)> bytes{};
        std::vector<Shadow> shadows;
    };

    void turnTo(std::int64_t number);
    void fill(Page &page, std::int64_t start);

    const TrialContents *m_contents;
    int m_grainBits;
    std::vector<std::optional<notation::AnyColumn>> m_columns; ///< The compiled formula for each lane.
    std::unordered_map<std::int64_t, Page> m_pages;
    std::int64_t m_lastNumber = -1;
    Page *m_last = nullptr;
};

} // namespace kernelpad::inference
