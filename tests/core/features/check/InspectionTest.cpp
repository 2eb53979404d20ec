#include "core/features/check/Inspection.h"
#include "core/features/check/GroupSampler.h"
#include "core/formats/SimFile.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace kernelpad::test {
namespace {

IndexSpace randomSpace(std::mt19937 &random)
{
    Range range;
    for (std::size_t count = 1 + random() % 3; count > 0; --count) {
        range.local.push_back(1 + random() % 4);
        range.global.push_back(range.local.back() * (1 + random() % 7));
        range.offset.push_back(random() % 100);
    }
    return IndexSpace::of(range);
}

/// Lane n takes the bytes from `start` + n * `stride` on.
std::vector<LaneAccess> strided(std::uint64_t stride, std::uint64_t start = 0)
{
    std::vector<LaneAccess> request;
    for (std::uint32_t lane = 0; lane < 32; ++lane)
        request.push_back({lane, 0, start + lane * stride});
    return request;
}

TEST(IndexSpace, NumbersEveryWorkItemOnceAsTheBuiltInFunctionsDo)
{
    std::mt19937 random(5);
    for (int round = 0; round < 30; ++round) {
        const IndexSpace space = randomSpace(random);
        std::set<std::uint64_t> linear;
        for (std::uint64_t item = 0; item < space.itemCount(); ++item) {
            const IndexSpace::Ids ids = space.idsOf(item);
            for (std::size_t d = 0; d < 3; ++d)
                ASSERT_EQ(ids.global.at(d), ids.group.at(d) * space.local.at(d) + ids.local.at(d) + space.offset.at(d));
            ASSERT_EQ(item, ids.groupLinear * space.groupSize() + ids.localLinear);
            ASSERT_EQ(space.itemNamed(space.text(ids.global)), item);
            linear.insert(ids.globalLinear);
        }
        EXPECT_EQ(linear.size(), space.itemCount());
        EXPECT_EQ(*linear.rbegin(), space.itemCount() - 1);
    }
}

TEST(GroupSampler, BeginsAtTheEndsAndGivesEveryGroupOnce)
{
    std::mt19937 random(6);
    for (int round = 0; round < 200; ++round) {
        const IndexSpace space = randomSpace(random);
        GroupSampler sampler(space);
        std::vector<std::uint64_t> all;
        for (auto more = sampler.next(3); !more.empty(); more = sampler.next(1 + random() % 9))
            all.insert(all.end(), more.begin(), more.end());
        ASSERT_EQ(all.size(), space.groupCount());
        EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
        EXPECT_EQ(all.front(), 0U);
        EXPECT_EQ(all.at(all.size() > 1 ? 1 : 0), space.groupCount() - 1);
    }
}

TEST(GroupSampler, LeavesNoLongGaps)
{
    for (const std::uint64_t total : {1000, 1024, 4096, 65536, 1000003}) {
        GroupSampler sampler(IndexSpace::of({.global = {total}, .local = {1}}));
        std::set<std::uint64_t> taken;
        while (taken.size() < 300)
            taken.insert(sampler.next(1).at(0));
        EXPECT_EQ(std::ranges::adjacent_find(taken, [&](auto a, auto b) { return b - a > 3 * total / 300; }),
                  taken.end())
            << total;
    }
}

TEST(MemoryModel, CountsSectors)
{
    const MemoryModel model;
    const auto sectors = [&](const std::vector<LaneAccess> &request, std::uint32_t size) {
        return std::pair<int, int>(model.sectorsOf(request, size).used, model.sectorsOf(request, size).least);
    };
    EXPECT_EQ(sectors(strided(4), 4), std::pair(4, 4));
    EXPECT_EQ(sectors(strided(4, 4), 4), std::pair(5, 4));
    EXPECT_EQ(sectors(strided(8), 4), std::pair(8, 4));
    EXPECT_EQ(sectors(strided(4096), 4), std::pair(32, 4));
    EXPECT_EQ(sectors(strided(0), 4), std::pair(1, 1));
    EXPECT_EQ(sectors(strided(16), 16), std::pair(16, 16));
}

TEST(MemoryModel, AStrideConflictsByItsCommonFactorWithTheBanks)
{
    const MemoryModel model;
    for (std::uint64_t words = 1; words <= 66; ++words)
        EXPECT_EQ(model.passesOf(strided(4 * words), 4, false).used, std::gcd(words, 32)) << words;
    EXPECT_EQ(model.passesOf(strided(0), 4, false).used, 1U);
    EXPECT_EQ(model.passesOf(strided(0), 4, true).used, 32U);
    EXPECT_EQ(model.passesOf(strided(1), 1, false).used, 1U);
    EXPECT_EQ(model.passesOf(strided(16), 16, false).ratio(), 1);
}

TEST(Provenance, MarksWhatNobodyOrSeveralWrote)
{
    TracedLaunch launch{.space = IndexSpace::of({.global = {4}, .local = {4}})};
    launch.objects = {{"x", AddressSpace::Global, 16, ElementType::of(ScalarType::Int), {4}}};
    const std::vector<Written> writes{{0, 0, 1, 0, 4}, {8, 1, 1, 0, 4}, {10, 2, 2, 0, 1}};
    const CellMarks whole = Provenance(writes, launch, true).marksOf(0);
    for (const auto &[value, isNobodys, isShared] :
         {std::tuple(0, false, false), {1, true, false}, {2, false, true}, {3, true, false}}) {
        EXPECT_EQ(whole.has(CellMarks::Nobody, value), isNobodys);
        EXPECT_EQ(whole.has(CellMarks::Several, value), isShared);
    }
    // A group that was not simulated may write them.
    EXPECT_EQ(Provenance(writes, launch, false).marksOf(0).count(CellMarks::Nobody), 0U);
}

TEST(SimFile, NamesTheLineOfWhatIsWrong)
{
    const SimFile file =
        SimFile::parse("# c\r\nk.cl k\r\n4 2 1 2 2 1 # sizes\r\n<size=8 int dump>\r\n1 # one\r\n2\r\n<null>", "a.sim");
    EXPECT_EQ(std::tuple(file.source, file.global[1], file.arguments.size()), std::tuple("k.cl", 2U, 2U));
    EXPECT_THAT(file.arguments[0].values, testing::ElementsAre("1", "2"));
    for (const char *argument : {"<size=4", "<size=x>", "<fill=1>", "<size=4 odd>", "<size=4 range=1:2>",
                                 "<size=4 ro wo>", "<size=4 fill=1 noinit>", "5"})
        EXPECT_THAT(errorOf([&] { SimFile::parse(format("k.cl k\n1 1 1 1 1 1\n{}", argument), "a.sim"); }),
                    testing::HasSubstr("a.sim:3"))
            << argument;
    EXPECT_THAT(errorOf([] { SimFile::parse("k.cl k\n1 1 1\n1 0 1", "a.sim"); }), testing::HasSubstr("a.sim:3"));
}

} // namespace
} // namespace kernelpad::test
