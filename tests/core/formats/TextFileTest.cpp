#include "core/formats/TextFile.h"

#include "tests/support/Support.h"

#include <gmock/gmock.h>

namespace kernelpad::test {
namespace {

using namespace std::string_literals;

TEST(TextFiles, AreSavedAsTheyCame)
{
    for (const std::string &bytes :
         {"é\r\n"s, "\xEF\xBB\xBFé\r\n"s, "\xFF\xFE\xE9\0\r\0\n\0"s, "\xFE\xFF\0\xE9\0\r\0\n"s}) {
        const TextFile file = TextFile::decode(bytes);
        EXPECT_EQ(file.text, "é\r\n");
        EXPECT_EQ(file.encode(), bytes);
    }
    EXPECT_EQ(TextFile::decode("\xFF\xFE").encode(), "\xFF\xFE");
}

TEST(TextFiles, KeepBytesThatAreNotUtf8BesideNewCharacters)
{
    TextFile file = TextFile::decode("\xE9\r\n");
    file.text += "π";
    EXPECT_EQ(file.encode(), "\xE9\r\nπ");
}

TEST(TextFiles, AreRefusedIfSavingWouldDamageThem)
{
    for (const std::string &bytes : {"\xFF\xFEx\0y"s, "\xFF\xFE\0\xD8x\0"s, "\xEF\xBB\xBF\xE9 "s})
        EXPECT_THAT(errorOf([&] { TextFile::decode(bytes); }), testing::HasSubstr("not valid in that encoding"));
}

} // namespace
} // namespace kernelpad::test
