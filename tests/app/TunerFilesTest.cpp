#include "core/project/PythonExpressions.h"
#include "tests/support/CommandLine.h"

#include <cmath>
#include <set>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TunerFiles : public CommandLine
{
protected:
    /// 4,096 configurations with one valley, at 11, 3, 7. Those with a large product fail.
    void recordValley()
    {
        json results = json::array();
        for (int index = 0; index < 4096; ++index) {
            const int a = index % 16;
            const int b = index / 16 % 16;
            const int c = index / 256;
            const double time = 1 + std::hypot(a - 11, b - 3, c - 7) / 4;
            results.push_back({{"configuration", {{"A", a}, {"B", b}, {"C", c}}},
                               {"invalidity", a * b > 60 ? "compile" : "correct"},
                               {"measurements", {{{"name", "time"}, {"value", time}, {"unit", "ms"}}}}});
        }
        scratch.write("r.json", json{{"results", results}}.dump());
    }
};

constexpr auto t1Problem = R"json({
  "ConfigurationSpace": {
    "TuningParameters": [{"Name": "block_size_x", "Values": "[2**i for i in range(3, 6)]", "Default": 16},
                         {"Name": "EACH", "Values": "[1, 2, 3]"}],
    "Conditions": [{"Expression": "8 < block_size_x * EACH <= 32 and 192 // EACH % block_size_x == 0"}]},
  "KernelSpecification": {
    "Language": "OpenCL", "KernelName": "fill", "KernelFile": "k.cl", "ProblemSize": [192],
    "LocalSize": {"X": "block_size_x"}, "GridDivX": ["block_size_x", "EACH"],
    "Arguments": [{"Name": "result", "Type": "float", "MemoryType": "Vector", "Size": "ProblemSize[0]"},
                  {"Name": "v", "Type": "float", "MemoryType": "Scalar", "FillValue": 2.5}],
    "ReferenceArguments": [{"TargetName": "result", "FillType": "Constant", "FillValue": 2.5}]}})json";

TEST_F(TunerFiles, AT1ProblemIsTunedAndItsT4ResultsReplay)
{
    scratch.write("k.cl", "kernel void fill(global float *y, float value)\n"
                          "{ for (int k = 0; k < min(EACH, 2); ++k) y[EACH * get_global_id(0) + k] = value; }");
    scratch.write("p.json", t1Problem);
    const json tuned = answer("tune p.json --device pocl --seconds 0.05 --t4 out.json");
    std::set<std::string> rows;
    for (const json &row : tuned.at("configurations"))
        rows.insert(format("{} {} {}", row.at("values").at("block_size_x").dump(), row.at("values").at("EACH").dump(),
                           row.at("status").get<std::string>()));
    EXPECT_THAT(rows, ElementsAre("16 1 ok", "16 2 ok", "32 1 ok", "8 2 ok", "8 3 mismatch"));

    const json replayed = answer("tune --replay out.json");
    EXPECT_EQ(replayed.at("best").at(0), tuned.at("best").at(0));
    EXPECT_EQ(replayed.at("configurations").size(), 5U);
    EXPECT_THAT(replayed.dump(), HasSubstr("mismatch"));
    answer("tune p.json --t4 p.json", "bad-input", 2);
    answer("tune --replay out.json --t4 out.json", "bad-input", 2);
    EXPECT_THAT(answer("tune out.json", "bad-input", 2).at("message"), HasSubstr("T1"));
    EXPECT_THAT(answer("tune --replay p.json", "bad-input", 2).at("message"), HasSubstr("T4"));
}

TEST_F(TunerFiles, AGuidedSearchFindsWhatChanceWouldMiss)
{
    recordValley();
    for (int seed = 1; seed <= 3; ++seed) { // By chance, one search in 41 would find it.
        const json result = answer(format("tune --replay r.json --budget 100 --seed {}", seed));
        EXPECT_EQ(result.at("configurations").size(), 100U);
        EXPECT_EQ(result.at("best").at(0), json::parse(R"({"A": 11, "B": 3, "C": 7})"));
    }
    const json plain = answer("tune --replay r.json --budget 20 --seed 1");
    ASSERT_EQ(QProcess::execute("gzip", {QString::fromStdString(scratch.path("r.json"))}), 0);
    EXPECT_EQ(answer("tune --replay r.json.gz --budget 20 --seed 1"), plain);
    EXPECT_NE(answer("tune --replay r.json.gz --budget 20 --seed 2"), plain);
    scratch.write("cut.gz", scratch.read("r.json.gz").substr(0, 999));
    EXPECT_THAT(answer("tune --replay cut.gz", "bad-input", 2).at("message"), HasSubstr("cut short"));
}

TEST_F(TunerFiles, AGuidedSweepOnADeviceKeepsToItsConstraintsAndItsBudget)
{
    scratch.write("k.cl", "kernel void k(global int *y, int a, int b, int c) { y[get_global_id(0)] = 1; }");
    const json result =
        answer("tune k.cl --device pocl --seconds 0.02 --arg y=[8] --global 8 --arg a=1 --arg b=1 --arg c=1 "
               "--sweep a=1..1000+1 --sweep b=1..1000+1 --sweep c=1..1000+1 "
               "--constraint 'a + b + c <= 12' --budget 24");
    std::set<json> tried;
    for (const json &row : result.at("configurations")) {
        const json &values = *tried.insert(row.at("values")).first;
        EXPECT_LE(values.at("a").get<int>() + values.at("b").get<int>() + values.at("c").get<int>(), 12);
    }
    EXPECT_EQ(tried.size(), 24U);
}

TEST(PythonExpressions, HaveTheValuesThatPythonGives)
{
    for (const auto &[expression, value] : {std::pair{"-7 // 2", "-4"},
                                            {"-7 % 3", "2"},
                                            {"7 / 2", "3.5"},
                                            {"-2 ** 2", "-4"},
                                            {"2 ** 3 ** 2", "512"},
                                            {"3 > 2 > 1", "1"},
                                            {"not 1 == 2", "1"},
                                            {"4 if 2 in [1, 3] else 5", "5"},
                                            {"max(1, 9, 3)", "9"}})
        EXPECT_THAT(valuesOfPythonList(format("[{}]", expression)), ElementsAre(value)) << expression;
    EXPECT_THAT(valuesOfPythonList("[1] + [2 * i for i in range(1, 4)]"), ElementsAre("1", "2", "4", "6"));
    EXPECT_THAT(errorOf([] { valuesOfPythonList("[open('x')]"); }), HasSubstr("open"));
    EXPECT_NE(errorOf([] { valuesOfPythonList("range(10 ** 12)"); }), "");
}

} // namespace
} // namespace kernelpad::test
