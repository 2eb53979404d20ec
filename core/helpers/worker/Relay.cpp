#include "core/helpers/worker/Relay.h"

#include "core/ipc/Bubblewrap.h"
#include "core/ipc/WorkerProcess.h"

#include <unistd.h>

namespace kernelpad {

using namespace protocol;

void relayToConfined(const Confine &request, Channel &channel)
{
    HelperCommand command(executablePath());
    command.variables = request.variables;
    command.memoryLimit = request.memoryLimit;
    if (!request.sandboxedFor.empty())
        command = within(i18n("there is no sandbox on the remote machine"),
                         [&] { return sandboxed(command, request.sandboxedFor, {}, {}); });
    WorkerProcess confined(command);
    channel.send(Done());

    std::thread([&] {
        attempt([&] {
            do {
                while (auto message = channel.next())
                    confined.send(std::move(*message));
            } while (channel.read());
        });
        ::_exit(0);
    }).detach();
    const Outcome outcome = attempt([&] {
        for (;;) {
            auto answer = confined.receive(Deadline::max());
            if (const auto *death = std::get_if<Death>(&answer))
                fail(Status::Crashed, "the kernel or its compiler crashed ({})", death->text());
            if (!channel.send(std::get<Message>(std::move(answer))))
                return;
        }
    });
    channel.send(Failed{Status::Crashed, outcome.message});
    ::_exit(1);
}

} // namespace kernelpad
