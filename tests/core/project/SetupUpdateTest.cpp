#include "core/project/ProjectFile.h"
#include "core/project/SetupText.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using Change = std::function<void(kernelpad::Setup &)>;

constexpr std::string_view handWritten = R"(# first
source='./k.cl'
title   = 'Größe'   # second
global = [ 0x10,  # third
           1_000 ]
description = """
[args] # no table ""and"" no comment"""""
params.size = 0b11
params."odd name" = 1e3
tune = {budget='60s',later=[{a=1}]}

[ defines ]
W = +2_000 # fourth

[expect.y] # fifth
value = '[n] 1'
rtol = 1E-4

[args]
n = 0x1000 # sixth
x = { own = 1979-05-27 07:32:00, value = "[n] i", edits = { 3 = 1.50, "4.y" = '0' } }
z.feed = 'y'

[[bench]]
v = 1 # seventh)";

std::string updated(std::string_view text, const Change &change)
{
    ParsedSetup parsed = readSetup(text, "p.kpad");
    change(parsed.setup);
    return writeSetup(parsed.setup, parsed.source, text);
}

template<typename T>
void sortByName(NamedList<T> &list)
{
    std::ranges::sort(list, {}, &NamedList<T>::Entry::first);
}

kernelpad::Setup sorted(kernelpad::Setup setup)
{
    sortByName(setup.defines);
    sortByName(setup.parameters);
    sortByName(setup.arguments);
    sortByName(setup.expectations);
    return setup;
}

TEST(ProjectFiles, ChangeOnlyWhereTheSetupDoes)
{
    const auto expectChange = [](const Change &change, std::string_view from, std::string_view to) {
        std::string expected(handWritten);
        expected.replace(expected.rfind(from), from.size(), to);
        EXPECT_EQ(updated(handWritten, change), expected);
    };
    expectChange([](auto &) {}, "", "");
    expectChange([](auto &setup) { setup.title = "Size"; }, "Größe", "Size");
    expectChange([](auto &setup) { setup.kernel = "k"; }, "'./k.cl'", "'./k.cl'\nkernel = \"k\"");
    expectChange([](auto &setup) { setup.setLaunch(&LaunchText::global, "16, 8"); }, "1_000 ", "8 ");
    expectChange([](auto &setup) { setup.setLaunch(&LaunchText::global, "16, 1000, 2"); }, "1_000 ", "1_000, 2 ");
    expectChange([](auto &setup) { setup.setLaunch(&LaunchText::global, "16"); }, "1_000 ", " ");
    expectChange([](auto &setup) { setup.parameters["k"] = "2"; }, "1e3", "1e3\nparams.k = 2");
    expectChange([](auto &setup) { setup.tune.budget = ""; }, "budget='60s',", "");
    expectChange([](auto &setup) { setup.defines["W"] = "4"; }, "+2_000", "4");
    expectChange([](auto &setup) { setup.expectations["y"].tolerance.ulps = 2; }, "1E-4", "1E-4\nulp = 2");
    expectChange([](auto &setup) { setup.expectations["x"].value = "1"; }, "seventh", "seventh\n\n[expect]\nx = 1\n");
    expectChange([](auto &setup) { setup.arguments["n"].range = "0, 9"; }, "0x1000",
                 R"({ value = 0x1000, range = "0, 9" })");
    expectChange([](auto &setup) { setup.arguments.erase("n"); }, "n = 0x1000 ", "");
    expectChange([](auto &setup) { setup.arguments["x"].edits.erase({4, "y"}); }, R"(, "4.y" = '0')", "");
    expectChange([](auto &setup) { setup.arguments["z"].value = "5"; }, "z.feed = 'y'", "z.feed = 'y'\nz.value = 5");
}

TEST(ProjectFiles, ReadBackAsTheSetupAfterAnyChanges)
{
    std::mt19937 random(3);
    const auto pick = [&](const std::vector<std::string> &texts) { return texts[random() % texts.size()]; };
    const auto name = [&] { return pick({"n", "x", "y", "z", "W", "size", "odd name"}); };
    const auto value = [&] { return pick({"", "", "1", "it's", "a # \"b\"", "[2] i"}); };
    const auto sizes = [&] { return pick({"", "16", "n, 16", "1000, 16, 2", "16, 1000, 2"}); };
    const std::vector<Change> changes{[&](auto &setup) { setup.title = value(); },
                                      [&](auto &setup) { setup.description = value(); },
                                      [&](auto &setup) {
                                          if (setup.script())
                                              setup.host = LaunchText();
                                          else
                                              setup.host = HostScript{"k.lua"};
                                      },
                                      [&](auto &setup) {
                                          setup.setLaunch({sizes(), sizes()});
                                      },
                                      [&](auto &setup) {
                                          setup.tune = {value(), value()};
                                      },
                                      [&](auto &setup) { setup.bench.flops = value(); },
                                      [&](auto &setup) { setup.defines[name()] = value(); },
                                      [&](auto &setup) { setup.defines.erase(name()); },
                                      [&](auto &setup) { setup.parameters[name()] = value(); },
                                      [&](auto &setup) { setup.parameters.erase(name()); },
                                      [&](auto &setup) { setup.arguments[name()].assign(value()); },
                                      [&](auto &setup) { setup.arguments[name()].feed = value(); },
                                      [&](auto &setup) { setup.arguments[name()].edits[{random() % 5}] = value(); },
                                      [&](auto &setup) { setup.arguments.erase(name()); },
                                      [&](auto &setup) {
                                          setup.expectations[name()] = {value(), {.absolute = 0.25}};
                                      },
                                      [&](auto &setup) { setup.expectations.erase(name()); }};
    for (int round = 0; round < 200; ++round) {
        std::string text(handWritten);
        for (int save = 0; save < 6; ++save) {
            kernelpad::Setup setup = readSetup(text, "p.kpad").setup;
            for (int count = 0; count < 5; ++count)
                changes[random() % changes.size()](setup);
            const std::string before = std::exchange(text, writeSetup(setup, "./k.cl", text));
            ASSERT_EQ(sorted(readSetup(text, "p.kpad").setup), sorted(setup)) << before << "\nbecame\n" << text;
        }
        for (const char *comment : {"# first", "# second", "# fourth", "# fifth", "# sixth", "# seventh"})
            ASSERT_THAT(text, HasSubstr(comment));
    }
}

TEST(ProjectFiles, KeepTheirEncodingAndLineEnds)
{
    const Scratch scratch;
    scratch.write("k.cl", "");
    const std::string text = "# gr\xF6sser\r\nsource = './k.cl'\r\n[args]\r\nn = 0x10\r\n";
    Project project = openProject(scratch.write("p.kpad", text)).project;
    project.setup.arguments["m"].value = "2";
    saveProject(project);
    EXPECT_EQ(scratch.read("p.kpad"), text + "m = 2\r\n");
}

TEST(ProjectFiles, NameTheFilesInTheirFolderByRelativePaths)
{
    const Scratch scratch;
    std::filesystem::create_directory(scratch.path("real"));
    std::filesystem::create_directory_symlink("real", scratch.path("link"));
    Project project{.sourcePath = "untitled.cl"};
    project.setup.arguments["x"].value = "float[2,2] @" + scratch.path("real/x.csv").string();
    project.setup.arguments["far"].value = "@" + scratch.path("far.csv").string();
    project.setup.expectations["x"].value = "@" + scratch.path("link/data/want.csv").string();
    project.setup.includeFolders = {scratch.path("real/lib")};
    saveProject(movedTo(project, scratch.path("link/p.kpad")));

    const kernelpad::Setup saved = openProject(scratch.path("real/p.kpad")).project.setup;
    EXPECT_EQ(saved.arguments.find("x")->value, "float[2,2] @x.csv");
    EXPECT_EQ(saved.arguments.find("far")->value, project.setup.arguments["far"].value);
    EXPECT_EQ(saved.expectations.find("x")->value, "@data/want.csv");
    EXPECT_THAT(saved.includeFolders, testing::ElementsAre("lib"));
}

} // namespace
} // namespace kernelpad::test
