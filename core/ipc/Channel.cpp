#include "core/ipc/Channel.h"

#include "core/base/Log.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

// A frame is a Header, a BlockHeader for each block that is dropped and for each of the message's, the encoded message,
// and the bytes of the inline blocks.
namespace kernelpad::protocol {
namespace {

constexpr std::uint32_t magic = 0x4441504B; // "KPAD"
/// Linux passes up to 253 at once.
constexpr std::size_t maxDescriptors = 250;
/// Without its blocks. Decoded, it takes many times the room.
constexpr std::size_t largestUntrustedMessage = std::size_t{16} << 20;

struct Header
{
    std::uint32_t magic;
    std::uint32_t version;
    std::uint32_t blockCount;
    std::uint32_t messageSize;
    std::uint64_t inlineSize;
};

/// Kept is Inline for a block that later messages may recall by its number, until it is dropped.
enum class Transport : std::uint64_t { Absent, Inline, Shared, Kept, Recalled, Dropped };

constexpr std::size_t smallestKept = 1024;

struct BlockHeader
{
    Transport transport;
    std::uint64_t size;
    std::uint64_t number = 0;
};

struct ControlBuffer
{
    alignas(cmsghdr) std::array<char, CMSG_SPACE(maxDescriptors * sizeof(int))> bytes{};
};

void logMessage(std::string_view verb, Message &message, std::size_t encodedSize)
{
    if (!isLogging())
        return;
    std::uint64_t blockBytes = 0;
    for (const BytesPtr *block : blocksOf(message))
        blockBytes += *block ? (*block)->size() : 0;
    logEvent("message", "{} {}, {} bytes and {} in blocks", verb, messageName(message), encodedSize, blockBytes);
}

void require(bool condition)
{
    if (!condition)
        fail(Status::Crashed, "the other end sent something that is not Kernelpad's protocol");
}

} // namespace

Channel::Channel(Descriptor input, Descriptor output)
    : m_input(std::move(input))
    , m_output(std::move(output))
{}

bool Channel::send(Message message)
{
    const std::vector<std::uint8_t> encoded = encode(message);
    logMessage("sent", message, encoded.size());
    Header header{magic, version, 0, static_cast<std::uint32_t>(encoded.size()), 0};
    std::vector<BlockHeader> blocks;
    std::vector<int> descriptors;
    std::vector<std::span<const std::byte>> inlined;
    std::erase_if(m_sent, [&](const auto &sent) {
        const bool isGone = sent.first.expired();
        if (isGone)
            blocks.push_back({Transport::Dropped, 0, sent.second});
        return isGone;
    });
    for (const BytesPtr *place : blocksOf(message)) {
        const Bytes *bytes = place->get();
        if (!bytes) {
            blocks.push_back({Transport::Absent, 0});
        } else if (m_sharesMemory && descriptors.size() < maxDescriptors && bytes->descriptor()) {
            blocks.push_back({Transport::Shared, bytes->size()});
            descriptors.push_back(bytes->descriptor().get());
        } else if (const auto sent = m_sent.find(*place); sent != m_sent.end()) {
            blocks.push_back({Transport::Recalled, bytes->size(), sent->second});
        } else {
            const bool isKept = m_remembers && bytes->size() >= smallestKept;
            blocks.push_back({isKept ? Transport::Kept : Transport::Inline, bytes->size(),
                              isKept ? m_sent[*place] = ++m_lastNumber : 0});
            inlined.push_back(bytes->span());
            header.inlineSize += bytes->size();
        }
    }
    header.blockCount = static_cast<std::uint32_t>(blocks.size());
    bool sent = write(std::as_bytes(std::span(&header, 1)), descriptors) && write(std::as_bytes(std::span(blocks)))
                && write(std::as_bytes(std::span(encoded)));
    for (const auto bytes : inlined)
        sent = sent && write(bytes);
    return sent;
}

bool Channel::write(std::span<const std::byte> bytes, std::span<const int> descriptors)
{
    while (!bytes.empty()) {
        iovec part{const_cast<std::byte *>(bytes.data()), bytes.size()};
        ControlBuffer control;
        msghdr packet{.msg_iov = &part, .msg_iovlen = 1};
        if (!descriptors.empty()) {
            packet.msg_control = control.bytes.data();
            packet.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
            cmsghdr *rights = CMSG_FIRSTHDR(&packet);
            rights->cmsg_level = SOL_SOCKET;
            rights->cmsg_type = SCM_RIGHTS;
            rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
            std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
        }
        ssize_t count = ::sendmsg(m_output.get(), &packet, MSG_NOSIGNAL);
        if (count < 0 && errno == ENOTSOCK)
            count = ::write(m_output.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            bytes = bytes.subspan(count);
            descriptors = {};
        }
    }
    return true;
}

bool Channel::read()
{
    std::array<std::uint8_t, 65536> chunk;
    iovec part{chunk.data(), chunk.size()};
    ControlBuffer control;
    msghdr packet{.msg_iov = &part,
                  .msg_iovlen = 1,
                  .msg_control = control.bytes.data(),
                  .msg_controllen = m_limit > 0 ? 0 : control.bytes.size()};
    ssize_t count = ::recvmsg(m_input.get(), &packet, MSG_CMSG_CLOEXEC);
    if (count < 0 && errno == ENOTSOCK) {
        count = ::read(m_input.get(), chunk.data(), chunk.size());
    } else if (count > 0) {
        for (cmsghdr *rights = CMSG_FIRSTHDR(&packet); rights; rights = CMSG_NXTHDR(&packet, rights)) {
            const auto *numbers = reinterpret_cast<const std::byte *>(CMSG_DATA(rights));
            for (std::size_t at = 0; rights->cmsg_type == SCM_RIGHTS && CMSG_LEN(at) < rights->cmsg_len;
                 at += sizeof(int))
                m_descriptors.emplace_back(loadAs<int>(numbers + at));
        }
    }
    if (count > 0)
        m_received.insert(m_received.end(), chunk.begin(), chunk.begin() + count);
    return count > 0 || (count < 0 && errno == EINTR);
}

std::optional<Message> Channel::next()
{
    if (m_received.size() < sizeof(Header))
        return {};
    const std::span<const std::byte> received = std::as_bytes(std::span(m_received));
    const auto header = loadAs<Header>(received.data());
    if (header.magic != magic) {
        const std::string start =
            printable({reinterpret_cast<const char *>(received.data()), std::min<std::size_t>(received.size(), 60)});
        fail(Status::Crashed, "the other end sent something that is not Kernelpad's protocol: '{}'", trimmed(start));
    }
    if (header.version != version)
        fail(Status::NoDevice, "the other end speaks protocol {}, and this one {}: install one version", header.version,
             version);
    const std::size_t messageStart = sizeof(Header) + header.blockCount * sizeof(BlockHeader);
    const std::size_t inlineStart = messageStart + header.messageSize;
    require(m_limit == 0 || (inlineStart <= largestUntrustedMessage && header.inlineSize <= m_limit));
    if (received.size() < inlineStart || received.size() - inlineStart < header.inlineSize)
        return {};

    Message message = decode(std::span(m_received).subspan(messageStart, header.messageSize));
    const std::vector<BytesPtr *> places = blocksOf(message);
    auto place = places.begin();
    auto inlined = received.subspan(inlineStart, header.inlineSize);
    for (std::size_t index = 0; index < header.blockCount; ++index) {
        const auto block = loadAs<BlockHeader>(received.data() + sizeof(Header) + index * sizeof(BlockHeader));
        if (block.transport == Transport::Dropped) {
            m_kept.erase(block.number);
            continue;
        }
        require(place != places.end());
        BytesPtr &bytes = **place++;
        if (block.transport == Transport::Shared) {
            require(!m_descriptors.empty());
            bytes = std::make_shared<Bytes>(m_descriptors.front(), block.size);
            m_descriptors.pop_front();
        } else if (block.transport == Transport::Recalled) {
            require(m_kept.contains(block.number));
            bytes = m_kept[block.number];
        } else if (block.transport != Transport::Absent) {
            require(block.size <= inlined.size());
            bytes = std::make_shared<Bytes>(inlined.first(block.size));
            inlined = inlined.subspan(block.size);
        }
        if (block.transport == Transport::Kept) {
            require(m_limit == 0);
            m_kept[block.number] = bytes;
        }
    }
    require(place == places.end());
    logMessage("received", message, header.messageSize);
    m_received.erase(m_received.begin(),
                     m_received.begin() + static_cast<std::ptrdiff_t>(inlineStart + header.inlineSize));
    return message;
}

} // namespace kernelpad::protocol
