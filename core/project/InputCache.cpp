#include "core/project/InputCache.h"

namespace kernelpad {

InputCache::Input InputCache::get(const std::string &slot, const std::string &key, const std::function<Input()> &make)
{
    m_used.insert(slot);
    if (const auto found = m_slots.find(slot); found != m_slots.end() && found->second.first == key)
        return found->second.second;
    m_slots.erase(slot); // First, so that the old and the new need not fit in memory together.
    Input input = make();
    input.serial = ++m_lastSerial;
    m_slots[slot] = {key, input};
    return input;
}

void InputCache::dropUnused()
{
    std::erase_if(m_slots, [&](const auto &slot) { return !m_used.contains(slot.first); });
    m_used.clear();
}

std::uint64_t InputCache::bytesHeld() const
{
    std::uint64_t bytes = 0;
    for (const auto &[name, slot] : m_slots)
        bytes += slot.second.buffer.bytes->size();
    return bytes;
}

} // namespace kernelpad
