#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"

namespace fs = std::filesystem;

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

TEST_F(CommandLine, WritesNoOutputOverItsOwnFiles)
{
    const std::map<std::string, std::string> files{
        {"k.cl", std::string("#include \"outer.h\"\n") + kernels::add},
        {"outer.h", "#include <inner.txt>\n"},
        {"lib/inner.txt", "// nothing\n"},
        {"old.cl", kernels::add},
        {"a.csv", "1, 2\n"},
        {"b.csv", "3, 4\n"},
        {"want.csv", "4, 6\n"},
        {"p.kpad", "source = 'k.cl'\ninclude = ['lib']\n[args]\na = '@a.csv'\n[expect]\nc = '@want.csv'\n"},
        {"s.kpad", "source = 'old.cl'\nhost = 's.lua'\n"},
        {"s.lua", "-- nothing\n"}};
    for (const auto &[name, text] : files)
        scratch.write(name, text);
    fs::create_symlink("k.cl", scratch.path("link.csv"));
    fs::create_hard_link(scratch.path("a.csv"), scratch.path("twin.csv"));
    fs::create_directory_symlink(".", scratch.path("here"));

    for (const auto &[line, role] : std::initializer_list<std::pair<const char *, const char *>>{
             {"bench p.kpad --csv k.cl", "the kernel's source"},
             {"bench p.kpad --trace here/lib/../p.kpad", "project file"},
             {"bench p.kpad --record --csv p.history", "history"},
             {"bench p.kpad --against old.cl --csv old.cl", "compared with"},
             {"bench s.kpad --trace s.lua", "host script"},
             {"bench p.kpad --csv new --trace ./new", "an earlier --csv"},
             {"tune p.kpad --csv outer.h", "headers"},
             {"history p.kpad --csv p.history", "history"},
             {"history p.kpad --csv none/../a.csv", "data files"},
             {"run p.kpad --save c=link.csv", "k.cl, the kernel's source"},
             {"run p.kpad --save c=twin.csv", "data files"},
             {"run p.kpad --save c=want.csv", "data files"},
             {"run p.kpad --save c=lib/inner.txt", "headers"},
             {"run p.kpad --arg b=@b.csv --save c=here/b.csv", "data files"},
             {"run p.kpad --arg a=5,6 --save c=a.csv", "data files"}})
        EXPECT_THAT(answer(line, "bad-input", 2).at("message"), HasSubstr(role)) << line;
    for (const auto &[name, text] : files)
        EXPECT_EQ(scratch.read(name), text);
    EXPECT_FALSE(fs::exists(scratch.path("p.history")));

    scratch.write("out.csv", "an earlier output");
    answer("run p.kpad --device pocl --no-check --arg b=@b.csv --save c=out.csv");
    EXPECT_EQ(scratch.read("out.csv"), "4\n6\n");
}

constexpr auto computedInclude =
    "#define TEXT(x) #x\n#define NAME(a, b) TEXT(lib/a##b.inc)\n#define FILE_OF(a, b) NAME(a, b)\n"
    "#include FILE_OF(step_, KIND)\n"
    "kernel void k(global int *x) { x[get_global_id(0)] = STEP; }\n";

TEST_F(CommandLine, WritesNoOutputOverAComputedHeaderOrThatOfARival)
{
    const std::map<std::string, std::string> files{
        {"k.cl", computedInclude},
        {"lib/step_one.inc", "#include \"../deep.h\"\n"},
        {"lib/step_two.inc", "#define STEP 2\n"},
        {"deep.h", "#define STEP 1\n"},
        {"old.cl", "#include <theirs.h>\n"},
        {"far/theirs.h", "// nothing\n"},
        {"p.kpad", "source = 'k.cl'\ninclude = ['far']\n[defines]\nKIND = 'one'\n[sweep]\nKIND = 'one, two'\n"}};
    for (const auto &[name, text] : files)
        scratch.write(name, text);
    for (const char *line : {"bench k.cl -D KIND=one --csv lib/step_one.inc", "bench p.kpad --trace deep.h",
                             "tune p.kpad --csv lib/step_two.inc", "bench p.kpad --against old.cl --csv far/theirs.h"})
        EXPECT_THAT(answer(line, "bad-input", 2).at("message"), HasSubstr("headers")) << line;
    for (const auto &[name, text] : files)
        EXPECT_EQ(scratch.read(name), text);

    scratch.write("lib/step_one.csv", "an earlier output");
    answer("run p.kpad --device pocl --no-check --arg x=0,0 --save x=lib/step_one.csv");
    EXPECT_EQ(scratch.read("lib/step_one.csv"), "1\n1\n");
}

TEST_F(CommandLine, KnowsWhetherAVersionsComputedHeaderHasChanged)
{
    scratch.write("k.cl", computedInclude);
    scratch.write("lib/step_one.inc", "#define STEP 1\n");
    scratch.write("p.kpad", "source = 'k.cl'\n[defines]\nKIND = 'one'\n[bench]\nseconds = 0.1\n");
    answer("bench p.kpad --device pocl --record");
    scratch.write("k.cl", std::string(computedInclude) + "// edited\n");
    EXPECT_THAT(answer("history p.kpad --restore 1").at("diagnostics"), testing::IsEmpty());
    // Version 2 was kept without a build.
    EXPECT_THAT(answer("bench p.kpad --device pocl --against version:2").dump(), HasSubstr("the outputs agree"));

    scratch.write("lib/step_one.inc", "#define STEP 2\n");
    EXPECT_THAT(answer("history p.kpad --restore 1").at("diagnostics").dump(), HasSubstr("a header has changed"));
}

TEST_F(CommandLine, ExportsOverNoneOfItsOwnFilesEvenByForce)
{
    const std::string source = std::string("#include \"h.h\"\n") + kernels::add;
    scratch.write("h.h", "#define A 1\n");
    scratch.write("kernel.cl", source);
    EXPECT_THAT(answer("export kernel.cl --device pocl --to python --out . --force", "bad-input", 2).at("message"),
                HasSubstr("the kernel's source"));
    EXPECT_EQ(scratch.read("kernel.cl"), source);
    EXPECT_FALSE(fs::exists(scratch.path("main.py")));
}

TEST_F(CommandLine, WritesNoReportOverTheWorkOrTheLab)
{
    writeSampleLab(scratch);
    scratch.write("mine/k.cl", sampleKernel(sampleAnswer));
    answer("lab submit lab mine/k.cl --out me.kpsub");
    for (const char *line : {"lab check lab mine/k.cl --report mine/k.cl", "lab check lab mine --report mine/k.cl",
                             "lab check lab mine/k.cl --report lab/solution.cl",
                             "lab check lab me.kpsub --report me.kpsub", "lab submit lab me.kpsub --out me.kpsub"})
        EXPECT_THAT(answer(line, "bad-input", 2).at("message"), HasSubstr("is left as it is")) << line;
    EXPECT_EQ(scratch.read("mine/k.cl"), sampleKernel(sampleAnswer));
}

TEST_F(CommandLine, GradesOverNothingButItsOwnFiles)
{
    writeSampleLab(scratch);
    scratch.write("class/ann.cl", "");
    const std::string grade = "grade lab class --device pocl --out out";
    for (const std::string name : {"gradebook.csv", "results.json", "students/ann/feedback.html"}) {
        scratch.write("out/" + name, "mine");
        EXPECT_THAT(answer(grade, "bad-input", 2).at("message"), HasSubstr(name));
        EXPECT_EQ(scratch.read("out/" + name), "mine");
        fs::remove(scratch.path("out/" + name));
    }
    answer(grade);
    EXPECT_TRUE(fs::exists(scratch.path("out/results.json")));
    scratch.write("class/bob.cl", "");
    answer(grade);
    EXPECT_FALSE(fs::exists(scratch.path("out/results.json")));
    scratch.write("out/results.json", "mine");
    answer(grade);
    EXPECT_EQ(scratch.read("out/results.json"), "mine");

    const std::string edited = scratch.read("out/gradebook.csv") + "late,5,10\n";
    scratch.write("out/gradebook.csv", edited);
    answer(grade, "bad-input", 2);
    EXPECT_EQ(scratch.read("out/gradebook.csv"), edited);
}

} // namespace
} // namespace kernelpad::test
