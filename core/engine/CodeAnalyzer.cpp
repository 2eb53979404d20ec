#include "core/engine/CodeAnalyzer.h"

#include "core/base/JobLane.h"
#include "core/engine/BuildAdvice.h"
#include "core/ipc/WorkerProcess.h"
#include "core/languages/Outline.h"
#include "core/languages/Preprocessing.h"

#include <algorithm>
#include <set>

namespace kernelpad {
namespace {

constexpr double answerSeconds = 10;

std::vector<protocol::Macro> macrosTestedIn(const ProgramSource &source, const CodeAnalyzer::Subject &subject)
{
    std::vector<std::string> names = Outline(source.text).namesInConditions();
    names.emplace_back("__OPENCL_C_VERSION__");
    std::vector<protocol::Macro> macros;
    for (const std::string &name : names) {
        if (const auto known = subject.macros.find(name); known != subject.macros.end()) {
            const std::string value = known->second.value_or("");
            // PoCL 3.1 renames the built-in functions with macros.
            macros.push_back({name, known->second.has_value(), value == "_cl_" + name ? name : value});
        } else if (name.starts_with("cl_") && !mentions(source.options, "D" + name)) {
            macros.push_back({name, subject.device.has(name), "1"});
        } else if (name == "__IMAGE_SUPPORT__") {
            macros.push_back({name, subject.device.hasImages, "1"});
        } else if (name == "__OPENCL_C_VERSION__") {
            for (const char *major : {"2", "3"}) {
                if (contains(source.options, format("-cl-std=CL{}.0", major)))
                    macros.push_back({name, true, format("{}00", major)});
            }
        }
    }
    return macros;
}

/// Translates between the user's files and the lines of their expansion.
class CodePlaces
{
public:
    CodePlaces(const Expansion &expansion, std::string sourcePath)
        : m_expansion(expansion)
        , m_sourcePath(std::move(sourcePath))
    {}

    CodePlace inFiles(const CodePlace &place)
    {
        const SourceLine origin = m_expansion.lines.origin(place.line);
        if (origin.line == 0)
            return {};
        const auto [known, isNew] = m_names.try_emplace(origin.file);
        if (std::error_code error; isNew && origin.file != m_sourcePath)
            known->second = std::filesystem::weakly_canonical(origin.file, error);
        return {known->second, origin.line, place.column};
    }

    /// Line 0 if no line of the expansion came from there.
    CodePlace inExpansion(const CodePlace &place)
    {
        const std::vector<std::string_view> lines = split(m_expansion.program.text, '\n');
        for (int line = 1; line <= std::ssize(lines); ++line) {
            const bool isAdded = contains(lines[line - 1], "KERNELPAD_ONCE_");
            if (!isAdded && inFiles({"", line, place.column}) == place)
                return {"", line, place.column};
        }
        return {};
    }

    void moveToFiles(CodeAnswer &answer)
    {
        for (Diagnostic &diagnostic : answer.diagnostics) {
            const CodePlace place = inFiles({"", diagnostic.line});
            diagnostic.file = place.file;
            diagnostic.line = place.line;
        }
        for (CodeSymbol &symbol : answer.symbols)
            symbol.place = inFiles(symbol.place);
        for (CodeHint &hint : answer.hints) {
            hint.place = inFiles(hint.place);
            for (CodeEdit &edit : hint.edits)
                edit.place = edit.place.line == 0 ? CodePlace{"", 1, 1} : inFiles(edit.place);
            // The project's defines are in no file, and a header may be included twice.
            std::set<std::tuple<std::string, int, int>> seen;
            std::erase_if(hint.edits, [&](const CodeEdit &edit) {
                return edit.place.line == 0
                       || !seen.emplace(edit.place.file, edit.place.line, edit.place.column).second;
            });
        }
    }

private:
    const Expansion &m_expansion;
    std::string m_sourcePath;
    std::map<std::string, std::string> m_names;
};

} // namespace

/// An analyzer, and the thread that talks to it.
class CodeAnalyzer::Helper
{
public:
    Helper(std::filesystem::path program, double seconds)
        : m_program(std::move(program))
        , m_seconds(seconds)
    {}
    Helper(const Helper &) = delete;
    Helper &operator=(const Helper &) = delete;
    ~Helper() { m_quit.request_stop(); }

    void ask(QObject *owner, Subject subject, const CodeQuestion &question, Listener listener)
    {
        m_listener = std::move(listener);
        m_lane.submit(
            [this, owner, number = ++m_asked, subject = std::move(subject), question](const std::stop_token &stop) {
                if (stop.stop_requested())
                    return;
                CodeAnswer answer;
                const Outcome outcome = attempt([&] { answer = answerTo(question, subject); });
                QMetaObject::invokeMethod(
                    owner,
                    [this, number, outcome, answer = std::move(answer)] {
                        if (number == m_asked)
                            std::exchange(m_listener, {})(outcome, answer);
                    },
                    Qt::QueuedConnection);
            });
    }

    void forget()
    {
        ++m_asked;
        m_lane.cancel();
    }

private:
    CodeAnswer answerTo(const CodeQuestion &question, const Subject &subject)
    {
        const Project &project = subject.project;
        const auto preprocess = [&](const ProgramSource &directives) {
            return exchange(preprocessingOf(directives, macrosTestedIn(directives, subject), subject.device))
                .diagnostics;
        };
        const Expansion expansion = expand(project.source.text, project.sourcePath, project.buildOptions(),
                                           project.sourceReader ? Preprocessor() : preprocess);
        CodePlaces places(expansion, project.sourcePath);
        const ProgramSource &source = expansion.program;
        protocol::AskAboutCode request =
            reviewOf({.source = source.text, .options = source.options, .macros = macrosTestedIn(source, subject)},
                     subject.device);
        request.question.kind = question.kind;
        if (question.kind != CodeQuestion::Kind::Review) {
            request.question.place = places.inExpansion(question.place);
            if (request.question.place.line == 0)
                return {};
        }
        CodeAnswer answer = exchange(request);
        addFeatureHints(answer, source, project.language(), subject.device);
        places.moveToFiles(answer);
        return answer;
    }

    /// A superseded question is waited for all the same, since that is quicker than starting another process.
    CodeAnswer exchange(const protocol::AskAboutCode &request)
    {
        if (std::error_code error; !std::filesystem::exists(m_program, error))
            fail(Status::IoError, "{} is not installed beside kernelpad", m_program.filename().string());
        // It is kept only once it has answered, so that no later question meets an earlier one's reply.
        auto process = m_process && !m_process->hasEnded() ? std::move(m_process)
                                                           : std::make_unique<protocol::WorkerProcess>(m_program);
        process->send(request);
        auto reply = within(i18n("the analyzer"),
                            [&] { return process->receive(protocol::deadlineIn(m_seconds), m_quit.get_token()); });
        if (const auto *death = std::get_if<protocol::Death>(&reply))
            fail(Status::Crashed, "the analyzer ended with {}", death->how);
        m_process = std::move(process);
        auto &message = std::get<protocol::Message>(reply);
        if (auto *answer = std::get_if<CodeAnswer>(&message))
            return std::move(*answer);
        const auto *failed = std::get_if<protocol::Failed>(&message);
        fail(Status::Crashed, "{}", failed ? failed->message : i18n("the analyzer answered out of turn"));
    }

    std::filesystem::path m_program;
    double m_seconds;
    std::uint64_t m_asked = 0; ///< With the next, belongs to the owner's thread.
    Listener m_listener;
    std::stop_source m_quit;
    std::unique_ptr<protocol::WorkerProcess> m_process; ///< Belongs to the lane.
    JobLane m_lane;                                     ///< Last, so that it ends before the rest.
};

CodeAnalyzer::CodeAnalyzer(QObject *parent)
    : CodeAnalyzer(executablePath().parent_path() / "kernelpad-analyzer", answerSeconds, parent)
{}

CodeAnalyzer::CodeAnalyzer(const std::filesystem::path &program, double seconds, QObject *parent)
    : QObject(parent)
    , m_reviews(std::make_unique<Helper>(program, seconds))
    , m_questions(std::make_unique<Helper>(program, seconds))
{}

CodeAnalyzer::~CodeAnalyzer() = default;

void CodeAnalyzer::ask(Subject subject, const CodeQuestion &question, Listener listener)
{
    Helper &helper = question.kind == CodeQuestion::Kind::Review ? *m_reviews : *m_questions;
    helper.ask(this, std::move(subject), question, std::move(listener));
}

void CodeAnalyzer::forget()
{
    m_reviews->forget();
    m_questions->forget();
}

} // namespace kernelpad
