#include "tests/support/CommandLine.h"

#include <set>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class Bench : public CommandLine
{
protected:
    json bench(const std::string &source, const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("k.cl", source);
        return answer(format("bench k.cl --device pocl --seconds 0.05 {}", flags), status, exitCode);
    }
};

/// `slow` does what `quick` does with a thousand times the work.
constexpr auto twins = R"(
#define BODY(rounds, result) (global const float *x, global float *y, int n) { \
    volatile float waste = 0; \
    for (int k = 0; k < rounds; ++k) waste += k; \
    y[get_global_id(0)] = result; }
kernel void quick BODY(1, 2 * x[get_global_id(0)])
kernel void slow BODY(3000, 2 * x[get_global_id(0)])
kernel void wrong BODY(1, 3 * x[get_global_id(0)])
kernel void faulty BODY(1, *(global volatile float *)8)
)";
const std::string twinValues = "--arg n=512 --arg 'x=[n] i + 1' --arg 'y=[n]' --global n ";

TEST_F(Bench, ReportsTheMedianWithItsIntervalAndItsRates)
{
    const json result = bench(kernels::add, "--arg n=1000 --flops n --precision 0 --csv s.csv");
    const json &timing = result.at("timing");
    EXPECT_GT(timing.at("low_ns"), 0);
    EXPECT_LE(timing.at("low_ns"), timing.at("median_ns"));
    EXPECT_LE(timing.at("median_ns"), timing.at("high_ns"));
    EXPECT_EQ(timing.at("stop_reason"), "time-limit");
    EXPECT_GT(timing.at("first_ns"), 0);
    EXPECT_EQ(splitLines(scratch.read("s.csv")).size(), timing.at("samples").get<std::size_t>() + 1);

    const json &rates = result.at("throughput");
    EXPECT_EQ(rates.at("bytes"), 12000);
    EXPECT_EQ(rates.at("bytes_estimated"), true);
    EXPECT_TRUE(rates.at("gb_per_s").is_null());
    EXPECT_NEAR(rates.at("gflop_per_s").get<double>() * timing.at("median_ns").get<double>(), 1000, 5);

    const json loose = bench(kernels::add, "--arg n=1000 --bytes '8 * n' --precision 10000 --seconds 60");
    EXPECT_EQ(loose.at("timing").at("stop_reason"), "converged");
    EXPECT_EQ(loose.at("throughput").at("bytes"), 8000);
    EXPECT_EQ(loose.at("throughput").at("bytes_estimated"), false);
}

TEST_P(CommandLineOn, RestoresTheInputsBetweenSamplesAndChecksTheClock)
{
    // It writes outside a buffer unless both are as they were, though it is not meant to write the second.
    scratch.write("k.cl", "kernel void k(global int *a, global const int *b) { if (a[0]++ + ((global volatile int "
                          "*)b)[0]++) a[1] = 7; }");
    for (const std::string cache : {"warm", "cold"}) {
        const json timing =
            answer(format("bench k.cl --device {} --arg a=[1] --arg b=[1] --global 1 --seconds 0.3 --cache {}", device,
                          cache))
                .at("timing");
        EXPECT_EQ(timing.at("clock"), device == "rusticl" ? "host" : "device");
        EXPECT_EQ(timing.at("cache"), cache);
        EXPECT_GT(timing.at("median_ns"), 1);
    }
}

TEST_F(Bench, WritesATraceOfEachCommand)
{
    const json result = bench(kernels::add, "--trace t.json");
    std::uint64_t last = 0;
    std::string names;
    for (const json &command : result.at("timeline").at("steady")) {
        names += format("{} {}, ", std::string(command.at("kind")), std::string(command.at("name")));
        for (const char *moment : {"queued_ns", "submitted_ns", "start_ns", "end_ns"})
            EXPECT_LE(std::exchange(last, command.at(moment)), command.at(moment));
    }
    EXPECT_EQ(names, "upload a, upload b, upload c, kernel add, download c, ");

    const json trace = json::parse(scratch.read("t.json"));
    std::vector<double> kernels;
    for (const json &event : trace.at("traceEvents")) {
        if (event.at("name") == "kernel add" && event.at("ph") == "X")
            kernels.push_back(1000 * event.at("dur").get<double>());
    }
    ASSERT_EQ(kernels.size(), 2U);
    EXPECT_NEAR(kernels[0], result.at("timing").at("first_ns").get<double>(), 0.5);
}

TEST_F(Bench, ComparesKernelsAndDevices)
{
    const json results =
        bench(twins, twinValues + "--kernel quick --against kernel:slow --against device:sim").at("comparisons");
    ASSERT_EQ(results.size(), 2U);
    for (const json &result : results) {
        EXPECT_EQ(result.at("verdict"), "faster");
        EXPECT_LT(result.at("high"), 1);
        EXPECT_EQ(result.at("outputs").at("result"), "right");
        EXPECT_GE(result.at("own").at("samples"), 8);
        EXPECT_EQ(result.at("own").at("samples"), result.at("other").at("samples"));
    }
    EXPECT_EQ(bench(twins, twinValues + "--kernel slow --against kernel:quick").at("comparisons").at(0).at("verdict"),
              "slower");
}

TEST_F(Bench, ComparesOnlyLikeWithLike)
{
    const WithRusticl rusticl;
    scratch.write("renamed.cl",
                  "kernel void other(global const float *in, global float *c) { c[get_global_id(0)] = in[0]; }");
    const json result = bench(kernels::add, "--arg c=[64] --arg n=64 --against device:rusticl --against renamed.cl");
    EXPECT_EQ(result.at("timing").at("clock"), "device");
    EXPECT_EQ(result.at("comparisons").at(0).at("own").at("clock"), "host");
    const json &renamed = result.at("comparisons").at(1);
    EXPECT_EQ(renamed.at("own").at("clock"), "device");
    EXPECT_EQ(renamed.at("same_inputs"), false);
    EXPECT_EQ(renamed.at("outputs").at("result"), "unchecked");
}

TEST_F(Bench, KeepsItsOwnTimeWhenARivalFailsOrTheOutputIsWrong)
{
    const json differing = bench(twins, twinValues + "--kernel wrong --against kernel:quick", "mismatch", 1);
    EXPECT_THAT(differing.at("message"), HasSubstr("y[511] is 1536, not 1024"));
    const json crashed =
        bench(twins, twinValues + "--kernel quick --against kernel:faulty --against kernel:slow", "crashed", 4);
    EXPECT_THAT(crashed.at("message"), HasSubstr("against kernel faulty"));
    EXPECT_EQ(crashed.at("comparisons").at(1).at("verdict"), "faster");
    const json unexpected = bench(twins, twinValues + "--kernel wrong --expect 'y=[n] 2 * x[i]'", "mismatch", 1);
    for (const json *result : {&differing, &crashed, &unexpected})
        EXPECT_GT(result->at("timing").at("median_ns"), 0);
}

TEST_F(Bench, VariesAnArgumentWithALineForEachKernel)
{
    const json lines = bench(twins, twinValues + "--kernel quick --vary n=0,64..256 --against kernel:slow --csv v.csv")
                           .at("scaling")
                           .at("lines");
    ASSERT_EQ(lines.size(), 2U);
    for (const json &line : lines) {
        ASSERT_EQ(line.at("points").size(), 4U);
        EXPECT_EQ(line.at("points").at(0).at("status"), "bad-input");
        EXPECT_EQ(line.at("points").at(3).at("value"), 256);
        EXPECT_EQ(line.at("points").at(3).at("bytes"), 2048);
        EXPECT_GT(line.at("points").at(3).at("median_ns"), 0);
    }
    EXPECT_THAT(scratch.read("v.csv"), HasSubstr("\nkernel slow,128,ok,"));
    EXPECT_THAT(
        bench(twins, twinValues + "--kernel quick --vary n=64 --against kernel:wrong", "mismatch", 1).at("message"),
        HasSubstr("kernel wrong is wrong at n = 64"));
}

TEST_F(Bench, NamesWhatIsWrongWithItsFlags)
{
    for (const auto &[flags, cause] :
         std::map<std::string, std::string>{{"--flops '2 * m'", "the count of operations"},
                                            {"--bytes -1", "at least 0"},
                                            {"--cache hot", "warm or cold"},
                                            {"--vary m=1,2", "no argument, parameter or define 'm'"},
                                            {"--vary a=1,2", "'a' is not a scalar"},
                                            {"--against add", "kernel:NAME"},
                                            {"--against gone.cl", "gone.cl"},
                                            {"--against baseline", "no version is pinned"},
                                            {"--against device:pocl", "already runs on"}})
        EXPECT_THAT(bench(kernels::add, flags, "bad-input", 2).at("message"), HasSubstr(cause));
    EXPECT_TRUE(bench(kernels::add, "--csv nowhere/s.csv", "io-error", 2).at("timing").is_null());
}

TEST_F(Bench, MeasuresTheCeilingsOnceAndRemembersThem)
{
    useOwnCache();
    const json first = bench(kernels::add, "--roofline");
    const json &roofline = first.at("roofline");
    EXPECT_GT(roofline.at("gb_per_s"), 0);
    EXPECT_GT(roofline.at("double_gflop_per_s"), 0);
    EXPECT_EQ(roofline.at("bound"), "memory");
    EXPECT_DOUBLE_EQ(roofline.at("share").get<double>() * roofline.at("gb_per_s").get<double>(),
                     first.at("throughput").at("gb_per_s"));
    const json again = bench(kernels::add, "--roofline --flops 1e12").at("roofline");
    EXPECT_EQ(again.at("gflop_per_s"), roofline.at("gflop_per_s"));
    EXPECT_EQ(again.at("bound"), "compute");
    EXPECT_THAT(answer("bench k.cl --device sim --seconds 0.01 --roofline", "refused", 4).at("message"),
                HasSubstr("no roofline"));
}

TEST_F(Bench, KeepsVersionsWithTheHeadersOfTheirTime)
{
    const std::string source = "#include \"h.h\"\nkernel void k(global int *y) { volatile int waste = 0;\n"
                               "for (int k = 0; k < ROUNDS; ++k) waste += k; y[get_global_id(0)] = VALUE; }\n";
    const auto record = [&](const std::string &header, const std::string &text, const std::string &status,
                            int exitCode) {
        scratch.write("h.h", header);
        return bench(text, "--record --arg y=[512]", status, exitCode);
    };
    EXPECT_EQ(record("#define ROUNDS 9000\n#define VALUE 1\n", source, "ok", 0).at("version"), 1);
    EXPECT_EQ(answer("history k.cl --pin 1").at("baseline"), 1);
    EXPECT_EQ(record("#define ROUNDS 1\n#define VALUE 1\n", source, "ok", 0).at("comparisons").at(0).at("verdict"),
              "faster");
    record("#define ROUNDS 1\n#define VALUE 2\n", source + "// third\n", "mismatch", 1);

    scratch.write("k.cl", "// never measured\n");
    const json restored = answer("history k.cl --restore 1");
    EXPECT_EQ(scratch.read("k.cl"), source);
    EXPECT_THAT(restored.at("diagnostics").dump(), HasSubstr("a header has changed"));
    const json &versions = restored.at("versions");
    ASSERT_EQ(versions.size(), 4U);
    EXPECT_EQ(versions.at(1).at("output").at("result"), "right");
    EXPECT_EQ(versions.at(2).at("output").at("result"), "wrong");
    EXPECT_EQ(versions.at(3).at("source"), "// never measured\n");

    scratch.write("k.history", "{ broken");
    EXPECT_THAT(record("#define ROUNDS 1\n#define VALUE 1\n", source, "bad-input", 2).at("message"),
                HasSubstr("k.history"));
    EXPECT_EQ(scratch.read("k.history"), "{ broken");
}

TEST_P(CommandLineOn, TellsAKernelsFactsAndItsCodeWhereItCan)
{
    scratch.write("k.cl", "kernel void mix_up(global float *x) { local float tile[256]; tile[get_local_id(0)] = x[0];\n"
                          "barrier(CLK_LOCAL_MEM_FENCE); x[get_global_id(0)] = tile[1] * tile[2]; }");
    const json result = answer(format("facts k.cl --device {} --arg x=[32] --local 32", device));
    // NVIDIA adds a word. Rusticl counts it twice, which must not show.
    EXPECT_EQ(result.at("facts").at("local_memory"), device == "gpu" ? 1028 : 1024);
    EXPECT_GE(result.at("facts").at("max_group_size"), 256);
    EXPECT_GE(result.at("facts").at("preferred_multiple"), 1);
    const json &code = result.at("code");
    EXPECT_EQ(code.at("language"), device == "pocl" ? "assembly" : device == "gpu" ? "SASS" : "");
    EXPECT_EQ(contains(lowercase(code.at("text").get<std::string>()), "mul"), isOneOf(device, "pocl gpu"));
    EXPECT_EQ(result.at("facts").at("registers").is_number(), device == "gpu");
    EXPECT_THAT(code.at("note"), HasSubstr(device == "pocl" ? "local 32" : device == "gpu" ? "sm_" : "does not give"));
}

TEST_F(Bench, NamesAndComparesVersions)
{
    bench(twins, twinValues + "--kernel slow --record");
    EXPECT_EQ(answer("history k.cl --name 1=naive --pin naive").at("baseline"), 1);
    bench(twins + std::string("// second\n"), twinValues + "--kernel quick --record");
    const json history = answer("history k.cl --diff naive 2");
    EXPECT_EQ(history.at("versions").at(0).at("name"), "naive");
    EXPECT_THAT(history.at("diff").at("text"),
                testing::AllOf(HasSubstr("\n+// second\n"), HasSubstr("\n-kernel = \"slow\"\n+kernel = \"quick\"\n")));
    const json &ratio = history.at("versions").at(1).at("to_baseline");
    EXPECT_EQ(ratio.at("interleaved"), true);
    EXPECT_LT(ratio.at("own_ns"), ratio.at("baseline_ns"));
    EXPECT_LT(ratio.at("ratio"), 1);

    const json apart = answer("history k.cl --pin 2").at("versions").at(0).at("to_baseline");
    EXPECT_EQ(apart.at("interleaved"), false);
    EXPECT_NEAR(apart.at("ratio").get<double>() * apart.at("baseline_ns").get<double>()
                    / apart.at("own_ns").get<double>(),
                1, 0.01);
    EXPECT_EQ(bench(twins, twinValues + "--kernel quick --against version:naive").at("comparisons").at(0).at("verdict"),
              "faster");
    for (const char *flags : {"--name 2=naive", "--name 2=7", "--name 2", "--pin tiled", "--diff 1"})
        answer(format("history k.cl {}", flags), "bad-input", 2);
}

TEST_F(Bench, FailsAGateOnlyIfItIsSlowerOrCannotTell)
{
    const std::string gate = twinValues + "--fail-if-slower ";
    bench(twins, gate + "--kernel quick --against kernel:slow");
    EXPECT_EQ(bench(twins, gate + "--kernel slow --against kernel:quick", "slower", 1).at("comparisons").size(), 1U);
    bench(twins, gate + "--kernel slow --against kernel:quick --margin 1e9");
    bench(twins, gate + "--kernel wrong --against kernel:slow", "mismatch", 1);
    bench(twins, gate + "--kernel quick", "bad-input", 2);
    scratch.write("other.kpad", "source = 'k.cl'\nkernel = 'slow'\nglobal = 8\n[args]\nx = '[8]'\ny = '[8]'\nn = 8\n");
    bench(twins, "--kernel quick --fail-if-slower --against other.kpad", "bad-input", 2);
}

TEST_F(Bench, EveryStepOfEveryLadderIsRight)
{
    std::set<std::string> ladders;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(SOURCE_ROOT "/kernels/ladder")) {
        if (entry.path().extension() != ".kpad")
            continue;
        const std::string step = entry.path().stem();
        if (step.starts_with("hgemm") && step != "hgemm_1_tiled") { // It can only be compiled here.
            const json facts = answer(format("facts '{}' --target sm_90", entry.path().string()));
            EXPECT_GT(facts.at("code").at("mix").at("tensor"), 0) << entry;
            EXPECT_EQ(facts.at("facts").at("spill_stores"), 0) << entry;
            continue;
        }
        const json result = answer(format("bench '{}' --device pocl --seconds 0.01 --arg n=76", entry.path().string()));
        EXPECT_EQ(result.at("output").at("result"), "right") << entry;
        EXPECT_EQ(result.at("throughput").at("bytes_estimated"), false) << entry;
        EXPECT_EQ(result.at("diagnostics"), json::array()) << entry;
        ladders.insert(result.at("kernel"));
    }
    EXPECT_THAT(ladders, testing::ElementsAre("hgemm", "reduction", "sgemm", "softmax", "transpose", "triad"));
}

} // namespace
} // namespace kernelpad::test
