#include "core/helpers/analyzer/AnalyzerServer.h"

#include "core/helpers/analyzer/Compilations.h"
#include "core/helpers/analyzer/Hints.h"
#include "core/helpers/analyzer/Layouts.h"
#include "core/helpers/analyzer/Symbols.h"
#include "core/ipc/Spawn.h"
#include "core/languages/cuda/CudaLanguage.h"

namespace kernelpad {
namespace {

CodeAnswer answerAboutCode(const protocol::AskAboutCode &request)
{
    if (request.question.kind == CodeQuestion::Kind::Complete)
        return {.symbols = completionsFor(request)};
    const ParsedSource source(request);
    if (request.question.kind == CodeQuestion::Kind::Describe)
        return {.symbols = describeAt(source, request.question.place)};
    return {source.diagnostics(), hintsFor(source, request), outlineOf(source)};
}

void useTermsOf(const protocol::Message &request)
{
    std::visit(
        [](const auto &message) {
            if constexpr (requires { message.program.options; })
                useTerms(languageOf({.options = message.program.options}).terms());
        },
        request);
}

protocol::Message answer(const protocol::Message &request)
{
    protocol::Message reply;
    const Outcome outcome = attempt([&] {
        useTermsOf(request);
        if (const auto *analyze = std::get_if<protocol::Analyze>(&request))
            reply = isCuda(analyze->options) ? layoutsOfCudaArguments(*analyze)
                                             : layoutsOfArguments(TranslationUnit(*analyze), analyze->kernels);
        else if (const auto *compilation = std::get_if<protocol::Precompile>(&request))
            reply = precompile(*compilation);
        else if (const auto *question = std::get_if<protocol::AskAboutCode>(&request))
            reply = answerAboutCode(*question);
        else if (const auto *describe = std::get_if<protocol::Describe>(&request))
            reply = describeSource(describe->program);
        else if (const auto *infer = std::get_if<protocol::Infer>(&request))
            reply = inferLaunch(*infer);
        else
            fail(Status::Crashed, "the analyzer was sent a message that is not for it");
    });
    return outcome.ok() ? reply : protocol::Failed::of(outcome);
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
