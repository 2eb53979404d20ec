#include "core/formats/TextFile.h"
#include "tests/support/CommandLine.h"

#include <csignal>
#include <regex>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Checking : public CommandLine
{
protected:
    static std::string example(const std::string &path)
    {
        return format("check '{}/kernels/{}.kpad' ", SOURCE_ROOT, path);
    }

    json check(const std::string &source, const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("k.cl", source);
        return answer("check k.cl " + flags, status, exitCode);
    }

    /// The cost of each pattern, in sectors or in passes.
    static std::vector<int> costsOf(const json &result)
    {
        std::vector<int> costs;
        for (const json &pattern : result.at("memory_model").at("patterns"))
            costs.push_back(pattern.at(pattern.at("space") == "local" ? "passes" : "sectors"));
        return costs;
    }

    struct Case
    {
        std::string flags;
        std::vector<std::tuple<int, std::string, std::string>> findings;
    };

    static std::vector<Case> casesIn(const std::filesystem::path &path)
    {
        std::vector<Case> cases;
        const std::string source = TextFile::read(path, 1 << 20).text;
        int number = 0;
        for (const std::string_view view : splitLines(source)) {
            const std::string line(view);
            std::smatch match;
            ++number;
            if (std::regex_match(line, match, std::regex("// check: (.*)")))
                cases.push_back({match[1]});
            else if (std::regex_search(line, match, std::regex(R"(^(?:kernel|__global__) void (\w+))")))
                cases.back().flags += " --kernel " + match.str(1);
            else if (std::regex_search(line, match, std::regex(R"(// finds (\S+): (.*))")))
                cases.back().findings.emplace_back(number, match[1], match[2]);
        }
        return cases;
    }
};

TEST_F(Checking, DiagnosesEachBrokenExampleOnItsLine)
{
    struct Fault
    {
        std::string project;
        std::string kind;
        int line;
        json otherLine;
        json argument;
        std::string words;
    };
    for (const Fault &fault : std::vector<Fault>{
             {"1-past-the-end/scale", "out-of-bounds", 7, nullptr, "x", "x[1001], past its 1,001 elements"},
             {"2-missing-barrier/differences", "race", 11, 10, "tile",
              "work-item 1 reads tile[0], which work-item 0 writes on line 10"},
             {"3-lost-update/count_above", "race", 9, 9, "count", "count[0]"},
             {"4-uninitialised/row_sums", "uninitialized", 10, 11, "sum", "reads sum, which nothing has written"},
             {"5-divergent-barrier/pair_sums", "barrier-divergence", 13, nullptr, nullptr, "has ended"},
             {"6-division-by-zero/means", "other", 8, nullptr, nullptr, "divides an integer by zero"}}) {
        const json findings = answer(example("broken/" + fault.project), "findings", 1).at("findings");
        ASSERT_EQ(findings.size(), 1U) << findings;
        const json &finding = findings[0];
        EXPECT_EQ(std::tuple(finding.at("kind"), finding.at("line"), finding.at("other_line"), finding.at("argument")),
                  std::tuple(json(fault.kind), json(fault.line), fault.otherLine, fault.argument));
        EXPECT_THAT(finding.at("message"), HasSubstr(fault.words));
        EXPECT_NE(finding.at("fix"), "");
    }
    // 1,024 work-items for 1,001 elements, and all but the first of each of 8 groups of 64.
    EXPECT_EQ(answer(example("broken/1-past-the-end/scale"), "findings", 1).at("findings")[0].at("count"), 23);
    EXPECT_THAT(text(example("broken/2-missing-barrier/differences")),
                testing::ContainsRegex(R"(differences.cl:11: data race: .* \(504 times in all\))"));
}

TEST_F(Checking, FindsNothingInTheCorrectExamples)
{
    int count = 0;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(SOURCE_ROOT "/kernels")) {
        if (entry.path().extension() != ".kpad" || contains(entry.path().string(), "/broken/"))
            continue;
        const std::string name = entry.path().stem();
        if (name.starts_with("hgemm") && name != "hgemm_1_tiled") // It needs tensor cores.
            continue;
        const std::string size = contains(name, "gemm") || name.starts_with("softmax") ? "--arg n=40" : "";
        const json result = answer(format("check '{}' --groups 3 --timeout 100 {}", entry.path().string(), size));
        EXPECT_THAT(result.at("findings"), IsEmpty()) << entry.path();
        EXPECT_THAT(result.at("warnings"), IsEmpty()) << entry.path();
        const json &coverage = result.at("coverage");
        EXPECT_GE(coverage.at(coverage.contains("launches") ? "launches_checked" : "simulated"), 1);
        ++count;
    }
    EXPECT_GE(count, 27);
}

TEST_F(Checking, FindsWhatTheCasesSay)
{
    for (const auto &entry : std::filesystem::directory_iterator(SOURCE_ROOT "/tests/data/check")) {
        const std::vector<Case> cases = casesIn(entry.path());
        EXPECT_THAT(cases, testing::Not(IsEmpty()));
        for (const Case &each : cases) {
            SCOPED_TRACE(each.flags);
            const bool isClean = each.findings.empty();
            const json found = answer(format("check '{}' {}", entry.path().string(), each.flags),
                                      isClean ? "ok" : "findings", isClean ? 0 : 1)
                                   .at("findings");
            EXPECT_EQ(found.size(), each.findings.size()) << found;
            for (std::size_t index = 0; index < std::min(found.size(), each.findings.size()); ++index) {
                const auto &[line, kind, words] = each.findings[index];
                EXPECT_EQ(found[index].at("line"), line);
                EXPECT_EQ(found[index].at("kind"), kind);
                EXPECT_THAT(found[index].at("message"), HasSubstr(words));
            }
        }
    }
}

TEST_F(Checking, PlacesAFindingInItsHeader)
{
    scratch.write("util.h", "\nint at(global int *x, int i) { return x[i]; }\n");
    const json finding = check("#include \"util.h\"\nkernel void k(global int *x) { x[0] = at(x, 4); }",
                               "--global 1 --arg x=[4]", "findings", 1)
                             .at("findings")
                             .at(0);
    EXPECT_THAT(finding.at("file"), testing::EndsWith("util.h"));
    EXPECT_EQ(finding.at("line"), 2);
    EXPECT_EQ(finding.at("index"), 4);
}

TEST_F(Checking, CountsAsByHand)
{
    const auto countsOf = [](const json &result) {
        std::vector<int> counts;
        for (const char *key : {"global_loads", "global_stores", "local_loads", "local_stores", "flops"})
            counts.push_back(result.at("counts").at(key));
        EXPECT_EQ(result.at("counts").at("estimated"), false);
        return counts;
    };
    const json naive = answer(example("gallery/03-matmul-naive/matmul_naive") + "--arg n=64");
    EXPECT_THAT(countsOf(naive), ElementsAre(2 * 64 * 64 * 64, 64 * 64, 0, 0, 524288));
    const json &lines = naive.at("lines");
    const auto inner = std::ranges::find(lines, 524288, [](const json &line) { return line.at("flops").get<int>(); });
    ASSERT_NE(inner, lines.end());
    EXPECT_EQ(inner->at("executions"), 64 * 64 * 64);

    // Each work-item loads one element of either matrix for each of four tiles.
    EXPECT_THAT(countsOf(answer(example("gallery/04-matmul-tiled/matmul_tiled") + "--arg n=64")),
                ElementsAre(2 * 4 * 4096, 4096, 524288, 2 * 4 * 4096, 524288));
    // Eight groups add 127 times each.
    EXPECT_THAT(countsOf(answer(example("gallery/05-reduction/reduction") + "--arg n=1024")),
                ElementsAre(1024, 8, 2 * 1016 + 8, 1024 + 1016, 1016));
    // 4 products, 4 multiply-adds, a dot product of 7, a root, and a sum for each of 4 lanes.
    const json vectors =
        check("kernel void k(global float4 *x) { float4 v = x[get_global_id(0)]; v = fma(v * v, v, v);\n"
              "x[get_global_id(0)] = v + sqrt(dot(v, v)); }",
              "--arg x=[10]");
    EXPECT_THAT(countsOf(vectors), ElementsAre(10, 10, 0, 0, 10 * (4 + 8 + 7 + 1 + 4)));
    EXPECT_EQ(vectors.at("counts").at("global_bytes"), 320);
}

TEST_F(Checking, ShowsTheTextbookDifferencesOfTransposes)
{
    const auto transpose = [&](const std::string &step, const std::string &flags = "") {
        return answer(example("ladder/2-transpose/transpose_" + step) + "--arg n=64 " + flags);
    };
    constexpr int requests = 64 * 64 / 32;
    const json naive = transpose("1_naive");
    const json tiled = transpose("2_tiled");
    const json padded = transpose("3_padded");
    EXPECT_THAT(costsOf(naive), ElementsAre(4 * requests, 32 * requests));
    EXPECT_THAT(costsOf(tiled), ElementsAre(4 * requests, requests, 32 * requests, 4 * requests));
    EXPECT_THAT(costsOf(padded), ElementsAre(4 * requests, requests, requests, 4 * requests));
    EXPECT_GT(naive.at("memory_model").at("cycles"), tiled.at("memory_model").at("cycles"));
    EXPECT_GT(tiled.at("memory_model").at("cycles"), padded.at("memory_model").at("cycles"));

    EXPECT_THAT(costsOf(transpose("2_tiled", "--lanes 16 --sector 64 --banks 16")),
                ElementsAre(2 * requests, 2 * requests, 32 * requests, 2 * requests));
    EXPECT_THAT(
        text(example("ladder/2-transpose/transpose_2_tiled") + "--arg n=64 --costs"),
        testing::AllOf(HasSubstr("a model of 32 lanes, 32-byte sectors, 32 banks"), HasSubstr("32-way bank conflict")));
    answer(example("ladder/2-transpose/transpose_2_tiled") + "--banks 33", "bad-input", 2);
}

TEST_F(Checking, FeedsTheRoofline)
{
    const json rates = answer(format("bench '{}/kernels/gallery/03-matmul-naive/matmul_naive.kpad' --device pocl --arg "
                                     "n=64 --roofline --seconds 0.1",
                                     SOURCE_ROOT))
                           .at("throughput");
    EXPECT_EQ(rates.at("flops"), 524288);
    EXPECT_EQ(rates.at("bytes"), 4 * (524288 + 4096));
    EXPECT_EQ(rates.at("counted"), true);
}

TEST_F(Checking, TakesEveryGroupThatFitsInTheTimeLimit)
{
    // About 150 million instructions, which is three times a sample.
    const auto *source = "kernel void k(global int *x)\n{\n    int sum = 0;\n    for (int i = 0; i < 100; ++i)\n"
                         "        sum += i;\n    x[get_global_id(0)] = sum;\n}";
    EXPECT_EQ(check(source, "--arg x=[110000] --global 110000 --local 100 --timeout 100").at("coverage").at("complete"),
              true);
}

TEST_F(Checking, NamesTheLinesThatNeverRan)
{
    scratch.write("util.h", "int twice(int v)\n{\n    return 2 * v;\n}\nint unused(int v)\n{\n    return v;\n}\n");
    const auto *source = "#include \"util.h\"\n"
                         "void clear(global int *x)\n{\n    x[0] = 0;\n}\n"
                         "kernel void other(global int *x) { x[0] = unused(1); }\n"
                         "kernel void k(global int *x, int n)\n{\n"
                         "    if (n > 5) {\n        clear(x);\n        x[1] = twice(n);\n    } else {\n"
                         "        x[1] = n;\n    }\n}";
    const auto linesOf = [](const json &result) {
        std::vector<std::string> lines;
        for (const json &line : result.at("coverage").at("lines_not_run"))
            lines.push_back(format("{}:{}", std::filesystem::path(line.at("file")).filename().string(),
                                   line.at("line").get<int>()));
        return lines;
    };
    const std::string flags = "--kernel k --global 1 --arg x=[2] --arg n=";
    EXPECT_THAT(linesOf(check(source, flags + "1")), ElementsAre("util.h:3", "k.cl:4", "k.cl:10", "k.cl:11"));
    EXPECT_THAT(linesOf(check(source, flags + "6")), ElementsAre("k.cl:13"));
    EXPECT_THAT(text("check k.cl " + flags + "1"), HasSubstr("lines 4 and 10 to 11, and line 3 of util.h never ran"));
}

TEST_F(Checking, IsPartialIfNoStoreToAnOutputRan)
{
    const std::string flags = "--global 1 --arg x=[4] --arg n=";
    for (const char *store : {"x[0] = 1", "atomic_inc(x)", "vstore4((int4)1, 0, x)", "put(x)",
                              "{ event_t e = async_work_group_copy(x, own, 1, 0); wait_group_events(1, &e); }"}) {
        const std::string source =
            format("void put(global int *x) {{ *x = 1; }}\n"
                   "kernel void k(global int *x, int n)\n"
                   "{{ local int own[1]; own[0] = x[1]; barrier(CLK_LOCAL_MEM_FENCE); if (n > 0) {}; }}",
                   store);
        const json skipped = check(source, flags + "0", "partial", 6);
        EXPECT_THAT(skipped.at("message"), HasSubstr("no store to an output ran")) << store;
        EXPECT_EQ(skipped.at("coverage").at("no_store_ran"), true);
        check(source, flags + "1");
    }
    answer("check k.cl --groups 1 " + flags + "0");
    check("kernel void k(write_only image2d_t out, int n) { if (n > 0) write_imagef(out, (int2)0, 1); }",
          "--global 1 --arg n=0", "partial", 6);
    // Another kernel's store does not count.
    check("kernel void other(global int *x) { x[0] = 1; }\n"
          "kernel void k(global int *x, int n) { printf(\"%d\", vload4(0, x).x + n); }",
          "--kernel k " + flags + "0");
}

TEST_F(Checking, SaysWhenItSawOnlyAPart)
{
    const auto *source = "kernel void k(global float *x) { x[get_global_id(0)] *= 2; }";
    const json sampled = check(source, "--arg x=[16777216] --local 64 --timeout 1", "partial", 6);
    EXPECT_EQ(sampled.at("coverage").at("complete"), false);
    EXPECT_LT(sampled.at("coverage").at("simulated"), 262144 / 2);
    EXPECT_THAT(sampled.at("message"), HasSubstr("of 262,144 groups; the others are not checked"));
    EXPECT_EQ(sampled.at("counts").at("estimated"), true);
    EXPECT_EQ(sampled.at("counts").at("flops"), 16777216);

    check(source, "--arg x=[16777216] --local 64 --groups 5");
    // Counting stays a sample, which is no failure.
    const json counted = answer("bench k.cl --device pocl --arg x=[16777216] --local 64 --roofline --seconds 0.1");
    EXPECT_EQ(counted.at("throughput").at("flops"), 16777216);
    EXPECT_THAT(counted.at("diagnostics").dump(), testing::Not(HasSubstr("counting the operations")));

    // The last group is in every sample.
    EXPECT_THAT(check(source, "--arg x=[99999] --global 100000 --local 100 --groups 2", "findings", 1).at("message"),
                HasSubstr("in 2 of 1,000 groups"));
    const auto *rare = "kernel void k(global int *x) { if (get_group_id(0) == 77) x[1] = 1; }";
    check(rare, "--arg x=[1] --global 1000 --local 1 --groups 3");
    check(rare, "--arg x=[1] --global 1000 --local 1 --all", "findings", 1);
}

TEST_F(Checking, SaysWhenTheTraceReachesItsCap)
{
    const json capped = check("kernel void k(global int *x) { x[get_global_id(0)] = 1; }",
                              "--arg x=[1048576] --local 64 --all --trace-memory 2", "partial", 6);
    EXPECT_EQ(capped.at("coverage").at("trace_cap_reached"), true);
    EXPECT_EQ(capped.at("coverage").at("complete"), false);
    EXPECT_THAT(capped.at("coverage").at("message"), HasSubstr("reached its cap of 2 MiB"));

    const auto *greedy = "kernel void k(global int *x) { for (int i = 0; i < 400000; ++i) x[i] = i; }";
    EXPECT_THAT(check(greedy, "--arg x=[400000] --global 1 --trace-memory 1", "refused", 4).at("message"),
                testing::AllOf(HasSubstr("not checked"), HasSubstr("cap of 1 MiB")));
    const json cut = check(
        "kernel void k(global int *x)\n{\nint sum = 0;\nfor (int i = 0; i < 100000; ++i)\nsum += i;\nx[0] = sum;\n}",
        "--arg x=[1] --global 1 --trace-memory 1 --item 0");
    EXPECT_THAT(cut.at("work_item").at("note"), HasSubstr("fit within the trace's cap of 1 MiB"));
}

TEST_F(Checking, AnInterruptTellsWhatWasCovered)
{
    scratch.write("k.cl", "kernel void k(global int *x) { for (int i = 0; i < 1000; ++i) x[get_global_id(0)] += i; }");
    start("check k.cl --arg x=[4000000] --local 8 --all --json");
    EXPECT_FALSE(process.waitForFinished(5000));
    ::kill(static_cast<pid_t>(process.processId()), SIGINT);
    ASSERT_TRUE(process.waitForFinished(60000));
    const json result = json::parse(process.readAllStandardOutput().toStdString());
    EXPECT_EQ(result.at("status"), "cancelled");
    if (!result.at("coverage").is_null()) { // On a busy machine, it may not have begun.
        EXPECT_THAT(result.at("coverage").at("message"), HasSubstr("it was stopped after"));
    }
}

TEST_F(Checking, NeverCallsCleanWhatItCouldNotRun)
{
    const json endless = check("kernel void k(global volatile int *x)\n{\n    while (x[0] == 0)\n        x[1]++;\n}",
                               "--global 1 --arg x=[2] --timeout 1", "timeout", 4);
    EXPECT_THAT(endless.at("message"), testing::AllOf(HasSubstr("not checked"), HasSubstr("in the loop on line 3")));
    EXPECT_TRUE(endless.at("counts").is_null());

    const auto *two = "int missing(int);\nkernel void bad(global int *x) { x[0] = missing(1); }\nkernel void "
                      "good(global int *x) { x[0] = 1; }";
    EXPECT_THAT(check(two, "--kernel bad", "refused", 4).at("message"),
                testing::AllOf(HasSubstr("not checked"), HasSubstr("function: missing")));
    check(two, "--kernel good");
    EXPECT_THAT(check("kernel void k() { nonsense; }", "--device pocl", "build-failed", 3).at("message"),
                HasSubstr("k.cl:1"));
    EXPECT_THAT(check("int f(int n) { return n > 0 ? f(n - 1) : 0; }\nkernel void k(global int *x) { x[0] = f(3); }",
                      "--global 1", "findings", 1)
                    .at("findings")
                    .at(0)
                    .at("message"),
                HasSubstr("from within itself"));
}

TEST_F(Checking, WithoutTheSimulatorOrThePluginTheRestWorks)
{
    std::filesystem::create_directory(scratch.path("bin"));
    for (const char *name : {"kernelpad", "kernelpad-worker"})
        std::filesystem::copy_file(executablePath().replace_filename(name), scratch.path("bin") / name);
    program = scratch.path("bin/kernelpad");
    EXPECT_THAT(check(kernels::add, "", "no-device", 5).at("message"),
                testing::AllOf(HasSubstr("not checked"), HasSubstr("plugin for the simulator cannot be loaded")));
    run(kernels::add, "");

    program = executablePath().replace_filename("kernelpad");
    const ScopedVariable only("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd");
    EXPECT_THAT(check(kernels::add, "", "no-device", 5).at("message"), HasSubstr("sudo apt install oclgrind"));
    run(kernels::add, "");
}

TEST_F(Checking, TellsWhoWroteACellAndWhatItRead)
{
    const json result = answer(example("broken/7-wrong-index/mirror") + "--cell out[24]");
    EXPECT_EQ(result.at("cell").at("message"), "out[24] was written by work-item (0, 1) on line 11");
    const json &steps = result.at("work_item").at("steps");
    EXPECT_EQ(steps.at(3).at("line"), 9);
    EXPECT_EQ(steps.at(3).at("variables").at("start"), "16");
    EXPECT_FALSE(steps.at(3).at("variables").contains("value"));
    EXPECT_EQ(steps.at(4).at("accesses"), json::parse(R"([{"access": "read", "cell": "in[39]", "value": "115"}])"));

    const auto writerOf = [&](const std::string &index, const std::string &flags) {
        return check(format("kernel void k(global int *x) {{ x[{}] = 1; }}", index), flags)
            .at("cell")
            .at("message")
            .get<std::string>();
    };
    EXPECT_EQ(writerOf("2 * get_global_id(0)", "--global 4 --arg x=[8] --cell x[3]"), "no work-item wrote x[3]");
    EXPECT_THAT(writerOf("get_global_id(0) / 2", "--global 8 --arg x=[4] --cell x[1]"),
                HasSubstr("by several work-items, such as work-item 2 on line 1 and work-item 3"));
    // Its group is not in the sample, but can be told from those that are.
    EXPECT_THAT(writerOf("get_global_id(0)", "--local 64 --arg x=[64000] --groups 3 --cell x[31337]"),
                HasSubstr("by work-item 31337"));
    EXPECT_THAT(text("check k.cl --global 6 --arg 'x=[8] noinit'"),
                HasSubstr("no work-item writes 2 of the 8 values of 'x'"));
    answer(example("broken/7-wrong-index/mirror") + "--cell out[384]", "bad-input", 2);
}

TEST_F(Checking, ReplaysBarriersAndLocalMemory)
{
    const json item =
        check(
            "kernel void k(global int *x, local int *shared)\n{\n    int me = get_local_id(0) + 2 * get_local_id(1);\n"
            "    if (me != 2) shared[me] = 10 * me;\n    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n    "
            "float4 v = (float4)(me, 2, 3, 4).wzyx;\n}",
            "--global 4,4 --local 2,2 --offset 10,20 --arg shared=[4] --item 13,21")
            .at("work_item");
    EXPECT_EQ(std::tuple(item.at("global"), item.at("local"), item.at("group")),
              std::tuple(json{13, 21}, json{1, 1}, json{1, 0}));
    EXPECT_EQ(std::tuple(item.at("global_linear"), item.at("local_linear"), item.at("group_linear")),
              std::tuple(json(7), json(3), json(1)));
    const json &barrier = item.at("steps").at(3);
    EXPECT_EQ(barrier.at("barrier"), "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
    EXPECT_EQ(barrier.at("local_memory").at("shared"), "0, 10, ?, 30");
    EXPECT_EQ(item.at("steps").at(4).at("variables").at("v"), "4, 3, 2, 3");
    answer("check k.cl --global 4,4 --local 2,2 --offset 10,20 --arg shared=[4] --item 3,1", "bad-input", 2);
}

TEST_F(Checking, ChecksAndRunsSimFiles)
{
    const json finding = answer("check '" SOURCE_ROOT "/tests/data/sim/scale.sim'", "findings", 1).at("findings").at(0);
    EXPECT_EQ(std::tuple(finding.at("line"), finding.at("argument"), finding.at("count")),
              std::tuple(json(3), json("y"), json(2)));
    EXPECT_THAT(text("run '" SOURCE_ROOT "/tests/data/sim/scale.sim' --device pocl --global 4"), HasSubstr("7.5"));
    answer("run '" SOURCE_ROOT "/tests/data/sim/scale.sim' --device pocl --arg y=[12] --expect 'y=[12] 2.5 * i'");

    scratch.write("k.cl", "kernel void k(global int *x, global int *y) { x[0] = y[0]; }");
    scratch.write("ro.sim", "k.cl k 1 1 1 1 1 1\n<size=4 ro> 1\n<size=4 hex> ff\n");
    EXPECT_THAT(answer("check ro.sim", "findings", 1).at("findings").at(0).at("message"), HasSubstr("read-only"));
    scratch.write("short.sim", "k.cl k 1 1 1 1 1 1\n<size=4> 1\n<size=8> 1\n");
    EXPECT_THAT(answer("run short.sim", "bad-input", 2).at("message"), HasSubstr("short.sim:3: argument 'y'"));
}

TEST_F(Checking, IsOfferedAfterACrashOrAHang)
{
    EXPECT_THAT(run(kernels::crash, "--no-check", "crashed", 4).at("diagnostics").dump(), HasSubstr("kernelpad check"));
    EXPECT_THAT(run(kernels::endless, "--timeout 0.5 --no-check", "timeout", 4).at("diagnostics").dump(),
                HasSubstr("kernelpad check"));
}

TEST_P(CommandLineOn, GuardsBuffersOfAnySizeAndKeepsTheirAlignment)
{
    const auto *source =
        "kernel void k(global uchar *out, global ulong *address, int at) { out[at] = 1; *address = (ulong)out % 128; }";
    for (const int size : {1, 127, 128, 1001, 4096, 4097, 3000001}) {
        const std::string flags = format("--global 1 --arg out=[{}] --arg address=7 ", size);
        EXPECT_THAT(failure(source, flags + format("--arg at={}", size), "crashed", 4),
                    HasSubstr(format("out[{}] is past its {}", size, formatCount(size, "element"))));
        if (size == 1 || size == 1001) {
            EXPECT_THAT(failure(source, flags + "--arg at=-1", "crashed", 4), HasSubstr("out[-1] is before"));
            run(source, flags + format("--arg at={} --expect address=0", size - 1));
        }
    }
}

} // namespace
} // namespace kernelpad::test
