#pragma once

#include "app/Report.h"

namespace kernelpad {

/// The socket to the Python package, which is the standard input.
///
/// A message is a line of JSON, and may carry file descriptors of shared memory. The arrays of a reply are listed in
/// its key `arrays`. A large one comes as a descriptor, and the bytes of any other follow the line.
class PackageLink
{
public:
    struct Request
    {
        Json json;
        std::vector<Descriptor> blocks;
    };

    using Arrays = std::vector<std::pair<std::string, Buffer>>;

    PackageLink();

    int descriptor() const { return m_socket.get(); }
    /// Waits for it. Returns nothing once the package has gone, or a signal has come.
    std::optional<Request> receive();
    void send(Json reply, const Arrays &arrays);

private:
    Descriptor m_socket;
};

} // namespace kernelpad
