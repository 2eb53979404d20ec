#include "core/features/measure/HistoryFile.h"
#include "core/base/Files.h"
#include "core/features/measure/Database.h"
#include "core/features/measure/Json.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

Profile measured(const std::string &source, double median)
{
    Profile profile{{.sourcePath = "k.cl", .source = {source}}, {source}, {.name = "a device"}, {"k"}};
    profile.timing = {{median, median - 1, median + 2, 0.99}, 12, StopReason::Tight};
    return profile;
}

TEST(History, NeverRenewsTheBaseline)
{
    History history;
    history.baseline = history.record(measured("a", 100));
    Profile again = measured("a", 70);
    again.timeComparisons.emplace_back().version = 1;
    EXPECT_EQ(history.record(again), 2);
    EXPECT_EQ(history.record(again), 2);
    history.baseline = 2;
    EXPECT_EQ(history.record(measured("a", 50)), 3); // Version 2's comparison still rests on version 1.
    EXPECT_EQ(history.at(1).timing.time.median, 100);
    EXPECT_EQ(history.at(2).timing.time.median, 70);
}

TEST(History, KeepsEveryVersionAndEachTextOnce)
{
    const Scratch scratch;
    Profile profile = measured(std::string(100000, 's'), 5);
    kernelpad::Setup &setup = profile.project.setup;
    setup = {.kernel = "k", .host = HostScript{"k.lua", "-- é"}};
    setup.arguments["x"] = {.value = std::string(200000, '1'), .edits = {{{3, "y"}, "7"}}, .view = "plot"};
    setup.expectations["x"] = {std::string(200000, '1'), {.absolute = 0.5}};
    for (int batch = 0; batch < 3; ++batch) {
        changeHistory(scratch.path("k.history"), [&](History &history) {
            for (int count = 0; count < 100; ++count) {
                setup.arguments["n"].value = std::to_string(100 * batch + count);
                history.record(profile);
            }
        });
    }
    const History history = loadHistory(scratch.path("k.history"));
    ASSERT_EQ(history.versions().size(), 300U);
    EXPECT_EQ(history.at(1).setup().arguments.find("n")->value, "0");
    EXPECT_TRUE(history.at(300).setup() == setup && history.at(300).source() == profile.project.source.text);
    EXPECT_EQ(history.changesIn(history.at(300)), "n=299");
    EXPECT_LT(history.textBytes(), 302000U);
    EXPECT_LT(std::filesystem::file_size(scratch.path("k.history")), 600000U);
}

TEST(History, OpensEachFormatWholeAndMigratesTheFirst)
{
    const std::string sample = readFile(SOURCE_ROOT "/tests/data/format-1/versions.history", 1 << 20);
    const auto expectWhole = [&](const History &history) {
        const Json root = Json::parse(sample);
        EXPECT_EQ(history.baseline, 1);
        for (Json entry : root.at("versions")) {
            // Its rate came from the buffers' sizes, which say nothing of the bytes that were moved.
            ASSERT_EQ(entry.at("throughput").at("bytes_estimated"), true);
            entry["throughput"]["gb_per_s"] = nullptr;
            const Version &version = history.at(entry.at("number"));
            Json found = jsonOf(version);
            found.update({{"expanded_source", version.program().text}, {"options", version.program().options}});
            EXPECT_EQ(found.at("name"), "");
            found.erase("name");
            EXPECT_EQ(found, entry);
        }
    };
    const Scratch scratch;
    const auto file = scratch.write("k.history", sample);
    expectWhole(loadHistory(file));
    EXPECT_EQ(scratch.read("k.history"), sample);

    changeHistory(file, [](History &history) { EXPECT_EQ(history.record(measured("new", 5)), 3); });
    EXPECT_THAT(scratch.read("k.history"), testing::StartsWith("SQLite"));
    expectWhole(loadHistory(file));
    EXPECT_EQ(loadHistory(file).at(3).source(), "new");
    expectWhole(loadHistory(SOURCE_ROOT "/tests/data/format-2/versions.history"));
}

TEST(History, LeavesAFileThatItCannotReadAsItIs)
{
    const Scratch scratch;
    const std::string whole = readFile(SOURCE_ROOT "/tests/data/format-2/versions.history", 1 << 20);
    const auto altered = [&](const char *statement) {
        Database(scratch.write("other", whole)).run(statement);
        return scratch.read("other");
    };
    for (const auto &[bytes, cause] : std::initializer_list<std::pair<std::string, const char *>>{
             {"[]", "no history of versions"},
             {R"({"format": 1, "baseline": 0, "versions": [{}]})", "no history of versions"},
             {R"({"format": 3})", "needs a newer Kernelpad"},
             {whole.substr(0, whole.size() / 2), "damaged"},
             {altered("DELETE FROM texts"), "damaged"},
             {altered("PRAGMA user_version = 3"), "needs a newer Kernelpad"},
             {altered("PRAGMA application_id = 1"), "another program's"}}) {
        const auto file = scratch.write("k.history", bytes);
        EXPECT_THAT(errorOf([&] { changeHistory(file, [](History &history) { history.record(measured("a", 5)); }); }),
                    testing::AllOf(HasSubstr("k.history"), HasSubstr(cause)));
        EXPECT_EQ(scratch.read("k.history"), bytes);
    }
}

} // namespace
} // namespace kernelpad::test
