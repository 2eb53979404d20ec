#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class Orders : public CommandLine
{
protected:
    json check(const std::string &body, bool isFaulty = false, bool isCuda = false)
    {
        const std::string name = isCuda ? "k.cu" : "k.cl";
        scratch.write(name,
                      (isCuda ? "__global__ void k(int *c, int *y) {\nint i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                              : "kernel void k(global int *c, global int *y) {\nint i = get_global_id(0);\n")
                          + body + "\n}\n");
        return answer(format("check {} --device pocl --global 256 --local 64 --arg 'c=[2] 0' --arg 'y=[256] 0'", name),
                      isFaulty ? "findings" : "ok", isFaulty ? 1 : 0);
    }
};

TEST_F(Orders, ShowAnUpdateThatTwoAtomicsLose)
{
    const json finding =
        check("int seen = atomic_or(c, 0);\nif (i % 64 == 0) atomic_xchg(c, seen + 1);", true).at("findings").at(0);
    EXPECT_EQ(finding.at("kind"), "race");
    EXPECT_EQ(finding.at("line"), 4);
    EXPECT_THAT(finding.at("message"), HasSubstr("reads c[0] on line 3"));
    answer("run k.cl --device pocl --global 256 --local 64 --arg 'c=[2] 0' --arg 'y=[256] 0'", "findings", 1);
    check("if (i > atomic_add(c, 0)) atomic_xchg(c, i);", true);
    check("local int t; if (i % 64 == 0) t = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_xchg(&t, atomic_add(&t, 0) + 1);",
          true);
    check("int v = __shfl_down_sync(~0u, i, 1); __syncthreads(); atomicExch(c, atomicAdd(c, 0) + v % 2 + 1);", true,
          true);
}

TEST_F(Orders, LeaveSoundUsesOfAtomicsAlone)
{
    for (const char *body : {"int old; do old = atomic_or(c, 0); while (atomic_cmpxchg(c, old, old + i) != old);",
                             "int v = 1; while ((v = atomic_xchg(c, atomic_xchg(c, 0) + v)) != 0) {}",
                             "if (atomic_inc(c) == 255) atomic_xchg(c, 0);", "atomic_max(c, i);",
                             "int mark = y[i] + 7; if (atomic_or(c, 0) != mark) atomic_xchg(c, mark);"})
        EXPECT_THAT(check(body).dump(), testing::Not(HasSubstr("depends on the order"))) << body;
    check("int v = 1; while ((v = atomicExch(c, atomicExch(c, 0) + v)) != 0) {}", false, true);
    EXPECT_THAT(check("y[atomic_inc(c)] = i;").dump(), HasSubstr("'y' depends on the order"));
}

TEST_F(Orders, CountTheCriticalPathAndDivergence)
{
    const std::string loop = "for (int k = 0; k < 100; ++k) y[i] += k;";
    const json all = check(loop).at("counts");
    const json one = check("if (i % 64 == 0) " + loop).at("counts");
    const json inTurn =
        check("if (i % 64 == 0) " + loop + " barrier(CLK_LOCAL_MEM_FENCE); if (i % 64 == 1) " + loop).at("counts");
    EXPECT_EQ(all.at("active_lanes"), 1);
    EXPECT_EQ(all.at("divergent_branches"), 0);
    EXPECT_LT(one.at("active_lanes"), 0.1);
    EXPECT_EQ(one.at("divergent_branches"), 4);
    EXPECT_EQ(inTurn.at("divergent_branches"), 8);
    const double path = all.at("critical_path");
    EXPECT_GT(path, 500);
    EXPECT_NEAR(one.at("critical_path"), path, 20);
    EXPECT_NEAR(inTurn.at("critical_path"), 2 * path, 40);
}

} // namespace
} // namespace kernelpad::test
