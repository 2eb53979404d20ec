#pragma once

#include "core/ipc/Messages.h"

#include <deque>
#include <map>

namespace kernelpad::protocol {

/// Carries messages over any stream of bytes. Over a Unix socket it can pass large blocks as shared memory.
/// Sending and receiving may happen on two threads, one each.
class Channel
{
public:
    Channel(Descriptor input, Descriptor output);

    int input() const { return m_input.get(); }
    void setSharesMemory(bool shares) { m_sharesMemory = shares; }
    /// Limits a sender that is not trusted. A larger message is then an error, and so is shared memory. 0 means no
    /// limit.
    void setLimit(std::uint64_t bytes) { m_limit = bytes; }

    /// Sends each large block only once. The other end keeps its copy for as long as the block exists at this end.
    void setRemembersBlocks() { m_remembers = true; }

    /// False if the other end has gone.
    bool send(Message message);
    /// Reads once, waiting if there is nothing to read. False if the other end has gone.
    bool read();
    /// The next message that has arrived whole. Throws if the stream is not this protocol.
    std::optional<Message> next();

private:
    Descriptor m_input;
    Descriptor m_output;
    bool m_sharesMemory = false;
    std::uint64_t m_limit = 0;
    bool m_remembers = false;
    std::uint64_t m_lastNumber = 0;
    /// The blocks that the other end keeps, with their numbers.
    std::map<std::weak_ptr<const Bytes>, std::uint64_t, std::owner_less<>> m_sent;
    std::map<std::uint64_t, BytesPtr> m_kept;
    std::vector<std::uint8_t> m_received;
    std::deque<Descriptor> m_descriptors;
};

} // namespace kernelpad::protocol
