#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class Limits : public CommandLine
{
protected:
    /// A terabyte that takes no room. Only a refusal by its size comes to an end.
    void writeHuge(const std::string &name) const { std::filesystem::resize_file(scratch.write(name, ""), 1ULL << 40); }

    std::string refusalOf(const std::string &command) { return answer(command, "bad-input", 2).at("message"); }
};

TEST_F(Limits, AFileBeyondItsLimitIsRefusedUnread)
{
    for (const auto &[name, limit] : {std::pair("k.cl", "16 MiB"), {"k.kpad", "256 MiB"}, {"k.sim", "256 MiB"}}) {
        writeHuge(name);
        EXPECT_THAT(refusalOf(format("run {} --device pocl", name)), HasSubstr(format("the limit is {}", limit)));
    }
    writeSampleLab(scratch);
    writeHuge("class/ann.cl");
    EXPECT_THAT(answer("grade lab class --device pocl").at("students").at(0).at("note"),
                HasSubstr("the limit is 1 MiB"));
    writeHuge("lab/lab.toml");
    EXPECT_THAT(refusalOf("lab validate lab"), HasSubstr("the limit is 64 MiB"));
    writeHuge("x.bin");
    EXPECT_THAT(failure(kernels::add, "--arg a=@x.bin", "refused", 4), HasSubstr("1 TiB is too large"));
}

TEST_F(Limits, IncludesEndHoweverTheyNestOrMultiply)
{
    for (int depth = 1; depth <= 70; ++depth)
        scratch.write(format("{}.h", depth), depth == 70 ? "" : format("#include \"{}.h\"\n", depth + 1));
    run(std::string("#include \"10.h\"\n") + kernels::add, "");
    EXPECT_THAT(failure(std::string("#include \"1.h\"\n") + kernels::add, "", "build-failed", 3), HasSubstr("64"));

    for (int depth = 1; depth < 70; ++depth)
        scratch.write(format("{}.h", depth), format("#include \"{0}.h\"\n#include \"{0}.h\"\n", depth + 1));
    EXPECT_THAT(failure("#include \"30.h\"\n", "", "build-failed", 3), HasSubstr("100,000"));
}

TEST_F(Limits, ASweepThatIsTooLargeIsRefusedBeforeAnyOfItIsBuilt)
{
    scratch.write("k.cl", kernels::add);
    const std::string tune = "tune k.cl --device pocl --sweep A=1..1000+1 ";
    EXPECT_THAT(refusalOf(tune + "--sweep B=1..1001+1"), HasSubstr("more than 1000"));
    EXPECT_THAT(refusalOf(tune + "--sweep B=1..11+1"), HasSubstr("10,000"));
    EXPECT_THAT(refusalOf(tune + "--sweep B=1..1000+1 --sweep C=1..1000+1"),
                HasSubstr("more than 10,000 configurations"));
}

} // namespace
} // namespace kernelpad::test
