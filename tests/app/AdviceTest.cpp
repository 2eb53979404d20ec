#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

class Advise : public CommandLine
{
protected:
    json advise(const std::string &source, const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("k.cl", source);
        return answer("advise k.cl --device pocl --seconds 0.1 " + flags, status, exitCode);
    }

    static json firstOf(const json &result)
    {
        return result.at("advice").empty() ? json::object() : result.at("advice").at(0);
    }

    /// The estimate of the rule, or 0 if the advice lacks it.
    static double gainOf(const json &result, const std::string &rule)
    {
        for (const json &item : result.at("advice")) {
            if (item.at("rule") == rule)
                return item.at("speedup");
        }
        return 0;
    }
};

/// The rule must name the second line of the body.
struct SlowKernel
{
    const char *rule;
    const char *body;
    const char *launch;
    bool isAboutLaunch = false;
};

TEST_F(Advise, EachFaultOfAGpuComesFirstWithItsLine)
{
    for (const auto &[rule, body, launch, isAboutLaunch] : std::vector<SlowKernel>{
             {"uncoalesced", "int j = i % 2048 * 2048 + i / 2048;\ny[j] = x[j];", "4194304 --local 256"},
             {"bank-conflicts",
              "local float t[4096]; float s = x[i]; t[l] = s; barrier(CLK_LOCAL_MEM_FENCE);\n"
              "for (int k = 0; k < 32; ++k) s += t[l % 8 * 32 + k];\ny[i] = s;",
              "4194304 --local 256"},
             {"divergence",
              "float s = x[i]; int rounds = i % 8 == 3 ? 1000 : 4;\nfor (int k = 0; k < rounds; ++k) s = s * s + "
              "1;\ny[i] = s;",
              "4194304 --local 256"},
             {"idle-lanes", "float s = x[i];\nfor (int k = 0; k < 100; ++k) s = s * s + 1;\ny[i] = s;",
              "4194304 --local 4"},
             {"barriers",
              "local float t[1024]; t[l] = x[i];\n"
              "for (int w = 512; w > 0; w /= 2) { barrier(CLK_LOCAL_MEM_FENCE); if (l < w) t[l] += t[l + w]; }\n"
              "if (l == 0) y[i / 1024] = t[0];",
              "4194304 --local 1024"},
             {"small-launch", "for (; i < 4194304; i += 8192)\ny[i] = x[i];", "8192 --local 512", true},
             {"occupancy", "\ny[i] = x[i];", "4194304 --local 32", true},
             {"spills",
              "float s = x[i], own[32];\n"
              "for (int k = 0; k < 32; ++k) own[k] = s + k; for (int k = 0; k < 32; ++k) s += own[(k + i) % 32];\ny[i] "
              "= s;",
              "4194304 --local 256"},
             {"atomic-contention", "\natomic_inc((global int *)y + (int)(x[i] * 16));", "4194304 --local 256"},
             {"repeated-loads", "float s = 0;\nfor (int k = 0; k < 64; ++k) s += x[(i + k) & 4194303];\ny[i] = s;",
              "4194304 --local 256"},
             {"slow-math", "float s = x[i];\nfor (int k = 0; k < 32; ++k) s = s * 0.9 + 0.1;\ny[i] = s;",
              "4194304 --local 256"},
             {"unvectorised", "\n((global char *)y)[i] = ((global const char *)x)[i];", "16777216 --local 256"}}) {
        const json result =
            advise(format("kernel void k(global const float *x, global float *y) {{ int i = get_global_id(0), l = "
                          "get_local_id(0); {} }}",
                          body),
                   format("--target sm_90 --arg 'x=[4194304] i % 97 / 97.0' --arg y=[4194304] --global {}", launch));
        json first = firstOf(result);
        EXPECT_EQ(first["rule"], rule) << result.at("advice");
        EXPECT_EQ(first["file"], "k.cl");
        EXPECT_EQ(first["line"], isAboutLaunch ? 1 : 2) << rule;
        EXPECT_TRUE(std::ranges::is_sorted(result.at("advice"), std::greater(),
                                           [](const json &item) { return item.at("speedup").get<double>(); }));
        EXPECT_TRUE(result.at("median_ns").is_null());
    }
}

TEST_F(Advise, LeadsUpALadderAndFallsSilentAtItsTop)
{
    const auto step = [&](const char *name) {
        return answer(format("advise '{}/kernels/ladder/2-transpose/transpose_{}.kpad' --target sm_90 --arg n=4096",
                             SOURCE_ROOT, name));
    };
    EXPECT_EQ(firstOf(step("1_naive"))["example"], "transpose_2_tiled");
    EXPECT_GT(gainOf(step("2_tiled"), "bank-conflicts"), 1.1);
    EXPECT_EQ(gainOf(step("3_padded"), "bank-conflicts"), 0);
    const json top = step("4_batched");
    EXPECT_EQ(top.at("advice"), json::array());
    EXPECT_EQ(top.at("near_limit"), true);
}

TEST_F(Advise, ASmallProblemHidesNoFault)
{
    const json pasted =
        advise("kernel void k(global const float *x, global float *y, int n)\n"
               "{ int c = get_global_id(0), r = get_global_id(1); if (c < n && r < n) y[c * n + r] = x[r * n + c]; }",
               "--target sm_90");
    EXPECT_EQ(firstOf(pasted)["rule"], "uncoalesced");
    EXPECT_THAT(pasted.at("notes").dump(), testing::HasSubstr("too small"));
    EXPECT_EQ(firstOf(advise(kernels::add, "--target sm_90"))["rule"], "small-launch");
}

TEST_F(Advise, SpeaksOfWarpsForCuda)
{
    scratch.write("k.cu", "__global__ void k(const float *x, float *y) {\nint i = blockIdx.x * 256 + threadIdx.x;\n"
                          "y[i % 1024 * 1024 + i / 1024] = x[i]; }");
    const std::string launch = " --grid 4096 --block 256 --arg x=[1048576] --arg y=[1048576]";
    json first = firstOf(answer("advise k.cu --target sm_80" + launch));
    EXPECT_EQ(first["rule"], "uncoalesced");
    EXPECT_EQ(first["line"], 3);
    EXPECT_THAT(text("advise k.cu --target sm_80" + launch), testing::HasSubstr("so a warp of 32 touches 32 sectors"));
    answer("advise k.cu --target gfx90a" + launch);
}

TEST_F(Advise, ACpuGetsACpusModel)
{
    // Each work-item walks along its own row, which is right for a CPU and wrong for a GPU.
    const std::string rows =
        "kernel void k(global const float *x, global float *y) { float s = 0; int i = get_global_id(0);\n"
        "for (int k = 0; k < 512; ++k) s += pow(x[512 * i + k], 2.5f);\ny[i] = s; }";
    const std::string values = "--arg 'x=[131072] rand()' --arg y=[256] --global 256 --local 32 ";
    const json result = advise(rows, values);
    EXPECT_GT(result.at("median_ns"), 0);
    EXPECT_GT(gainOf(result, "slow-math"), 1.1);
    EXPECT_EQ(gainOf(result, "uncoalesced"), 0);
    advise(rows, values + "--expect 'y=[256] 7'", "mismatch", 1);
    advise(rows, values + "--target sm_1", "bad-input", 2);
    advise(kernels::crash, "", "crashed", 4);
}

TEST_F(Advise, AScriptThatReadsAfterEachLaunchIsToldSo)
{
    scratch.write("k.cl", "kernel void add(global int *y) { y[get_global_id(0)] += 1; }");
    scratch.write("k.lua",
                  "for round = 1, 200 do\n  kernels.add(64, nil, buffers.y)\n  local first = buffers.y[0]\nend\n");
    scratch.write("k.kpad", "source = 'k.cl'\nhost = 'k.lua'\n[buffers]\ny = 'int[64]' \n");
    json first = firstOf(answer("advise k.kpad --device pocl --seconds 0.1"));
    EXPECT_EQ(first["rule"], "transfers");
    EXPECT_EQ(first["line"], 3);
}

TEST_F(Advise, ABarrierSplitsNoWarpsRequest)
{
    scratch.write("k.cu", "__global__ void k(float *y) { __shared__ float t[64]; int l = threadIdx.x;\n"
                          "t[l] = y[l]; __syncthreads();\ny[l] = t[l ^ 33]; }");
    const json result = answer("check k.cu --arg y=[64] --grid 1 --block 64");
    EXPECT_EQ(result.at("memory_model").at("sectors"), 16);
    EXPECT_EQ(result.at("memory_model").at("passes"), 4);
    EXPECT_EQ(result.at("lines").at(2).at("active_lanes"), 1);
}

TEST_F(Advise, WorkItemsThatAreTooLongToSimulateStillGetAdvice)
{
    const json result = advise("kernel void k(global float *y) { float s = 0; for (int i = get_global_id(0); i < 1 << "
                               "30; i += 64) s += y[i & 1023];"
                               "y[1024 + get_global_id(0)] = s; }",
                               "--arg y=[2048] --global 64 --local 64 --target sm_90");
    EXPECT_GT(gainOf(result, "small-launch"), 2);
    EXPECT_TRUE(result.at("share").is_null());
}

TEST_F(Advise, CheckCountsLanesBarriersAndCostlyCalls)
{
    scratch.write("k.cl", "kernel void k(global float *y) { int i = get_global_id(0);\n"
                          "if (i % 4 == 0)\ny[i] = exp(y[i]) / y[i];\nbarrier(CLK_GLOBAL_MEM_FENCE); }");
    const json lines = answer("check k.cl --arg 'y=[64] 1' --global 64 --local 64").at("lines");
    EXPECT_EQ(lines.at(1).at("active_lanes"), 1);
    EXPECT_EQ(lines.at(2).at("active_lanes"), 0.25);
    EXPECT_EQ(lines.at(2).at("costly_functions"), 32);
    EXPECT_EQ(lines.at(3).at("barriers"), 64);
}

} // namespace
} // namespace kernelpad::test
