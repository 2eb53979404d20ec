#include "core/features/labs/Lab.h"
#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"

#include <set>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Labs : public CommandLine
{
protected:
    /// By their paths in it.
    std::map<std::string, std::string> filesIn(const std::string &folder) const
    {
        std::map<std::string, std::string> files;
        for (const auto &entry : std::filesystem::recursive_directory_iterator(scratch.path(folder))) {
            if (entry.is_regular_file())
                files[entry.path().lexically_relative(scratch.path(folder))] = scratch.read(entry.path());
        }
        return files;
    }

    std::string faultsOfLab()
    {
        std::string faults;
        const json result = answer("lab validate lab --device pocl", "mismatch", 1);
        for (const json &diagnostic : result.at("diagnostics"))
            faults += diagnostic.at("message").get<std::string>() + "\n";
        return faults;
    }
};

TEST_F(Labs, AreAttackedAsStudentsWould)
{
    writeSampleLab(scratch);
    scratch.write("lab/lab.toml", R"toml(global = [16]
args = { x = "[n] randint(1, 99)", y = "[n] noinit", n = 16 }
expect = { y = "[n] 2 * x[i]" }
case = [{ name = "Whole" }, { name = "Flat", args = { x = "[n] 1" } }])toml");
    const std::string remarks = answer("lab validate lab").at("diagnostics").dump();
    for (const char *remark :
         {"'if (1)' in place of 'if (i < n)' on line 5 gets full marks",
          "one work-item does all the work gets full marks", "one constant everywhere has the right output in 'Flat'"})
        EXPECT_THAT(remarks, HasSubstr(remark));
    EXPECT_THAT(remarks, Not(HasSubstr("'Whole'")));

    const std::string head = "__global__ void add(const float *x, float *y) {";
    scratch.write("sums/starter.cu", head + "}");
    scratch.write("sums/solution.cu",
                  head + "float s = 0; for (int k = 0; k < 999; ++k) s += x[k]; y[threadIdx.x] = s + threadIdx.x; }");
    scratch.write("sums/lab.toml", "grid = [1]\nblock = [2]\nargs = { x = '[999] rand()', y = '[2]' }\n"
                                   "expect = { y = { value = 'solution', ulp = 0 } }\ncase = [{ name = 'Sum' }]");
    EXPECT_THAT(
        answer("lab validate sums --device pocl").at("diagnostics").dump(),
        testing::AllOf(HasSubstr("too tight for a more exact answer"), HasSubstr("does all the work gets full marks")));
}

TEST_F(Labs, HavePrivateVariants)
{
    answer("lab variant 02-guards --out first");
    answer("lab variant first --out second");
    const LabPtr first = readLab(scratch.path("first"));
    const LabPtr second = readLab(scratch.path("second"));
    EXPECT_EQ(first->secret.size(), 32U);
    EXPECT_NE(first->secret, second->secret);
    const auto sizeWith = [&](const std::string &secret) {
        const std::string hidden = scratch.read("first/hidden.toml");
        scratch.write("first/hidden.toml", format("secret = '{}'{}", secret, hidden.substr(hidden.find('\n'))));
        const LabPtr lab = readLab(scratch.path("first"));
        return std::stoi(std::ranges::find(lab->cases, true, &LabCase::isHidden)->setup.arguments.find("n")->value);
    };
    EXPECT_EQ(sizeWith(""), 991);
    EXPECT_NE(sizeWith("a"), sizeWith("b"));
    EXPECT_THAT(sizeWith("a"), testing::AllOf(testing::Ge(900), testing::Le(1100)));

    answer("lab handout second --out handout");
    for (const auto &[name, contents] : filesIn("handout"))
        EXPECT_FALSE(contains(contents, second->secret) || contains(name, "solution") || contains(name, "hidden"))
            << name;
    EXPECT_EQ(answer("lab check handout first/solution.cu").at("message"), "7 of 7 points");
}

TEST_F(Labs, ThatAreAtFaultFailTheirValidation)
{
    writeSampleLab(scratch);
    answer("lab validate lab --device pocl");
    scratch.write("lab/greedy.cl", sampleKernel("if (i < n) y[i] = x[i] + x[i];"));
    scratch.write("lab/lab.toml", scratch.read("lab/lab.toml")
                                      + "[[wrong]]\nfile = 'greedy.cl'\nverdict = 'race'\n"
                                        "[[wrong]]\nfile = 'greedy.cl'\nverdict = 'over-budget'\nsays = 'sectors'\n");
    scratch.write("lab/instructions.md", "![A picture](lost.svg)");
    scratch.write("lab/starter.cl", sampleKernel(sampleAnswer));
    EXPECT_THAT(faultsOfLab(),
                testing::AllOf(HasSubstr("starter.cl passes every case"), HasSubstr("shows lost.svg, which is not in"),
                               HasSubstr("greedy.cl should fail as race, but fails 'Thrifty' as over-budget"),
                               HasSubstr("should fail as over-budget with 'sectors'")));
    EXPECT_THAT(answer("lab handout lab --out out --device pocl", "bad-input", 2).at("message"),
                HasSubstr("so it is a solution"));
    scratch.write("lab/starter.cl", "kernel void twice(global int *y) {}");
    scratch.write("lab/solution.cl", scratch.read("lab/greedy.cl"));
    EXPECT_THAT(faultsOfLab(), testing::AllOf(HasSubstr("solution.cl fails 'Thrifty'"),
                                              HasSubstr("starter.cl must build, with the solution's arguments")));
}

TEST_F(Labs, GiveAHandoutThatChecksTheVisibleCasesAndHoldsNoSecret)
{
    writeSampleLab(scratch);
    scratch.write("lab/instructions.md", "![Shown](art/a%20b.svg) ![Sly](solution.cl)");
    for (const char *name : {"lab/art/a b.svg", "lab/art/unused.svg", "lab/wrong/typical.cl"})
        scratch.write(name, "<svg/>");
    scratch.write("lab/open.csv", "5,6,7");
    scratch.write("lab/closed.csv", "987654,987654,987654");
    scratch.write("lab/lab.toml",
                  scratch.read("lab/lab.toml")
                      + "[[case]]\nname = 'Open'\nargs = { n = 3, x = '@open.csv' }\n"
                        "[[case]]\nname = 'Closed'\nhidden = true\nargs = { n = 3, x = '@closed.csv' }\n");
    answer("lab handout lab --out handout --device pocl");
    std::set<std::string> names;
    for (const auto &[name, contents] : filesIn("handout")) {
        names.insert(name);
        EXPECT_THAT(contents, Not(testing::ContainsRegex("the-secret|Secret|Closed|987654"))) << name;
    }
    EXPECT_EQ(names, (std::set<std::string>{"art/a b.svg", "expected/case-2-y.npy", "instructions.md", "lab.toml",
                                            "open.csv", "starter.cl"}));
    EXPECT_THAT(answer("lab handout lab --out handout", "bad-input", 2).at("message"),
                HasSubstr("a new or an empty folder"));

    std::filesystem::remove_all(scratch.path("lab"));
    scratch.write("right.cl", sampleKernel(sampleAnswer));
    scratch.write("wrong.cl", sampleKernel("if (i < n) y[i] = n == 13 ? 1 : x[i] + x[i];"));
    EXPECT_EQ(answer("lab check handout right.cl --device pocl").at("message"), "9 of 9 points");
    const json cases = answer("lab check handout wrong.cl --device pocl", "mismatch", 1).at("work").at("cases");
    EXPECT_THAT(cases.at(1).at("message"), HasSubstr("y[0] is 1, expected 2"));
    EXPECT_EQ(cases.at(2).at("status"), "over-budget");
    EXPECT_EQ(readLab(scratch.path("handout"))->hints.at(1), "Second hint");
}

TEST_F(Labs, AreMadeFromAProjectAndTakeMoreCases)
{
    scratch.write("p/inc/factor.h", "#define FACTOR 2\n");
    scratch.write("p/twice.cl",
                  sampleKernel("if (i < n) y[i] = scaled(x[i]);",
                               "#include \"factor.h\"\nint scaled(int v) { return FACTOR * v; } // the trick\n"));
    scratch.write("p/x.csv", "1,2,3,4,5");
    scratch.write("p/twice.kpad", "source = 'twice.cl'\ninclude = ['inc']\n[args]\nx = '@x.csv'\nn = 5\ny = '[n]'");
    answer("lab make p/twice.kpad --out lab --title 'A \"lab\"' --points 2.5 --device pocl");
    answer("lab add-case lab p/twice.kpad --name Long --hidden --arg n=99 --arg 'x=[n] i' --budget 'global_loads=n' "
           "--device pocl");
    const std::string before = scratch.read("lab/lab.toml");
    EXPECT_THAT(answer("lab add-case lab p/twice.kpad --name Long --device pocl", "bad-input", 2).at("message"),
                HasSubstr("a 'name' of its own"));
    EXPECT_EQ(scratch.read("lab/lab.toml"), before);
    std::filesystem::remove_all(scratch.path("p"));

    EXPECT_EQ(
        scratch.read("lab/starter.cl"),
        "#include \"factor.h\"\nkernel void twice(global const int *x, global int *y, int n)\n{\n    // TODO\n}\n");
    EXPECT_EQ(answer("lab validate lab --device pocl").at("message"), "the lab is sound: 2 cases for 3.5 points");
    scratch.write("mine.cl", sampleKernel("if (i < n) y[i] = x[i] + x[i];"));
    EXPECT_EQ(answer("lab check lab mine.cl --device pocl", "mismatch", 1).at("message"),
              "2.5 of 3.5 points; 'Long': over budget");
    EXPECT_EQ(readLab(scratch.path("lab"))->setup.title, "A \"lab\"");
}

TEST_F(Labs, KeepTheStudentsWorkApartAndTakeItAsOneFile)
{
    writeSampleLab(scratch);
    const auto shipped = filesIn("lab");
    EXPECT_EQ(answer("lab start lab --out mine").at("project"), "mine/lab/twice.kpad");
    const std::string work = sampleKernel("if (i < n) y[i] = TWO * x[i];", "#include \"two.h\"\n");
    scratch.write("mine/lab/twice.cl", work);
    scratch.write("mine/lab/two.h", "#define TWO 2\n");
    answer("lab start lab --out mine");
    EXPECT_EQ(scratch.read("mine/lab/twice.cl"), work);
    answer("run mine/lab/twice.kpad --device pocl");

    answer("lab check lab mine/lab/twice.kpad --report report.html --device pocl");
    EXPECT_THAT(scratch.read("report.html"),
                testing::AllOf(HasSubstr("10 of 10 points"), HasSubstr("y[i] = TWO * x[i];"),
                               HasSubstr("#define TWO 2"), HasSubstr("<svg"), HasSubstr("Portable Computing Language"),
                               HasSubstr("<th>Driver<td>3."), HasSubstr("<th>Build options<td>none")));
    std::filesystem::create_directory(scratch.path("class"));
    answer("lab submit lab mine/lab/twice.kpad --out class/ann.kpsub");
    EXPECT_THAT(answer("lab start lab --out lab", "bad-input", 2).at("message"), HasSubstr("belongs to a lab"));
    std::filesystem::remove_all(scratch.path("mine"));
    EXPECT_EQ(answer("grade lab class --device pocl").at("students").at(0).at("score"), 10);
    EXPECT_EQ(filesIn("lab"), shipped);
}

} // namespace
} // namespace kernelpad::test
