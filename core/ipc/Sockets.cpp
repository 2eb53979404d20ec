#include "core/ipc/Sockets.h"

#include "core/model/Scalar.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace kernelpad::protocol {
namespace {

struct ControlBuffer
{
    alignas(cmsghdr) std::array<char, CMSG_SPACE(maxDescriptors * sizeof(int))> bytes{};
};

} // namespace

bool writeAll(int stream, std::span<const std::byte> bytes, std::span<const int> descriptors)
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
        ssize_t count = ::sendmsg(stream, &packet, MSG_NOSIGNAL);
        if (count < 0 && errno == ENOTSOCK)
            count = ::write(stream, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            bytes = bytes.subspan(count);
            descriptors = {};
        }
    }
    return true;
}

ssize_t readSome(int stream, std::span<std::byte> room, std::deque<Descriptor> *descriptors)
{
    iovec part{room.data(), room.size()};
    ControlBuffer control;
    msghdr packet{.msg_iov = &part,
                  .msg_iovlen = 1,
                  .msg_control = control.bytes.data(),
                  .msg_controllen = descriptors ? control.bytes.size() : 0};
    const ssize_t count = ::recvmsg(stream, &packet, MSG_CMSG_CLOEXEC);
    if (count < 0 && errno == ENOTSOCK)
        return ::read(stream, room.data(), room.size());
    for (cmsghdr *rights = CMSG_FIRSTHDR(&packet); count > 0 && descriptors && rights;
         rights = CMSG_NXTHDR(&packet, rights)) {
        const auto *numbers = reinterpret_cast<const std::byte *>(CMSG_DATA(rights));
        for (std::size_t at = 0; rights->cmsg_type == SCM_RIGHTS && CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int))
            descriptors->emplace_back(loadAs<int>(numbers + at));
    }
    return count;
}

} // namespace kernelpad::protocol
