#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace kernelpad {

/// One work-item's part in a request, which is what the lanes of a sub-group ask of memory together.
struct LaneAccess
{
    std::uint32_t lane = 0;
    std::uint32_t object = 0;
    std::uint64_t offset = 0; ///< In bytes. Every object is taken to start a sector, and to start in bank 0.
};

/// A model of how a GPU serves a request. It has no cache, and nothing in it is measured.
struct MemoryModel
{
    /// A cost is counted in sectors for global memory, and in passes for local memory.
    struct Cost
    {
        std::uint64_t used = 0;
        std::uint64_t least = 0; ///< The cost of the best possible access to the same amount of data.

        double ratio() const { return least == 0 ? 1 : double(used) / double(least); }
    };

    static constexpr std::uint32_t bankBytes = 4;
    /// A compute unit of a current GPU gets about 16 bytes of global memory in the cycle that a pass takes.
    static constexpr double bytesPerCycle = 16;

    std::uint32_t lanes = 32;
    std::uint32_t sectorBytes = 32;
    std::uint32_t banks = 32;

    /// Throws unless `lanes`, `sectorBytes` and `banks` are powers of two within reasonable limits.
    void validate() const;
    /// "32 lanes, 32-byte sectors, 32 banks"
    std::string text() const;

    /// In this function and the next, each lane accesses `size` bytes, and the lanes are in order.
    Cost sectorsOf(std::span<const LaneAccess> request, std::uint32_t size) const;
    /// In one pass a bank serves one word, to any number of lanes unless the access is atomic. Wide accesses are served
    /// for only some of the lanes at a time.
    Cost passesOf(std::span<const LaneAccess> request, std::uint32_t size, bool isAtomic) const;
    double cyclesOf(double sectors, double passes) const { return sectors * sectorBytes / bytesPerCycle + passes; }

    bool operator==(const MemoryModel &) const = default;
};

} // namespace kernelpad
