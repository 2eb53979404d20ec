#include "core/runtimes/execution/DeviceQueue.h"

#include <cstring>

namespace kernelpad {

void DeviceMemory::enqueueUpload(EventSlot event)
{
    enqueueInput(event);
    m_isChanged = false;
}

void DeviceMemory::restore(bool hasRoom)
{
    if (!std::exchange(m_isChanged, false))
        return;
    if (m_hasSpare) {
        enqueueSpare();
        return;
    }
    stage();
    enqueueUpload(nullptr);
    m_hasSpare = guards() && m_mode != MemoryMode::Shared && hasRoom && keepSpare();
}

BytesPtr DeviceMemory::readIfChanged() const
{
    const auto bytes = m_input->span();
    std::vector<std::byte> chunk(std::min<std::size_t>(bytes.size(), 1 << 22));
    for (std::size_t offset = 0; guards() && offset < bytes.size(); offset += chunk.size()) {
        const std::size_t length = std::min(chunk.size(), bytes.size() - offset);
        read(offset, {chunk.data(), length}, nullptr);
        if (std::memcmp(chunk.data(), &bytes[offset], length) != 0) {
            auto output = std::make_shared<Bytes>(bytes.size(), Bytes::Start::Shared);
            read(0, {output->data(), output->size()}, nullptr);
            return output;
        }
    }
    return {};
}

} // namespace kernelpad
