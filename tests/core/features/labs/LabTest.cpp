#include "core/base/Files.h"
#include "core/features/labs/Authoring.h"
#include "core/features/labs/Coursework.h"
#include "core/features/labs/Grade.h"
#include "core/features/labs/LabWriter.h"
#include "tests/support/SampleLab.h"

#include <QByteArrayView>
#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

TEST(CaseGrades, DetailOnlyWhatTheMessageLeavesOut)
{
    const CaseGrade faulty{.verdict = Verdict::OutOfBounds,
                           .message = "summary",
                           .diagnostics = {{.message = "first"}, {.message = "second"}}};
    EXPECT_EQ(faulty.details(), "summary\nsecond");
    const CaseGrade wasteful{.verdict = Verdict::OverBudget,
                             .message = "summary",
                             .counts = Counts{9, 1},
                             .budgets = {{Count::GlobalLoads, 5}, {Count::GlobalStores, 5}}};
    EXPECT_EQ(wasteful.details(), "summary\n" + wasteful.textOf(wasteful.budgets[1]));
}

TEST(LabFiles, NameTheLineOfAFault)
{
    const Scratch scratch;
    const auto folder = writeSampleLab(scratch);
    const std::string top = "expect = { y = '[n] 1' }\n";
    const std::string one = top + "[[case]]\nname = 'a'\n";
    for (const auto &[text, message] : std::vector<std::pair<std::string, std::string>>{
             {"format = 2", "line 1: format 2 needs a newer Kernelpad"},
             {top, "a lab needs a [[case]] that is not hidden"},
             {one + "hidden = true", "a lab needs a [[case]] that is not hidden"},
             {one + "hiden = true", "line 4: unknown key 'hiden' has no effect; did you mean 'hidden'?"},
             {one + "hidden = 'yes'", "line 4: 'hidden' must be true or false"},
             {one + "points = -1", "line 4: 'points' must be a number from 0"},
             {one + "points = nan", "line 4: 'points' must be a number from 0"},
             {one + "budget = { loads = 1 }", "'loads' is not counted; the available counts are global_loads"},
             {one + "[[case]]\nname = 'a'", "line 4: each case needs a 'name' of its own"},
             {one + "args = { x = '@../x.csv' }", "'../x.csv' leads out of the lab's folder"},
             {"host = '/etc/passwd'\n" + one, "'/etc/passwd' leads out of the lab's folder"},
             {"options = '-I ..'\n" + one, "leads out of the lab's folder"},
             {one + "[[wrong]]\nfile = 'w.cl'\nverdict = 'bad'", "a 'verdict' out of passed, mismatch"},
             {"[[case]]\nname = 'a'", "the case 'a' has no expectation"},
             {"hints = 'one'\n" + one, "'hints' must be a list of strings"},
             {one + "vary = { n = [2, 1] }", "'n' must be the least and the most"},
             {one + "vary = { n = [1, 2] }", "'n' is no argument, parameter or define"},
             {"advice = { slow = 'Hurry' }\n" + one, "'slow' is neither a verdict nor a count"},
             {"title = \n", "line 1"}}) {
        const std::string &given = text;
        EXPECT_THAT(errorOf([&] { readLab(folder, given); }), HasSubstr(message)) << text;
    }
    scratch.write("lab/hidden.toml", "\n[[case]]\nname = 'Whole'");
    EXPECT_THAT(errorOf([&] { readLab(folder); }), HasSubstr("hidden.toml, line 2: each case needs"));
    scratch.write("lab/hidden.toml", "");
    scratch.write("lab/starter.cl", "#include \"solution.cl\"\n");
    EXPECT_THAT(errorOf([&] { readLab(folder); }), HasSubstr("would give it to every student"));
}

TEST(LabFiles, OfTheCourseReadBackTheSameOnceWritten)
{
    ASSERT_FALSE(courseLabs().empty());
    const Scratch scratch;
    for (const std::filesystem::path &folder : courseLabs()) {
        const LabPtr lab = readLab(folder);
        std::filesystem::copy(folder, scratch.path(lab->id()));
        std::filesystem::remove(scratch.path(lab->id()) / hiddenFileName);
        const LabPtr again = readLab(scratch.path(lab->id()), labText(*lab));
        const auto sorted = [](LabCase labCase) {
            std::ranges::sort(labCase.setup.arguments, {}, &NamedList<ArgumentValue>::Entry::first);
            std::ranges::sort(labCase.setup.expectations, {}, &NamedList<Expectation>::Entry::first);
            std::ranges::sort(labCase.setup.defines);
            std::ranges::sort(labCase.setup.parameters);
            return std::tuple(labCase.name, labCase.points, labCase.isHidden, labCase.needsCleanCheck, labCase.budgets,
                              labCase.setup);
        };
        EXPECT_TRUE(std::ranges::equal(lab->cases, again->cases, {}, sorted, sorted)) << labText(*lab);
        EXPECT_EQ(again->hints, lab->hints);
        EXPECT_EQ(again->advice, lab->advice);
        EXPECT_EQ(again->limits.instructions, lab->limits.instructions);
    }
}

TEST(LabFiles, OfFormatOneStillOpen)
{
    const std::filesystem::path samples = SOURCE_ROOT "/tests/data/lab-format-1";
    const LabPtr lab = readLab(samples / "lab");
    EXPECT_EQ(lab->points(), 3.5);
    const LabCase &second = lab->cases.at(1);
    EXPECT_TRUE(second.isHidden && !second.needsCleanCheck);
    EXPECT_EQ(*second.budgets.find("global_loads"), "n");
    EXPECT_EQ(second.setup.arguments.find("n")->value, "13");
    EXPECT_EQ(second.setup.expectations.find("y")->tolerance.absolute, 0.5);
    EXPECT_EQ(lab->sampleAnswers.at(0).verdict, Verdict::Mismatch);

    const Submission submission = readSubmission({"ann"}, samples / "ann.kpsub", *lab);
    EXPECT_EQ(submission.note, "");
    EXPECT_EQ(submission.sources.headers().at("two.h"), "#define TWO 2\n");
    const auto work = Coursework::in(samples);
    ASSERT_TRUE(work);
    EXPECT_EQ(std::tuple(work->title, work->score, work->hintsShown), std::tuple("Twice", 1.0, 1U));
}

TEST(Starters, KeepTypesAndSignaturesButNoCode)
{
    EXPECT_EQ(starterFrom(
                  "#define SQUARE(x) \\\n  { x }\ntypedef struct { int a; } P; // why\nconstant int t[] = {1, 2};\n"
                  "float helper(float v) { if (v) { return '}'; } return v; }\n"
                  "__attribute__((reqd_work_group_size(8, 1, 1)))\n__kernel void k(global P *p) { printf(\"}\"); }\n"),
              "#define SQUARE(x) \\\n  { x }\ntypedef struct { int a; } P;\nconstant int t[] = {1, 2};\n"
              "__attribute__((reqd_work_group_size(8, 1, 1)))\n__kernel void k(global P *p) {\n    // TODO\n}\n");
}

TEST(Submissions, WhoseHeadersMultiplyComeToAnEnd)
{
    const auto reader = [](const std::filesystem::path &path) {
        const int level = std::stoi(path.stem());
        return level == 60 ? std::string() : format("#include \"{0}.h\"\n#include \"{0}.h\"\n", level + 1);
    };
    const Sources sources = gatherSources("0.h", reader, {});
    EXPECT_EQ(sources.files.size(), 61U);
}

TEST(WorkFolders, OfTwoLabsWithOneFolderNameStayApart)
{
    const Scratch scratch;
    const LabPtr first = readLab(writeSampleLab(scratch, "a/lab"));
    Lab second = *readLab(writeSampleLab(scratch, "b/lab"));
    second.setup.title = "Another";
    EXPECT_EQ(Coursework::start(*first, scratch.path("home")).folder, scratch.path("home/lab"));
    EXPECT_EQ(Coursework::start(second, scratch.path("home")).folder, scratch.path("home/lab-2"));
    EXPECT_EQ(Coursework::start(*first, scratch.path("home")).folder, scratch.path("home/lab"));
}

TEST(PrintableText, IsAlwaysUtf8WithoutControls)
{
    EXPECT_EQ(printable("Zoë\t✓ 𝄞\r\n"), "Zoë\t✓ 𝄞\n");
    EXPECT_EQ(printable("a\x1b\xc2\x9b\xed\xa0\x80\xe2\x9c"), "a������");
    std::minstd_rand random(7);
    for (int round = 0; round < 2000; ++round) {
        std::string bytes(random() % 12, ' ');
        std::ranges::generate(bytes,
                              [&] { return static_cast<char>(random() % 4 == 0 ? random() : 0x80 + random() % 0x78); });
        EXPECT_TRUE(QByteArrayView(printable(bytes)).isValidUtf8());
    }
}

} // namespace
} // namespace kernelpad::test
