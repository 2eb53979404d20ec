#include "core/engine/Engine.h"
#include "core/engine/PlanExecutor.h"
#include "core/engine/WorkerPool.h"
#include "core/features/check/QuickChecker.h"
#include "core/features/tune/TuneRequest.h"
#include "core/ipc/WorkerProcess.h"
#include "core/model/DeviceChoice.h"
#include "core/model/Tracer.h"
#include "tests/support/Support.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QThread>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class EngineTest : public testing::Test
{
protected:
    void SetUp() override
    {
        Engine *source = engine.get();
        QObject::connect(source, &Engine::devicesListed, [&](JobId, const auto &listed) { platforms = listed; });
        QObject::connect(source, &Engine::stageStarted, [&](JobId, Stage started) { stage = started; });
        QObject::connect(source, &Engine::built, [&](JobId, const BuildResultPtr &built) { build = built; });
        QObject::connect(source, &Engine::ran, [&](JobId, const RunResultPtr &ran) { result = ran; });
        QObject::connect(source, &Engine::sampled, [&](JobId, const SampleBatch &batch) { batches.push_back(batch); });
        QObject::connect(source, &Engine::finished,
                         [&](JobId job, const Outcome &outcome) { ends.emplace(job, outcome); });
        ASSERT_TRUE(await(engine->listDevices()).ok());
        request.device = chooseDevice(platforms, "pocl");
        request.project.sourcePath = scratch.path("main.cl");
    }

    static void waitUntil(const std::function<bool()> &condition)
    {
        for (const QDeadlineTimer deadline(120000); !condition() && !deadline.hasExpired(); QThread::msleep(2))
            QCoreApplication::processEvents();
        ASSERT_TRUE(condition());
    }

    Outcome await(JobId job)
    {
        waitUntil([&] { return ends.contains(job); });
        return ends.contains(job) ? ends.find(job)->second : Outcome{Status::Timeout, "the job never ended"};
    }

    Outcome run(const std::string &source)
    {
        request.project.source.text = source;
        return await(engine->run({request, Repetition::Once, checker}));
    }

    void expectNextRunWorks()
    {
        request.limits = {};
        request.project.setup = {};
        request.project.setup.arguments["a"] = {"1, 2"};
        request.project.setup.arguments["b"] = {"10, 20"};
        ASSERT_EQ(run(kernels::add).message, "");
        EXPECT_EQ(cellsOf(result->buffers.at("c").after), "11 22");
    }

    Scratch scratch;
    std::shared_ptr<QuickChecker> checker;
    std::unique_ptr<Engine> engine = std::make_unique<Engine>(Engine::Spare::KeptWarm);
    LaunchRequest request;
    std::vector<PlatformInfo> platforms;
    Stage stage = Stage::Building;
    BuildResultPtr build;
    RunResultPtr result;
    std::vector<SampleBatch> batches;
    std::multimap<JobId, Outcome> ends;
};

TEST_F(EngineTest, KeptLaunchesUploadTheirInputsOnceAndStillStartFromThem)
{
    const std::string source = "kernel void k(global const int *x, global int *y) { y[0] += x[0]; }";
    request.project.setup.arguments["x"] = {"5"};
    request.project.setup.arguments["y"] = {"100"};
    ASSERT_EQ(run(source).message, "");
    WorkerPool workers(executablePath().replace_filename("kernelpad-worker"), false);
    DeviceWorker &worker = workers.acquire(request.device, {source});
    const JobContext job = JobContext().silenced();
    worker.build({source}, {}, 60, job);
    for (std::uint64_t slot = 1; slot <= 3; ++slot) {
        const protocol::Ran ran = PlanExecutor(worker, 60, job).once(*result->plan, true, slot).ran;
        EXPECT_EQ(std::ranges::count(ran.timeline, Command::Kind::Upload, &Command::kind), slot == 1 ? 2 : 0);
        EXPECT_EQ(cellsOf(bufferAfter(*result->plan, 1, ran.outputs)), "105");
    }
}

TEST_F(EngineTest, RebuildsOnlyWhenTheCodeChanges)
{
    const std::string source = "#include \"value.h\"\nkernel void k(global int *x) { x[0] += VALUE + EXTRA; }";
    request.project.setup.arguments["x"] = {"100"};
    request.project.setup.defines["EXTRA"] = "0";
    const auto runAgain = [&](const std::string &text) {
        EXPECT_EQ(run(text).message, "");
        return format("{} {}", build->reused ? "reused" : "built", cellsOf(result->buffers.at("x").after));
    };
    scratch.write("value.h", "#define VALUE 1");
    EXPECT_EQ(runAgain(source), "built 101");
    EXPECT_EQ(runAgain(source + " // a remark"), "reused 101");
    EXPECT_EQ(batches.at(0).identity, batches.at(1).identity);
    scratch.write("value.h", "#define VALUE 2");
    EXPECT_EQ(runAgain(source), "built 102");
    EXPECT_NE(batches.at(1).identity, batches.at(2).identity);
    request.project.setup.defines["EXTRA"] = "(5 + 5)";
    EXPECT_EQ(runAgain(source), "built 112");
}

TEST_F(EngineTest, SurvivesEveryKindOfFault)
{
    std::string macroBomb = "#define M0\n";
    for (int level = 1; level < 40; ++level)
        macroBomb += format("#define M{} M{} M{}\n", level, level - 1, level - 1);
    const std::vector<std::tuple<std::string, TimeLimits, Status, std::string>> faults{
        {kernels::crash, {}, Status::Crashed, "the kernel crashed (a segmentation fault"},
        {"kernel void k(global int *o) { volatile int a[100000000]; a[o[0]] = 1; o[1] = a[o[2]]; }",
         {},
         Status::Crashed,
         "a huge private array"},
        {"kernel void k(global int *o) { o[get_global_id(0) - 8] = 1; }",
         {},
         Status::Crashed,
         "wrote outside a buffer: o[-"},
        {kernels::endless, {.run = 0.5}, Status::Timeout, "the kernel did not finish within the time limit of 0.5 s"},
        {"kernel void k(global int *o) { if (get_local_id(0) < 3) barrier(CLK_LOCAL_MEM_FENCE); o[get_global_id(0)] = "
         "1; }",
         {.run = 0.5},
         Status::Timeout,
         "a barrier that only some work-items reach"},
        {"#pragma clang __debug crash\n", {}, Status::Crashed, "the driver's compiler crashed"},
        {macroBomb + "M39", {.build = 1}, Status::Timeout, "the compiler did not finish within the time limit of 1 s"},
    };
    for (const auto &[source, limits, status, message] : faults) {
        request.limits = limits;
        const Outcome outcome = run(source);
        EXPECT_EQ(outcome.status, status) << source;
        EXPECT_THAT(outcome.message, HasSubstr(message));
        expectNextRunWorks();
    }
}

TEST_F(EngineTest, NamesTheBufferThatAKernelWritesOutside)
{
    const Outcome outcome = run("kernel void k(global int *o) { o[get_global_id(0) - 8] = 1; }");
    EXPECT_EQ(outcome.kind, FailureKind::OutsideBuffer);
    EXPECT_EQ(outcome.argument, "o");
    EXPECT_NE(outcome.guess, "");
    EXPECT_THAT(outcome.message, HasSubstr(outcome.guess));
}

TEST_F(EngineTest, AnEndlessFillEndsAtTheLimitOrWithTheNextRun)
{
    expectNextRunWorks();
    request.project.setup.arguments["a"] = {"[2] sum(k, 0, 1 << 60, 1)"};
    request.limits.build = 0.3;
    EXPECT_EQ(await(engine->run({request})).status, Status::Timeout);
    request.limits.build = 1000;
    const JobId plan = engine->plan(request, build);
    expectNextRunWorks();
    EXPECT_EQ(await(plan).status, Status::Cancelled);
}

TEST_F(EngineTest, ReplacesWorkersThatAreKilledFromOutside)
{
    expectNextRunWorks();
    waitUntil([] { return childrenOf(::getpid()).size() == 3; }); // With the spare and the analyzer.
    for (const int worker : childrenOf(::getpid())) {
        ::kill(worker, SIGKILL);
        waitUntil([=] { return !isRunning(worker); });
    }
    expectNextRunWorks();
}

TEST_F(EngineTest, StopEndsTheJobAndItsWorker)
{
    request.project.source.text = kernels::endless;
    request.limits.run = 1000;
    const JobId job = engine->run({request});
    waitUntil([&] { return stage == Stage::Running; });
    const int worker = childrenOf(::getpid()).at(0);
    QThread::msleep(100);
    engine->stop();
    EXPECT_EQ(await(job).status, Status::Cancelled);
    waitUntil([=] { return !isRunning(worker); });
    expectNextRunWorks();
}

TEST_F(EngineTest, EndsEveryJobOnceAndLeavesNoWorker)
{
    std::vector<JobId> jobs;
    for (int round = 0; round < 30; ++round) {
        request.project.source.text = round % 3 == 1 ? kernels::endless : kernels::add;
        jobs.push_back(round % 2 ? engine->run({request}) : engine->run({request, Repetition::Live}));
        QThread::msleep(round % 5 * 20);
    }
    EXPECT_TRUE(await(jobs.back()).ok());
    for (const JobId job : jobs) {
        ASSERT_EQ(ends.count(job), 1U);
        EXPECT_THAT(ends.find(job)->second.status, testing::AnyOf(Status::Ok, Status::Cancelled));
    }
    engine.reset();
    EXPECT_THAT(childrenOf(::getpid()), testing::IsEmpty());
}

TEST_F(EngineTest, LiveStartsEachRunFromTheSameInputs)
{
    request.project.source.text = "kernel void k(global int *x) { if (x[0]++ != 5) x[1 << 20] = 1; }";
    request.project.setup.arguments["x"] = {"5"};
    const JobId job = engine->run({request, Repetition::Live});
    waitUntil([&] { return batches.size() > 15 || ends.contains(job); });
    engine->stop();
    EXPECT_EQ(await(job).message, "stopped");
    EXPECT_EQ(cellsOf(result->buffers.at("x").after), "6");
    EXPECT_EQ(batches.back().clock, Clock::Device);
    EXPECT_GT(batches.back().samples.back().kernel, 0U);
    EXPECT_GT(batches.back().samples.back().upload, 0U);
    EXPECT_GT(batches.back().samples.back().download, 0U);
}

TEST_F(EngineTest, ARunBuildsOnceAndLaunchesWithTheValuesThatFollowItsBuild)
{
    int builds = 0;
    QObject::connect(engine.get(), &Engine::built, [&] { ++builds; });
    QObject::connect(engine.get(), &Engine::stageStarted, [&](JobId, Stage started) {
        LaunchRequest revised = request;
        revised.project.setup.arguments["x"] = {"20, 30"};
        if (started == Stage::Filling)
            engine->reviseRun(revised);
    });
    request.project.setup.arguments["x"] = {"1"};
    ASSERT_EQ(run("kernel void k(global int *x) { x[get_global_id(0)] += 1; }").message, "");
    EXPECT_EQ(cellsOf(result->buffers.at("x").after), "21 31");
    EXPECT_EQ(builds, 1);
}

TEST_F(EngineTest, AQuickCheckTakesTheRunsOwnPlanAndIsSkippedWhenNothingHasChanged)
{
    RunCheck last;
    engine->onPublished<RunCheck>(engine.get(), [&](JobId, const RunCheck &check) { last = check; });
    const auto runAndCheck = [&](const std::string &source) {
        last = {};
        EXPECT_EQ(run(source).message, "");
        EXPECT_EQ(await(engine->start(QuickCheckRequest{checker})).message, "");
        return last;
    };
    checker = std::make_shared<QuickChecker>();
    request.project.setup.setLaunch(&LaunchText::global, "1");
    request.project.setup.arguments["x"] = {"0, 0"};
    const std::string source = "kernel void k(global int *x) { x[1] = 0 * x[x[0]]; }";
    const RunCheck first = runAndCheck(source);
    ASSERT_EQ(first.headline(), "no faults in the one group");
    EXPECT_EQ(first.inspection->plan, result->plan);
    EXPECT_FALSE(first.isReused);
    EXPECT_TRUE(runAndCheck(source).isReused);
    EXPECT_EQ(last.inspection, first.inspection);

    request.project.setup.arguments["x"] = {"-1, 0"};
    EXPECT_EQ(runAndCheck(source).headline(), "1 finding in the one group");
    EXPECT_EQ(runAndCheck("kernel void k(global int *x) { x[1] = x[0]; }").headline(), "no faults in the one group");
}

TEST_F(EngineTest, TheSimulatorStandsStillWhileTheDeviceIsTimed)
{
    const auto simulatorState = [] {
        for (const int child : childrenOf(::getpid())) {
            std::ifstream maps(format("/proc/{}/maps", child));
            std::ifstream stat(format("/proc/{}/stat", child));
            if (contains(std::string(std::istreambuf_iterator<char>(maps), {}), tracerLibrary)) {
                const std::string fields(std::istreambuf_iterator<char>(stat), {});
                return fields.at(fields.rfind(')') + 2);
            }
        }
        return '?';
    };
    std::optional<std::size_t> batchesAtCheck;
    engine->onPublished<RunCheck>(engine.get(), [&](JobId, const RunCheck &) { batchesAtCheck = batches.size(); });
    checker = std::make_shared<QuickChecker>();
    request.project.source.text = "kernel void k(global int *x) { x[get_global_id(0)] += 1; }";
    request.project.setup.arguments["x"] = {"[1000000]"};
    const JobId live = engine->run({request, Repetition::Live, checker});
    waitUntil([&] { return batches.size() > 3 || ends.contains(live); });
    EXPECT_EQ(batchesAtCheck, 1U); // After the first result, and before any repeat.
    EXPECT_EQ(simulatorState(), 'T');

    stage = Stage::Building;
    request.project.source.text = kernels::endless;
    request.project.setup = {};
    engine->run({request, Repetition::Once, checker});
    waitUntil([&] { return ends.contains(live) && stage == Stage::Running && simulatorState() == 'T'; });
}

TEST_F(EngineTest, ADriverThatHangsHidesNoOther)
{
    scratch.write("a.icd", BINARY_FOLDER "/libhanging-driver.so");
    scratch.write("b.icd", request.device.address.driver);
    const ScopedVariable vendors("OCL_ICD_VENDORS", scratch.path());
    protocol::WorkerProcess worker(BINARY_FOLDER "/kernelpad-worker");
    worker.send(protocol::ListPlatforms{"", 4});
    const auto listed =
        std::get<protocol::Platforms>(std::get<protocol::Message>(worker.receive(protocol::deadlineIn(60)))).platforms;
    ASSERT_EQ(listed.size(), 2U);
    EXPECT_EQ(listed[0].devices.at(0).name, request.device.name);
    EXPECT_EQ(listed[1].problem, "the driver did not list its devices within 4 s");
}

TEST_F(EngineTest, ASweepCompilesSideBySideButNeverWhileItTimes)
{
    // In clock ticks, with that of the linkers that a worker has waited for.
    const auto workOf = [](int worker) {
        std::string line;
        std::getline(std::ifstream(format("/proc/{}/stat", worker)), line);
        const auto fields = splitWords(line.substr(line.rfind(')') + 1));
        return fields.size() < 15
                   ? 0
                   : std::stol(fields[11]) + std::stol(fields[12]) + std::stol(fields[13]) + std::stol(fields[14]);
    };
    std::map<std::string, int> mostBusy;
    QObject::connect(engine.get(), &Engine::progressed, [&](JobId, const WorkProgress &progress) {
        std::map<int, long> before; // The job waits for this slot, so only what runs beside it can be busy.
        for (const int worker : childrenOf(::getpid()))
            before[worker] = workOf(worker);
        QThread::msleep(200);
        int &most = mostBusy[std::string(leadingName(progress.what))];
        most = std::max<int>(most, static_cast<int>(std::ranges::count_if(before, [&](const auto &worker) {
                                 return workOf(worker.first) > worker.second + 1;
                             })));
    });
    request.project.source.text = "kernel void k(global int *y) { volatile int waste = SALT; for (int k = 0; k < 9999; "
                                  "++k) waste += k; y[get_global_id(0)] = 1; }";
    request.project.setup.defines["SALT"] = "0";
    request.project.setup.bench.seconds = "0.3";
    const std::uint32_t salt = std::random_device()() / 4; // New to the driver's cache.
    request.project.setup.sweep["SALT"] = format("{}..{}+1", salt, salt + 15);
    ASSERT_TRUE(await(engine->start(TuneRequest{request})).ok());
    EXPECT_GE(mostBusy.at("compiling"), std::min<int>(2, QThread::idealThreadCount()));
    EXPECT_EQ(mostBusy.at("timing"), 0);
}

} // namespace
} // namespace kernelpad::test
