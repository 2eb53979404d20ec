#include "core/analyzer/AnalyzerServer.h"

#include "core/analyzer/Layouts.h"
#include "core/protocol/WorkerProcess.h"

namespace kernelpad {
namespace {

protocol::Message answer(const protocol::Message &request)
{
    protocol::Message reply;
    const Outcome outcome = attempt([&] {
        const auto *analyze = std::get_if<protocol::Analyze>(&request);
        if (!analyze)
            fail(Status::Crashed, "the analyzer was sent a message that is not for it");
        reply = layoutsOfArguments(TranslationUnit(*analyze), analyze->kernels);
    });
    return outcome.ok() ? reply : protocol::Failed{outcome.status, outcome.message};
}

} // namespace

int serveAnalyses()
{
    protocol::Channel channel = protocol::becomeHelper();
    return exitCode(attempt([&] {
                        while (channel.read()) {
                            while (const auto request = channel.next())
                                channel.send(answer(*request));
                        }
                    }).status);
}

} // namespace kernelpad
