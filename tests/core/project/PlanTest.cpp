#include "core/project/Plan.h"
#include "core/project/ArgumentMigration.h"
#include "core/project/MemoryBudget.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ArgumentInfo input(const std::string &name)
{
    return {name, "float*", AddressSpace::Global, true};
}

ArgumentInfo output(const std::string &name)
{
    return {name, "float*", AddressSpace::Global};
}

class Planning : public testing::Test
{
protected:
    /// The analyzer has tests of its own. Here every buffer has `n` elements.
    static InferredLaunch infer(const LaunchQuestion &question)
    {
        InferredLaunch launch{.global = {"n"}};
        for (const KnownArgument &argument : question.arguments)
            launch.arguments.push_back({{argument.isGiven ? "" : argument.name == "n" ? "1024" : "[n]"}});
        return launch;
    }

    Plan plan() { return makePlan(project, program, device, cache, {}, {.infer = infer}); }
    std::string problem() { return plan().problem.outcome.message; }
    std::string cells(const std::string &name) { return cellsOf(plan().find(name)->data); }
    void set(const std::string &name, const std::string &value) { setup.arguments[name] = {value}; }

    Signatures program{{{"add", {input("a"), input("b"), output("c"), {"n", "int"}}, 256}}, kernels::add};
    KernelInfo &kernel = program.kernels[0];
    DeviceInfo device{.globalMemory = 3 << 20,
                      .maxAllocation = 2 << 20,
                      .localMemory = 1024,
                      .constantMemory = 64,
                      .maxGroupSize = 1024,
                      .maxItemSizes = {1024, 1024, 64}};
    Project project;
    kernelpad::Setup &setup = project.setup;
    InputCache cache;
};

TEST_F(Planning, WrittenOutDefaultsGiveTheSameLaunch)
{
    const Plan before = plan();
    setup = before.writtenOut(setup);
    EXPECT_FALSE(plan().find("a")->isDefault);
    EXPECT_EQ(setup.launch().global, "n");
    EXPECT_EQ(plan().identity, before.identity);
}

TEST_F(Planning, LooksNamesUpInOrder)
{
    kernel.arguments.push_back({"i", "int"});
    setup.defines["n"] = "1";
    setup.defines["step"] = "1000";
    setup.defines["BASE"] = "10 * 10";
    setup.parameters["n"] = "2";
    setup.parameters["step"] = "10";
    set("n", "n + 1");
    set("i", "7");
    set("a", "[n] BASE + i * step + args.i");
    EXPECT_EQ(cells("a"), "107 117 127");
}

TEST_F(Planning, ReportsTheRootOfAFault)
{
    set("n", "sise");
    setup.parameters["size"] = "n";
    EXPECT_EQ(problem(), "argument 'n': unknown name 'sise'; did you mean 'size'?");
    set("n", "size");
    EXPECT_THAT(problem(), HasSubstr("cycle: n → size → n"));
    set("n", "0");
    EXPECT_THAT(problem(), HasSubstr("a size must be a whole number of at least 1, but 'n' is 0"));
    set("n", "2");
    set("a", "int[n]");
    EXPECT_EQ(problem(), "argument 'a': the kernel takes float here, not int");
    EXPECT_EQ(plan().problem.outcome.argument, "a");
    set("a", "[2, 2] 1, 2, 3");
    EXPECT_THAT(problem(), HasSubstr("3 values given, but the shape 2 × 2 of float takes 4"));
}

TEST_F(Planning, AppliesCellEditsOnTop)
{
    set("n", "3");
    kernel.arguments[0].typeName = "int2*";
    setup.arguments["a"] = {"[3] i", {{{0}, "8, 9"}, {{2, "y"}, "n"}}};
    EXPECT_EQ(cells("a"), "8 9 1 1 2 3");
    setup.arguments["a"].value = "[2] i";
    EXPECT_THAT(problem(), HasSubstr("the edit of cell 2.y: it is outside the buffer's 2 elements"));
    plan().problem.fixes.at(0).apply(setup);
    EXPECT_EQ(cells("a"), "0 0 1 1");
}

TEST_F(Planning, RemakesOnlyWhatChanged)
{
    set("n", "2");
    const Scratch scratch;
    project.path = scratch.path("p.kpad");
    scratch.write("a.csv", "1 2");
    setup.parameters["scale"] = "2";
    set("a", "@a.csv");
    set("b", "[n] a[i] * scale");
    const Plan first = plan();
    EXPECT_EQ(plan().find("b")->data.bytes, first.find("b")->data.bytes);
    setup.parameters["scale"] = "3";
    EXPECT_EQ(cells("b"), "3 6");
    EXPECT_EQ(plan().find("a")->data.bytes, first.find("a")->data.bytes);
    scratch.write("a.csv", "5 6");
    EXPECT_EQ(cells("b"), "15 18");
    EXPECT_NE(plan().files, first.files);

    set("b", "[n] rand()");
    const std::string unseeded = cells("b");
    setup.seed = 5;
    EXPECT_NE(cells("b"), unseeded);
}

TEST_F(Planning, RejectsExpectationsThatCheckNothing)
{
    setup.expectations["cc"] = {"[n] 0"};
    EXPECT_THAT(problem(), HasSubstr("'cc' is not an argument of 'add'; did you mean 'c'?"));
    setup.expectations = {};
    setup.expectations["c"] = {"5"};
    EXPECT_EQ(problem(), "the expectation for 'c': it has 1 element, but 'c' has 1,024; to compute each, start with "
                         "the shape: [1024] 5");
    setup.expectations = {};
    setup.expectations["n"] = {"5"};
    EXPECT_THAT(problem(), HasSubstr("only a global or constant buffer"));
}

TEST_F(Planning, RefusesIllegalLaunchesAndItsFixesWork)
{
    const std::vector<std::pair<LaunchText, std::string>> cases{
        {{"1000", "64"}, "global 1000 is not a multiple of local 64: use 1024 with a bounds check, or local 50"},
        {{"n - 1, 30", "16, 16"},
         "global 999 × 30 is not a multiple of local 16 × 16: use 1008 × 32 with a bounds check, or local 9 × 15"},
        {{"1024", "512"},
         "local 512 makes groups of 512 work-items, but this kernel allows at most 256: use local 256"},
        {{"1, 1, 128", "1, 1, 128"}, "local 128 is over the device's limit of 64 in dimension 2: use local 1 × 1 × 64"},
        {{"64, 64", "8"}, "global 64 × 64 has 2 dimensions, but local 8 has 1: use local 8 × 1"},
        {{"64", "", "1, 2"}, "global 64 has 1 dimension, but the offset has 2: use offset 1"},
        {{"64, 64", "n, n"},
         "local 1000 × 1000 makes groups of 1000000 work-items, but this kernel allows at most 256: make n, n at most "
         "8 × 8"},
        {{"64", "0"}, "local 0 has no work-items: each size must be at least 1"},
        {{"0"}, "global 0 has no work-items: each size must be at least 1"},
        {{"1, 1, 1, 1"}, "a launch has 1 to 3 dimensions, but global 1 × 1 × 1 × 1 has 4"},
    };
    set("n", "1000");
    for (const auto &[launch, message] : cases) {
        setup.setLaunch(launch);
        const Problem refusal = plan().problem;
        EXPECT_EQ(refusal.outcome.status, Status::Refused);
        EXPECT_EQ(refusal.outcome.message, message);
        for (const Fix &fix : refusal.fixes) {
            setup.setLaunch(launch);
            fix.apply(setup);
            EXPECT_EQ(problem(), "") << fix.label;
        }
    }
}

TEST_F(Planning, HonoursTheKernelsOwnDemands)
{
    kernel.requiredGroupSize = {32, 1, 1};
    setup.setLaunch(&LaunchText::local, "64");
    EXPECT_EQ(problem(), "the kernel's reqd_work_group_size is 32, not 64: use local 32");
    setup.setLaunch(&LaunchText::local, "32");
    set("tile", "[local_x]");
    kernel.localMemory = 1000;
    kernel.arguments.push_back({"tile", "float*", AddressSpace::Local});
    EXPECT_THAT(
        problem(),
        HasSubstr(
            "1.1 KiB of local memory (1000 B declared in the kernel, 128 B for 'tile'), but the device has 1 KiB"));
}

TEST_F(Planning, RefusesTooMuchMemoryBeforeAllocatingAny)
{
    set("n", "1 << 20");
    EXPECT_EQ(problem(), "argument 'a': 4 MiB is too large: one buffer on this device can have at most 2 MiB");
    set("n", "1 << 19");
    EXPECT_THAT(problem(), HasSubstr("together they need 4 MiB, and the device has 3 MiB"));
    EXPECT_EQ(plan().problem.outcome.status, Status::Refused);
    EXPECT_EQ(cache.bytesHeld(), 0U);
    set("n", "100");
    set("a", "[1 << 40, 1 << 40]");
    EXPECT_THAT(problem(), HasSubstr("over 16 EiB is too large"));
    set("a", "[100]");
    kernel.arguments[0].space = AddressSpace::Constant;
    EXPECT_THAT(problem(), HasSubstr("400 B is more than this device's 64 B of constant memory"));
    EXPECT_THAT(errorOf([&] { MemoryBudget(device, 2999).admitBuffer(output("c"), 1000); }),
                HasSubstr("of this computer's memory"));
}

class CarryingOver : public testing::Test
{
protected:
    void SetUp() override
    {
        example.arguments["a"] = {"[n] i"};
        example.arguments["b"] = {"[8]"};
        example.arguments["n"] = {"1000"};
        example.expectations["c"] = {"[n] a[i]"};
        setup = example;
        setup.arguments["c"] = {"1, 2"};
        migration.remember(setup, {{add, {"other"}}, "void add() { body; }"});
    }

    kernelpad::Setup after(const KernelInfo &kernel, const std::string &body = "body")
    {
        return migration.follow(setup, example, {{kernel}, format("void {}() {{ {}; }}", kernel.name, body)});
    }

    const KernelInfo add{"add", {input("a"), input("b"), output("c"), {"n", "int"}}};
    kernelpad::Setup example{.title = "Add", .kernel = "add", .host = LaunchText{"round_up(n, 64)", "64"}};
    kernelpad::Setup setup;
    ArgumentMigration migration;
};

TEST_F(CarryingOver, ARenameKeepsEverything)
{
    const auto renamed = after({"renamed", add.arguments});
    setup.kernel = "renamed";
    EXPECT_EQ(renamed, setup);
}

TEST_F(CarryingOver, AnExamplesValuesGoWithTheNamesThatTheyUse)
{
    EXPECT_THAT(after({"add", {input("a"), input("b"), output("c")}}).arguments.names(), ElementsAre("b", "c"));
}

TEST_F(CarryingOver, TheUsersOwnValuesStay)
{
    example = {};
    EXPECT_EQ(after({"add", {input("a"), input("b"), output("c")}}), setup);
    EXPECT_THAT(after({"add", {{"a", "float"}}}).arguments.names(), ElementsAre("b", "n", "c"));
}

TEST_F(CarryingOver, APasteStartsAfreshAndUndoingItBringsAllBack)
{
    migration.follow(setup, example, {}); // Built while the editor was empty.
    setup = after({"matmul", add.arguments}, "other");
    EXPECT_THAT(setup.arguments.names(), ElementsAre("c"));
    EXPECT_TRUE(setup.expectations.empty());
    EXPECT_EQ(setup.launch(), LaunchText());
    setup = after(add);
    EXPECT_THAT(setup.arguments.names(), testing::UnorderedElementsAre("a", "b", "c", "n"));
    EXPECT_EQ(setup.expectations, example.expectations);
    EXPECT_EQ(setup.launch(), example.launch());
}

TEST_F(CarryingOver, AKernelThatIsGoneIsNotReplacedByAnOldOne)
{
    EXPECT_EQ(after({"other"}), setup);
}

} // namespace
} // namespace kernelpad::test
