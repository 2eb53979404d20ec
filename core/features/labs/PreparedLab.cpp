#include "core/features/labs/PreparedLab.h"

#include "core/engine/PlanExecutor.h"
#include "core/ipc/Bubblewrap.h"

namespace kernelpad {
namespace {

class CasePlanner
{
public:
    CasePlanner(const PreparedLab &prepared, const JobContext &job)
        : m_prepared(prepared)
        , m_lab(*prepared.lab)
        , m_job(job)
    {}

    PlanPtr planOf(const LabCase &labCase)
    {
        const auto &expectations = labCase.setup.expectations;
        const bool runsSolution =
            std::ranges::any_of(expectations, [](const auto &entry) { return needsSolution(entry.second); });
        if (runsSolution && !m_lab.solution())
            fail(Status::BadInput, "an expectation needs {}, which is missing", m_lab.solutionName());

        // The simulator builds several times faster than most drivers.
        const bool isSimulated = m_prepared.simulator.address.isTraced && !runsSolution;
        LaunchRequest request = m_prepared.requestFor(m_lab.solution().value_or(m_lab.starter()), labCase, isSimulated);
        const LaunchPreparer::Built built =
            m_preparer.build(request, isSimulated ? m_preparer.simulatorWorkers() : m_workers, m_job);
        request.project.path = m_lab.folder / labFileName; // Where the data files are.
        request.counts = labCase.budgets;
        std::vector<std::string> ofSolution;
        for (const auto &[name, expectation] : expectations) {
            if (trimmed(expectation.value) == solutionsOutput)
                request.project.setup.expectations.erase(ofSolution.emplace_back(name));
        }

        Plan plan =
            *m_preparer.withReferences(m_preparer.plan(request, built.result->program, m_job), request, built, m_job);
        if (!plan.workProblem.ok())
            throw Error(plan.workProblem);
        for (const auto &[name, expectation] : expectations) {
            if (!plan.find(name) || !plan.find(name)->hasContents())
                fail(Status::BadInput, "'{}' has an expectation, but is not a buffer of {}", name, plan.kernel.name);
        }
        if (!ofSolution.empty())
            expectOutputs(plan, ofSolution, labCase.setup, built.worker);
        plan.references = {};
        if (plan.script) { // Students read its name in messages.
            Script script = *plan.script;
            script.path = labCase.setup.script()->file;
            plan.script = std::make_shared<const Script>(std::move(script));
        }
        return std::make_shared<const Plan>(std::move(plan));
    }

private:
    void expectOutputs(Plan &plan, const std::vector<std::string> &names, const Setup &setup, DeviceWorker &worker)
    {
        PlanExecutor::Outputs outputs = PlanExecutor(worker, m_lab.limits.seconds, m_job).once(plan, true);
        for (const std::string &name : names) {
            if (outputs.unwritten[name].count > 0)
                fail(Status::BadInput, "it does not write all of '{}', which is noinit", name);
            const std::size_t index = plan.find(name) - plan.arguments.data();
            plan.arguments[index].expected = bufferAfter(plan, index, outputs.ran.outputs);
            plan.arguments[index].tolerance = setup.expectations.find(name)->tolerance;
        }
    }

    const PreparedLab &m_prepared;
    const Lab &m_lab;
    const JobContext &m_job;
    LaunchPreparer m_preparer{m_prepared.worker};
    WorkerPool m_workers{m_prepared.worker, false};
};

} // namespace

LaunchRequest PreparedLab::requestFor(const Sources &sources, const LabCase &labCase, bool isSimulated) const
{
    return {lab->projectOf(sources, labCase), isSimulated ? simulator : device, {.run = lab->limits.seconds}};
}

PreparedLab prepareLab(LaunchPreparer &preparer, LabPtr lab, const DeviceInfo &device,
                       const std::optional<std::vector<std::filesystem::path>> &secrets, const JobContext &job)
{
    const JobContext silent = job.silenced();
    PreparedLab prepared{std::move(lab), device, {}, preparer.workerCommand()};
    std::vector<DeviceInfo> devices{device};
    if (std::ranges::any_of(prepared.lab->cases, &LabCase::isCounted))
        prepared.simulator = devices.emplace_back(preparer.tracedSimulator(silent, device));

    // On one thread, groups run in one order, so even a race ends the same way each time.
    prepared.worker.variables = {"OCLGRIND_NUM_THREADS=1", "POCL_MAX_PTHREAD_COUNT=1"};
    // PoCL would compile anew for each case's local size, which takes far longer than the case runs.
    prepared.worker.variables.emplace_back("POCL_WORK_GROUP_SPECIALIZATION=0");
    prepared.worker.memoryLimit = prepared.lab->limits.mebibytes << 20;
    if (secrets) {
        const Outcome outcome =
            attempt([&] { prepared.worker = protocol::sandboxed(prepared.worker, devices, *secrets, job.stop); });
        throwIfStopped(job.stop);
        if (!outcome.ok())
            fail(Status::Refused, "there is no sandbox: {}", outcome.message);
    }

    CasePlanner planner(prepared, silent);
    for (const LabCase &labCase : prepared.lab->cases) {
        const Outcome outcome = attempt([&] { prepared.plans.push_back(planner.planOf(labCase)); });
        throwIfStopped(job.stop);
        if (!outcome.ok())
            fail(outcome.status == Status::NoDevice ? outcome.status : Status::BadInput,
                 "the lab's {} cannot do the case '{}': {}",
                 prepared.lab->solution() ? prepared.lab->solutionName() : prepared.lab->starterName(), labCase.name,
                 outcome.message);
    }
    return prepared;
}

PreparedLab withSecretInputs(PreparedLab prepared, std::string_view secret, const JobContext &job)
{
    const JobContext silent = job.silenced();
    const std::vector<PlanPtr> usual = prepared.plans;
    CasePlanner planner(prepared, silent);
    for (std::size_t index = 0; index < usual.size(); ++index) {
        LabCase labCase = prepared.lab->cases[index];
        labCase.setup.seed = static_cast<std::int64_t>(drawFrom(secret, std::to_string(index)));
        attempt([&] { prepared.plans[index] = planner.planOf(labCase); });
        throwIfStopped(job.stop);
    }
    const Grade control = mark(prepared, {.sources = *prepared.lab->solution()}, job);
    for (std::size_t index = 0; index < usual.size(); ++index) {
        if (control.cases[index].verdict != Verdict::Passed)
            prepared.plans[index] = usual[index];
    }
    return prepared;
}

std::string secretOf(const Lab &lab)
{
    return lab.secret.empty() ? lab.solution()->mainText() : lab.secret;
}

} // namespace kernelpad
