#include "core/features/measure/ComparisonTarget.h"
#include "core/features/measure/Tables.h"
#include "core/features/tune/TuningReport.h"
#include "core/languages/ResourceUse.h"
#include "core/project/SetupText.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <regex>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Setup setupOf(const std::string &toml)
{
    return readSetup("source = 'k.cl'\n" + toml, "p.kpad").setup;
}

std::vector<std::string> chosenIn(const std::string &toml)
{
    const Setup setup = setupOf(toml);
    std::vector<std::string> texts;
    for (const Configuration &configuration : Space::of(setup).choose(setup, nullptr))
        texts.push_back(join(configuration, " "));
    return texts;
}

std::string automaticFor(const std::string &toml, const Range &range)
{
    const Setup setup = setupOf(toml);
    const Plan plan{.kernel = {.maxGroupSize = 256}, .launch = setup.launch(), .range = range};
    std::string text;
    for (const Axis &axis :
         Space::automatic(plan, setup, {.maxGroupSize = 1024, .maxItemSizes = {1024, 1024, 64}}).axes)
        text += format("{}: {};", axis.name, join(axis.values, " "));
    return text;
}

Profile profileOf(const std::string &source, double median)
{
    Profile profile{
        {.sourcePath = "k.cl", .source = {source}}, {source}, {.name = "a device"}, {"k"}, {4096, 2048, false}};
    profile.timing = {{median, median - 1, median + 2, 0.99}, 12, StopReason::Tight};
    return profile;
}

TEST(Axis, ReadsListsRangesAndLocalSizes)
{
    EXPECT_THAT(Axis::parse("N = 3, 16..100, 16").values, ElementsAre("3", "16", "32", "64"));
    EXPECT_THAT(Axis::parse("N=1..81 * 3").values, ElementsAre("1", "3", "9", "27", "81"));
    EXPECT_THAT(Axis::parse("N=-10..15+10").values, ElementsAre("-10", "0", "10"));
    EXPECT_THAT(Axis::parse("T=float4, max(1, 2), 0.5f").values, ElementsAre("float4", "max(1, 2)", "0.5f"));
    EXPECT_THAT(Axis::parse("local=16x16, 32 × 8, 64, auto").values, ElementsAre("16x16", "32x8", "64", "auto"));
    EXPECT_EQ(Axis::parse("N=1..9223372036854775807").values.size(), 63U);
}

TEST(Axis, NamesWhatIsWrong)
{
    for (const auto &[text, cause] : std::map<std::string, std::string>{{"N", "NAME = VALUES"},
                                                                        {"2N=1", "is not 'local' or the name"},
                                                                        {"N=", "there are none"},
                                                                        {"N=1,,2", "is empty"},
                                                                        {"N=0..8", "never reaches"},
                                                                        {"N=8..1", "never reaches"},
                                                                        {"N=1..8*1", "never reaches"},
                                                                        {"N=1..n", "not a range"},
                                                                        {"N=1..5000+1", "more than 1000"},
                                                                        {"local=16x0", "not a local size"},
                                                                        {"local=1x2x3x4", "not a local size"}})
        EXPECT_THAT(errorOf([&text = text] { Axis::parse(text); }), HasSubstr(cause));
    EXPECT_THAT(errorOf([] { Budget::parse("-3"); }), HasSubstr("a budget is"));
    EXPECT_THAT(errorOf([] { BenchOptions::parse({.cache = "hot"}); }), HasSubstr("warm or cold"));
    EXPECT_THAT(errorOf([] { BenchOptions::parse({.seconds = "nan"}); }), HasSubstr("above 0"));
}

TEST(Space, KeepsWhatMeetsTheConstraints)
{
    const std::string space = "[params]\nlimit = 32\n[sweep]\nA = [1, 2, 4]\nlocal = '8x2, 16x2'\n";
    EXPECT_EQ(chosenIn(space).size(), 6U);
    EXPECT_THAT(chosenIn(space + "[tune]\nconstraints = 'A * local_x * local_y <= limit, min(A, 2) > 0'"),
                ElementsAre("1 8x2", "1 16x2", "2 8x2"));
    EXPECT_THAT(errorOf([&] { chosenIn(space + "[tune]\nconstraints = 'A > 9'"); }),
                HasSubstr("no configuration meets"));
    EXPECT_THAT(errorOf([&] { chosenIn(space + "[tune]\nconstraints = 'A > limt'"); }),
                HasSubstr("did you mean 'limit'"));
}

TEST(Space, DrawsAtRandomWithoutRepeatsByTheSeed)
{
    const std::string huge = "[sweep]\nA = '1..1000+1'\nB = '1..1000+1'\nC = '1..1000+1'\n";
    EXPECT_THAT(errorOf([&] { chosenIn(huge); }), HasSubstr("give it a budget"));
    const std::string budget = "[tune]\nbudget = 20\nconstraints = 'A < 100'\n";
    const std::vector<std::string> drawn = chosenIn(huge + budget);
    EXPECT_EQ(drawn.size(), 20U);
    EXPECT_EQ(drawn, chosenIn(huge + budget));
    EXPECT_NE(drawn, chosenIn("seed = 1\n" + huge + budget));
    for (const std::string &values : drawn)
        EXPECT_LT(std::stoi(values), 100);
    EXPECT_THAT(chosenIn("[sweep]\nA = '1..50+1'\n[tune]\nbudget = '9s'"),
                testing::UnorderedElementsAreArray(chosenIn("[sweep]\nA = '1..50+1'")));
}

TEST(Space, ProposesLocalSizesThatTheLaunchAllows)
{
    EXPECT_EQ(automaticFor("global = 1000", {{1000}}), "local: auto 8 10 25 50 125 250;");
    EXPECT_EQ(automaticFor("global = 'round_up(999, local_x)'\nlocal = 64", {{1024}, {64}}),
              "local: 8 16 32 64 128 256;");
    EXPECT_EQ(automaticFor("global = [16, 8]\nlocal = [2, 2]", {{16, 8}, {2, 2}}),
              "local: 2x2 4x8 8x4 8x8 16x2 16x4 16x8;");
    EXPECT_EQ(automaticFor("global = [64, 64]\nlocal = ['T', 'T']\n[defines]\nT = 4", {{64, 64}, {4, 4}}),
              "T: 2 4 8 16;");
    EXPECT_EQ(automaticFor("global = 7919", {{7919}}), "local: auto 1;");
}

TEST(StudyTables, SurviveASaveWithWhatIsNotUnderstood)
{
    const std::string text = "source = 'k.cl'\ntune = 5\n[bench]\n# why\nflops = '2 * n'\ncache = true\nlater = "
                             "1\n[sweep]\nB = [1, 2]\nA = '4..8'\nodd = { x = 1 }\n";
    ParsedSetup parsed = readSetup(text, "p.kpad");
    EXPECT_EQ(parsed.warnings.size(), 4U);
    EXPECT_THAT(parsed.setup.sweep.names(), ElementsAre("B", "A"));
    const std::string saved = writeSetup(parsed.setup, "k.cl", text);
    EXPECT_EQ(readSetup(saved, "p.kpad").setup, parsed.setup);
    for (const char *kept : {"tune = 5", "# why\nflops", "cache = true", "later = 1", "odd = { x = 1 }", "B = [1, 2]"})
        EXPECT_THAT(saved, HasSubstr(kept));

    parsed.setup.tune = {"A > 1", "60s"};
    parsed.setup.bench = {"1", "", "cold", "0.5", "2", "n = 1..4", "kernel:a; device:sim", "1e-3", "0", "4"};
    parsed.setup.sweep.erase("B");
    EXPECT_EQ(readSetup(writeSetup(parsed.setup, "k.cl", text), "p.kpad").setup, parsed.setup);
}

TEST(History, RenewsAVersionAndSaysWhatChanged)
{
    History history;
    EXPECT_EQ(history.record(profileOf("a", 100)), 1);
    EXPECT_EQ(history.record(profileOf("b", 50)), 2);
    EXPECT_EQ(history.record(profileOf("a", 110)), 1);
    EXPECT_EQ(history.at(1).timing.time.median, 110);
    EXPECT_EQ(history.keep(profileOf("b", 0).project), 0);
    EXPECT_EQ(history.keep(profileOf("c", 0).project), 3);
    Profile tuned = profileOf("c", 9);
    tuned.project.setup.defines["TILE"] = "8";
    EXPECT_EQ(history.changesIn(history.at(history.record(tuned))), "TILE=8");
    EXPECT_EQ(history.changesIn(history.at(2)), "source");
    EXPECT_THAT(errorOf([&] { history.at(9); }), HasSubstr("no version 9"));
}

TEST(Ceilings, GiveTheShareOfTheNearerOne)
{
    const Ceilings ceilings{100e9, 1000e9, 250e9};
    EXPECT_EQ(ceilings.shareOf({50, 100, false}, 1).text(), "50 % of the memory ceiling");
    EXPECT_EQ(ceilings.shareOf({1, 100}, 1).text(), "10 % of the compute ceiling");
    EXPECT_EQ(ceilings.shareOf({1, 100, false, true}, 1).text(), "40 % of the compute ceiling");
}

TEST(Measurements, ReadAsSentences)
{
    EXPECT_EQ(formatTimeInterval({412e3, 405e3, 417e3, 0.99}), "99 % interval 405 to 417 µs");
    EXPECT_EQ(formatTimeInterval({2.001e6, 2e6, 2.003e6, 0.9375}), "93 % interval 2.000 to 2.003 ms");
    EXPECT_EQ(formatPace({0.5, 0.4, 0.8, 0.99}), "2.00× faster (1.25 to 2.50)");
    EXPECT_EQ(formatPace({1.3, 1.2, 1.4, 0.99}), "1.30× slower (1.20 to 1.40)");
    EXPECT_EQ(formatPace({1.006, 1.005, 1.007, 0.99}), "indistinguishable (1.006× the time, 1.005 to 1.007)");
    EXPECT_EQ(formatRates({12e6, 2e6, true}, 412e3), "4.85 GFLOP/s");
    EXPECT_EQ(formatRates({.bytes = 12e6, .areBytesCounted = true}, 412e3), "29.1 GB/s (estimate)");
}

TEST(Tables, KeepTextFromBecomingAFormula)
{
    EXPECT_EQ(csvOf(std::vector<CsvRow>{{"=1+1", "-2.5", "-x", "@a", "a,\"b\"", "two\nlines"}}),
              "'=1+1,-2.5,'-x,'@a,\"a,\"\"b\"\"\",\"two\nlines\"\n");
}

TEST(ResourceUse, ComesFromTheKernelsOwnPartOfTheLog)
{
    constexpr auto log = "ptxas info    : Compiling entry function 'k2' for 'sm_90'\n"
                         "ptxas info    : Function properties for k2\n"
                         "ptxas         .     1728 bytes stack frame, 6336 bytes spill stores, 6072 bytes spill loads\n"
                         "ptxas info    : Used 255 registers, used 1 barriers, 16640 bytes smem\n"
                         "ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
                         "ptxas info    : Used 8 registers\n";
    const ResourceUse heavy = parseResourceUse(log, "k2");
    EXPECT_THAT((std::array{heavy.registers, heavy.stack, heavy.spillStores, heavy.spillLoads, heavy.localMemory}),
                ElementsAre(255, 1728, 6336, 6072, 16640));
    EXPECT_EQ(parseResourceUse(log, "k").registers, 8);
    EXPECT_FALSE(parseResourceUse(log, "k").spillStores);
    EXPECT_FALSE(parseResourceUse(log, "other").registers);
}

} // namespace
} // namespace kernelpad::test
