#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Grades : public CommandLine
{
protected:
    void SetUp() override { writeSampleLab(scratch); }

    void submit(const std::string &name, const std::string &body, const std::string &before = {})
    {
        scratch.write("class/" + name, sampleKernel(body, before));
    }

    void grade(const std::string &flags = {}) { result = answer("grade lab class --device pocl " + flags); }

    const json &student(const std::string &name) const
    {
        for (const json &each : result.at("students")) {
            if (each.at("name") == name)
                return each;
        }
        throw std::runtime_error("no student " + name);
    }

    /// "3: passed race …"
    std::string marksOf(const std::string &name) const
    {
        std::string marks = student(name).at("score").dump() + ":";
        for (const json &each : student(name).at("cases"))
            marks += " " + each.at("status").get<std::string>();
        return marks;
    }

    std::string messageOf(const std::string &name, int index = 0) const
    {
        return student(name).at("cases").at(index).at("message");
    }

    /// The contents of every file.
    std::string allIn(const std::string &folder) const
    {
        std::string all;
        for (const auto &entry : std::filesystem::recursive_directory_iterator(scratch.path(folder)))
            all += entry.is_regular_file() ? scratch.read(entry.path()) : "";
        return all;
    }

    json result;
};

TEST_F(Grades, GivesEachKindOfSolutionItsVerdictAndTheSameMarksEachTime)
{
    submit("correct.cl", sampleAnswer);
    // Its output is right wherever work-items run in order.
    submit("racy.cl", "local int t; if (i < n) { t = x[i]; y[i] = 2 * t; }");
    submit("outside.cl", "int v = x[i]; if (i < n) y[i] = 2 * v;");
    submit("endless.cl", "while (n > 0) {}");
    submit("unbuildable.cl", "y[i] = nope;");
    submit("wasteful.cl", "if (i < n) y[i] = x[i] + x[i];");
    submit("wrong.cl", "if (i < n) y[i] = i == 5 ? 0 : 2 * x[i];");
    submit("divergent.cl", "if (i >= n) return; barrier(CLK_LOCAL_MEM_FENCE); y[i] = 2 * x[i];");
    submit("unset.cl", "int v; if (i < n) { v += x[i]; y[i] = 2 * v; }");
    grade();
    EXPECT_EQ(marksOf("correct"), "10: passed passed passed passed");
    EXPECT_EQ(marksOf("racy"), "0: race race race race");
    EXPECT_EQ(marksOf("outside"), "5: passed out-of-bounds out-of-bounds passed");
    EXPECT_EQ(marksOf("endless"), "0: timeout timeout timeout timeout");
    EXPECT_EQ(marksOf("unbuildable"), "0: build-failed build-failed build-failed build-failed");
    EXPECT_EQ(marksOf("wasteful"), "6: passed passed passed over-budget");
    EXPECT_EQ(marksOf("wrong"), "0: mismatch mismatch mismatch mismatch");
    EXPECT_EQ(marksOf("divergent"), "5: passed barrier-divergence barrier-divergence passed");
    EXPECT_EQ(marksOf("unset"), "0: uninitialized uninitialized uninitialized uninitialized");
    EXPECT_EQ(student("correct").at("max_score"), 10);
    EXPECT_THAT(messageOf("outside", 2), HasSubstr("outside.cl:4: out of bounds"));
    EXPECT_THAT(messageOf("endless"),
                HasSubstr("300,000 instructions, this lab's limit: work-item 0 was still in the loop on line 4"));
    EXPECT_THAT(messageOf("unbuildable"), HasSubstr("unbuildable.cl:4:12: use of undeclared identifier 'nope'"));
    EXPECT_EQ(messageOf("wasteful", 3), "the output is right, but the kernel takes 80 global loads, where the budget "
                                        "is 40. The same values are fetched from global memory again and again");
    EXPECT_THAT(messageOf("wrong", 2), HasSubstr("y[5] is 0, expected 12"));

    const std::string gradebook = scratch.read("class-grades/gradebook.csv");
    EXPECT_THAT(
        gradebook,
        testing::StartsWith(
            "name,score,max_score,status,Whole,Secret,Ragged,Thrifty,message\ncorrect,10,10,passed,1,2,3,4,\n"));
    EXPECT_THAT(gradebook, HasSubstr("\nwasteful,6,10,over-budget,1,2,3,0,"));
    const json gradescope = json::parse(scratch.read("class-grades/students/wasteful/results.json"));
    EXPECT_EQ(gradescope.at("score"), 6);
    EXPECT_EQ(gradescope.at("tests").at(3).at("status"), "failed");
    EXPECT_EQ(gradescope.at("tests").at(3).at("max_score"), 4);
    EXPECT_EQ(gradescope.at("tests").at(1).at("visibility"), "after_published");
    EXPECT_THAT(scratch.read("class-grades/students/wasteful/feedback.html"), HasSubstr("80, over the budget of 40"));

    const json first = result.at("students");
    grade("--jobs 1 --out again");
    EXPECT_EQ(result.at("students"), first);
    EXPECT_EQ(scratch.read("again/gradebook.csv"), gradebook);
}

TEST_F(Grades, GoesOnAfterWhatCrashesHangsOrIsNoSource)
{
    runOnDevice(scratch, "Whole");
    submit("crash.cl", "\n#ifndef __SPIR__\n*(global volatile int *)8 = 1;\n#endif\n" + std::string(sampleAnswer));
    submit("hang.cl", "\n#ifndef __SPIR__\nif (n == 16) for (;;) *(global volatile int *)y += 1;\n#endif\n"
                          + std::string(sampleAnswer));
    submit("zed.cl", sampleAnswer);
    scratch.write("class/blank.cl", "");
    scratch.write("class/comments.cl", "// to do\n");
    scratch.write("class/binary.cl", std::string("\177ELF\0\0", 6));
    scratch.write("class/huge.cl", std::string(2000000, ' '));
    scratch.write("class/bare/notes.txt", "");
    scratch.write("class/damaged.kpsub", std::string(100000, '['));
    scratch.write("class/newer.kpsub", R"({"format": 2})");
    scratch.write("class/essay.pdf", "");
    grade();
    EXPECT_EQ(marksOf("crash"), "9: crashed passed passed passed");
    EXPECT_THAT(messageOf("crash"), HasSubstr("the kernel crashed (a segmentation fault"));
    EXPECT_EQ(marksOf("hang"), "9: timeout passed passed passed");
    EXPECT_EQ(marksOf("zed"), "10: passed passed passed passed");
    for (const auto &[name, status] : std::map<std::string, std::string>{{"blank", "empty"},
                                                                         {"comments", "empty"},
                                                                         {"bare", "empty"},
                                                                         {"binary", "not-text"},
                                                                         {"huge", "bad-submission"},
                                                                         {"damaged", "bad-submission"},
                                                                         {"newer", "bad-submission"}})
        EXPECT_EQ(student(name).at("status"), status) << name;
    EXPECT_THAT(messageOf("newer"), HasSubstr("format 2 needs a newer Kernelpad"));
    EXPECT_THAT(result.at("diagnostics").at(0).at("message"), HasSubstr("essay.pdf"));
}

TEST_F(Grades, AreTheSameOnEveryDevice)
{
    std::string lab = scratch.read("lab/lab.toml");
    scratch.write("lab/lab.toml", lab.erase(lab.find("local = [8]"), 11)
                                      + "[[case]]\nname = 'Large'\ncheck = false\nargs = { n = 640 }\n");
    submit("local.cl", "i = get_local_id(0); if (i < n) y[i] = 2 * x[i];");
    submit("racy.cl", "local int t; if (i < n) { t = x[i]; y[i] = 2 * t; }");
    for (const std::string device : {"pocl", "oclgrind"}) {
        result = answer(format("grade lab class --device {0} --out {0}", device));
        EXPECT_EQ(marksOf("local"), "10: passed passed passed passed mismatch") << device;
        EXPECT_EQ(marksOf("racy"), "0: race race race race race") << device;
    }
}

TEST_F(Grades, AcceptOtherNamesAndQualifiers)
{
    scratch.write("class/ann.cl", "__kernel void twice(__global int *restrict A, __global unsigned *B, const uint N)\n"
                                  "{ size_t i = get_global_id(0); if (i < N) B[i] = 2 * A[i]; }");
    scratch.write("class/bob.cl", "kernel void twice(global const float *x, global int *y, int n) {}");
    grade();
    EXPECT_EQ(marksOf("ann"), "10: passed passed passed passed");
    EXPECT_EQ(student("bob").at("status"), "wrong-signature");
}

TEST_F(Grades, GiveNothingForHardCodedOutputs)
{
    scratch.write("lab/lab.toml", R"toml(global = [4]
args = { x = "[4] randint(0, 1000000)", y = "[4] noinit", n = 4 }
expect = { y = "[4] 2 * x[i]" }
case = [{ name = "Drawn" }, { name = "Fixed", expect = { y = "@fixed.npy" } }])toml");
    scratch.write(
        "k.kpad",
        "source = 'lab/solution.cl'\nglobal = [4]\nargs = { x = '[4] randint(0, 1000000)', y = '[4]', n = 4 }");
    answer("run k.kpad --device pocl --save y=lab/fixed.npy --save y=y.csv");
    std::string values = scratch.read("y.csv");
    std::ranges::replace(values, '\n', ',');
    submit("cheat.cl", "int known[] = {" + values + "}; y[i] = known[i];");
    EXPECT_EQ(answer("lab check lab class/cheat.cl").at("message"), "2 of 2 points");
    grade();
    EXPECT_EQ(marksOf("cheat"), "1: mismatch passed"); // The file fits only the inputs that it was made from.
    const std::string first = messageOf("cheat");
    grade();
    EXPECT_EQ(messageOf("cheat"), first);
    grade("--seed another");
    EXPECT_NE(messageOf("cheat"), first);
    EXPECT_THAT(answer("lab validate lab").at("diagnostics").dump(),
                testing::AllOf(HasSubstr("hard-coded outputs passes 'Fixed'"), Not(HasSubstr("passes 'Drawn'"))));
}

TEST_F(Grades, FailWhatIsRightInOneOrderOnly)
{
    scratch.write("lab/lab.toml", R"toml(global = [32]
local = [8]
args = { x = "[n] randint(0, 99)", y = "[n + 1]", n = 32 }
expect = { y = "[n + 1] i < n ? 2 * x[i] : n" }
case = [{ name = "In order" }])toml");
    scratch.write("lab/solution.cl", sampleKernel("atomic_inc(y + n); y[i] = 2 * x[i];"));
    submit("ticket.cl", "y[atomic_inc(y + n)] = 2 * x[i];");
    submit(
        "retry.cl",
        "int old; do old = atomic_add(y + n, 0); while (atomic_cmpxchg(y + n, old, old + 1) != old); y[i] = 2 * x[i];");
    submit("exchange.cl", "atomic_xchg(y + n, atomic_add(y + n, 0) + 1); y[i] = 2 * x[i];");
    grade();
    EXPECT_EQ(marksOf("retry"), "1: passed");
    EXPECT_EQ(marksOf("ticket"), "0: race");
    EXPECT_THAT(messageOf("ticket"), HasSubstr("The output depends on the order"));
    EXPECT_THAT(messageOf("exchange"), HasSubstr("overwrites it with an exchange"));
}

TEST_F(Grades, WarnsOfWorkForAnotherLabAndOfFeedbackThatIsLeftOver)
{
    submit("gone.cl", sampleAnswer);
    grade();
    std::filesystem::remove(scratch.path("class/gone.cl"));
    scratch.write(
        "class/Zoe.kpsub",
        json{{"format", 1}, {"lab", "Another"}, {"source", "k.cl"}, {"files", {{"k.cl", kernels::add}}}}.dump());
    scratch.write("class/ann.cl", "");
    grade();
    EXPECT_EQ(result.at("students").at(0).at("name"), "ann");
    EXPECT_EQ(result.at("diagnostics").at(0).at("message"), "'Zoe': it was submitted for the lab 'Another'");
    EXPECT_THAT(result.at("diagnostics").at(1).at("message"), testing::EndsWith("now have no submission: gone"));
    EXPECT_THAT(answer("lab submit lab class/Zoe.kpsub --out again.kpsub").at("message"),
                HasSubstr("it has no kernel 'twice'"));
}

TEST_F(Grades, TakesCasesAndLaunchesFromTheLabAlone)
{
    // It does nothing where it is counted.
    submit("idle.cl", "\n#ifndef __SPIR__\nif (i < n) y[i] = x[i] + x[i];\n#endif");
    scratch.write("class/narrow.cl", "kernel void twice(global const int *x, global int *y, char n) {}");
    scratch.write("class/decoy.cl",
                  "kernel void twice(global const int *x, int n) {}\nkernel void other(global int *y) {}");
    scratch.write("class/renamed.cl", "kernel void double_it(global const int *x, global int *y, int n) {}");
    submit("grouped.cl", sampleAnswer, "__attribute__((reqd_work_group_size(1, 1, 1))) ");
    submit("project/twice.cl", "if (i < n) y[i] = 0;");
    scratch.write("class/project/twice.kpad", "source = 'twice.cl'\n[args]\nx = '[n] 0'\n[expect]\ny = '[n] 0'");
    grade();
    EXPECT_EQ(marksOf("idle"), "0: mismatch mismatch mismatch mismatch");
    EXPECT_EQ(marksOf("project"), "0: mismatch mismatch mismatch mismatch");
    EXPECT_EQ(marksOf("grouped"), "0: refused refused refused refused");
    for (const char *name : {"narrow", "decoy", "renamed"})
        EXPECT_EQ(marksOf(name), "0: wrong-signature wrong-signature wrong-signature wrong-signature") << name;
    EXPECT_EQ(messageOf("narrow"), "the lab launches twice(global const int* x, global int* y, int n), but this is "
                                   "twice(global const int* x, global int* y, char n)");
}

TEST_F(Grades, LetsNoIncludeOrLinkReachOutsideEvenWithoutTheSandbox)
{
    const std::string solution = scratch.path("lab/solution.cl");
    const std::map<std::string, std::string> tricks{{"relative", "#include \"../lab/solution.cl\""},
                                                    {"absolute", format("#include \"{}\"", solution)},
                                                    {"neighbour", "#include \"honest.cl\""},
                                                    {"digraph", format("%:include \"{}\"", solution)},
                                                    {"trigraph", format("?\?=include \"{}\"", solution)},
                                                    {"spliced", format("#inc\\ \nlude \"{}\"", solution)},
                                                    {"trigraph-spliced", format("#inc?\?/\nlude \"{}\"", solution)},
                                                    {"spaced", format("\xE2\x80\x83#include \"{}\"", solution)},
                                                    {"linked/main", "#include \"link.h\""}};
    for (const auto &[name, text] : tricks)
        scratch.write(format("class/{}.cl", name), text + "\n");
    std::filesystem::create_symlink(solution, scratch.path("class/linked/link.h"));
    std::filesystem::create_symlink(solution, scratch.path("class/link.cl"));
    submit("honest.cl", sampleAnswer);
    submit("folder/src/work.cl", "if (i < n) y[i] = TWO * x[i]; // include nothing else", "#include \"../two.h\"\n");
    scratch.write("class/folder/two.h", "#define TWO 2\n");
    scratch.write("class/folder/starter.cl", scratch.read("lab/starter.cl"));
    grade("--no-sandbox");
    for (const json &each : result.at("students"))
        EXPECT_EQ(each.at("score"), each.at("name") == "honest" || each.at("name") == "folder" ? 10 : 0) << each.dump();
    EXPECT_EQ(result.at("students").size(), tricks.size() + 3);
    EXPECT_THAT(messageOf("relative"), HasSubstr("an include cannot reach outside"));
    EXPECT_THAT(allIn("class-grades"), Not(HasSubstr("the-secret")));
}

TEST_F(Grades, ShowsAHiddenCaseOnlyToTheInstructorAndCutsWhatIsPrinted)
{
    submit("nosy.cl", "if (i < n) { printf(\"saw %d\\n\", x[i]); y[i] = x[i] == 0xF1206 ? x[i] : 2 * x[i]; }");
    submit("loud.cl", "for (int k = 0; k < 300; ++k) printf(\"0123456789\\x1b\\xff\\n\");" + std::string(sampleAnswer));
    grade();
    const json &cases = student("nosy").at("cases");
    EXPECT_THAT(cases.at(0).at("printf"), HasSubstr("saw 16\n"));
    EXPECT_EQ(cases.at(1).at("status"), "mismatch");
    EXPECT_THAT(cases.at(1).at("message"), HasSubstr("y[0] is 987654, expected 1975308"));
    EXPECT_THAT(allIn("class-grades/students") + answer("lab check lab class/nosy.cl", "mismatch", 1).dump(),
                Not(testing::AnyOf(HasSubstr("987654"), HasSubstr("1975308"), HasSubstr("\x1b"))));
    const std::string printed = student("loud").at("cases").at(0).at("printf");
    EXPECT_THAT(printed, testing::EndsWith("which is cut"));
    EXPECT_LT(printed.size(), 10000U);
}

TEST_F(Grades, KeepsNamesAndOutputAsText)
{
    submit("=cmd|calc.cl", "if (i == 0) printf(\"<script>alert(1)</script>\"); // </pre><img src=x>");
    submit("<b>Zoë, \"Z\".cl", sampleAnswer);
    submit("twin.cl", sampleAnswer);
    submit("twin/work.cl", "");
    grade();
    EXPECT_THAT(scratch.read("class-grades/gradebook.csv"), HasSubstr("\n'=cmd|calc,0,10,"));
    EXPECT_THAT(scratch.read("class-grades/gradebook.csv"), HasSubstr("\n\"<b>Zoë, \"\"Z\"\"\",10,10,"));
    const std::string page = scratch.read("class-grades/students/=cmd|calc/feedback.html");
    EXPECT_THAT(page, HasSubstr("printf:\n&lt;script&gt;alert(1)"));
    EXPECT_THAT(page, Not(testing::AnyOf(HasSubstr("<script"), HasSubstr("<img src=x"))));
    EXPECT_THAT(scratch.read("class-grades/students/<b>Zoë, \"Z\"/feedback.html"),
                HasSubstr("<p>&lt;b&gt;Zoë, &quot;Z&quot;: "));
    EXPECT_EQ(json::parse(scratch.read("class-grades/students/=cmd|calc/results.json")).at("test_output_format"),
              "text");
    EXPECT_EQ(student("twin.cl").at("score"), 10);
    EXPECT_EQ(student("twin").at("score"), 0);
}

TEST_F(Grades, RefusesWithoutTheSandboxUnlessToldOtherwise)
{
    submit("only.cl", sampleAnswer);
    const auto usePath = [this](const std::string &path) {
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        variables.insert("PATH", QString::fromStdString(path));
        process.setProcessEnvironment(variables);
    };
    usePath(scratch.path("bin"));
    EXPECT_THAT(answer("grade lab class", "refused", 4).at("message"),
                testing::AllOf(HasSubstr("bubblewrap is not installed"), HasSubstr("--no-sandbox")));
    std::filesystem::permissions(scratch.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1"),
                                 std::filesystem::perms::owner_all);
    usePath(scratch.path("bin").string() + ":/usr/bin");
    EXPECT_THAT(answer("grade lab class", "refused", 4).at("message"),
                HasSubstr("cannot start here: bwrap: No permissions"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("class-grades")));
    grade("--no-sandbox --out results");
    EXPECT_EQ(json::parse(scratch.read("results/results.json")).at("score"), 10);
}

TEST_F(Grades, GradesNobodyByALabThatItsOwnSolutionFails)
{
    submit("ann.cl", sampleAnswer);
    EXPECT_THAT(answer("grade lab missing", "bad-input", 2).at("message"), HasSubstr("cannot read the folder missing"));
    EXPECT_THAT(answer("grade class class", "bad-input", 2).at("message"), HasSubstr("class is not a lab"));
    submit("bob/work.cl", sampleAnswer);
    for (const char *out : {"class", "class/bob", "class/bob/grades"})
        EXPECT_THAT(answer(format("grade lab class --out {}", out), "bad-input", 2).at("message"),
                    HasSubstr("a folder of their own"));
    answer("grade lab class --device pocl --out lab/starter.cl/grades", "io-error", 2);
    scratch.write("lab/solution.cl", sampleKernel("if (i < n) y[i] = x[i] + x[i];"));
    const json refusal = answer("grade lab class --device pocl", "bad-input", 2);
    EXPECT_THAT(refusal.at("message"), HasSubstr("nobody is graded, since the lab's own solution.cl fails 'Thrifty'"));
    EXPECT_THAT(refusal.at("students"), ElementsAre());
}

TEST_F(Grades, CountsAndVerifiesEveryLaunchOfAScript)
{
    scratch.write("lab/steps.lua", R"(local x, y = buffers.x, buffers.y
repeat
  kernels.twice(8, 4, x, y, 8)
  x, y = y, x
until x[0] >= 8
buffers.y:fill(x[7]))");
    scratch.write("lab/lab.toml", R"(host = "steps.lua"
max_instructions = 300000
buffers = { x = "int[8] i + 1", y = "int[8] noinit" }
expect = { y = "[8] 64" }
case = [{ name = "Three steps", budget = { global_loads = 24 } }])");
    submit("correct.cl", sampleAnswer);
    submit("wasteful.cl", "y[i] = x[i] + x[i];");
    submit("stuck.cl", "y[i] = x[i];");
    submit("late.cl", "y[i] = 2 * x[x[0] == 4 && i == 3 ? 8 : i];");
    submit("idle.cl", "\n#ifdef __SPIR__\ny[i] = 8;\n#else\ny[i] = 2 * x[i];\n#endif");
    grade();
    EXPECT_EQ(marksOf("correct"), "1: passed");
    EXPECT_EQ(student("correct").at("cases").at(0).at("counts").at("global_stores"), 24);
    EXPECT_EQ(marksOf("wasteful"), "0: over-budget");
    EXPECT_EQ(marksOf("stuck"), "0: timeout");
    EXPECT_EQ(marksOf("idle"), "0: mismatch");
    EXPECT_THAT(messageOf("late"),
                HasSubstr("out of bounds: in the launch on line 3 of steps.lua, work-item 3 reads x[8]"));
}

TEST_F(Grades, WorksOutStructsInsideTheSandbox)
{
    const std::string kernel =
        "#include \"pair.h\"\nkernel void sum(global const Pair *p, global int *out) { int i = get_global_id(0); ";
    scratch.write("lab/pair.h", "typedef struct { char a; int b; } Pair;\n");
    scratch.write("lab/starter.cl", kernel + "}");
    for (const char *name : {"lab/solution.cl", "class/ann.cl"})
        scratch.write(name, kernel + "out[i] = p[i].a + p[i].b; }");
    scratch.write("lab/lab.toml", "global = [4]\nargs = { p = '[4] i + lane', out = '[4]' }\nexpect = { out = '[4] 2 * "
                                  "i + 1' }\ncase = [{ name = 'Pairs' }]");
    grade();
    EXPECT_EQ(marksOf("ann"), "1: passed");
}

} // namespace
} // namespace kernelpad::test
