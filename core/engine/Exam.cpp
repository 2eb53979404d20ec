#include "core/engine/Exam.h"

#include "core/engine/Launcher.h"
#include "core/protocol/Bubblewrap.h"

namespace kernelpad {
namespace {

class Examiner
{
public:
    Examiner(const Exam &exam, const JobContext &job)
        : m_exam(exam)
        , m_lab(*exam.lab)
        , m_job(job)
    {}

    PlanPtr planOf(const LabCase &labCase)
    {
        const auto &expectations = labCase.setup.expectations;
        const bool runsSolution =
            std::ranges::any_of(expectations, [](const auto &entry) { return needsSolution(entry.second); });
        if (runsSolution && !m_lab.solution)
            fail(Status::BadInput, "an expectation needs {}, which is missing", solutionName);

        // The simulator builds several times faster than most drivers.
        const bool isSimulated = m_exam.simulator.address.isTraced && !runsSolution;
        JobRequest request = m_exam.requestFor(m_lab.solution.value_or(m_lab.starter), labCase, isSimulated);
        const Stages::Built built =
            m_stages.build(request, isSimulated ? m_stages.simulatorWorkers() : m_workers, m_job);
        request.project.path = m_lab.folder / labFileName; // Where the data files are.
        request.counts = labCase.budgets;
        std::vector<std::string> ofSolution;
        for (const auto &[name, expectation] : expectations) {
            if (trimmed(expectation.value) == solutionsOutput)
                request.project.setup.expectations.erase(ofSolution.emplace_back(name));
        }

        Plan plan =
            *m_stages.withReferences(m_stages.plan(request, built.result->program, m_job), request, built, m_job);
        if (!plan.workProblem.ok())
            throw Error(plan.workProblem);
        for (const auto &[name, expectation] : expectations) {
            if (!plan.find(name) || !plan.find(name)->hasContents())
                fail(Status::BadInput, "'{}' has an expectation, but is no buffer of {}", name, plan.kernel.name);
        }
        if (!ofSolution.empty())
            expectOutputs(plan, ofSolution, labCase.setup, built.worker);
        plan.references = {};
        if (plan.script) { // Students read its name in messages.
            Script script = *plan.script;
            script.path = labCase.setup.host;
            plan.script = std::make_shared<const Script>(std::move(script));
        }
        return std::make_shared<const Plan>(std::move(plan));
    }

private:
    void expectOutputs(Plan &plan, const std::vector<std::string> &names, const Setup &setup, DeviceWorker &worker)
    {
        Launcher::Outputs outputs = Launcher(worker, m_lab.limits.seconds, m_job).once(plan, true);
        for (const std::string &name : names) {
            if (outputs.unwritten[name].count > 0)
                fail(Status::BadInput, "it does not write all of '{}', which is noinit", name);
            const std::size_t index = plan.find(name) - plan.arguments.data();
            plan.arguments[index].expected = bufferAfter(plan, index, outputs.ran.outputs);
            plan.arguments[index].tolerance = setup.expectations.find(name)->tolerance;
        }
    }

    const Exam &m_exam;
    const Lab &m_lab;
    const JobContext &m_job;
    Stages m_stages{m_exam.worker};
    WorkerPool m_workers{m_exam.worker, false};
};

} // namespace

JobRequest Exam::requestFor(const Sources &sources, const LabCase &labCase, bool isSimulated) const
{
    return {lab->projectOf(sources, labCase), isSimulated ? simulator : device, {.run = lab->limits.seconds}};
}

Exam prepareExam(Stages &stages, LabPtr lab, const DeviceInfo &device,
                 const std::optional<std::vector<std::filesystem::path>> &secrets, const JobContext &job)
{
    const JobContext silent = job.silenced();
    Exam exam{std::move(lab), device, {}, stages.workerCommand()};
    std::vector<DeviceInfo> devices{device};
    if (std::ranges::any_of(exam.lab->cases, &LabCase::isCounted))
        exam.simulator = devices.emplace_back(stages.tracedSimulator(silent, device));

    // On one thread, groups run in one order, so even a race ends the same way each time.
    exam.worker.variables = {"OCLGRIND_NUM_THREADS=1", "POCL_MAX_PTHREAD_COUNT=1"};
    // PoCL would compile anew for each case's local size, which takes far longer than the case runs.
    exam.worker.variables.emplace_back("POCL_WORK_GROUP_SPECIALIZATION=0");
    exam.worker.memoryLimit = exam.lab->limits.mebibytes << 20;
    if (secrets) {
        const Outcome outcome =
            attempt([&] { exam.worker = protocol::sandboxed(exam.worker, devices, *secrets, job.stop); });
        throwIfStopped(job.stop);
        if (!outcome.ok())
            fail(Status::Refused, "there is no sandbox: {}", outcome.message);
    }

    Examiner examiner(exam, silent);
    for (const LabCase &labCase : exam.lab->cases) {
        const Outcome outcome = attempt([&] { exam.plans.push_back(examiner.planOf(labCase)); });
        throwIfStopped(job.stop);
        if (!outcome.ok())
            fail(outcome.status == Status::NoDevice ? outcome.status : Status::BadInput,
                 "the lab's {} cannot do the case '{}': {}", exam.lab->solution ? solutionName : starterName,
                 labCase.name, outcome.message);
    }
    return exam;
}

} // namespace kernelpad
