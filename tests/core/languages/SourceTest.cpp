#include "core/languages/BuildLog.h"
#include "core/languages/Comments.h"
#include "core/languages/Expansion.h"
#include "core/languages/Language.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Expanding : public testing::Test
{
protected:
    Expansion expanded(const std::string &source, const std::string &options = {}) const
    {
        return expand(source, scratch.path("main.cl"), BuildOptions::parse(options, scratch.path()));
    }

    /// "file:line" for the first line that has `text` in it.
    static std::string originOf(const Expansion &expansion, const std::string &text)
    {
        const std::string before = expansion.program.text.substr(0, expansion.program.text.find(text));
        const SourceLine origin = expansion.lines.origin(static_cast<int>(std::ranges::count(before, '\n')) + 1);
        return format("{}:{}", std::filesystem::path(origin.file).filename().string(), origin.line);
    }

    Scratch scratch;
};

TEST(Comments, BecomeSpacesAndKeepPositions)
{
    EXPECT_EQ(withoutComments("a /* é\r\n */ b // ü\r\n\"//\" '\"' c\xC2\xA0;"), "a      \n    b\n\"//\" '\"' c  ;\n");
    EXPECT_EQ(withoutComments("#define A 1 /*\n*/ + 2\n"), "#define A 1   \\\n   + 2\n");
    EXPECT_EQ(withoutComments("// a \\\nb\nc"), "      \n\nc\n");
    EXPECT_EQ(withoutComments("a /* open"), "a /*\n");
}

TEST_F(Expanding, MapsEveryLineToItsFile)
{
    scratch.write("lib dir/outer.h", "\xEF\xBB\xBFouter1\r\n#include \"inner.h\"\r\nouter3");
    scratch.write("lib dir/inner.h", "#pragma once\n\ninner3\n");
    const Expansion expansion = expanded("main1\n  #  include \\\n <outer.h> // why\n#line 90\nmain5\n",
                                         "-I 'lib dir' -D 'SUM=a + b' -DN=4 -w");
    EXPECT_EQ(originOf(expansion, "main1"), "main.cl:1");
    EXPECT_EQ(originOf(expansion, "outer1"), "outer.h:1");
    EXPECT_EQ(originOf(expansion, "inner3"), "inner.h:3");
    EXPECT_EQ(originOf(expansion, "outer3"), "outer.h:3");
    EXPECT_EQ(originOf(expansion, "main5"), "main.cl:5");
    EXPECT_EQ(expansion.program.options, "-w -DN=4");
    EXPECT_THAT(expansion.program.text,
                testing::AllOf(HasSubstr("#define SUM a + b"), Not(HasSubstr("#line")), Not(HasSubstr("include"))));
}

TEST_F(Expanding, TurnsWhatItCannotFollowIntoAnErrorInPlace)
{
    scratch.write("loop.h", "#include \"loop.h\"\n");
    const Expansion expansion =
        expanded("\n#include \"gone.h\"\n#include NAME\n#include \"loop.h\"\n// #include \"x.h\"\n");
    EXPECT_EQ(originOf(expansion, "#error \"'gone.h' is not"), "main.cl:2");
    EXPECT_EQ(originOf(expansion, "#error \"a computed"), "main.cl:3");
    EXPECT_EQ(originOf(expansion, "#error \"loop.h includes itself"), "loop.h:1");
    EXPECT_THAT(expansion.program.text, Not(HasSubstr("x.h")));
}

TEST_F(Expanding, PastesGuardedHeadersOnce)
{
    std::string all;
    for (int header = 0; header < 30; ++header)
        all += format("#include \"{}.h\"\n", header);
    for (int header = 0; header < 30; ++header)
        scratch.write(format("{}.h", header), format("#ifndef H{0}\n#define H{0}\n{1}body{0};\n#endif\n", header, all));
    const std::string text = expanded(all).program.text;
    ASSERT_THAT(text, HasSubstr("body7;"));
    EXPECT_EQ(text.find("body7;"), text.rfind("body7;"));
}

TEST_F(Expanding, PastesAgainWhatWasInABranch)
{
    scratch.write("a.h", "#pragma once\nbody;\n");
    const std::string text = expanded("#if 0\n#include \"a.h\"\n#endif\n#include \"a.h\"\n").program.text;
    EXPECT_LT(text.find("body;"), text.rfind("body;"));
}

TEST_F(Expanding, AnswersWhetherAHeaderIsThere)
{
    scratch.write("a.h", "");
    EXPECT_EQ(expanded("#if defined(__has_include) && __has_include (\"a.h\") && !__has_include(<b.h>)").program.text,
              "#if defined(__has_include) && 1 && !0\n");
}

TEST_F(Expanding, RejectsOptionsThatADriverWouldMisread)
{
    EXPECT_THAT(errorOf([&] { expanded("", "-I"); }), HasSubstr("nothing follows -I"));
    EXPECT_THAT(errorOf([&] { expanded("", "fast"); }), HasSubstr("'fast' is not an option"));
    EXPECT_THAT(errorOf([&] { expanded("", "-D 1X=2"); }), HasSubstr("name of a define"));
    EXPECT_THAT(errorOf([&] { expanded("", "-D 'X=1\n2'"); }), HasSubstr("one line"));
}

LineMap headerThenMain()
{
    LineMap lines;
    lines.append("header.h", 7);
    for (int line = 40; line < 50; ++line)
        lines.append("main.cl", line);
    return lines;
}

TEST(Languages, AreChosenByTheEndingOfTheSource)
{
    EXPECT_TRUE(isSourcePath("kernels/saxpy.cl"));
    EXPECT_FALSE(isSourcePath("saxpy.kpad"));
    EXPECT_EQ(languageOf("saxpy.cl", "").sourceEnding(), ".cl");
    EXPECT_EQ(&languageOf("saxpy.txt", ""), &defaultLanguage());
}

TEST(BuildLogs, OfEveryDriverGiveTheUsersLine)
{
    for (const std::string start : {
             "error: /home/a b/.cache/pocl/kcache/tempfile_MWTmxX.cl:2:8: ",
             "error: /tmp/tempfile_a.cl:2:8 <Spelling=/tmp/tempfile_a.cl:1:11>: ",
             "input.cl:2:8: error: ",
             "<kernel>:2:8: error: ",
             "1:2:8: error: ",
             "/tmp/comgr-1a2b3c/input/CompileSource:2:8: error: ",
             "<program source>:2:8: error: ",
             "program_source:2:8: fatal error: ",
             ":2:8: error: ",
             R"(C:\Temp\OCL1.cl:2:8: error: )",
         }) {
        const std::string log = "Compilation started\n" + start
                                + "undeclared 'a:1:2: b'\r\n  x = y; // 1:2:3: error: no\n      ^\n1 error generated.";
        EXPECT_THAT(parseBuildLog(log, headerThenMain()),
                    ElementsAre(Diagnostic{"main.cl", 40, 8, Severity::Error, "undeclared 'a:1:2: b'"}))
            << start;
    }
}

TEST(BuildLogs, FollowTheSourceAndLeaveOtherFilesUnplaced)
{
    const auto *log = "ptxas error   : Entry function uses too much shared data\n"
                      "error: t.cl:3:1: no matching function\n"
                      "/usr/include/opencl-c.h:2:5: note: candidate\n"
                      "warning: t.cl:1:2: unused\n";
    EXPECT_THAT(parseBuildLog(log, headerThenMain()),
                ElementsAre(Diagnostic{"header.h", 7, 2, Severity::Warning, "unused"},
                            Diagnostic{"main.cl", 41, 1, Severity::Error, "no matching function"},
                            Diagnostic{"", 0, 0, Severity::Note, "candidate"},
                            Diagnostic{"", 0, 0, Severity::Error, "Entry function uses too much shared data"}));
}

} // namespace
} // namespace kernelpad::test
