#include "core/ipc/Channel.h"

#include "core/base/Log.h"
#include "core/ipc/Sockets.h"

#include <array>

// A frame is a Header, a BlockHeader for each block that is dropped and for each of the message's, the encoded message,
// and the bytes of the inline blocks.
namespace kernelpad::protocol {
namespace {

constexpr std::uint32_t magic = 0x4441504B; // "KPAD"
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
    bool sent = writeAll(m_output.get(), std::as_bytes(std::span(&header, 1)), descriptors)
                && writeAll(m_output.get(), std::as_bytes(std::span(blocks)))
                && writeAll(m_output.get(), std::as_bytes(std::span(encoded)));
    for (const auto bytes : inlined)
        sent = sent && writeAll(m_output.get(), bytes);
    return sent;
}

bool Channel::read()
{
    std::array<std::uint8_t, 65536> chunk;
    const ssize_t count =
        readSome(m_input.get(), std::as_writable_bytes(std::span(chunk)), m_limit > 0 ? nullptr : &m_descriptors);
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
