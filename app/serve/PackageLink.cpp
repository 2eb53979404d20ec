#include "app/serve/PackageLink.h"

#include "core/base/UserJson.h"
#include "core/formats/NpyHeader.h"
#include "core/formats/Packed.h"
#include "core/ipc/Sockets.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kernelpad {

PackageLink::PackageLink()
    : m_socket(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3))
{
    if (struct stat status{}; ::fstat(m_socket.get(), &status) != 0 || !S_ISSOCK(status.st_mode))
        fail(Status::BadInput, "this subcommand is only for the Python package; see the manual's page on Python");
}

std::optional<PackageLink::Request> PackageLink::receive()
{
    std::string line;
    std::deque<Descriptor> blocks;
    while (!line.ends_with('\n')) {
        std::array<char, 1 << 16> piece;
        pollfd source{m_socket.get(), POLLIN, 0}; // Unlike a read, this ends when a signal comes.
        const ssize_t count =
            ::poll(&source, 1, -1) < 0
                ? -1
                : protocol::readSome(m_socket.get(), std::as_writable_bytes(std::span(piece)), &blocks);
        if (count <= 0)
            return {};
        line.append(piece.data(), count);
    }
    Request request{explainingJsonErrors("the request is damaged", [&] { return parseShallow(line); })};
    std::ranges::move(blocks, std::back_inserter(request.blocks));
    return request;
}

void PackageLink::send(Json reply, const Arrays &arrays)
{
    std::vector<int> blocks;
    std::string inlined;
    Json &listed = reply["arrays"] = Json::array();
    for (const auto &[name, buffer] : arrays) {
        const bool isShared = packedSize(buffer.type) == buffer.type.size && blocks.size() < protocol::maxDescriptors
                              && buffer.bytes->descriptor();
        if (isShared)
            blocks.push_back(buffer.bytes->descriptor().get());
        else
            writePacked(buffer, [&](std::string_view piece) { inlined += piece; }, {}, {});
        const std::string header = NpyHeader::textFor(buffer);
        listed.push_back({name, trimmed(std::string_view(header).substr(header.find("{'descr'"))), isShared});
    }
    const std::string message = lineOf(reply) + inlined;
    protocol::writeAll(m_socket.get(), std::as_bytes(std::span(message)), blocks);
}

} // namespace kernelpad
