#include "core/engine/python/PythonSession.h"

#include "core/engine/python/PythonProcess.h"
#include "core/formats/NpyHeader.h"
#include "core/formats/Packed.h"
#include "core/languages/Expansion.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// Earlier results serve a sweep and Undo. The latest is kept whatever its size.
constexpr std::size_t mostResults = 32;
constexpr std::uint64_t mostResultBytes = std::uint64_t{256} << 20;

std::string npyOf(const Buffer &buffer, const std::stop_token &stop)
{
    std::string npy = NpyHeader::textFor(buffer);
    writePacked(buffer, [&](std::string_view piece) { npy += piece; }, stop, {});
    return npy;
}

/// Equal for equal contents, whichever plan has made them.
std::string keyOfContents(const Symbol &symbol)
{
    if (const Number *number = std::get_if<Number>(&symbol))
        return format("{} {}", number->index(), formatNumber(*number));
    const auto &buffer = std::get<Buffer>(symbol);
    const std::string_view bytes(reinterpret_cast<const char *>(buffer.bytes->data()), buffer.bytes->size());
    return format("{} {} {}", buffer.type.key(), formatShape(buffer.shape), std::hash<std::string_view>()(bytes));
}

} // namespace

std::string usualInterpreter()
{
    for (const char *variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        const fs::path environment = environmentVariable(variable);
        if (std::error_code error; !environment.empty() && fs::exists(environment / "bin/python", error))
            return environment / "bin/python";
    }
    return "python3";
}

class PythonSession::Functions : public PythonFunctions
{
public:
    Functions(PythonSession &session, const Project &project, const PythonPolicy &policy, std::stop_token stop,
              std::function<void(std::string)> showWork)
        : m_session(session)
        , m_project(project)
        , m_policy(policy)
        , m_stop(std::move(stop))
        , m_showWork(std::move(showWork))
    {}

    Signature signatureOf(const PythonFunction &function) override
    {
        const std::scoped_lock lock(m_session.m_mutex);
        const std::string key = versionOf(function.file) + function.name;
        if (!m_session.m_signatures.contains(key)) {
            const nlohmann::json reply = ask(function, key, {}).head;
            Signature signature{.line = reply.at("line"), .version = versionOf(function.file)};
            for (const nlohmann::json &parameter : reply.at("parameters"))
                signature.parameters.push_back({parameter.at(0), parameter.at(1)});
            m_session.m_signatures[key] = std::move(signature);
        }
        return m_session.m_signatures.at(key);
    }

    ResultPtr call(const PythonFunction &function, const std::map<std::string, Symbol> &arguments) override
    {
        const std::scoped_lock lock(m_session.m_mutex);
        std::string key = format("{}{} {}", versionOf(function.file), function.name, m_project.setup.seed);
        for (const auto &[name, symbol] : arguments)
            key += format("\n{} = {}", name, keyOfContents(symbol));
        const auto known = std::ranges::find(m_session.m_results, key, [](const auto &entry) { return entry.first; });
        ResultPtr result = known == m_session.m_results.end() ? compute(function, key, arguments) : known->second;
        m_session.remember(key, result);
        return result;
    }

private:
    ResultPtr compute(const PythonFunction &function, const std::string &key,
                      const std::map<std::string, Symbol> &arguments)
    {
        requirePermission(function); // Before large inputs are copied.
        PythonProcess::Message request{{{"seed", m_project.setup.seed}, {"numbers", nlohmann::json::object()}}};
        for (const auto &[name, symbol] : arguments) {
            if (const Number *number = std::get_if<Number>(&symbol))
                request.head["numbers"][name] = {std::holds_alternative<double>(*number), formatNumber(*number)};
            else
                request.arrays[name] = npyOf(std::get<Buffer>(symbol), m_stop);
        }
        PythonProcess::Message reply = ask(function, key, std::move(request));
        return std::make_shared<const Result>(Result{std::move(reply.arrays), m_session.m_process->takePrinted()});
    }

    const std::string &textOf(const fs::path &file)
    {
        if (!m_texts.contains(file))
            m_texts[file] = m_project.headers.contains(file) ? m_project.headers.at(file)
                                                             : TextFile::read(file, maxSourceBytes).text;
        return m_texts.at(file);
    }

    std::string versionOf(const fs::path &file)
    {
        if (m_policy.calls == PythonPolicy::Calls::Never)
            fail(Status::BadInput, "a lab and a submission never run Python");
        if (!std::exchange(m_hasLookedAtFiles, true))
            m_session.forgetIfOutdated(m_policy.interpreter.empty() ? usualInterpreter() : m_policy.interpreter);
        return format("{} {} {} ", m_session.m_generation, file.string(), std::hash<std::string>()(textOf(file)));
    }

    void requirePermission(const PythonFunction &function) const
    {
        const std::string name = function.file.filename();
        if (m_policy.calls == PythonPolicy::Calls::AlreadyMade)
            throw Error({.status = Status::Refused,
                         .message = i18n("{}() in {} is called when you run the kernel", function.name, name),
                         .kind = FailureKind::AwaitsPython});
        if (m_policy.calls == PythonPolicy::Calls::OfTrustedFiles && !m_policy.trustedFiles.contains(function.file))
            throw Error({.status = Status::Refused,
                         .message = i18n("this project runs the Python file {}, which can do anything that you can. "
                                         "Run it only if you trust where it came from",
                                         name),
                         .kind = FailureKind::UntrustedPython,
                         .argument = function.file});
    }

    /// A plan asks for a value several times, so a failure is remembered. The next plan tries again, since the user may
    /// have installed what was missing.
    PythonProcess::Message ask(const PythonFunction &function, const std::string &key, PythonProcess::Message request)
    {
        requirePermission(function);
        PythonProcess::Message reply;
        Outcome &outcome = m_failures[key];
        if (outcome.ok())
            outcome = attempt([&] { reply = exchange(function, std::move(request)); });
        if (!outcome.ok())
            throw Error(outcome);
        return reply;
    }

    PythonProcess::Message exchange(const PythonFunction &function, PythonProcess::Message request)
    {
        std::unique_ptr<PythonProcess> process = std::move(m_session.m_process); // It ends if it fails or is stopped.
        if (std::exchange(m_session.m_processFolder, function.file.parent_path()) != function.file.parent_path()
            || !process)
            process = std::make_unique<PythonProcess>(m_session.m_interpreter);
        request.head["file"] = validUtf8(function.file.string());
        request.head["text"] = validUtf8(textOf(function.file));
        request.head["function"] = validUtf8(function.name);
        m_showWork(i18n("running {}() in Python", function.name));
        PythonProcess::Message reply = process->ask(std::move(request), m_stop);
        m_showWork({});
        m_session.m_process = std::move(process);
        for (const std::string file : reply.head.at("read")) {
            if (!m_session.m_readFiles.contains(file))
                m_session.m_readFiles[file] = fileStamp(file);
        }
        if (reply.head.contains("error"))
            throw explain(function, reply.head);
        return reply;
    }

    Error explain(const PythonFunction &function, const nlohmann::json &reply) const
    {
        const std::string cause = shortened(printable(reply.at("error").get<std::string>()), 600);
        const int line = reply.at("line");
        const std::string name = function.file.filename();
        Outcome outcome{Status::BadInput, line > 0 ? i18n("{}, line {}: {}", name, line, cause) : cause};
        if (line > 0)
            outcome.diagnostics.push_back({.file = function.file, .line = line, .message = cause});
        if (const std::string printed = m_session.m_process->takePrinted(); !printed.empty())
            outcome.diagnostics.push_back({.severity = Severity::Note, .message = i18n("Python printed: ") + printed});
        return Error(std::move(outcome));
    }

    PythonSession &m_session;
    const Project &m_project;
    const PythonPolicy &m_policy;
    std::stop_token m_stop;
    std::function<void(std::string)> m_showWork;
    bool m_hasLookedAtFiles = false;
    std::map<fs::path, std::string> m_texts;
    std::map<std::string, Outcome> m_failures;
};

PythonSession::PythonSession() = default;
PythonSession::~PythonSession() = default;

std::unique_ptr<PythonFunctions> PythonSession::functionsFor(const Project &project, const PythonPolicy &policy,
                                                             std::stop_token stop,
                                                             std::function<void(std::string)> showWork)
{
    return std::make_unique<Functions>(*this, project, policy, std::move(stop), std::move(showWork));
}

void PythonSession::forgetIfOutdated(const std::string &interpreter)
{
    const auto isAsRead = [](const auto &file) { return fileStamp(file.first) == file.second; };
    if (std::exchange(m_interpreter, interpreter) == interpreter && std::ranges::all_of(m_readFiles, isAsRead))
        return;
    ++m_generation;
    m_process.reset();
    m_readFiles.clear();
    m_signatures.clear();
    m_results.clear();
}

void PythonSession::remember(std::string key, ResultPtr result)
{
    std::erase_if(m_results, [&](const auto &entry) { return entry.first == key; });
    std::uint64_t bytes = 0;
    std::size_t count = 0;
    std::erase_if(m_results, [&](const auto &entry) {
        for (const auto &[name, npy] : entry.second->arrays)
            bytes += npy.size();
        return ++count >= mostResults || bytes > mostResultBytes;
    });
    m_results.emplace_front(std::move(key), std::move(result));
}

} // namespace kernelpad
