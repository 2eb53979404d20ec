#include "core/formats/TextTable.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string read(const std::string &text, const char *type = "float", const Shape &shape = {})
{
    const Scratch scratch;
    return describeFile(scratch.write("a.csv", text), ElementType::builtIn(type).value(), shape);
}

TEST(TableRows, AreNeverDroppedForBeingEmpty)
{
    for (const char *text : {"1,2,3\n,,\n4,5,6\n", "1;2\n;\n3;4\n", "1\t2\n\t\n3\t4\n", "1\n\"\"\n3\n", "1\n\n3\n4\n",
                             "a,b\n,\n1.5,2\n", "1.5,2\n\"\",\"\"\n3,4\n", "1\n\n3\n"})
        EXPECT_THAT(read(text), HasSubstr("row 2, column 1: the cell is empty")) << text;
    EXPECT_THAT(read(",\n1.5,2\n"), HasSubstr("row 1, column 1: the cell is empty"));
    EXPECT_EQ(read("\n1 2\n\n3 4\n\n"), "2 × 2: 1 2 3 4");
    EXPECT_EQ(read("1\r\r\n2\r\r\n3\r\r\n"), "3: 1 2 3");
    EXPECT_EQ(read("1\n\n2\n3\n", "float", {3}), "3: 1 2 3");
}

TEST(TableRows, ThatServeAsAHeaderAreNotNotedAsPassedOver)
{
    EXPECT_EQ(TextTable("y,x\n1.5,2\n").notes(false).size(), 1U);
    EXPECT_EQ(TextTable("y,x\n1.5,2\n").notes(true).size(), 0U);
}

TEST(TableRows, MayBeEmptyWhereNoValueMoves)
{
    EXPECT_EQ(read("1.5,2\n3,4\n,\n\"\",\"\"\n"), "2 × 2: 1.5 2 3 4; passed over 2 rows of empty cells");
    EXPECT_EQ(read("1.5,2\n,\n3,4\n", "float", {2, 2}), "2 × 2: 1.5 2 3 4; passed over 1 row of empty cells");
    EXPECT_THAT(read("1.5,2\n,\n3,4\n", "float", {3, 2}), HasSubstr("row 2, column 1: the cell is empty"));
    EXPECT_EQ(read("1\n\n3\n\n"), "2: 1 3");
    EXPECT_EQ(read("1\n\n\n2\n\n\n3\n"), "3: 1 2 3");
    EXPECT_EQ(read("1\n2\n\n# the second run\n3\n"), "3: 1 2 3");
    EXPECT_EQ(read("#,\n#TODO,\n1.5,2\n3,4\n"), "2 × 2: 1.5 2 3 4");
}

TEST(TableRows, AreNeverDroppedForStartingWithAnError)
{
    for (const std::string error :
         {"#NV", "#ERROR!", "#####", "#WERT!", "#¡VALOR!", "#ДЕЛ/0!", "#SPILL!", "#N/D", "Err:502", "NA"}) {
        for (const char *rest : {"", ";4", ",4.5", "\t4", " 4"}) {
            const std::string good = format("1{}\n", rest);
            const std::string bad = format("{}{}\n", error, rest);
            EXPECT_THAT(read(format("{0}{1}{0}", good, bad)), HasSubstr("row 2, column 1")) << bad;
            EXPECT_THAT(read(format("{1}{0}{0}", good, bad)), HasSubstr("row 1, column 1")) << bad;
        }
        EXPECT_THAT(read(format("{0};{0}\n1;2\n", error)), HasSubstr("row 1, column 1")) << error;
    }
    EXPECT_EQ(read("######\n# title\n######\n1\n#TODO more\n#2\n3\n"), "2: 1 3");
    EXPECT_EQ(read("#X;Y\n1;2\n########\n#NAMES follow\n3;4\n"), "2 × 2: 1 2 3 4");
}

TEST(TableRows, LoseTheirNames)
{
    for (const char *text :
         {",a,b\n3,1.5,2\n8,3,4\n", ",0,1\n7,1.5,2\n2,3,4\n", "\ta\tb\n5\t1.5\t2\n9\t3\t4\n",
          "\"\",\"a\",\"b\"\n\"Fiat, red\",1.5,2\n\"17\",3,4\n", "\"\";\"a\";\"b\"\n\"4\";1,5;2\n\"9\";3;4\n",
          "\"a\" \"b\"\n\"4\" 1.5 2\n\"2\" 3 4\n", "a b\n1 1.5 2\n2 3 4\n", "a,b\n3,1.5,2\n8,3,4\n",
          "     a  b\n4  1.5  2\n7  3.0  4\n", ",a,b\n2024-05-01 10:00,1.5,2\n2024-05-02 10:00,3,4\n",
          ",,a,b\n0,5,1.5,2\n0,6,3,4\n", ",Unnamed: 0,a,b\n0,3,1.5,2\n1,8,3,4\n"})
        EXPECT_THAT(read(text), StartsWith("2 × 2: 1.5 2 3 4; left out the first")) << text;
    EXPECT_THAT(read(",a\n0,1\n2,3\n", "float", {2}), StartsWith("2: 1 3; left out the first"));
    EXPECT_THAT(read("id,a\n1,5.5\n2,6\n"), StartsWith("2 × 2: 1 5.5 2 6"));
    for (const char *text : {"id,a\n,mm\n1,5.5\n2,6\n", ",size\nid,a\n1,5.5\n2,6\n"})
        EXPECT_THAT(read(text), StartsWith("2 × 2: 1 5.5 2 6")) << text;
    EXPECT_THAT(read("Two points\n1 5 7\n2 6 8\n"), HasSubstr("names the rows; give a shape to keep it"));
    EXPECT_THAT(read("Two points\n1 5 7\n2 6 8\n", "float", {2, 3}), StartsWith("2 × 3: 1 5 7 2 6 8"));
    EXPECT_THAT(read("Results\n1;5\n2;6\n"), StartsWith("2 × 2: 1 5 2 6"));
    EXPECT_THAT(read(",a,b\n0,1,2\n1,,\n"), HasSubstr("row 3"));
}

TEST(TableRows, TakeHexadecimalBits)
{
    EXPECT_EQ(read("0xffffffff 0x7fffffff", "int"), "2: -1 2147483647");
    EXPECT_THAT(read("0x1ffffffff", "int"), HasSubstr("does not fit"));
}

} // namespace
} // namespace kernelpad::test
