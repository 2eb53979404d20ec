#include "core/project/ProjectFile.h"
#include "core/project/SetupText.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ProjectFiles, OfFormat1OpenWholeAndSaveUnchanged)
{
    const OpenedProject opened = openProject(SOURCE_ROOT "/tests/data/format-1/sample.kpad");
    kernelpad::Setup expected{"Sample",         "Scales a vector.", "scale", LaunchText{"round_up(n, 4)", "4", "0"},
                              "-cl-mad-enable", {"headers"},        7};
    expected.defines["TILE"] = "16";
    expected.parameters["size"] = "6";
    expected.arguments["n"] = {"size"};
    expected.arguments["a"] = {"2.0"};
    expected.arguments["x"] = {"[n] i * 0.5", {{{3}, "1.25"}}};
    expected.arguments["unused"] = {"1, 2"};
    expected.expectations["x"] = {"[n] a * x[i]", {1e-5, 1e-6, 4}};
    EXPECT_EQ(opened.project.setup, expected);
    EXPECT_TRUE(opened.warnings.empty());
    EXPECT_THAT(opened.project.source.text, HasSubstr("kernel void scale"));
    EXPECT_EQ(writeSetup(expected, "sample.cl", opened.project.fileText), opened.project.fileText);
}

TEST(ProjectFiles, KeepAScriptItsBuffersAndTheirMemoryModes)
{
    const Scratch scratch;
    scratch.write("a.cl", kernels::add);
    Project project = openProject(scratch.write("p.kpad", "source = 'a.cl'\n[args]\nn = 4\n")).project;
    project.setup.host = HostScript{"steps.lua", "-- é\nbuffers.x:fill(1)\n"};
    project.setup.arguments = {};
    project.setup.arguments["x"] = {.value = "float[4] i", .memory = "pinned"};
    project.setup.arguments["y"] = {.value = "int[2]"};
    saveProject(project);
    EXPECT_EQ(scratch.read("steps.lua"), project.setup.scriptText());
    EXPECT_THAT(scratch.read("p.kpad"), testing::AllOf(HasSubstr("[buffers]"), testing::Not(HasSubstr("args"))));
    const OpenedProject opened = openProject(project.path);
    EXPECT_EQ(opened.project.setup, project.setup);
    EXPECT_TRUE(opened.warnings.empty());

    std::filesystem::create_directory(scratch.path("copy"));
    saveProject(movedTo(opened.project, scratch.path("copy/q.kpad")));
    EXPECT_EQ(openProject(scratch.path("copy/q.kpad")).project.setup.scriptText(), project.setup.scriptText());
    EXPECT_EQ(scratch.read("copy/q.lua"), project.setup.scriptText());

    std::filesystem::remove(scratch.path("steps.lua"));
    EXPECT_THAT(errorOf([&] { openProject(project.path); }), HasSubstr("steps.lua"));
    EXPECT_THAT(readSetup("source = 'a.cl'\nhost = 's.lua'\nglobal = [4]", "p.kpad").warnings.at(0).message,
                HasSubstr("'global' has no effect"));
}

TEST(ProjectFiles, KeepAnArgumentsSettings)
{
    const std::string text = "format = 1\nsource = \"a.cl\"\n\n[args]\n"
                             "x = { value = \"[4]\", format = \"r float\", feed = \"y\", view = \"image\" }\n"
                             "a = { value = 2, range = \"0, 4\" }\nb = { value = 2, range = [0, 4] }\n";
    const ParsedSetup parsed = readSetup(text, "p.kpad");
    EXPECT_EQ(*parsed.setup.arguments.find("x"), (ArgumentValue{"[4]", {}, "r float", "y", "", "image"}));
    EXPECT_EQ(parsed.setup.arguments.find("a")->range, "0, 4");
    ASSERT_EQ(parsed.warnings.size(), 1U);
    EXPECT_EQ(parsed.warnings[0].line, 7);
    EXPECT_EQ(writeSetup(parsed.setup, "a.cl", text), text);
    EXPECT_FALSE(readSetup("source = 'a.cl'\nargs.x.feed = 'y'", "p.kpad").setup.givesValue("x"));
}

TEST(ProjectFiles, KeepKeysThatTheyDoNotKnow)
{
    const std::string text =
        "source = 'a.cl'\nglobl = [1]\n[later]\nTILE = [8, 16]\n[args.x]\nvalue = 1\ncolour = 'red' # fast\n";
    const ParsedSetup parsed = readSetup(text, "p.kpad");
    ASSERT_EQ(parsed.warnings.size(), 3U);
    EXPECT_EQ(parsed.warnings[0].message, "unknown key 'globl' has no effect; did you mean 'global'?");
    EXPECT_EQ(writeSetup(parsed.setup, "a.cl", text), text);
}

TEST(ProjectFiles, HoldAnyText)
{
    const std::vector<std::string> parts{"a",  "1",  "0",  ".", "e", "-", " ", "\"",   "'",
                                         "\\", "\n", "\t", "#", "=", "[", "é", "\x01", "inf"};
    std::mt19937 random(5);
    const auto text = [&] {
        std::string result;
        for (auto count = random() % 5; count > 0; --count)
            result += parts[random() % parts.size()];
        return result;
    };
    std::string previous;
    for (int round = 0; round < 1000; ++round) {
        kernelpad::Setup setup{.title = text(), .options = text(), .includeFolders = {text()}, .seed = round - 5};
        setup.defines[text()] = text();
        setup.arguments[text()] = {text(), {{{random(), round % 2 ? "y" : ""}, text()}}};
        setup.expectations[text()] = {text(), {.absolute = std::ldexp(1.0, round % 200 - 100)}};
        previous = writeSetup(setup, "k.cl", previous);
        ASSERT_EQ(readSetup(previous, "p.kpad").setup, setup) << previous;
    }
}

TEST(ProjectFiles, ThatAreBrokenNameTheLine)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"\nkernel = \"open\n", "line 3: "},
        {"[args]\nx = [1, 2]\n", "line 3: 'x' must be a number or a string, not an array"},
        {"\nformat = 2\n", "line 3: format 2 needs a newer Kernelpad"},
        {"\nkernel = 3\n", "line 3: 'kernel' must be a string"},
        {"[args]\nx = { edits = {} }\n", "line 3: 'x' has no 'value'"},
        {"[args]\nx = { value = 1, edits = { a = 1 } }\n", "line 3: 'a' names no cell"},
        {"[expect]\nx = { value = 1, rtol = -1 }\n", "line 3: 'rtol' must be a number of at least 0"},
    };
    for (const auto &[text, message] : cases) {
        const Outcome outcome = attempt([&text = text] { readSetup("source = 'k.cl'\n" + text, "p.kpad"); });
        EXPECT_THAT(outcome.message, HasSubstr("p.kpad, " + message));
        EXPECT_THAT(outcome.diagnostics, ElementsAre(testing::Field(&Diagnostic::line, 3)));
    }
}

TEST(ProjectFiles, ThatAreBrokenAreNeverOverwritten)
{
    const Scratch scratch;
    const Project project{scratch.write("p.kpad", "source = \n"), scratch.write("p.cl", "old"), {"new"}};
    EXPECT_THAT(errorOf([&] { saveProject(project); }), HasSubstr("line 1"));
    EXPECT_EQ(scratch.read("p.kpad"), "source = \n");
    EXPECT_EQ(scratch.read("p.cl"), "old");
}

TEST(ProjectFiles, SavedElsewhereStillFindTheirFiles)
{
    const Scratch scratch;
    scratch.write("old/k.cl", "#include \"h.h\"\r\n");
    scratch.write("old/k.kpad", "source = 'k.cl'\ninclude = ['lib']\n[args]\nx = '[2] @d.csv'\n");
    std::filesystem::create_directory(scratch.path("new"));
    saveProject(movedTo(openProject(scratch.path("old/k.kpad")).project, scratch.path("new/copy.kpad")));

    const Project copy = openProject(scratch.path("new/copy.kpad")).project;
    EXPECT_EQ(scratch.read("new/copy.cl"), "#include \"h.h\"\r\n");
    EXPECT_EQ(copy.setup.arguments.find("x")->value, "[2] @../old/d.csv");
    EXPECT_THAT(copy.setup.includeFolders, ElementsAre("../old", "../old/lib"));
}

} // namespace
} // namespace kernelpad::test
