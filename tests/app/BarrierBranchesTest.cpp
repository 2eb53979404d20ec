#include "core/languages/opencl/BarrierBranches.h"

#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// PoCL 3.1 gives each of these kernels a wrong count, or never ends it, if it gets the text as it is.
class CommandLineBranches : public CommandLine
{
protected:
    /// Two of the three rounds have x[i] > 0.
    json count(const std::string &body, const std::string &status = "ok", int exitCode = 0)
    {
        return run(format("#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)\n"
                          "#define FIRST_ADDS(to) if (get_local_id(0) == 0) atomic_inc(to)\n"
                          "void addIf(int c, global int *to) {{ if (!c) return; SYNC(); FIRST_ADDS(to); }}\n"
                          "kernel void k(global const int *x, global int *count, int n) {{\n"
                          "    int id = get_local_id(0);\n"
                          "    for (int i = 0; i < n; ++i) {{ {} }}\n"
                          "}}\n",
                          body),
                   "--global 8 --local 8 --arg x=1,0,1 --arg n=3 --arg count=0 --print count", status, exitCode);
    }
};

TEST_F(CommandLineBranches, ATestOfTheIdBehindABarrierInABranchHolds)
{
    for (const char *body : {
             "if (x[i] > 0) { barrier(CLK_LOCAL_MEM_FENCE); if (id == 0) atomic_inc(count); }",
             "if (x[i] <= 0) continue; SYNC(); FIRST_ADDS(count);",
             "if (x[i] > 0) { SYNC(); for (int j = id; j < 1; j += n) atomic_inc(count); }",
             "if (x[i] > 0) { SYNC(); if (id == 0) atomic_inc(count); continue; } atomic_add(count, 0);",
             "switch (x[i]) { case 1: SYNC(); if (id == 0) atomic_inc(count); break; default: break; }",
             "addIf(x[i], count);",
         })
        EXPECT_EQ(count(body).at("buffers").at("count").at("values"), json({2})) << body;
}

TEST_F(CommandLineBranches, AJumpBehindABarrierInABranchIsTakenByEachWorkItemAlone)
{
    const std::string each = "for (int i = 0; i < n; ++i)";
    for (const std::string &body : std::vector<std::string>{
             each + " { if (x[i] > 0) { SYNC(); if (id > 0) continue; ADD(0); } ADD(1); }",
             each + " { if (x[i] == 0) continue; SYNC(); if (id % 2) { ADD(0); continue; } ADD(1); }",
             each
                 + " if (x[i] == 0) ADD(0); else if (n) { SYNC(); for (int k = 0;; ++k) if (k > id) break; "
                   "if (id < 3) continue; ADD(1); }",
             each + " { if (x[i]) { SYNC(); if (i) { SYNC(); if (id < 3) continue; ADD(0); } ADD(1); } ADD(0); }",
             each
                 + " { if (x[i] > 0) { SYNC();\n#if 1\nif (id > 0) continue;\n#else\nbreak;\n#endif\nADD(0); } ADD(1); "
                   "}",
             each + " atomic_add(count, valueOf(x, id));",
             "if (x[0] > 0) { SYNC(); if (id == 0) return; ADD(0); } ADD(1);",
             "if (x[0] > 0) { SYNC(); if (id % 2) goto end; ADD(0); } ADD(1); end: ADD(0);",
             "SYNC(); if (x[0]) { ADD(1); if (id > 0) goto end; } " + each + " ADD(0); end: ADD(1);",
             format("{0} {{ ADD(1); {0} {{ SYNC(); ADD(0); }} }} "
                    "{0} {{ if (x[i]) {{ if (id < 3) return; if (id == 0) ADD(0); }} ADD(0); }} ADD(1);",
                    each),
             format("{0} {{ if (x[i]) {{ ADD(0); if (x[i]) SYNC(); }} }} "
                    "{0} {{ if (id < 3) continue; {0} {{ if (id == 0) goto end; if (id < 5) ADD(1); }} }} end: ADD(0);",
                    each),
             each + " { if (x[i] > 0) { SYNC(); ONLY_FIRST; ADD(0); } ADD(1); }",
             each + " { if (x[i] > 0) { SYNC(); if (id > 0) continue; label: ADD(0); } ADD(1); }",
             each
                 + " { switch (x[i]) { case 1: SYNC(); if (id < 3) break; case 2: ADD(0); if (id > 5) continue; "
                   "default: ADD(1); } ADD(0); }",
             std::string("if (n > 1) SYNC(); if (x[0]) { if (x[0]) { SYNC(); ADD(1); if (n > 1) { ADD(0); SYNC(); } } ")
                 + "ADD(1); if (id == 0) goto end; } ADD(0); end: ADD(1);",
             "SYNC(); if (n > 1) { " + each + " ADD(1); if (id > 0) goto end; ADD(0); } ADD(1); end: ADD(0);",
         }) {
        const json result =
            run(format("#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)\n"
                       "#define ADD(at) do {{ atomic_add(count + at, id + 1); }} while (0)\n"
                       "#define ONLY_FIRST if (id > 0) continue\n"
                       "static int valueOf(global const int *x, int id)\n"
                       "{{ if (x[0]) {{ SYNC(); if (id < 3) return id + 1; return 9; }} else {{ return 7; }} }}\n"
                       "kernel void k(global const int *x, global int *count, int n)\n"
                       "{{ int id = get_local_id(0); {} }}\n",
                       body),
                "--global 8 --local 8 --arg x=1,0,1 --arg n=3 --arg count=0,0 --expect count=device:sim --no-check");
        EXPECT_THAT(result.at("message"), HasSubstr("the output matches exactly")) << body;
        EXPECT_THAT(result.at("diagnostics").dump(), Not(HasSubstr("warning"))) << body;
    }
}

TEST_F(CommandLineBranches, AnErrorKeepsItsColumn)
{
    const std::string body = "if (x[i] > 0) { SYNC(); if (id == 0) count[0] = 1; } unknown = 1;";
    const json error = count(body, "build-failed", 3).at("diagnostics").at(0);
    EXPECT_EQ(error.at("line"), 6);
    EXPECT_EQ(error.at("column"), std::string("    for (int i = 0; i < n; ++i) { " + body).find("unknown") + 1);
}

TEST(BarrierBranches, UsualKernelsStayAsTheyAre)
{
    for (const std::string source : {
             "kernel void k() { for (;;) { a(); barrier(1); if (id < s) b(); barrier(1); } if (id == 0) c(); }",
             "kernel void k() { if (N >= 64) { if (id < 32) a(); barrier(1); } if (id == 0) c(); }",
             "kernel void k() { if (id > n) return; if (id == 0) { c(); } }",
         }) {
        EXPECT_EQ(withJoinedBranches(source), source);
    }
}

TEST(BarrierBranches, NoBracesGoAroundWhatAMacroOrADirectiveCouldSplit)
{
    for (const std::string source : {
             "#define TWO() a(); b()\nkernel void k() { if (c) { barrier(1); } else TWO(); }",
             "kernel void k() { if (c) { barrier(1); } else x =\n#if A\n1;\n#else\n2;\n#endif\n}",
         })
        EXPECT_EQ(withJoinedBranches(source), source);
}

} // namespace
} // namespace kernelpad::test
