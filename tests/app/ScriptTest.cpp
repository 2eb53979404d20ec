#include "core/engine/Engine.h"
#include "core/model/DeviceChoice.h"
#include "core/project/ProjectFile.h"
#include "core/project/Scripts.h"
#include "tests/support/CommandLine.h"

#include <QEventLoop>

#include <csignal>

namespace kernelpad::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr auto scriptedKernels = R"(typedef struct { char tag; float3 p; } Item;
kernel void inc(global int *x, int by) { x[get_global_id(0)] += by; }
kernel void gather(global int *x, int mask) { x[get_global_id(0) & mask] = get_global_id(0); }
kernel void reverse(global int *x, local int *room)
{
    room[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = room[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void move(global Item *items, Item by) { items[get_global_id(0)].p += by.p; }
kernel void spin(global volatile int *x) { for (;;) x[0]++; }
)";

class Scripts : public CommandLine
{
protected:
    void SetUp() override
    {
        scratch.write("k.cl", scriptedKernels);
        scratch.write("p.kpad", "source = 'k.cl'\nhost = 's.lua'\ndefines = { TILE = 2, T = 'float' }\nparams.n = 4\n"
                                "[buffers]\nx = 'int[n] i'\ny = 'int[n]'\nf = 'float[2]'\nitems = 'struct Item[2]'\n");
    }

    /// The script starts on line 2.
    void setScript(const std::string &script) const
    {
        scratch.write("s.lua", "local x, y, f, items = buffers.x, buffers.y, buffers.f, buffers.items\n" + script);
    }

    json perform(const std::string &script, const std::string &line = "run", const std::string &status = "ok",
                 int exitCode = 0)
    {
        setScript(script);
        return answer(line + " p.kpad --device pocl", status, exitCode);
    }

    /// "1,2,3"
    static std::string valuesOf(const json &result, const std::string &name)
    {
        const std::string list = result.at("buffers").at(name).at("values").dump();
        return list.substr(1, list.size() - 2);
    }

    std::string xAfter(const std::string &script, const std::string &flags = "")
    {
        return valuesOf(perform(script, format("run --print x {} --timeout 30", flags)), "x");
    }

    /// Returns the message.
    std::string errorAt(int line, const std::string &script, const std::string &status = "bad-input", int exitCode = 2,
                        const std::string &flags = "")
    {
        const json result = perform(script, "run " + flags, status, exitCode);
        const auto isIt = [&](const json &diagnostic) {
            return diagnostic.at("file").get<std::string>().ends_with("s.lua") && diagnostic.at("line") == line;
        };
        EXPECT_EQ(std::ranges::count_if(result.at("diagnostics"), isIt), 1) << script << "\n"
                                                                            << result.at("diagnostics");
        return result.at("message");
    }

    /// "kernel inc 2, read x 1", without uploads and downloads.
    static std::string totalsIn(const json &result)
    {
        std::vector<std::string> totals;
        for (const json &total : result.at("totals")) {
            if (!isOneOf(total.at("kind").get<std::string>(), "upload download"))
                totals.push_back(format("{} {} {}", std::string(total.at("kind")), std::string(total.at("name")),
                                        int(total.at("count"))));
        }
        return join(totals, ", ");
    }

    /// The project, turned into a script and saved, must leave the same in these buffers. Returns the script.
    std::string expectSameAsScript(const std::string &source, const std::string &project, const std::string &names)
    {
        scratch.write("k.cl", source);
        Project turned = openProject(scratch.write("p.kpad", "source = 'k.cl'\n" + project)).project;
        std::string line = "run p.kpad --device pocl";
        for (const std::string &name : splitWords(names))
            line += " --print " + name;
        const json before = answer(line);

        const PlanPtr plan = planOnPocl(turned);
        if (!plan)
            return {};
        const ScriptedSetup scripted = turnedIntoScript(turned.setup, *plan, "s.lua");
        EXPECT_THAT(scripted.notes, IsEmpty());
        turned.setup = scripted.setup;
        saveProject(turned);
        SCOPED_TRACE(scratch.read("p.kpad") + scratch.read("s.lua"));
        const json after = answer(line);
        EXPECT_EQ(after.value("script_steps", 0), 1);
        EXPECT_EQ(after.at("buffers"), before.at("buffers"));
        EXPECT_EQ(after.value("mismatches", json()), before.value("mismatches", json()));
        return scripted.setup.scriptText();
    }

    static PlanPtr planOnPocl(const Project &project)
    {
        Engine engine(Engine::Spare::None);
        QEventLoop loop;
        LaunchRequest request;
        request.project = project;
        PlanPtr plan;
        QObject::connect(&engine, &Engine::devicesListed, &loop,
                         [&](JobId, const auto &platforms) { request.device = chooseDevice(platforms, "pocl"); });
        QObject::connect(&engine, &Engine::planned, &loop, [&](JobId, const PlanPtr &made) { plan = made; });
        QObject::connect(&engine, &Engine::finished, &loop, &QEventLoop::quit);
        engine.listDevices();
        loop.exec();
        engine.run({request});
        loop.exec();
        EXPECT_TRUE(plan);
        return plan;
    }
};

TEST_F(Scripts, LoopSwapAndReadWhatTheKernelsLeft)
{
    const json result = perform("repeat kernels.inc(#x, nil, x, params.TILE) until x[0] >= 5\n"
                                "kernels.reverse({params.n}, {2}, x, scratch(2))\n"
                                "buffers.x, buffers.y = y, x\n"
                                "print(params.T, ceil_div(5, 2), round_up(5, 4))",
                                "run --print x --print y --param n=6");
    EXPECT_EQ(valuesOf(result, "y"), "7,6,9,8,11,10");
    EXPECT_EQ(valuesOf(result, "x"), "0,0,0,0,0,0");
    EXPECT_EQ(result.at("printf"), "float\t3\t8\n");
    EXPECT_EQ(totalsIn(result), "kernel inc 3, read x 3, kernel reverse 1");
}

TEST_F(Scripts, GetEveryNumberAsAParameter)
{
    EXPECT_EQ(perform("print(params.low == -math.huge, params.wide, params.half)",
                      "run --param low=-INFINITY --param wide=0xfffffffffffffffe --param half=n/8.0")
                  .at("printf"),
              "true\t-2\t0.5\n");
}

TEST_F(Scripts, WriteFillCopyAndResizeBuffers)
{
    EXPECT_EQ(xAfter("y:fill(7) y[1] = -1 x:copy_from(y)"), "7,-1,7,7");
    EXPECT_EQ(xAfter("kernels.inc(4, nil, x, 1) x:resize(6) kernels.inc(#x, nil, x, 1)"), "2,3,4,5,1,1");
    EXPECT_EQ(xAfter("x:resize(2) x:resize(3)"), "0,1,0");
    EXPECT_EQ(xAfter("y:resize(2) x:copy_from(y)", "--arg 'x=5,6,7'"), "0,0,7");
    EXPECT_EQ(valuesOf(perform("items:fill({tag = 1, p = 2}) kernels.move(1, nil, items, {p = {1, 2, 3}})\n"
                               "items[1] = {9, items[0].p}",
                               "run --print items"),
                       "items"),
              "1,3.0,4.0,5.0,9,3.0,4.0,5.0");
}

TEST_F(Scripts, SkipAnEmptyLaunch)
{
    const json result = perform("kernels.inc(0, nil, x, 1) kernels.inc({4, 0}, {2, 2}, x, 1)", "run --print x");
    EXPECT_EQ(valuesOf(result, "x"), "0,1,2,3");
    EXPECT_EQ(result.at("script_steps"), 0);
    EXPECT_EQ(xAfter("y:resize(0) kernels.inc(#y, nil, y, 1) y:fill(1) x:copy_from(y) y:resize(1)"), "0,1,2,3");
}

TEST_F(Scripts, HaveErrorsOnTheirLines)
{
    EXPECT_THAT(errorAt(3, "\nif x then else else end", "build-failed", 3), HasSubstr("'end' expected"));
    perform("for", "build", "build-failed", 3);
    EXPECT_THAT(errorAt(3, "local function half()\nreturn params.m // 2 end\nhalf()"), HasSubstr("field 'm'"));
    EXPECT_THAT(errorAt(2, "assert(#x == 5, 'five, please')", "mismatch", 1), HasSubstr("s.lua:2: five, please"));
    EXPECT_THAT(errorAt(2, "error({})"), HasSubstr("not a string"));
    EXPECT_THAT(errorAt(2, "print(x[4])"), HasSubstr("x[4] is past its 4 elements"));
    EXPECT_THAT(errorAt(2, "x.fill(0)"), HasSubstr("with a colon"));
    EXPECT_THAT(errorAt(2, "x:copy_from(f)"), HasSubstr("cannot be copied"));
    EXPECT_THAT(errorAt(2, "buffers.x = f"), HasSubstr("cannot be replaced by"));
    EXPECT_THAT(errorAt(2, "print(buffers.item)"), HasSubstr("'items'"));
    EXPECT_THAT(errorAt(2, "x:resize(1 << 50)", "refused", 4), HasSubstr("no room"));
}

TEST_F(Scripts, CheckALaunchAgainstTheSignature)
{
    EXPECT_THAT(errorAt(2, "kernels.inx(4, nil, x, 1)"), AllOf(HasSubstr("no kernel 'inx'"), HasSubstr("'inc'")));
    EXPECT_THAT(errorAt(2, "kernels.inc(4, nil, x)"), HasSubstr("2 arguments"));
    EXPECT_THAT(errorAt(2, "kernels.inc(4, nil, f, 1)"), AllOf(HasSubstr("'f', a buffer of float"), HasSubstr("int")));
    EXPECT_THAT(errorAt(2, "kernels.inc(4, nil, x, 0.5)"), AllOf(HasSubstr("by"), HasSubstr("0.5")));
    EXPECT_THAT(errorAt(2, "kernels.inc(4, nil, x, 1 << 31)"), HasSubstr("2147483648"));
    EXPECT_THAT(errorAt(2, "kernels.inc(4, nil, x, y)"), HasSubstr("'y', a buffer"));
    EXPECT_THAT(errorAt(2, "kernels.reverse(4, 4, x, 4)"), HasSubstr("scratch(count)"));
    EXPECT_THAT(errorAt(2, "kernels.move(1, nil, items, {q = 1})"), HasSubstr("no field 'q'"));
    EXPECT_THAT(errorAt(2, "kernels.inc(5 / 2, nil, x, 1)"), HasSubstr("// divides"));
    EXPECT_THAT(errorAt(2, "kernels.inc(4, 3, x, 1)", "refused", 4), HasSubstr("not a multiple"));
    EXPECT_THAT(errorAt(2, "kernels.reverse(4, 4, x, scratch(1 << 30))", "refused", 4), HasSubstr("local memory"));
}

TEST_F(Scripts, HaveNoFilesProcessesOrModulesAndLimitedMemory)
{
    EXPECT_EQ(perform("print(io, os, require, package, debug, load, loadfile, dofile)").at("printf"),
              "nil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\n");
    EXPECT_THAT(errorAt(2, "io.open('data.txt')"), HasSubstr("no files, processes or modules"));
    EXPECT_THAT(
        perform("local all = {} for k = 1, 300 do all[k] = ('x'):rep(1 << 20) end", "run", "refused", 4).at("message"),
        HasSubstr("256 MiB"));
}

TEST_F(Scripts, TakeTheirRandomNumbersFromTheSeed)
{
    const std::string script = "x[0] = math.random(1 << 30)";
    EXPECT_EQ(xAfter(script, "--seed 1"), xAfter(script, "--seed 1"));
    EXPECT_NE(xAfter(script, "--seed 1"), xAfter(script, "--seed 2"));
}

TEST_F(Scripts, EndAtTheTimeLimit)
{
    for (const char *script : {"while true do end", "while true do pcall(function() while true do end end) end"})
        EXPECT_THAT(errorAt(2, script, "timeout", 4, "--timeout 0.3"), HasSubstr("time limit"));
    perform("kernels.spin(1, nil, x)", "run --timeout 0.3", "timeout", 4);
}

TEST_F(Scripts, EndAtCtrlC)
{
    setScript("while true do end");
    start("run p.kpad --device pocl --json");
    ASSERT_FALSE(process.waitForFinished(2500));
    const std::vector<int> helpers = childrenOf(static_cast<int>(process.processId()));
    ::kill(static_cast<int>(process.processId()), SIGINT);
    ASSERT_TRUE(process.waitForFinished());
    EXPECT_EQ(process.exitCode(), 130);
    EXPECT_THAT(helpers, AllOf(testing::Not(IsEmpty()), testing::Each(testing::ResultOf(isRunning, false))));
}

TEST_F(Scripts, NameTheLaunchThatWritesOutsideABuffer)
{
    EXPECT_THAT(
        errorAt(3, "kernels.gather(4, nil, x, 3)\nkernels.inc(5, nil, y, 1)\nkernels.inc(4, nil, x, 1)", "crashed", 4),
        AllOf(HasSubstr("in inc"), HasSubstr("y[4]")));
    EXPECT_THAT(errorAt(3, "x:resize(2)\nkernels.inc(4, nil, x, 1)\nx:resize(4)", "crashed", 4),
                AllOf(HasSubstr("in inc"), HasSubstr("x[2]")));
}

TEST_F(Scripts, ShowTheBuffersAfterAnyStep)
{
    const std::string script = "x:fill(1)\nkernels.inc(4, nil, x, 1)\nbuffers.x = y\ny[0] = 9";
    EXPECT_EQ(xAfter(script, "--after 0"), "0,1,2,3");
    EXPECT_EQ(xAfter(script, "--after 1 --expect x=9,0,0,0"), "1,1,1,1");
    EXPECT_THAT(text("run p.kpad --device pocl --after 2"), HasSubstr("ended after step 2: inc, on line 3"));
    EXPECT_EQ(xAfter(script, "--after 3"), "9,0,0,0");
    EXPECT_EQ(xAfter(script, "--after 99"), "9,0,0,0");
}

TEST_F(Scripts, AreHeldToExpectations)
{
    const std::string script = "kernels.inc(4, nil, x, 2) buffers.y = x";
    perform(script, "run --expect 'y=[n] x[i] + 2'");
    EXPECT_THAT(perform(script, "run --expect y=2,3,4,6", "mismatch", 1).at("message"), HasSubstr("y[3] is 5"));
    perform("x:resize(2)", "run --expect x=0,1");
    perform("x:resize(2)", "run --expect x=0,1,2,3", "mismatch", 1);
    perform("y[0] = 1", "run --arg 'y=[n] noinit'", "mismatch", 1);
    for (const char *flags : {"--expect z=1", "--arg n=1", "--global 4", "--after -1", "--memory x=fast"})
        perform(script, format("run {}", flags), "bad-input", 2);
}

TEST_F(Scripts, MayNotReadWhatTheirEarlierStepsLeftUnwritten)
{
    const auto script = [](int written) {
        return format("kernels.gather({}, nil, y, 3)\nkernels.inc(4, nil, y, 1)", written);
    };
    const json finding = perform(script(2), "check --arg 'y=[n] noinit'", "findings", 1).at("findings").at(0);
    EXPECT_EQ(finding.at("kind"), "uninitialized");
    EXPECT_THAT(finding.at("message"), HasSubstr("reads x[2]"));
    perform(script(4), "check --arg 'y=[n] noinit'");
}

TEST_F(Scripts, AreMeasuredWithEachCommandAndTotals)
{
    const json result = perform("for k = 1, 3 do kernels.inc(4, nil, x, 1) end\nkernels.gather(4, nil, y, 3)",
                                "bench --seconds 0.2 --expect x=3,4,5,6");
    EXPECT_EQ(result.at("output").at("result"), "right");
    EXPECT_EQ(result.at("timing").at("clock"), "host");
    EXPECT_EQ(totalsIn(result), "kernel inc 3, kernel gather 1");
    std::vector<int> lines;
    for (const json &command : result.at("timeline").at("steady")) {
        if (command.at("kind") == "kernel")
            lines.push_back(command.at("line"));
    }
    EXPECT_THAT(lines, ElementsAre(2, 2, 2, 3));
}

TEST_F(Scripts, AreTuned)
{
    const json result = perform("kernels.inc(4, params.TILE, x, params.TILE == 4 and 2 or 1)",
                                "tune --seconds 0.1 --expect x=1,2,3,4 --sweep TILE=2,3,4 --fresh");
    std::vector<std::string> statuses;
    for (const json &row : result.at("configurations"))
        statuses.push_back(row.at("status"));
    EXPECT_THAT(statuses, ElementsAre("ok", "refused", "mismatch"));
    EXPECT_EQ(result.at("best"), json::parse(R"([{"TILE": 2}])"));
}

TEST_F(Scripts, AreCheckedLaunchByLaunch)
{
    const std::string script = "y:fill(0)\nfor _, mask in ipairs({3, 3, 1, 3}) do kernels.gather(4, 4, x, mask) end";
    const json result = perform(script, "check", "findings", 1);
    ASSERT_EQ(result.at("findings").size(), 1U);
    const json &finding = result.at("findings").at(0);
    EXPECT_EQ(finding.at("kind"), "race");
    EXPECT_EQ(finding.at("line"), 3);
    EXPECT_EQ(finding.at("step"), 4);
    EXPECT_EQ(result.at("coverage").at("launches_complete"), 4);
    EXPECT_EQ(result.at("counts").at("global_stores"), 16);
    EXPECT_THAT(text("check p.kpad --device pocl"), HasSubstr("in step 4 of the script"));
    EXPECT_EQ(perform(script, "check --step 4 --cell x[1]", "findings", 1).at("cell").at("writers").size(), 2U);
    perform(script, "check --step 1 --item 0", "bad-input", 2);

    const json outside = perform("kernels.inc(4, nil, x, 1)\nkernels.inc(5, nil, x, 1)", "check", "findings", 1);
    EXPECT_EQ(outside.at("findings").at(0).at("kind"), "out-of-bounds");
    EXPECT_EQ(outside.at("findings").at(0).at("step"), 2);
    perform("x[0] = 1", "check", "refused", 4);
}

TEST_F(Scripts, SayWhatACheckLeftOut)
{
    setScript("kernels.inc(4, 1, x, 1)");
    EXPECT_THAT(text("check p.kpad --device pocl --groups 2"), HasSubstr("--all simulates every launch in full"));
    EXPECT_EQ(answer("check p.kpad --device pocl --all").at("coverage").at("complete"), true);
}

TEST_F(Scripts, AndSingleLaunchesGiveTheSameInEveryMemoryMode)
{
    for (const std::string mode : {"device", "pinned", "shared"}) {
        SCOPED_TRACE(mode);
        const std::string memory = "--memory x=" + mode;
        EXPECT_EQ(xAfter("kernels.inc(4, nil, x, x[1]) x:resize(5) x[4] = x[3]", memory), "1,2,3,4,4");
        perform("kernels.inc(5, nil, x, 1)", "run " + memory, "crashed", 4);

        const json result = answer("bench k.cl --device pocl --kernel inc --arg x=1,2 --arg by=3 --expect x=4,5 "
                                   "--seconds 0.1 --trace t.json "
                                   + memory);
        EXPECT_EQ(result.at("output").at("result"), "right");
        const json &timeline = result.at("timeline").at("steady");
        EXPECT_EQ(timeline.front().value("memory", "device"), mode);
        EXPECT_EQ(timeline.back().value("memory", "device"), mode);
        EXPECT_THAT(scratch.read("t.json"), HasSubstr(mode == "shared"   ? "\"map x (shared)\""
                                                      : mode == "pinned" ? "\"download x (pinned)\""
                                                                         : "\"download x\""));
    }
    answer("run k.cl --device pocl --kernel inc --memory by=pinned", "bad-input", 2);
}

TEST_F(Scripts, WrittenFromALaunchKeepItsValuesSizesAndExpectations)
{
    const std::string script = expectSameAsScript(
        R"(typedef struct { char tag; float3 p; } Item;
        kernel void k(global float4 *out, global Item *items, global const float4 *same, global int *none,
                      local float *room, global ulong *wide, float a, int end, float4 v, Item by, ulong big, ulong2 pair)
        {
            const size_t i = get_global_id(0) + 8 * get_global_id(1);
            room[get_local_id(0)] = a / 4 + end + !none;
            out[i] = same[i] + v * room[get_local_id(0)] + get_local_size(0);
            items[i].p += by.p * by.tag;
            *wide = big + pair.y;
        })",
        R"toml(global = ["round_up(n, 4) / 2", 2]
        local = [2, 1]
        offset = ["n - 5", 1]
        params.n = 7
        expect.wide = "0xfffffffffffffff3"
        [args]
        out = { value = "[3, 8] rand() + a / 2", edits = { "10.y" = "5" }, memory = "pinned" }
        items = "[24] i + lane"
        same = "&out"
        none = "null"
        room = "[local_x]"
        wide = "[1]"
        a = 3
        end = "n * 2"
        v = "0.1, -2, 1e30, n"
        by = "2, 0.5, 1.5, 2.5"
        big = "0xfffffffffffffff0"
        pair = "0xffffffffffffffff, 3")toml",
        "out items wide");
    EXPECT_THAT(script, AllOf(HasSubstr("round_up(params.n, 4) // 2"), HasSubstr("{params.local_x, 1}")));
}

TEST_F(Scripts, WrittenFromALaunchKeepItsDefaultsFilesAndReferences)
{
    expectSameAsScript(kernels::add, "", "a b c");
    scratch.write("a.csv", "1,2,3\n4,5,6\n");
    expectSameAsScript(format("{}kernel void plain(global const float *a, global const float *b, global float *c)\n"
                              "{{ int i = get_global_id(0); c[i] = b[i] + a[i]; }}",
                              kernels::add),
                       "kernel = 'add'\nargs = { a = '@a.csv', b = '1, 2, 3, 4, 5, 6' }\nexpect.c = 'kernel:plain'",
                       "a b c");
}

TEST_F(Scripts, WrittenFromAnInferredLaunchFollowAnotherFile)
{
    scratch.write("in.csv", "1,2,3\n4,5,6\n");
    expectSameAsScript(R"(#define SIDE 4
        kernel void k(global const int *in, global int *out, local int *spare, uint2 dim)
        {
            local int tile[SIDE][SIDE];
            const uint x = get_global_id(0), y = get_global_id(1), u = get_local_id(0), v = get_local_id(1);
            if (x >= dim.x || y >= dim.y)
                return;
            spare[v * get_local_size(0) + u] = tile[v][u] = -in[y * dim.x + x];
            out[x * dim.y + y] = spare[v * get_local_size(0) + u];
        })",
                       "args.in = '@in.csv'", "out");
    scratch.write("in.csv", "1,2,3,4,5\n6,7,8,9,10\n");
    const json out = answer("run p.kpad --device pocl --print out").at("buffers").at("out");
    EXPECT_EQ(out.at("shape"), json({5, 2}));
    EXPECT_EQ(out.at("values"), json({-1, -6, -2, -7, -3, -8, -4, -9, -5, -10}));
}

TEST_F(Scripts, WrittenFromALaunchKeepItsNamedTypes)
{
    expectSameAsScript(R"(typedef float real;
        typedef union { int i; float f[2]; } Either;
        struct One { int a; };
        enum Side { Left, Right };
        kernel void k(global real *r, global Either *u, constant struct One *ones, global enum Side *sides, global void *any,
                      global half *h, local void *room, Either by, struct One one, enum Side side, real scale)
        {
            local short *shorts = room;
            shorts[2] = ones[1].a + one.a + side;
            r[0] *= scale * shorts[2];
            u->f[1] += by.f[1];
            sides[0] = side;
            ((global int *)any)[1] += 3;
            vstore_half(vload_half(0, h) * 2, 0, h);
        })",
                       R"(global = [1]
        [args]
        r = "1.5"
        u = ".f[1] 2"
        ones = "1, 2"
        sides = "[2]"
        any = "int[2] i"
        h = "0.25"
        room = "short[3]"
        by = ".f 1, 2.5"
        one = 3
        side = 1
        scale = 0.1)",
                       "r u sides any h");
}

TEST_F(Scripts, WrittenFromALaunchKeepItsImagesAndSamplers)
{
    expectSameAsScript("kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t how)\n"
                       "{ int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                       "  write_imagef(out, at, read_imagef(in, how, convert_float2(at) * 0.4f)); }",
                       "[args]\nin = { value = '[2, 3] 10 * i + lane', format = 'rgba unorm_int8' }\nout = '[2, 3]'\n"
                       "how = 'normalized, repeat, linear'",
                       "in out");
}

TEST_F(Scripts, WrittenFromAProjectOfTheGalleryComputeTheSame)
{
    int count = 0;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(SOURCE_ROOT "/kernels/gallery")) {
        if (entry.path().extension() != ".kpad")
            continue;
        Project project = movedTo(openProject(entry.path()).project, scratch.path(entry.path().filename()));
        const PlanPtr plan = project.setup.script() ? nullptr : planOnPocl(project);
        if (!plan)
            continue;
        const std::size_t expectations = project.setup.expectations.size();
        const ScriptedSetup scripted = turnedIntoScript(project.setup, *plan, "s.lua");
        project.setup = scripted.setup;
        saveProject(project);
        const json result = answer(format("run '{}' --device pocl", project.path.string()));
        const std::size_t checked = result.value("mismatches", json()).size();
        EXPECT_EQ(checked + scripted.notes.size(), expectations) << entry.path(); // A note tells of each that is lost.
        count += checked > 0 ? 1 : 0;
    }
    EXPECT_GE(count, 9);
}

} // namespace
} // namespace kernelpad::test
