#include "core/features/measure/HistoryFile.h"
#include "core/formats/Zip.h"
#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Sharing : public CommandLine
{
protected:
    std::string refusalOf(std::vector<ZipMember> members)
    {
        members.push_back({"kernelpad-pack.json", std::string(R"({"format": 1, "project": "k.kpad"})")});
        members.push_back({"k.cl", std::string(kernels::add)});
        writeZip(scratch.path("bad.kpack"), members);
        std::string message = answer("unpack bad.kpack --out inner/bad", "bad-input", 2).at("message");
        EXPECT_FALSE(std::filesystem::exists(scratch.path("inner/bad")));
        return message;
    }

    WithNumPy numPy;
};

TEST_F(Sharing, APackRunsOnceAllThatItWasMadeOfIsGone)
{
    scratch.write("home/repo/kernels/k.cl", "#include \"../common/term.h\"\n#include <scale.h>\n"
                                            "kernel void k(global const int *x, global int *y, global int *z)\n"
                                            "{ int i = get_global_id(0); z[i] = y[i] = x[i] * SCALE + TERM; }");
    scratch.write("home/repo/kernels/plain.cl", "kernel void k(global const int *x, global int *z)\n"
                                                "{ int i = get_global_id(0); z[i] = x[i] * 3 + 1; }");
    scratch.write("home/repo/common/term.h", "#define TERM 1\n");
    scratch.write("home/repo/secret.txt", "");
    scratch.write("library/scale.h", "#define SCALE 3\n");
    scratch.write("old.csv", "7,8,9");
    scratch.write("measured/x.csv", "1,2,3");
    scratch.write("home/python/ref.py",
                  "import factors\nfrom lib.terms import one\ndef f(x): return x * factors.scale + one\n");
    scratch.write("home/python/lib/terms.py", "one = 1\n");
    scratch.write("home/python/factors.py", "scale = int(open('scale.txt').read())\n");
    scratch.write("home/python/scale.txt", "3");
    scratch.write("home/repo/kernels/k.kpad",
                  format("# Mine.\nsource = 'k.cl'\noptions = '-I \"{0}/library\"'\n[args]\nx = '@{0}/measured/x.csv'\n"
                         "[expect]\ny = 'python:../../python/ref.py:f'\nz = 'kernel:plain.cl'\n",
                         scratch.path().string()));
    answer("bench home/repo/kernels/k.kpad --device pocl --seconds 0.05 --arg x=@old.csv --record");
    EXPECT_THAT(text("report home/repo/kernels/k.kpad --out home/python/lib/terms.py"), HasSubstr("is left as it is"));
    const json files = answer("pack home/repo/kernels/k.kpad --out all.kpack").at("files");
    EXPECT_THAT(files.dump(), Not(testing::AnyOf(HasSubstr("secret"), HasSubstr("home"))));
    for (const char *name : {"home", "library", "measured", "old.csv"})
        std::filesystem::remove_all(scratch.path(name));

    EXPECT_EQ(answer("run all.kpack --device pocl").at("mismatches"), json({{"y", 0}, {"z", 0}}));
    EXPECT_THAT(text("tune all.kpack --apply"), HasSubstr("a pack cannot be changed"));
    const std::string project = answer("unpack all.kpack").at("project");
    EXPECT_EQ(project, "all/kernels/k.kpad");
    EXPECT_THAT(scratch.read(project), testing::AllOf(HasSubstr("# Mine."), Not(HasSubstr(scratch.path().string()))));
    answer(format("history {} --restore 1", project));
    EXPECT_EQ(answer(format("run {} --device pocl --print y", project)).at("buffers").at("y").at("values"),
              json({22, 25, 28}));
    EXPECT_EQ(answer("unpack all.kpack").at("project"), "all-2/kernels/k.kpad");
}

TEST_F(Sharing, AScriptGoesAlong)
{
    answer("pack '" SOURCE_ROOT "/kernels/gallery/14-jacobi/jacobi.kpad' --out jacobi.kpack");
    EXPECT_GT(answer("run jacobi.kpack --device pocl --no-check").at("script_steps"), 1);
}

TEST_F(Sharing, APackOfFormat1Opens)
{
    const std::string project =
        answer("unpack '" SOURCE_ROOT "/tests/data/pack-format-1.kpack' --out old").at("project");
    EXPECT_EQ(answer(format("run {} --device pocl", project)).at("mismatches").at("c"), 0);
    EXPECT_EQ(answer("history " + project).at("versions").size(), 1);
}

TEST_F(Sharing, APackCanLeadNowhereOutsideItsFolder)
{
    const ZipMember project{"k.kpad", std::string("source = 'k.cl'")};
    for (const std::string &name : {std::string("../out"), std::string("a/../../../out"), scratch.path("out").string()})
        EXPECT_THAT(refusalOf({project, {name, std::string("x")}}), HasSubstr("outside its own folder"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("out")) || std::filesystem::exists(scratch.path("inner/out")));
    for (const char *text : {"source = '../k.cl'", "source = '/etc/passwd'", "source = 'k.cl'\nhost = '../../.bashrc'",
                             "source = 'k.cl'\n[expect]\nc = 'python:../a.py:f'", "source = 'k.cl'\noptions = '-I /'"})
        EXPECT_THAT(refusalOf({{"k.kpad", std::string(text)}}), HasSubstr("outside its own folder")) << text;

    changeHistory(scratch.path("h"), [](History &history) {
        history.keep({.source = {kernels::add}, .setup = {.host = HostScript{"../../.bashrc", "x = 1"}}});
    });
    EXPECT_THAT(refusalOf({project, {"k.history", scratch.path("h")}}), HasSubstr("../../.bashrc"));
}

TEST_F(Sharing, WhatIsNoPackIsRefused)
{
    scratch.write("text.kpack", "hello");
    EXPECT_THAT(text("run text.kpack"), HasSubstr("no zip archive"));
    writeZip(scratch.path("new.kpack"), {{"kernelpad-pack.json", std::string(R"({"format": 2})")}});
    EXPECT_THAT(text("run new.kpack"), HasSubstr("it has format 2"));
    scratch.write("k.cl", kernels::add);
    EXPECT_THAT(text("pack k.cl --arg a=@absent.csv"), HasSubstr("cannot read"));
    EXPECT_THAT(text("pack k.cl --out k.cl"), HasSubstr("must end in .kpack"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("k.kpack")));
}

TEST_F(Sharing, AReportTellsTheTruthAndKeepsTextAsText)
{
    scratch.write("k.cl", std::string("// <script>alert(1)</script>\n") + kernels::add);
    scratch.write("k.kpad",
                  "source = 'k.cl'\ntitle = '<b>Sum'\n[expect]\nc = '[n] a[i] + b[i]'\n[bench]\nseconds = 0.05");
    const auto report = [&](const std::string &flags, bool isFaulty) {
        EXPECT_EQ(answer(format("report '{}' --device pocl --out r.html {}", scratch.path("k.kpad").string(), flags))
                      .at("faulty"),
                  isFaulty);
        std::string page = scratch.read("r.html");
        EXPECT_THAT(page, HasSubstr(isFaulty ? "✗ Faulty" : "✓ No fault found"));
        EXPECT_THAT(
            page, Not(testing::AnyOf(HasSubstr("<script>"), HasSubstr("<b>Sum"), HasSubstr(scratch.path().string()))));
        return page;
    };
    EXPECT_THAT(report("", false), testing::AllOf(HasSubstr("A launch takes"), HasSubstr("&lt;script&gt;")));
    EXPECT_THAT(report("--expect 'c=[n] 100'", true), HasSubstr("expected 100"));
    scratch.write("k.cl", "kernel void k(global int *c)\n{ c[0] = get_global_id(0); }");
    EXPECT_THAT(report("--expect c= --global 8", true),
                testing::AllOf(HasSubstr("data race"), HasSubstr("<mark>{ c[0]")));
    scratch.write("k.cl", "kernel void k() { nonsense; }");
    EXPECT_THAT(report("", true), HasSubstr("undeclared identifier"));
    answer("report k.kpad --out k.cl", "bad-input", 2);
}

} // namespace
} // namespace kernelpad::test
