// The library as a program sees it. It runs on PoCL, or on the device that KERNELPAD_TEST_DEVICE names.

#include "tests/support/Support.h"

#include <gmock/gmock.h>
#include <kernelpad/Compute.h>

#include <array>
#include <complex>
#include <numeric>
#include <span>

namespace kernelpad::compute {

template<typename First, typename Second>
struct Constructed
{
    explicit Constructed(int value)
        : first(static_cast<First>(value))
        , second(static_cast<Second>(value))
    {}

    First first;
    Second second;
};

template<>
inline constexpr bool hasKernelLayout<Constructed<float, float>> = true;

namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto source = R"(
typedef struct { float mass; int id; short flag; } Body;
typedef float real;
kernel void saxpy(float a, global const float *x, global float *y) { size_t i = get_global_id(0); y[i] += a * x[i]; }
kernel void add(global int *x, int k) { x[get_global_id(0)] += k; }
kernel void sizes(global const int *in, global int *out) { out[get_global_id(0)] = get_global_size(0); }
kernel void scalars(global long *out, char a, ushort b, long c, float d, int2 e)
{ out[0] = a; out[1] = b; out[2] = c; out[3] = d * 4; out[4] = e.x * e.y; }
kernel void reverse4(global float4 *x) { x[get_global_id(0)] = x[get_global_id(0)].wzyx; }
kernel void bodies(global Body *all, Body more) { size_t i = get_global_id(0); all[i].mass += more.mass; all[i].id += more.flag; }
kernel void scale(global real *x, real by) { x[get_global_id(0)] *= by; }
kernel void untyped(global void *x) { *(global short *)x = 7; }
kernel void ids(global int *out)
{
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1), z = get_global_id(2);
    out[(z * get_global_size(1) + y) * get_global_size(0) + x] = 100 * z + 10 * y + get_global_id(0);
}
kernel void flip(global int *x, local int *tile)
{
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void optional(global int *out, global const int *in) { out[0] = in ? in[0] : -1; }
kernel void both(global int *a, global int *b) { size_t i = get_global_id(0); a[i] += 1; b[i] *= 10; }
__attribute__((reqd_work_group_size(2, 1, 1))) kernel void pairs(global int *out) { out[get_global_id(0)] = get_group_id(0); }
kernel void pixel(read_only image2d_t image, sampler_t sampler, global float4 *out) { *out = read_imagef(image, sampler, (int2)(9, 0)); }
)";

struct Body
{
    float mass;
    int id;
    short flag;
};

const Device &device()
{
    const char *wanted = std::getenv("KERNELPAD_TEST_DEVICE");
    static const Device &chosen = *new Device(wanted ? wanted : "pocl"); // The driver may end before statics do.
    return chosen;
}

const Program &program()
{
    static const Program &built = *new Program(device(), source);
    return built;
}

std::string refusalOf(const std::function<void()> &work)
{
    try {
        work();
    } catch (const Error &error) {
        return error.what();
    }
    return "nothing was thrown";
}

TEST(Library, PicksADevice)
{
    EXPECT_EQ(Device(device().name()).native()(), device().native()());
    EXPECT_EQ(device().name(), device().native().getInfo<CL_DEVICE_NAME>().c_str());
    EXPECT_TRUE(Device().native().getInfo<CL_DEVICE_TYPE>() & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU));
    EXPECT_THAT(refusalOf([] { Device("abacus").name(); }), AllOf(HasSubstr("'abacus'"), HasSubstr(device().name())));
}

TEST(Library, CallsAKernelWithContainersAndTellsItsTime)
{
    const std::array<float, 3> x{1, 2, 3};
    std::vector<float> y{10, 20, 30};
    const auto start = std::chrono::steady_clock::now();
    const auto time = program()["saxpy"](2.0F, x, y);
    static_assert(std::is_same_v<decltype(time), const std::uint64_t>);
    EXPECT_GT(time, 0U);
    EXPECT_LT(std::chrono::nanoseconds(time), std::chrono::steady_clock::now() - start);
    EXPECT_THAT(y, ElementsAre(12, 24, 36));
    program()["saxpy"](-1, std::vector<float>{4, 6}, std::span(y).subspan(1));
    EXPECT_THAT(y, ElementsAre(12, 20, 30));
}

TEST(Library, InfersTheGlobalSizeFromWhatIsWritten)
{
    std::vector<int> out(3);
    program()["sizes"](std::vector<int>(2), out);
    EXPECT_THAT(out, Each(3));
    EXPECT_THAT(refusalOf([&] { program()["sizes"](std::vector<int>(50), out); }),
                HasSubstr("the 3 elements of 'out' or the 50 of 'in'; give run() a range"));
    std::vector<float> scalars{1, 2, 3, 4, 5, 6, 7, 8};
    program()["reverse4"](scalars);
    EXPECT_THAT(scalars, ElementsAre(4, 3, 2, 1, 8, 7, 6, 5));
    out.resize(6);
    program()["pairs"](out);
    EXPECT_THAT(out, ElementsAre(0, 0, 1, 1, 2, 2));
    EXPECT_EQ(program()["add"](std::vector<int>(), 1), 0U);
    EXPECT_THAT(refusalOf([] { program()["add"](nullptr, 1); }), HasSubstr("give run() a range"));
}

TEST(Library, PassesEveryKindOfArgument)
{
    std::vector<cl_long> out(5);
    program()["scalars"].run({{1}}, out, -3, 65535, (1LL << 62) + 1, 0.25, cl_int2{{6, 7}});
    EXPECT_THAT(out, ElementsAre(-3, 65535, (1LL << 62) + 1, 1, 42));

    std::vector<cl_float4> vectors{{{1, 2, 3, 4}}};
    program()["reverse4"](vectors);
    EXPECT_THAT(vectors[0].s, ElementsAre(4, 3, 2, 1));

    std::vector<Body> all{{1, 10, 0}, {2, 20, 0}};
    program()["bodies"](all, Body{0.5F, 0, 3});
    EXPECT_EQ(std::pair(all[1].mass, all[1].id), std::pair(2.5F, 23));

    std::vector<int> x{1, 2, 3, 4};
    program()["flip"].run({{4}, {2}}, x, Local<int>{2});
    EXPECT_THAT(x, ElementsAre(2, 1, 4, 3));
    program()["both"](x, x);
    EXPECT_THAT(x, ElementsAre(30, 20, 50, 40));
    program()["optional"].run({{1}}, x, nullptr);
    EXPECT_EQ(x[0], -1);
}

TEST(Library, NamesAWrongKernelOrCount)
{
    std::vector<float> x(2);
    EXPECT_THAT(refusalOf([] { program()["saxpi"]; }), AllOf(HasSubstr("no kernel 'saxpi'"), HasSubstr("'saxpy'")));
    EXPECT_EQ(refusalOf([&] { program()["saxpy"](1, x); }), "saxpy(a, x, y) takes 3 arguments, and is given 2");
    EXPECT_EQ(refusalOf([] { program()["add"](); }), "add(x, k) takes 2 arguments, and is given 0");
}

TEST(Library, NamesAnArgumentOfTheWrongType)
{
    const Kernel add = program()["add"];
    std::vector<int> x{1};
    const Array<int> constant(device(), 1);
    const std::string first = "argument 1 of add, global int* x, cannot take ";
    const std::string second = "argument 2 of add, int k, cannot take ";
    EXPECT_EQ(refusalOf([&] { add(std::vector<float>(1), 1); }), first + "a container of float");
    EXPECT_EQ(refusalOf([&] { add(Array<unsigned>(device(), 1), 1); }), first + "an array of uint");
    EXPECT_EQ(refusalOf([&] { add(std::as_const(x), 1); }), first + "a const container of int");
    EXPECT_EQ(refusalOf([&] { add(constant, 1); }), first + "a const array of int");
    EXPECT_EQ(refusalOf([&] { add(1, 1); }), first + "a value of int");
    EXPECT_EQ(refusalOf([&] { add(Local<int>{1}, 1); }), first + "local memory of int");
    EXPECT_THAT(refusalOf([&] { add(Array<int>(Device(device().native()), 1), 1); }),
                HasSubstr(first + "memory of another context"));
    EXPECT_EQ(refusalOf([&] { add(x, x); }), second + "a container of int");
    EXPECT_EQ(refusalOf([&] { add(x, 1.5F); }), second + "a value of float");
    EXPECT_EQ(refusalOf([&] { add(x, cl_short2{}); }), second + "a value of short2");
    EXPECT_EQ(refusalOf([&] { add(x, Body{}); }), second + "a struct of 12 bytes");
    EXPECT_THAT(refusalOf([&] { add(x, 1LL << 40); }), AllOf(HasSubstr("int k"), HasSubstr("1099511627776")));
    add(x, 1);
    EXPECT_THAT(x, ElementsAre(2));
}

TEST(Library, ChecksTypesThatTheSourceNames)
{
    std::vector<float> x{1, 2};
    program()["scale"](x, 3.0F);
    program()["scale"](x, 2);
    program()["scale"](x, 0.5);
    EXPECT_THAT(x, ElementsAre(3, 6));
    std::vector<short> any(1);
    program()["untyped"](any);
    EXPECT_EQ(any[0], 7);
    EXPECT_THAT(refusalOf([] { program()["scale"](std::vector<int>(2), 1.0F); }),
                HasSubstr("global real* x, cannot take a container of int"));
    EXPECT_THAT(refusalOf([] { program()["bodies"](std::vector<Body>(1), 1); }),
                HasSubstr("Body more, cannot take a value of int"));
    struct Short
    {
        float mass;
    };
    EXPECT_THAT(refusalOf([] { program()["bodies"](std::vector<Short>(3), Body{}); }),
                HasSubstr("global Body* all, cannot take a container of a struct of 4 bytes"));
    EXPECT_THAT(refusalOf([] { program()["bodies"](std::vector<Body>(1), Short{}); }),
                HasSubstr("Body more, cannot take a struct of 4 bytes"));
}

TEST(Library, TakesOnlyWholeVectors)
{
    const Program own(device(), "kernel void k(global float3 *x) { x[get_global_id(0)] += 1; }");
    EXPECT_THAT(refusalOf([] { program()["reverse4"](std::vector<float>(6)); }),
                HasSubstr("6 elements of float, which make no whole number of float4"));
    for (const std::size_t count : {3, 12})
        EXPECT_THAT(refusalOf([&] { own["k"](std::vector<float>(count)); }), HasSubstr("use cl_float3"));
    std::vector<cl_float3> points(2);
    own["k"](points);
    EXPECT_EQ(points[1].s[2], 1);
}

TEST(Library, RefusesAClassWhoseFieldsItCannotSeeUnlessTheyArePromised)
{
    const Program own(device(), R"(
        typedef struct { float a, b; } Reals;
        typedef struct { int a, b; } Integers;
        kernel void reals(global Reals *all) { all[0].a += all[0].b; }
        kernel void integers(global Integers *all) { all[0].a += all[0].b; })");
    std::vector unseen{Constructed<int, float>(2)};
    EXPECT_THAT([&] { own["reals"](unseen); }, testing::ThrowsMessage<Error>(HasSubstr("hasKernelLayout")));
    std::vector promised{Constructed<float, float>(2)};
    own["reals"](promised);
    EXPECT_EQ(promised[0].first, 4);

    std::vector numbers{std::complex<float>(1, 2)};
    own["reals"](numbers);
    EXPECT_EQ(numbers[0].real(), 3);
    EXPECT_THAT([&] { own["integers"](numbers); }, testing::ThrowsMessage<Error>(HasSubstr("fields differ")));
}

TEST(Library, ComparesAStructFieldByField)
{
    const Program own(device(), R"(
        typedef struct { char tag; float3 place; short pair[2]; struct { uint id; float mass; } inner; } Probe;
        kernel void k(global Probe *all) { all[0].inner.mass = all[0].place.z + all[0].pair[1]; })");
    struct Inner
    {
        unsigned id;
        float mass;
    };
    struct Probe
    {
        char tag;
        cl_float3 place;
        std::array<short, 2> pair;
        Inner inner;
    };
    struct Padded
    {
        std::array<char, 16> tagAndPadding;
        std::array<float, 4> place;
        short first, second;
        int id;
        float mass;
        int padding;
    };
    struct Swapped
    {
        char tag;
        cl_float3 place;
        std::array<short, 2> pair;
        float mass;
        unsigned id;
    };
    struct Wider
    {
        char tag;
        cl_float3 place;
        int pair;
        Inner inner;
    };
    const test::Scratch scratch;
    own.save(scratch.path("own"));
    for (const Program &each : {own, Program::load(device(), scratch.path("own"))}) {
        std::vector<Probe> probes{{0, {{0, 0, 3}}, {0, 4}, {}}};
        each["k"](probes);
        EXPECT_EQ(probes[0].inner.mass, 7);
        EXPECT_EQ(refusalOf([&] { each["k"](std::vector<Padded>(1)); }), "nothing was thrown");
        EXPECT_THAT(refusalOf([&] { each["k"](std::vector<Swapped>(1)); }), HasSubstr("kernel's at byte 36"));
        EXPECT_THAT(refusalOf([&] { each["k"](std::vector<Wider>(1)); }), HasSubstr("kernel's at byte 34"));
    }
    struct Whole
    {
        int mass, id;
        short flag;
    };
    EXPECT_THAT(refusalOf([] { program()["bodies"](std::vector<Body>(1), Whole{}); }), HasSubstr("at byte 0"));
    EXPECT_THAT(refusalOf([] { program()["reverse4"](std::vector<std::array<int, 4>>(1)); }), HasSubstr("at byte 0"));
    EXPECT_EQ(refusalOf([] { program()["reverse4"](std::vector<std::array<float, 4>>(1)); }), "nothing was thrown");
}

TEST(Library, EachWorkItemTakesItsOwnJumpBehindABarrier)
{
    const auto countsOf = [](const std::string &body) {
        const Program jumping(device(), R"(
            #define ADD(at) atomic_add(count + at, id + 1)
            #ifdef __OPENCL_VERSION__
            #define ONLY_FIRST if (id > 0) continue
            #endif
            typedef int Count;
            kernel void k(global const int *x, global Count *count, int n) { int id = get_local_id(0); )"
                                            + body + "}");
        const std::vector<int> x{1, 0, 1};
        std::vector<int> count(2);
        jumping["k"].run({{8}, {8}}, x, count, 3);
        return count;
    };
    EXPECT_THAT(countsOf("for (int i = 0; i < n; ++i) { if (x[i]) { barrier(1); ONLY_FIRST; ADD(0); } ADD(1); }"),
                ElementsAre(2, 38));
    EXPECT_THAT(countsOf("barrier(1); if (x[0]) { ADD(1); if (id > 0) goto end; } "
                         "for (int i = 0; i < n; ++i) ADD(0); end: ADD(1);"),
                ElementsAre(3, 72));
}

TEST(Library, AFailedBuildCarriesTheParsedLog)
{
    const std::string text = "kernel void k(global int *x)\n{\n    x[0] = MISSING;\n}\n";
    try {
        const Program broken(device(), text);
        FAIL() << "it was built";
    } catch (const BuildError &error) {
        ASSERT_EQ(error.messages().size(), 1U) << error.what();
        const BuildError::Message &message = error.messages()[0];
        EXPECT_EQ(std::tie(message.line, message.column, message.severity), std::tuple(3, 12, "error"));
        EXPECT_THAT((std::array<std::string, 3>{message.text, error.log(), error.what()}), Each(HasSubstr("MISSING")));
    }
    std::vector<int> x(1);
    Program(device(), text, "-D MISSING=7")["k"](x);
    EXPECT_EQ(x[0], 7);
}

TEST(Library, ArraysReadWriteFillAndResize)
{
    Array<int> array(device(), 3);
    EXPECT_THAT(array.toVector(), ElementsAre(0, 0, 0));
    array.fill(7);
    array[0] = 1;
    array[2] = array[0];
    program()["add"](array, 1);
    EXPECT_EQ(std::as_const(array)[1], 8);
    array.resize(5);
    EXPECT_THAT(array.toVector(), ElementsAre(2, 8, 2, 0, 0));
    array.resize(2);
    EXPECT_THAT(array.toVector(), ElementsAre(2, 8));
    EXPECT_EQ(refusalOf([&] { array[2] = 0; }), "the index 2 is past the array's 2 elements");
    EXPECT_THAT(refusalOf([&] { array.resize(SIZE_MAX / 2); }), HasSubstr("too large"));
    EXPECT_THAT(array.toVector(), ElementsAre(2, 8));
    array.resize(0);
    EXPECT_EQ(program()["add"](array, 1), 0U);
    array.resize(1);
    EXPECT_THAT(array.toVector(), ElementsAre(0));

    Array<Body> bodies(device(), 3); // No pattern of OpenCL's has this size.
    bodies.fill({1, 2, 3});
    EXPECT_EQ(Body(bodies[2]).flag, 3);
}

TEST(Library, ArraysCopyAndMove)
{
    Array<int> original(device(), {1, 2});
    Array<int> copy = original;
    original[0] = 9;
    EXPECT_THAT(copy.toVector(), ElementsAre(1, 2));
    Array<int> longer(device(), std::vector{5, 5, 5});
    longer.copyFrom(original);
    EXPECT_THAT(longer.toVector(), ElementsAre(9, 2, 5));
    EXPECT_THAT(refusalOf([&] { copy.copyFrom(longer); }), HasSubstr("12 bytes cannot be copied to one of 8"));
    copy = longer;
    longer.fill(0);
    EXPECT_THAT(copy.toVector(), ElementsAre(9, 2, 5));

    const cl::Buffer buffer = copy.native();
    std::swap(copy, original);
    EXPECT_EQ(original.native()(), buffer());
    const Array<int> moved = std::move(copy);
    EXPECT_THAT(moved.toVector(), ElementsAre(9, 2));
    copy.resize(1); // NOLINT(bugprone-use-after-move): it is left empty
    EXPECT_THAT(copy.toVector(), ElementsAre(0));
}

TEST(Library, ContainersLiveInSharedMemory)
{
    std::vector<int, SharedAllocator<int>> shared(3, 1, device());
    program()["add"](shared, 1);
    shared[0] = 7;
    shared.resize(5000, 4);
    program()["add"](shared, 10);
    EXPECT_EQ(std::tuple(shared[0], shared[2], shared[4999]), std::tuple(17, 12, 14));
    EXPECT_THAT(refusalOf([&] { program()["add"].run({{5000}, {7}}, shared, 1); }), HasSubstr("add: "));

    // A copy of the first element alone would not bring the others' changes back.
    program()["add"].run({{3}}, std::span(shared).first(1), 100);
    EXPECT_EQ(std::tuple(shared[0], shared[2], shared[3]), std::tuple(117, 112, 14));
}

TEST(Library, LaunchesInOneToThreeDimensions)
{
    const auto idsOf = [](const Range &range, std::size_t count) {
        Queue queue(device());
        Array<int> out(device(), count);
        queue.launch(program()["ids"], range, out).wait();
        return out.toVector();
    };
    EXPECT_THAT(idsOf({{3}, {}, {5}}, 3), ElementsAre(5, 6, 7));
    EXPECT_THAT(idsOf({{2, 3}, {2, 1}}, 6), ElementsAre(0, 1, 10, 11, 20, 21));
    EXPECT_THAT(idsOf({{2, 1, 2}}, 4), ElementsAre(0, 1, 100, 101));
    EXPECT_THAT(idsOf({{2, 0}}, 2), ElementsAre(0, 0));
    for (const Range &illegal : {Range{{4}, {3}}, Range{{1, 1, 1, 1}}, Range{{2, 2}, {2}}, Range{}})
        EXPECT_THAT(refusalOf([&] { idsOf(illegal, 4); }), testing::StartsWith("ids: "));
}

TEST(Library, AQueueDoesNotWait)
{
    Queue queue(device());
    Array<int> first(device(), 3);
    Array<int> second(device(), 3);
    const std::vector<int> in{1, 2, 3};
    std::vector<int> out(3);
    cl::UserEvent gate(device().context());
    queue.barrier({Event(gate)});
    queue.copy(in, first);
    const Event launched = queue.launch(program()["add"], {{3}}, first, 10);
    queue.copy(first, second);
    const Event read = queue.copy(second, out);
    std::future<std::uint64_t> future = launched.future();
    queue.submit();
    EXPECT_EQ(future.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    EXPECT_FALSE(read.isDone());
    EXPECT_THAT(out, Each(0));

    gate.setStatus(CL_COMPLETE);
    queue.sync();
    EXPECT_TRUE(read.isDone());
    EXPECT_THAT(out, ElementsAre(11, 12, 13));
    EXPECT_GT(launched.nanoseconds(), 0U);
    EXPECT_EQ(future.get(), launched.nanoseconds());
}

TEST(Library, ABarrierWaitsForAnotherQueue)
{
    Queue producer(device());
    Queue consumer(device());
    Array<int> array(device(), 2);
    std::vector<int> out(2);
    cl::UserEvent gate(device().context());
    producer.barrier({Event(gate)});
    consumer.barrier({producer.launch(program()["add"], {{2}}, array, 5)});
    std::future<std::uint64_t> read = consumer.copy(array, out).future();
    EXPECT_EQ(read.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    gate.setStatus(CL_COMPLETE);
    read.get();
    EXPECT_THAT(out, ElementsAre(5, 5));
}

TEST(Library, AQueueRefusesWhatItCannotDo)
{
    Queue queue(device());
    Array<int> array(device(), 2);
    std::vector<int> three(3);
    std::vector<float> reals(2);
    EXPECT_EQ(refusalOf([&] { queue.copy(three, array); }), "3 elements cannot be copied to 2");
    EXPECT_EQ(refusalOf([&] { queue.copy(array, reals); }),
              "a queue cannot copy an array of int to a container of float");
    EXPECT_THAT(refusalOf([&] { queue.copy(array, std::as_const(three)); }), HasSubstr("to a const container"));
    EXPECT_THAT(refusalOf([&] { queue.launch(program()["add"], {{3}}, three, 1); }), HasSubstr("copy it to an array"));
}

TEST(Library, SavesAndLoadsAProgram)
{
    const test::Scratch scratch;
    Program(device(), "typedef int whole; kernel void dot(global whole *x, whole k) { x[get_global_id(0)] += k; }")
        .save(scratch.path("saved"));
    const Program loaded = Program::load(device(), scratch.path("saved"));
    std::vector<int> x{1, 2};
    loaded["dot"](x, 5);
    EXPECT_THAT(x, ElementsAre(6, 7));
    EXPECT_THAT(refusalOf([&] { loaded["dot"](x, 0.5F); }), HasSubstr("whole k, cannot take a value of float"));

    const std::string saved = scratch.read("saved");
    const auto refusalToLoad = [&](const std::string &contents) {
        return refusalOf([&] { Program::load(device(), scratch.write("bad", contents)); });
    };
    EXPECT_THAT(refusalToLoad(saved.substr(0, saved.size() - 1)), HasSubstr("is damaged"));
    EXPECT_THAT(refusalToLoad(std::string(saved).insert(saved.find('\n') + 1, "Old ")), HasSubstr("compiled for Old "));
    EXPECT_THAT(refusalToLoad("kernel void k() {}"), HasSubstr("is no program"));
    EXPECT_THAT(refusalOf([&] { Program::load(device(), scratch.path("absent")); }), HasSubstr("absent"));
    EXPECT_THAT(refusalOf([&] { loaded.save(scratch.path("saved/below")); }), HasSubstr("below"));
}

TEST(Library, GivesItsNativeHandles)
{
    Array<int> array(device(), {1, 2});
    cl::Kernel kernel(program().native(), "add");
    kernel.setArg(0, array.native());
    kernel.setArg(1, 5);
    const Queue queue(device());
    ASSERT_EQ(queue.native().enqueueNDRangeKernel(kernel, cl::NullRange, 2), CL_SUCCESS);
    queue.native().finish();
    EXPECT_THAT(array.toVector(), ElementsAre(6, 7));
    EXPECT_EQ(program()["add"].native().getInfo<CL_KERNEL_PROGRAM>()(), program().native()());
}

TEST(Library, TakesNativeHandles)
{
    const cl::Context context(device().native());
    const cl::CommandQueue nativeQueue(context, device().native());
    const cl::Program nativeProgram(context, source);
    ASSERT_EQ(nativeProgram.build("-cl-kernel-arg-info"), CL_SUCCESS);
    std::vector<int> x{1, 2};
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, 2 * sizeof(int), x.data());

    const Device adopted(nativeQueue);
    Array<int> array(adopted, buffer);
    EXPECT_GT(Program(adopted, nativeProgram)["add"](array, 10), 0U);
    const Kernel add(adopted, cl::Kernel(nativeProgram, "add"));
    Queue(nativeQueue).launch(add, {{2}}, buffer, 100).native().wait();
    nativeQueue.enqueueReadBuffer(buffer, CL_TRUE, 0, 2 * sizeof(int), x.data());
    EXPECT_THAT(x, ElementsAre(111, 112));
    EXPECT_THAT(refusalOf([&] { Array<int>(device(), buffer).size(); }), HasSubstr("another context"));
    EXPECT_THAT(refusalOf([&] { Program(device(), nativeProgram)["add"]; }), HasSubstr("another context"));

    std::array<float, 8> pixels{};
    std::iota(pixels.begin(), pixels.end(), 0);
    const cl::Image2D image(context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, 2, 1, 0, pixels.data());
    std::vector<float> out(4);
    Program(adopted, nativeProgram)["pixel"](
        image, cl::Sampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST), out);
    EXPECT_THAT(out, ElementsAre(4, 5, 6, 7));
}

} // namespace
} // namespace kernelpad::compute
