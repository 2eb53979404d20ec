#include "core/engine/LaunchAnalyzer.h"

namespace kernelpad {
namespace {

using namespace protocol;

/// The search limits its own effort, so only a compiler that never ends comes near this.
constexpr double longestSeconds = 20;

} // namespace

LaunchAnalyzer::LaunchAnalyzer(HelperCommand command)
    : m_command(std::move(command))
{}

void LaunchAnalyzer::post(Message request)
{
    if (std::error_code error; !std::filesystem::exists(m_command.program, error))
        fail(Status::NoDevice, "{} is not installed beside kernelpad", m_command.program.filename().string());
    // One that is still busy with a request that nobody waits for any more may be so for long.
    if (!m_process || m_process->hasEnded() || m_unanswered > 2) {
        m_process = std::make_unique<WorkerProcess>(m_command);
        m_unanswered = 0;
    }
    m_process->send(std::move(request));
    ++m_unanswered;
}

/// Passes over the replies to earlier requests.
Message LaunchAnalyzer::await(const std::stop_token &stop)
{
    for (const Deadline deadline = deadlineIn(longestSeconds);;) {
        std::variant<Message, Death> answer;
        const Outcome outcome = attempt([&] { answer = m_process->receive(deadline, stop); });
        throwIfStopped(stop);
        const auto *death = std::get_if<Death>(&answer);
        if (!outcome.ok() || death) {
            m_process.reset();
            fail(Status::Crashed, "{}",
                 death                               ? i18n("the analyzer ended with ") + death->how
                 : outcome.status == Status::Timeout ? i18n("the analyzer took more than {} s", longestSeconds)
                                                     : outcome.message);
        }
        if (--m_unanswered == 0)
            return std::get<Message>(std::move(answer));
    }
}

template<typename Reply>
Reply LaunchAnalyzer::ask(Message request, const std::stop_token &stop)
{
    post(std::move(request));
    Message reply = await(stop);
    if (auto *wanted = std::get_if<Reply>(&reply))
        return std::move(*wanted);
    const auto *failed = std::get_if<Failed>(&reply);
    throw Error({Status::BadInput, failed ? failed->message : i18n("the analyzer answered out of turn"),
                 failed ? failed->diagnostics : std::vector<Diagnostic>()});
}

void LaunchAnalyzer::prepare(const Analyze &program)
{
    const std::unique_lock lock(m_mutex, std::try_to_lock);
    if (lock && std::exchange(m_prepared, program) != program)
        attempt([&] { post(Describe{program}); });
}

SourceDescription LaunchAnalyzer::describe(const Analyze &program, const std::stop_token &stop)
{
    const std::scoped_lock lock(m_mutex);
    m_prepared = program;
    if (!m_described || m_described->first != program)
        m_described = {program, ask<SourceDescription>(Describe{program}, stop)};
    return m_described->second;
}

Precompiled LaunchAnalyzer::precompile(const Analyze &program, CompileTarget target, const std::stop_token &stop)
{
    const std::scoped_lock lock(m_mutex);
    return ask<Precompiled>(Precompile{program, target}, stop);
}

CodeAnswer LaunchAnalyzer::review(const AskAboutCode &request, const std::stop_token &stop)
{
    const std::scoped_lock lock(m_mutex);
    const auto key = [](const AskAboutCode &of) { return std::tie(of.program, of.hasDoubles, of.hasHalves); };
    if (!m_reviewed || key(m_reviewed->first) != key(request))
        m_reviewed = {request, ask<CodeAnswer>(request, stop)};
    return m_reviewed->second;
}

InferredLaunch LaunchAnalyzer::infer(const Analyze &program, const LaunchQuestion &question,
                                     const std::stop_token &stop)
{
    const std::scoped_lock lock(m_mutex);
    InferredLaunch launch = ask<InferredLaunch>(Infer{program, question}, stop);
    if (launch.arguments.size() != question.arguments.size())
        fail(Status::Crashed, "the analyzer answered for another kernel");
    return launch;
}

} // namespace kernelpad
