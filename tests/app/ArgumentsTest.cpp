#include "core/model/ImageFormat.h"
#include "tests/support/CommandLine.h"

// Every kind of argument, on real devices.

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

json valuesOf(const json &result, const std::string &name)
{
    return result.at("buffers").at(name).at("values");
}

constexpr auto awkwardTypes = R"(
typedef struct { char c; float3 p; int n; } Padded;
typedef struct __attribute__((packed)) { char c; int i; short s; float2 v; } Packed;
typedef struct __attribute__((aligned(64))) { uchar a; short b __attribute__((aligned(16))); } Aligned;
typedef union { char c; int4 v; short s[3]; } Choice;
enum Kind { Low, High };
struct Nested { char tag; Padded inner; uchar3 colours[3]; Packed pair[2]; enum Kind kind; Choice choice;
                struct { short x; long y; } point; float grid[2][3]; ushort8 wide; };
#pragma pack(push, 2)
typedef struct { char c; long l; int i; } Pragma;
#pragma pack(pop)
)";

TEST_P(CommandLineOn, LayoutsAreThoseOfTheDevice)
{
    const std::vector<std::string> types{"Padded", "Packed", "Aligned", "Choice", "struct Nested", "Pragma"};
    std::string head = format("{}kernel void k(global long *out", awkwardTypes);
    for (std::size_t index = 0; index < types.size(); ++index)
        head += format(", global {} *p{}", types[index], index);
    scratch.write("k.cl", head + ") {}");
    const json arguments = answer("build k.cl --device " + device).at("kernels").at(0).at("args");

    // The probe asks the device's own compiler for each figure that the analyzer gave.
    std::string probe;
    json claimed = json::array();
    const auto ask = [&](const std::string &expression, const json &figure) {
        probe += format("out[{}] = {};\n", claimed.size(), expression);
        claimed.push_back(figure);
    };
    for (std::size_t index = 0; index < types.size(); ++index) {
        const json &argument = arguments.at(index + 1);
        ask(format("sizeof *p{}", index), argument.at("element_size"));
        ask(format("__alignof__({})", types[index]), argument.at("alignment"));
        for (const json &field : argument.at("fields")) {
            const std::string name = field.at("name");
            if (name.ends_with(".x") == name.starts_with("point") && !name.ends_with(".z")
                && !name.ends_with("p.y")) // A vector's part has no address.
                ask(format("(global char *)&p{0}->{1} - (global char *)p{0}", index, name), field.at("offset"));
            ask(format("sizeof p{}->{}", index, name), field.at("size"));
        }
    }
    ASSERT_GT(claimed.size(), 70U);
    EXPECT_EQ(arguments.at(1).at("element_size"), 48);
    EXPECT_EQ(arguments.at(2).at("element_size"), 15);
    EXPECT_EQ(
        valuesOf(run(head + ") {\n" + probe + "}", format("--global 1 --arg out=[{}] --print out", claimed.size())),
                 "out"),
        claimed);
}

TEST_P(CommandLineOn, PassesAMisalignedMemberRightlyOrNotAtAll)
{
    const auto *source = "typedef struct __attribute__((packed)) { char c; int i; } Tight;\n"
                         "kernel void k(Tight by, global int *out) { *out = by.i; }";
    const auto *flags = "--arg by=1,1000 --expect out=1000";
    if (device == "rusticl")
        EXPECT_THAT(failure(source, flags, "refused", 4), HasSubstr("pass Tight in a buffer"));
    else
        run(source, flags);
}

TEST_P(CommandLineOn, TakesNearlyAllOfAGpusLocalMemory)
{
    run("kernel void k(global int *x) { local int tile[7000]; tile[x[0]] = 5; barrier(CLK_LOCAL_MEM_FENCE); x[0] = "
        "tile[x[1]]; }",
        "--global 1 --arg x=6999,6999 --expect x=5,6999");
}

TEST_P(CommandLineOn, PassesStructsInBuffersAndByValue)
{
    const json result = run(format("{}{}", awkwardTypes, R"(
        typedef struct __attribute__((packed)) { float2 v; int i; short s; char c; } Tail;
        kernel void k(global struct Nested *all, constant Packed *packed, local Padded *room, Padded by, Tail tight) {
            room[1] = by;
            all[1].inner.p += room[1].p * all[1].grid[1][2];
            all[1].pair[1].i = packed[1].s + by.n + tight.c * 20 + sizeof tight;
            all[1].point.y = by.c + all[0].colours[2].z;
        })"),
                            "--global 1 --arg 'all=[2] {.grid[1][2] = 2 * i, .colours = 7, .inner.p = {1, 2, 3}}' "
                            "--arg 'packed=1,2,3,4,5, 6,7,8,9,10' "
                            "--arg room=[2] --arg 'by=5, 10, 20, 30, 100' --arg 'tight={.c = 50}' --print all "
                            "--expect 'all=[2] {.grid = all[i].grid[0][0], .grid[1][2] = 2 * i, .colours = 7, .inner.p "
                            "= all[i].inner.p + 2 * i * by.p, "
                            ".pair[1].i = i * 1123, .point.y = i * 12}'");
    const json &all = result.at("buffers").at("all");
    const auto field = std::ranges::find(all.at("fields"), "inner.p.z") - all.at("fields").begin();
    EXPECT_EQ(all.at("type"), "struct Nested");
    EXPECT_EQ(all.at("values").at(all.at("fields").size() + field), 63);
}

TEST_P(CommandLineOn, ResolvesTypedefsWithTheDevicesMacros)
{
    const auto *source = R"(
        #ifdef NEVER
        #define HAS_DOUBLES 0
        #else
        #define HAS_DOUBLES cl_khr_fp64
        #endif
        #if HAS_DOUBLES
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        typedef double real;
        #else
        typedef float real;
        #endif
        #if defined __FAST_RELAXED_MATH__ || defined __SOME_OTHER_VENDOR__
        typedef short word;
        #else
        typedef long word;
        #endif
        typedef ITEM DATA_TYPE;
        #define MAKE(name, T) kernel void name(global T *a, global word *w, global DATA_TYPE *d, real by) \
            { a[1] += by; w[1] = sizeof(word); d[1] = d[0]; }
        MAKE(scale, real))";
    const json result = run(source, "-D ITEM=uchar3 -D i=3 --global 1 --arg a=1,2 --arg w=[2] --arg by=0.5 --arg "
                                    "d=1,2,3,4,5,6 --print a --print w --print d");
    EXPECT_EQ(result.at("buffers").at("a"),
              json({{"type", device == "rusticl" ? "float" : "double"}, {"shape", {2}}, {"values", {1, 2.5}}}));
    EXPECT_EQ(valuesOf(result, "w"), json({0, 8}));
    EXPECT_EQ(valuesOf(result, "d"), json({1, 2, 3, 1, 2, 3}));
    const json fast = run(source, "-D ITEM=int --options=-cl-fast-relaxed-math --global 1 --arg w=[2] --print w");
    EXPECT_EQ(fast.at("buffers").at("w").at("type") == "short", valuesOf(fast, "w").at(1) == 2);
}

TEST_F(CommandLine, TakesUnionsAndVoidAsTheTypeThatIsPicked)
{
    const auto *source = R"(
        typedef union { float f; long l; } U;
        typedef struct { int tag; union { int i; float f; } as; } Tagged;
        kernel void k(global U *u, global Tagged *t, global void *raw, U one) {
            u[1].f += one.f; t[1].as.f *= 2; ((global Tagged *)raw)[1].tag = 9;
        })";
    const json picked = run(source, "--global 1 --arg 'u=.f 1, 2' --arg 't=.as.f 0, 0, 1, 1.5' --arg 'raw=struct "
                                    "Tagged[2]' --arg 'one=float 0.5' --print u --print t --print raw");
    EXPECT_EQ(valuesOf(picked, "u"), json({1, 2.5}));
    EXPECT_EQ(valuesOf(picked, "t"), json({0, 0, 1, 3}));
    EXPECT_EQ(valuesOf(picked, "raw"), json({0, 0, 9, 0}));
    const json plain = run(source, "--global 1 --arg u=[2] --arg 'raw=int[4]' --print u --print raw");
    EXPECT_EQ(plain.at("buffers").at("u").at("fields"), json({"l"}));
    EXPECT_THAT(plain.at("diagnostics").dump(), HasSubstr("a union shows its largest member"));
    EXPECT_EQ(valuesOf(plain, "raw"), json({0, 0, 9, 0}));
    const json flat = run(source, "--global 1 --arg 'u=float 1, 2, 3, 4' --arg raw=int[4] --arg 'one=.f 1' --print u");
    EXPECT_EQ(valuesOf(flat, "u"), json({1, 2, 4, 4}));
    EXPECT_THAT(flat.at("diagnostics").dump(), HasSubstr("for one value in each, put .f in front"));
    EXPECT_THAT(failure(source, "--arg raw=[4]", "bad-input", 2),
                HasSubstr("'raw': void* does not say what it points to"));
    EXPECT_THAT(failure(source, "--arg 'raw=struct Taged[2]'", "bad-input", 2), HasSubstr("did you mean 'Tagged'?"));
    EXPECT_THAT(failure(source, "--arg raw=int[4] --arg 'u=.g[2]'", "bad-input", 2),
                HasSubstr("no union in U has a member 'g'"));
}

TEST_F(CommandLine, TakesAtomicsEnumsAndArraysOfArrays)
{
    const json result = run(R"(
        typedef enum { Off, On } Switch;
        kernel void k(global atomic_int *count, global size_t *sizes, global bool *flags, global float (*rows)[3], Switch on) {
            atomic_fetch_add_explicit(count, on, memory_order_relaxed, memory_scope_work_group);
            sizes[0] = -1; flags[1] = true; rows[1][2] = 5;
        })",
                            "--options=-cl-std=CL3.0 --global 8 --local 8 --arg count=10 --arg sizes=0 --arg flags=[2] "
                            "--arg rows=[2] --arg on=1 --print count --print sizes --print flags --print rows");
    EXPECT_EQ(valuesOf(result, "count"), json({18}));
    EXPECT_EQ(valuesOf(result, "sizes").dump(), "[18446744073709551615]");
    EXPECT_EQ(valuesOf(result, "flags"), json({0, 1}));
    EXPECT_EQ(valuesOf(result, "rows"), json({0, 0, 0, 0, 0, 5}));
}

TEST_F(CommandLine, PlainTypesNeedNoAnalyzer)
{
    for (const auto *name : {"kernelpad", "kernelpad-worker"})
        std::filesystem::copy(std::filesystem::path(BINARY_FOLDER) / name, scratch.path());
    program = scratch.path("kernelpad");
    EXPECT_EQ(valuesOf(run(kernels::add, "--arg a=1 --arg b=2 --print c"), "c"), json({3}));
    const auto *named = "typedef float real; kernel void k(global real *x) { x[0] = 4; }";
    EXPECT_THAT(failure(named, "", "bad-input", 2), HasSubstr("kernelpad-analyzer is not installed"));
    EXPECT_EQ(valuesOf(run(named, "--arg x=float[1] --print x"), "x"), json({4}));

    std::filesystem::permissions(scratch.write("kernelpad-analyzer", "#!/bin/sh\nkill -SEGV $$\n"),
                                 std::filesystem::perms::owner_all);
    EXPECT_THAT(failure(named, "", "bad-input", 2), HasSubstr("the analyzer ended with a segmentation fault"));
}

TEST_F(CommandLine, NamesWhatIsNotSupported)
{
    EXPECT_THAT(failure("kernel void k(read_only image2d_array_t a) {}", "", "bad-input", 2),
                HasSubstr("'a': image arrays are not supported"));
    EXPECT_THAT(failure("struct S; kernel void k(global struct S *s) {}", "", "bad-input", 2),
                HasSubstr("the source never defines the fields of struct S"));
    EXPECT_THAT(failure("typedef int T; kernel void k(global T *t) {}", "-D kernelpad_at=1", "bad-input", 2),
                HasSubstr("asks the device for its macros"));
    device = "sim";
    EXPECT_THAT(failure("kernel void k(read_only pipe int p) {}", "--options=-cl-std=CL2.0", "bad-input", 2),
                HasSubstr("'p': pipes are not supported"));
    EXPECT_THAT(failure("typedef struct { int a; } S; kernel void k(read_only pipe S p) {}", "--options=-cl-std=CL2.0",
                        "bad-input", 2),
                HasSubstr("'p': pipes are not supported"));
    EXPECT_THAT(failure("kernel void k(queue_t q) {}", "--options=-cl-std=CL2.0", "bad-input", 2),
                HasSubstr("'q': device queues"));
}

TEST_P(CommandLineOn, HonoursTheRequiredGroupSize)
{
    const auto *source = "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void k(global int *o) "
                         "{ o[get_global_id(1) * 8 + get_global_id(0)] = get_local_size(0) * 10 + get_local_size(1); }";
    run(source, "--arg o=[4,8] --expect 'o=[32] 42'");
    EXPECT_THAT(failure(source, "--arg o=[4,8] --local 2,2", "refused", 4), HasSubstr("reqd_work_group_size is 4 × 2"));
}

TEST_P(CommandLineOn, PassesImagesOfEachDimension)
{
    const auto *source = R"(
        #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
        kernel void k(read_only image1d_t line, read_only image2d_t plane, read_only image3d_t cube, write_only image1d_t lineOut,
                      write_only image2d_t planeOut, write_only image3d_t cubeOut) {
            int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
            write_imagef(lineOut, at.x, read_imagef(line, at.x) * 2);
            write_imagei(planeOut, at.xy, -read_imagei(plane, at.xy));
            write_imageui(cubeOut, at, read_imageui(cube, at) + 1);
        })";
    run(source,
        "--global 5,3,2 --arg 'line=[5] i + lane / 4.0' --arg 'plane=[3, 5] row * 10 + col' --arg 'cube=uchar4[2, 3, "
        "5] i + lane' "
        "--arg 'lineOut=[5] noinit' --arg 'planeOut=[3, 5] noinit' --arg 'cubeOut=[2, 3, 5] noinit' "
        "--expect 'lineOut=[5] 2 * line[i]' --expect 'planeOut=[15] -plane[i]' --expect 'cubeOut=[30] cube[i] + 1'");
    EXPECT_THAT(failure(source, "--arg plane=[15]", "bad-input", 2),
                HasSubstr("takes the shape [height, width], not [15]"));
    EXPECT_THAT(failure(source, "--arg plane=[1,100000]", "refused", 4), HasSubstr("on this device is at most"));
    EXPECT_THAT(failure(source, "--format 'line=rgb unorm_short_565'", "refused", 4),
                HasSubstr("this device has no read_only image1d_t in the format rgb unorm_short_565"));
}

TEST_F(CommandLine, TakesImagesBehindTypedefsWhereTheDriverDoes)
{
    const auto *source =
        "typedef read_only image2d_t Picture; typedef sampler_t Reader; "
        "kernel void k(Picture in, Reader by, global float4 *out) { *out = read_imagef(in, by, (int2)(0, 0)); }";
    EXPECT_THAT(failure(source, "", "refused", 4), HasSubstr("write image2d_t in place of Picture"));
    device = "sim";
    run(source, "--global 1 --arg out=[1] --expect 'out=[1] in[0]'");
}

TEST_P(CommandLineOn, ReadsEveryImageFormatThatTheDeviceLists)
{
    scratch.write("k.cl", "kernel void k(read_only image2d_t image) {}");
    const json listed = answer("build k.cl --device " + device).at("kernels").at(0).at("args").at(0).at("formats");
    ASSERT_GE(listed.size(), 12U);

    // Stored value 10 × (pixel + 1) + the channel's place in RGBA, so that a wrong order or size shows.
    constexpr std::size_t batch = 32;
    for (std::size_t start = 0; start < listed.size(); start += batch) {
        std::string parameters;
        std::string body;
        std::string flags;
        std::vector<std::pair<std::string, double>> wanted;
        for (std::size_t index = start; index < std::min(start + batch, listed.size()); ++index) {
            const ImageFormat pixel = ImageFormat::parse(listed[index].get<std::string>());
            const ElementType type = pixel.element();
            const bool isAlpha = pixel.text().starts_with("a ");
            parameters += format(", read_only image2d_t i{}", index);
            body += format("out[{}] = read_image{}(i{}, (int2)(1, 1)).{};\n", index - start, suffixOf(pixel.family()),
                           index, isAlpha ? 'w' : 'x');
            flags += format(" --format 'i{0}={1}' --arg 'i{0}=[2, 2] {2}'", index, pixel.text(),
                            type.lanes.size() > 1 ? "{.r = 10 * i + 10}" : "10 * i + 10");
            wanted.emplace_back(pixel.text(), type.isNormalized ? 40 / fullScaleOf(type.lanes[0].type) : 40);
            if (pixel.text().starts_with('s')) // sRGB is read as linear light, to within half a level.
                wanted.back().second = std::pow((wanted.back().second + 0.055) / 1.055, 2.4);
        }
        const json got = valuesOf(run(format("kernel void k(global float *out{}) {{\n{}}}", parameters, body),
                                      format("--global 1 --arg out=[{}] --print out{}", wanted.size(), flags)),
                                  "out");
        for (std::size_t index = 0; index < wanted.size(); ++index)
            EXPECT_NEAR(got.at(index).get<double>(), wanted[index].second,
                        wanted[index].second * (wanted[index].first[0] == 's' ? 0.02 : 1e-4))
                << wanted[index].first;
    }
}

TEST_P(CommandLineOn, SamplersAddressAndFilter)
{
    const auto sampled = [&](const std::string &sampler, double at) {
        return valuesOf(run("kernel void k(read_only image2d_t image, sampler_t s, float x, float y, global float "
                            "*out) { *out = read_imagef(image, s, (float2)(x, y)).x; }",
                            format("--global 1 --arg 'image=[1, 4] 10 * i + 10' --arg 's={}' --arg x={} --arg y=0.5 "
                                   "--arg out=0 --print out",
                                   sampler, at)),
                        "out")
            .at(0)
            .get<double>();
    };
    EXPECT_EQ(sampled("nearest", 9), 40);
    EXPECT_EQ(sampled("clamp", 9), 0);
    EXPECT_NEAR(sampled("normalized, clamp, linear", 0.5), 25, 0.1);
    EXPECT_EQ(sampled("CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST", 1.3), 20);
    EXPECT_EQ(sampled("normalized, mirrored_repeat", 1.3), 30);
}

TEST_F(CommandLine, ImagesRunWithNoSetUpAndWarnOfTheWrongFunction)
{
    const auto *source =
        "kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s) { int2 at = "
        "(int2)(get_global_id(0), get_global_id(1)); write_imageui(out, at, read_imageui(in, s, at)); }";
    EXPECT_EQ(run(source, "--expect 'out=[64, 64] in[i]'").at("launch").at("global"), json({64, 64}));
    EXPECT_THAT(run(source, "--format 'in=CL_RGBA, CL_UNORM_INT8'", "findings", 1).at("diagnostics").dump(),
                HasSubstr("read_imageui, which is undefined for rgba unorm_int8"));
    EXPECT_THAT(failure(source, "--arg s=repeat", "bad-input", 2), HasSubstr("repeat works only with normalized"));
    EXPECT_THAT(failure(source, "--arg in=null", "bad-input", 2), HasSubstr("only a pointer can be null"));
    run("kernel void k(read_only image1d_buffer_t in, global float4 *out) { out[get_global_id(0)] = read_imagef(in, "
        "(int)get_global_id(0)); }",
        "--expect 'out=[1024] in[i]'");
    run("kernel void k(read_write image2d_t io) { write_imagef(io, (int2)(1, 0), read_imagef(io, (int2)(0, 0))); }",
        "--options=-cl-std=CL3.0 --global 1 --arg 'io=[1, 2] i + 3' --expect 'io=[2] 3'");
}

TEST_F(CommandLine, AnArraysShapeAndTypeChooseItsImageFormat)
{
    run("kernel void k(global uchar *rgb, global double *grey) {}",
        "--arg 'rgb=[1, 2, 3] i * 51' --arg 'grey=[1, 2] i + 0.5' --save rgb=rgb.npy --save grey=grey.npy");
    run("kernel void k(read_only image2d_t rgb, read_only image2d_t grey, global float4 *out) { out[0] = "
        "read_imagef(rgb, (int2)(1, 0)); out[1] = read_imagef(grey, (int2)(1, 0)); }",
        "--global 1 --arg rgb=@rgb.npy --arg grey=@grey.npy --arg out=[2] --expect 'out=0.6, 0.8, 1, 1, 1.5, 0, 0, 1'");
}

TEST_F(CommandLine, PicturesGoThroughImagesAndBuffers)
{
    scratch.write("in.ppm", "P3 2 1 255  255 0 51  0 102 255\n");
    const json result =
        run(R"(
        kernel void k(read_only image2d_t in, write_only image2d_t out, global const uchar *bytes) {
            int2 at = (int2)(get_global_id(0), 0);
            write_imagef(out, at, read_imagef(in, at).zyxw);
        })",
            "--global 2 --arg in=@in.ppm --arg bytes=@in.ppm --arg 'out=[rows(in), cols(in)] noinit' --format "
            "'out=bgra unorm_int8' --print in --print bytes --save out=out.png --save out=out.ppm");
    EXPECT_EQ(valuesOf(result, "in"), json({1, 0, 0.2, 1, 0, 0.4, 1, 1}));
    EXPECT_EQ(result.at("buffers").at("bytes").at("shape"), json({1, 2, 3}));
    EXPECT_EQ(scratch.read("out.ppm"), std::string("P6\n2 1\n255\n\x33\0\xFF\xFF\x66\0", 17));
    run("kernel void k(global uchar3 *p) {}", "--arg p=51,0,255,255,102,0 --expect p=@out.png");
}

} // namespace
} // namespace kernelpad::test
