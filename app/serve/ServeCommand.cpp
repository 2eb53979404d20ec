// The other end of the Python package. A request is one of these:
//
//     {"words": [...], "folder": …}       a subcommand, as on the command line; "given" names the package's own values
//     {"words": [...], "inputs": [...]}   the values of these names before a run
//     {"repeat": N, "numbers": {...}}     a held run again; the first time, with the blocks for its inputs
//
// Any of them may list runs that need no longer be held, as "release".

#include "app/Console.h"
#include "app/Parser.h"
#include "app/commands/Commands.h"
#include "app/serve/HeldRun.h"
#include "app/serve/PackageLink.h"

namespace kernelpad {
namespace {

/// It changes with any change to the requests or the replies. The package has the same number.
constexpr int packageProtocol = 1;
/// Each keeps its buffers on the device.
constexpr std::size_t mostHeldRuns = 8;

class PackageServer
{
public:
    explicit PackageServer(Console &console)
        : m_console(console)
    {
        // Nothing comes while a request is served, unless the package has gone.
        QObject::connect(&m_hangUp, &QSocketNotifier::activated, &m_hangUp, [this] {
            m_hangUp.setEnabled(false);
            m_console.interrupt();
        });
    }

    void run()
    {
        m_link.send({{"protocol", packageProtocol}, {"version", KERNELPAD_VERSION}}, {});
        while (const auto request = m_console.isInterrupted() ? std::nullopt : m_link.receive()) {
            Report report;
            PackageLink::Arrays arrays;
            report.endWith(attempt([&] { answer(*request, report, arrays); }));
            m_link.send(report.toJson(), arrays);
        }
    }

private:
    void answer(const PackageLink::Request &request, Report &report, PackageLink::Arrays &arrays)
    {
        const Json &json = request.json;
        for (const std::uint64_t slot : json.value("release", Json::array()))
            release(slot);
        if (json.contains("repeat")) {
            repeat(request, report, arrays);
            return;
        }
        if (!m_released.empty())
            m_console.await(m_console.engine().start(RepeatRequest{nullptr, std::exchange(m_released, {})}));
        std::filesystem::current_path(json.at("folder").get<std::string>());
        const ParsedLine line = parseLine(json.at("words"), report);
        if (!line.isWellFormed || !line.subcommand)
            return;
        if (json.contains("inputs")) {
            findInputs(line.flags, json.at("inputs"), report, arrays);
            return;
        }
        report.endWith(attempt([&] { line.subcommand(line.flags, m_console, report); }));
        if (report.result)
            describeRun(json.value("given", std::set<std::string>()), report, arrays);
    }

    void describeRun(const std::set<std::string> &given, Report &report, PackageLink::Arrays &arrays)
    {
        for (const PlannedArgument &argument : report.result->plan->arguments) {
            const std::string &name = argument.info.name;
            if (argument.data.bytes)
                arrays.emplace_back(name,
                                    argument.hasContents() ? report.result->buffers.at(name).after : argument.data);
            if (argument.hasContents() && argument.info.isWritable())
                report.keys["outputs"].push_back(name);
        }
        if (const std::shared_ptr<HeldRun> held = HeldRun::of(report, given)) {
            if (m_held.size() == mostHeldRuns)
                release(m_held.begin()->first);
            m_held[held->slot()] = held;
            report.keys["held"] = {{"number", held->slot()}, {"arrays", held->arrays()}, {"numbers", held->numbers()}};
        }
    }

    void findInputs(const Flags &flags, const std::vector<std::string> &names, Report &report,
                    PackageLink::Arrays &arrays)
    {
        auto [request, build] = openAndBuild(flags, true, m_console, report);
        Setup &setup = request.project.setup;
        const KernelInfo kernel = build->program.subjectOf(setup);
        flags.checkNames(kernel);
        setup.expectations = {};
        setup.bench = {};
        for (const std::string &name : names) {
            if (!kernel.find(name) && (setup.parameters.find(name) || setup.defines.find(name)))
                request.counts[name] = name;
        }
        PlanPtr plan;
        const QObject scope;
        QObject::connect(&m_console.engine(), &Engine::planned, &scope,
                         [&](JobId, const PlanPtr &made) { plan = made; });
        m_console.await(m_console.engine().plan(request, build));
        if (!plan->workProblem.ok())
            throw Error(plan->workProblem);
        report.keys["numbers"] = plan->counts;
        for (const std::string &name : names) {
            if (const PlannedArgument *argument = plan->find(name); argument && argument->data.bytes)
                arrays.emplace_back(name, argument->data);
        }
    }

    void repeat(const PackageLink::Request &request, Report &report, PackageLink::Arrays &arrays)
    {
        const std::uint64_t slot = request.json.at("repeat");
        const auto found = m_held.find(slot);
        if (found == m_held.end() || !found->second->isCurrent())
            fail(Status::Refused, "the run is no longer held");
        found->second->adopt(request.blocks);
        for (const std::string &name : found->second->numbers()) {
            if (found->second->setNumber(name, request.json.at("numbers").at(name)))
                m_released.push_back(slot);
        }
        std::optional<HeldRun::Outputs> outputs;
        m_console.execute(RepeatRequest{found->second, std::exchange(m_released, {})}, outputs, report);
        report.keys["time_ns"] = outputs->nanoseconds;
        arrays = std::move(outputs->arrays);
    }

    void release(std::uint64_t slot)
    {
        if (m_held.erase(slot) > 0)
            m_released.push_back(slot);
    }

    Console &m_console;
    PackageLink m_link;
    QSocketNotifier m_hangUp{m_link.descriptor(), QSocketNotifier::Read};
    std::map<std::uint64_t, std::shared_ptr<HeldRun>> m_held; ///< By their slots, so the oldest comes first.
    std::vector<std::uint64_t> m_released;
};

} // namespace

void serveCommand(const Flags &, Console &console, Report &)
{
    PackageServer(console).run();
}

} // namespace kernelpad
