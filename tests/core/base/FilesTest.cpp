#include "core/base/Files.h"
#include "core/formats/TextFile.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

namespace kernelpad::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, ScalesUnits)
{
    EXPECT_EQ(formatCount(1234567), "1,234,567");
    EXPECT_EQ(formatCount(1, "element"), "1 element");
    EXPECT_EQ(formatDuration(412300), "412 µs");
    EXPECT_EQ(formatDuration(999600), "1.00 ms");
    EXPECT_EQ(formatDuration(12), "12 ns");
    EXPECT_EQ(formatBytes(1536), "1.5 KiB");
    EXPECT_EQ(formatBytes(100), "100 B");
}

TEST(Text, SplitsLinesAndWords)
{
    EXPECT_THAT(splitLines("a\r\nb\rc\n\nd\n"), ElementsAre("a", "b", "c", "", "d"));
    EXPECT_THAT(splitWords(R"(-I "my dir" a\ b '' -DX="\"y\"")"), ElementsAre("-I", "my dir", "a b", "", "-DX=\"y\""));
    EXPECT_THAT(errorOf([] { splitWords("-I 'open"); }), HasSubstr("never closed"));
}

TEST(Files, NameWhyTheyCannotBeRead)
{
    const Scratch scratch;
    ::mkfifo(scratch.path("pipe").c_str(), 0600);
    EXPECT_THAT(errorOf([&] { readFile(scratch.path("none"), 9); }), HasSubstr("No such file"));
    EXPECT_THAT(errorOf([&] { readFile(scratch.path(), 9); }), HasSubstr("a folder"));
    EXPECT_THAT(errorOf([&] { readFile(scratch.path("pipe"), 9); }), HasSubstr("not a regular file"));
    EXPECT_THAT(errorOf([&] { readFile(scratch.write("long", "0123456789"), 9); }), HasSubstr("the limit is 9 B"));
    EXPECT_THAT(errorOf([&] { TextFile::read(scratch.write("binary", "a\0b"s), 9); }), HasSubstr("not text"));
}

TEST(Files, ChangeTheirStampWithEveryWrite)
{
    const Scratch scratch;
    const std::string first = fileStamp(scratch.write("data", "1"));
    EXPECT_EQ(fileStamp(scratch.path("data")), first);
    EXPECT_NE(fileStamp(scratch.write("data", "2")), first);
}

TEST(StagedFiles, KeepPermissionsAndLinks)
{
    const Scratch scratch;
    const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(scratch.write("real", "old"), mode);
    fs::create_symlink("real", scratch.path("link"));
    StagedFile staged(scratch.path("link"), "new");
    EXPECT_EQ(scratch.read("real"), "old");
    staged.commit();
    EXPECT_EQ(scratch.read("real"), "new");
    EXPECT_TRUE(fs::is_symlink(scratch.path("link")));
    EXPECT_EQ(fs::status(scratch.path("real")).permissions(), mode);
}

TEST(StagedFiles, LeaveTheOldFileWholeWhenAWriteFails)
{
    const Scratch scratch;
    scratch.write("file", "old");
    rlimit before{};
    ::getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tiny{4, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &tiny);
    const Outcome outcome = attempt([&] { StagedFile(scratch.path("file"), "much longer").commit(); });
    ::setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);

    EXPECT_EQ(outcome.status, Status::IoError);
    EXPECT_EQ(scratch.read("file"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

} // namespace
} // namespace kernelpad::test
