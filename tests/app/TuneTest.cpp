#include "tests/support/CommandLine.h"

#include <csignal>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Tune : public CommandLine
{
protected:
    json tune(const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        return answer(format("tune --device pocl --seconds 0.1 {}", flags), status, exitCode);
    }

    static std::vector<std::string> column(const json &result, const char *key)
    {
        std::vector<std::string> cells;
        for (const json &row : result.at("configurations"))
            cells.push_back(row.at(key));
        return cells;
    }
};

constexpr auto planted = R"(
#ifndef MODE
#define MODE 0
#endif
kernel void k(global const int *x, global volatile int *y)
{
    int i = get_global_id(0);
    y[i] += x[i] + (MODE == 3);
    if (MODE == 1) *(global volatile int *)8 = 1;
    if (MODE == 2) for (;;) y[0]++;
#if MODE == 4
    no such thing;
#endif
    volatile int waste = 0;
    for (int k = 0; k < (MODE == 6 ? 20000 : 0); ++k) waste += k;
}
)";

TEST_F(Tune, GoesOnPastACrashAHangAWrongAnswerABuildErrorAndARefusal)
{
    scratch.write("k.cl", planted);
    for (const std::string expectation : {"", "--expect 'y=[256] i + 5'"}) {
        const json result = tune("k.cl --arg 'x=[256] i' --arg 'y=[256] 5' -D MODE=0 --local 'MODE == 5 ? 7 : 8' "
                                 "--sweep MODE=1..7+1 --timeout 2 --csv t.csv "
                                 + expectation);
        EXPECT_THAT(column(result, "status"),
                    ElementsAre("crashed", "timeout", "mismatch", "build-failed", "refused", "ok", "ok"));
        EXPECT_THAT(column(result, "message"),
                    ElementsAre(HasSubstr("segmentation fault"), HasSubstr("did not finish"), HasSubstr("y[0] is 6"),
                                HasSubstr("k.cl:12"), HasSubstr("not a multiple"), "", ""));
        EXPECT_EQ(result.at("best"), json::parse(R"([{"MODE": 7}])"));
        const json &rows = result.at("configurations");
        EXPECT_TRUE(rows.at(2).at("median_ns").is_null());
        EXPECT_GT(rows.at(5).at("median_ns"), rows.at(6).at("median_ns"));
        EXPECT_EQ(rows.at(5).at("standing"), "dropped");
        EXPECT_LT(rows.at(5).at("samples"), rows.at(6).at("samples"));
        EXPECT_THAT(scratch.read("t.csv"), HasSubstr("\n1,crashed,failed,"));
    }
}

TEST_F(Tune, ReportsTiesAsTies)
{
    scratch.write("k.cl", "kernel void k(global int *y) { volatile int waste = 0; for (int k = 0; k < 300; ++k) waste "
                          "+= k; y[get_global_id(0)] = 1; }");
    const json result = tune("k.cl --arg y=[256] --param unused=0 --sweep unused=1..6+1");
    EXPECT_GE(result.at("best").size(), 2U);
    EXPECT_LE(std::ranges::count(column(result, "standing"), "dropped"), 2);
    EXPECT_THAT(result.at("message"), HasSubstr("tied with"));
    EXPECT_THAT(result.at("diagnostics").dump(), HasSubstr("uses 'unused'"));
}

TEST_F(Tune, TunesTheLocalSizeWithNoSetUpAndAppliesIt)
{
    scratch.write("k.cl", kernels::add);
    scratch.write("k.kpad",
                  "source = 'k.cl'\nglobal = ['round_up(n, local_x)'] # follows\nlocal = [3]\n[args]\nn = 1000\n");
    const json result = tune("k.kpad --apply");
    EXPECT_EQ(result.at("configurations").size(), 8U);
    EXPECT_THAT(column(result, "status"), testing::Each("ok"));
    const int best = std::stoi(result.at("best").at(0).at("local").get<std::string>());
    const json launch = answer("run k.kpad --device pocl").at("launch");
    EXPECT_EQ(launch.at("local").at(0), best);
    EXPECT_EQ(launch.at("global").at(0), (1000 + best - 1) / best * best);
    EXPECT_THAT(scratch.read("k.kpad"), HasSubstr("# follows"));
}

TEST_F(Tune, AppliesItsWinnerWithoutUndoingAnEditOfTheScript)
{
    const std::string script = "kernels.k(4, 4, y)\n";
    scratch.write("k.cl", "kernel void k(global int *y) { volatile int waste = 0; "
                          "for (int k = 0; k < ROUNDS; ++k) waste += k; y[get_global_id(0)] = 1; }");
    scratch.write("k.lua", script);
    scratch.write("k.kpad", "source = 'k.cl'\nscript = 'k.lua'\n[defines]\nROUNDS = 500000\n[buffers]\ny = 'int[4]'\n");
    // The launcher starts after the project has been read.
    scratch.write("launcher.sh", format("PATH='{}':$PATH\necho '-- edited' >> k.lua\nexec \"$@\"\n", BINARY_FOLDER));
    tune("k.kpad --sweep ROUNDS=1,500000 --apply --remote 'sh launcher.sh'");
    EXPECT_THAT(scratch.read("k.kpad"), HasSubstr("ROUNDS = 1\n"));
    EXPECT_THAT(scratch.read("k.lua"), testing::StartsWith(script + "-- edited"));
}

TEST_F(Tune, SearchesTheProjectsSpaceUnderConstraintsAndABudget)
{
    scratch.write(
        "k.cl", "kernel void k(global int *y) { for (int k = 0; k < EACH; ++k) y[EACH * get_global_id(0) + k] = 1; }");
    scratch.write("k.kpad", "source = 'k.cl'\nglobal = '64 / EACH'\n[args]\ny = '[64] noinit'\n[tune]\nconstraints = "
                            "'EACH * local_x <= 64'\n[sweep]\nEACH = '1, 4'\nlocal = '8, 32'\n");
    const json all = tune("k.kpad"); // It does not build as it is.
    EXPECT_THAT(column(all, "status"), ElementsAre("ok", "ok", "ok"));
    EXPECT_EQ(all.at("configurations").at(2).at("values"), json::parse(R"({"EACH": 4, "local": "8"})"));
    EXPECT_EQ(all.at("untuned").at("status"), "build-failed");
    EXPECT_THAT(all.at("diagnostics").dump(), HasSubstr("compared with those on which EACH=1 local=8 and"));
    EXPECT_EQ(tune("k.kpad --budget 2").at("configurations").size(), 2U);
    EXPECT_THAT(tune("k.kpad --sweep EACH=3,5 --constraint 1", "mismatch", 1).at("message"),
                HasSubstr("no configuration works"));
    EXPECT_THAT(tune("k.kpad -D EACH=1 --arg z=1", "bad-input", 2).at("message"), HasSubstr("no argument 'z'"));
}

TEST_F(Tune, NeverPassesWhatItCannotCheck)
{
    scratch.write("k.cl", "kernel void k(global int *sums) { sums[get_group_id(0)] = get_local_size(0); }\n"
                          "kernel void known(global int *sums) { sums[get_global_id(0)] = 8; }");
    const std::string flags = "k.cl --kernel k --global 64 --local 8 --sweep local=8,16 ";
    const json resized = tune(flags + "--arg 'sums=[64 / local_x]'");
    EXPECT_THAT(column(resized, "message"), ElementsAre("", HasSubstr("give the output an expectation")));
    EXPECT_THAT(column(tune(flags + "--arg 'sums=[64 / local_x]' --expect 'sums=[64 / local_x] local_x'"), "status"),
                ElementsAre("ok", "ok"));
    EXPECT_THAT(column(tune(flags + "--arg sums=[8] --expect 'sums=kernel:known [8] [1]'"), "status"),
                ElementsAre("ok", "mismatch"));
}

TEST_F(Tune, RevivesTheLosersOfAWinnerThatFailsLater)
{
    // `runs` is noinit, so it is not restored, and the quick configuration crashes after many launches.
    scratch.write("k.cl", "kernel void k(global int *y, global uint *runs) { volatile int waste = 0;\n"
                          "for (int k = 0; k < ROUNDS; ++k) waste += k; y[0] = 1;\n"
                          "runs[0] = runs[0] > 1000000 ? 0 : runs[0] + 1; if (ROUNDS == 1 && runs[0] > 400) *(global "
                          "volatile int *)8 = 1; }");
    const json result = tune("k.cl --global 1 --arg y=[1] --arg 'runs=[1] noinit' --expect y=1 -D ROUNDS=2 --sweep "
                             "ROUNDS=1,200000 --precision 0 --seconds 30");
    EXPECT_THAT(column(result, "message"), ElementsAre(HasSubstr("after a good first run"), ""));
    EXPECT_EQ(result.at("best"), json::parse(R"([{"ROUNDS": 200000}])"));
}

TEST_F(Tune, AppliesNothingSlowerAndSweepsNothingThatIsFixed)
{
    const std::string kernel = "kernel void k(global int *y) { volatile int waste = 0; for (int k = 0; k < ROUNDS; "
                               "++k) waste += k; y[0] = 1; }";
    const std::string project = "source = 'k.cl'\nglobal = 1\n[defines]\nROUNDS = 1\n";
    scratch.write("k.cl", "#ifndef ROUNDS\n#define ROUNDS 5\n#endif\n" + kernel);
    scratch.write("k.kpad", project);
    EXPECT_THAT(tune("k.kpad --sweep ROUNDS=200000 --apply").at("diagnostics").dump(), HasSubstr("faster as it is"));
    EXPECT_EQ(scratch.read("k.kpad"), project);
    scratch.write("k.cl", " # define ROUNDS 5\n" + kernel);
    EXPECT_THAT(tune("k.kpad --sweep ROUNDS=1,2", "bad-input", 2).at("message"), HasSubstr("#ifndef ROUNDS"));
}

TEST_F(Tune, WarnsThatASmallerProblemIsNoSpeedUp)
{
    EXPECT_THAT(
        tune("'" SOURCE_ROOT "/kernels/gallery/02-saxpy/saxpy.kpad' --sweep n=64,4096").at("diagnostics").dump(),
        HasSubstr("different amounts of work"));
}

TEST_F(Tune, RunsAReferenceAgainForASweptArgument)
{
    scratch.write("k.cl", "kernel void k(global int *y, int by) { y[0] = by; }\nkernel void known(global int *y, int "
                          "by) { y[0] += by; }");
    EXPECT_THAT(column(tune("k.cl --kernel k --global 1 --arg y=[1] --arg by=1 --expect y=kernel:known --sweep by=2,3"),
                       "status"),
                ElementsAre("ok", "ok"));
}

TEST_F(Tune, ResumesUnlessSomethingHasChanged)
{
    useOwnCache();
    const std::string source = "#include \"h.h\"\nkernel void k(global int *y, int p) { y[0] += ONE; }";
    scratch.write("k.cl", source);
    scratch.write("h.h", "#define ONE 1\n");
    scratch.write("y.csv", "1,2\n");
    const std::string sweep = "k.cl --arg y=@y.csv --global 1 --arg p=0 --sweep p=1..1000+1 ";
    const auto interrupt = [&] {
        std::filesystem::remove_all(scratch.path("cache"));
        start("tune " + sweep + "--device pocl --seconds 0.1 --json");
        const auto hasJournal = [this] {
            std::error_code error;
            return std::ranges::any_of(
                std::filesystem::directory_iterator(scratch.path("cache/kernelpad/sweeps"), error),
                [](const auto &entry) { return entry.path().extension() == ".cbor"; });
        };
        while (!hasJournal() && !process.waitForFinished(5)) {
        }
        ::kill(static_cast<pid_t>(process.processId()), SIGINT);
        EXPECT_TRUE(process.waitForFinished());
        EXPECT_EQ(process.exitCode(), 130);
        EXPECT_EQ(json::parse(process.readAllStandardOutput().toStdString()).at("finished"), false);
    };
    const auto resumed = [&](const std::string &more = "") {
        return tune(sweep + "--budget 0.001s " + more).at("resumed").get<int>();
    };

    interrupt();
    EXPECT_EQ(resumed("--seed 2"), 0);
    scratch.write("k.cl", source + " kernel void other() {}");
    EXPECT_EQ(resumed("--kernel k"), 0);
    scratch.write("k.cl", source);
    scratch.write("h.h", "#define ONE 2\n");
    EXPECT_EQ(resumed(), 0);
    scratch.write("h.h", "#define ONE 1\n");
    EXPECT_GT(resumed(), 0);
    EXPECT_EQ(resumed(), 0); // That sweep finished.

    interrupt();
    EXPECT_EQ(resumed("--fresh"), 0);
    interrupt();
    scratch.write("y.csv", "1,2,3\n");
    EXPECT_EQ(resumed(), 0);
}

} // namespace
} // namespace kernelpad::test
