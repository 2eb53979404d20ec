#pragma once

#include "core/model/Buffer.h"

#include <functional>
#include <map>
#include <set>

namespace kernelpad {

/// Keeps the buffers of the latest plan, so that only those whose recipe changed are made again. Not thread-safe.
class InputCache
{
public:
    struct Input
    {
        Buffer buffer;
        std::vector<std::string> notes;
        std::uint64_t serial = 0; ///< Stands for these contents in other keys.
    };

    /// `key` must cover everything that `make` reads.
    Input get(const std::string &slot, const std::string &key, const std::function<Input()> &make);
    /// Drops the slots that were not asked for since the last call.
    void dropUnused();
    std::uint64_t bytesHeld() const;

private:
    std::map<std::string, std::pair<std::string, Input>> m_slots;
    std::set<std::string> m_used;
    std::uint64_t m_lastSerial = 0;
};

} // namespace kernelpad
