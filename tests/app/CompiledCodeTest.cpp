#include "core/features/compiled/GpuModel.h"
#include "tests/support/CommandLine.h"

#include <set>

namespace kernelpad::test {
namespace {

using testing::ElementsAre;

class MachineCode : public CommandLine
{
protected:
    /// "k.cl:3" for each source line that has an instruction of this kind.
    static std::set<std::string> linesWith(const json &result, const std::string &kind)
    {
        std::set<std::string> lines;
        for (const json &instruction : result.at("code").at("instructions")) {
            if (instruction.at("kind") == kind && !instruction.at("line").is_null())
                lines.insert(
                    format("{}:{}", instruction.at("file").get<std::string>(), instruction.at("line").get<int>()));
        }
        return lines;
    }
};

TEST_F(MachineCode, EachInstructionKnowsItsLineOnEveryTarget)
{
    scratch.write("h.h", "\n\n\n#define SIZE 64\n");
    scratch.write("k.cl", "#include \"h.h\"\nkernel void other(global float *y) { y[0] *= y[1]; }\n"
                          "kernel void k(global float *y) { local float t[SIZE]; int l = get_local_id(0);\n"
                          "t[l] = y[l];\nbarrier(CLK_LOCAL_MEM_FENCE);\ny[l] = t[l ^ 1] * t[l ^ 2];\n}\n");
    scratch.write("k.cu", "#include \"h.h\"\n__global__ void other(float *y) { y[0] *= y[1]; }\n"
                          "__global__ void k(float *y) { __shared__ float t[SIZE]; int l = threadIdx.x;\n"
                          "t[l] = y[l];\n__syncthreads();\ny[l] = t[l ^ 1] * t[l ^ 2];\n}\n");
    for (const auto &[file, flags, language] : {std::tuple{"k.cl", "--local 64", "assembly"},
                                                {"k.cl", "--local 64 --target sm_90", "SASS"},
                                                {"k.cl", "--local 64 --target gfx90a", "AMDGPU"},
                                                {"k.cu", "--block 64", "assembly"},
                                                {"k.cu", "--block 64 --target sm_80", "SASS"}}) {
        const json result = answer(format("facts {} --device pocl --kernel k --arg y=[64] {}", file, flags));
        EXPECT_EQ(result.at("code").at("language"), language) << result.at("code").at("note");
        EXPECT_THAT(linesWith(result, "float"), ElementsAre(format("{}:6", file))) << flags;
        EXPECT_EQ(result.at("facts").at("local_memory"), 256) << file << flags;
        if (!contains(flags, "target"))
            continue;
        EXPECT_GT(result.at("facts").at("registers"), 0);
        EXPECT_THAT(linesWith(result, "local-memory"), ElementsAre(format("{}:4", file), format("{}:6", file)))
            << flags;
        EXPECT_EQ(result.at("facts").at("occupancy").at("group_size"), 64);
    }
    answer("facts k.cu --kernel k --target gfx90a", "refused", 4);
}

TEST_F(MachineCode, EveryNativeFunctionCompilesForEveryTarget)
{
    std::string body;
    for (const std::string_view name : split("sin cos tan exp exp2 exp10 log log2 log10 sqrt rsqrt recip", ' '))
        body += format("v = native_{0}(v); v.x = native_{0}(v.y);", name);
    scratch.write("k.cl",
                  format("kernel void k(global float3 *y) {{ float3 v = *y; {} *y = native_powr(v, v); }}", body));
    for (const GpuModel &gpu : GpuModel::all()) {
        const json result = answer(format("facts k.cl --device pocl --target {}", gpu.target));
        EXPECT_GT(result.at("code").at("mix").at("function"), 10) << gpu.target;
        EXPECT_GT(result.at("facts").at("registers"), 0) << gpu.target;
    }
}

TEST(Occupancy, NamesItsLimiter)
{
    const GpuModel &hopper = GpuModel::named("sm_90");
    for (const auto &[size, registers, bytes, subGroups, limit] : {std::tuple{256, 32, 0, 64U, "none"},
                                                                   {32, 32, 0, 32U, "group-count"},
                                                                   {768, 16, 0, 48U, "group-size"},
                                                                   {256, 33, 0, 48U, "registers"},
                                                                   {128, 168, 0, 12U, "registers"},
                                                                   {128, 32, 48 << 10, 16U, "local-memory"}}) {
        const auto occupancy = hopper.occupancyOf(size, registers, bytes);
        EXPECT_EQ(occupancy.subGroups, subGroups) << size << ' ' << registers;
        EXPECT_EQ(occupancy.limitName(), limit);
    }
}

} // namespace
} // namespace kernelpad::test
