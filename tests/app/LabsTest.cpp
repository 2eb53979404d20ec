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

TEST_F(Labs, OfTheCoursePassTheirSolutionsAndFailTheirWrongAnswersForTheRightReasons)
{
    const json course = answer("lab list").at("labs");
    ASSERT_EQ(course.size(), 12U);
    EXPECT_EQ(course.at(0).at("name"), "01-vector-add");
    for (const json &entry : course) {
        SCOPED_TRACE(entry.dump());
        const LabPtr lab = readLab(entry.at("folder").get<std::string>());
        EXPECT_EQ(std::ranges::count(lab->wrongAnswers, lab->starterName(), &WrongAnswer::file), 1);
        EXPECT_GE(lab->wrongAnswers.size(), 3U);
        EXPECT_EQ(std::ranges::count(lab->wrongAnswers, "", &WrongAnswer::says), 0);
        EXPECT_GT(std::ranges::count(lab->cases, true, &LabCase::isHidden), 0);
        EXPECT_FALSE(lab->hints.empty() || lab->pictures().empty());

        const json result = answer("lab validate --device pocl " + lab->id());
        EXPECT_EQ(result.at("diagnostics"), json::array());
        EXPECT_EQ(result.at("answers").at(0).at("score"), 10);
        EXPECT_EQ(result.at("answers").size(), lab->wrongAnswers.size() + 1);
    }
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
