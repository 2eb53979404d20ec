#include "core/formats/DataFile.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

/// "2 × 3: 1 2 …", or the error.
std::string loaded(const std::string &contents, const char *type = "float", const Shape &shape = {},
                   const char *name = "data.csv")
{
    const Scratch scratch;
    std::string result;
    const std::string error = errorOf([&] {
        const Buffer buffer = readDataFile(scratch.write(name, contents),
                                           {ElementType::builtIn(type).value(), shape, [](std::uint64_t) {}})
                                  .buffer;
        result = formatShape(buffer.shape) + ": " + cellsOf(buffer);
    });
    return result + error;
}

TEST(TextTables, GiveTheSameNumbersHoweverTheyWereSaved)
{
    for (const std::string &text : {
             "1.5,2,-3\n4,0.25,1000\n"s,
             "\xEF\xBB\xBF"s + "1.5, 2, -3\r\n4, 0.25, 1e3",
             "1,5;2;-3\r4;0,25;1.000\r"s,
             "1,5\t2\t-3\n4\t0,25\t1000\n"s,
             "  1.5   2  -3\n  4   .25  0x3E8\n"s,
             "1,5 2 -3\n4 0,25 1000\n"s,
             "\"1.5\",\"2\",\"-3\"\n\"4\",\"0.25\",\"1,000\"\n"s,
             "\"1,5\",2,-3\n4,\"0,25\",1000\n"s,
             "Run 3, second try\n,,\nx,y,z\n# units\n1.5,2,-3,\n\n4,+0.25,1000,\n"s,
             "sep=;\na;b;c\n1.5;02;\u22123\n4;0.25;1\u00A0000\n"s,
         }) {
        EXPECT_EQ(loaded(text), "2 × 3: 1.5 2 -3 4 0.25 1000") << text;
    }
    EXPECT_EQ(loaded("Gr\xF6\xDF"
                     "e;\xB5s\n1\xA0"
                     "234,5;2\n"),
              loaded("Größe;µs\n1\u00A0234,5;2\n"));
    EXPECT_EQ(loaded("\xFF\xFE"s + "1\0\t\0002\0"s), "2: 1 2");
    EXPECT_EQ(loaded("nan\n-Inf\nInfinity\n"), "3: nan -inf inf");
    EXPECT_EQ(loaded("18446744073709551615\n9007199254740993.0\n", "ulong"),
              "2: 18446744073709551615 9007199254740993");
    EXPECT_EQ(loaded("1,2,3\n4,5,6\n", "int3"), "2: 1 2 3 4 5 6");
}

TEST(TextTables, LetTheShapeSettleWhatACommaIs)
{
    EXPECT_EQ(loaded("1,5\n2,25\n"), "2 × 2: 1 5 2 25");
    EXPECT_EQ(loaded("1,5\n2,25\n", "float", {2}), "2: 1.5 2.25");
}

TEST(TextTables, NameTheRowColumnAndCause)
{
    EXPECT_THAT(loaded("# a\n1,2,3\n4,,6\n"), HasSubstr("row 3, column 2: the cell is empty"));
    EXPECT_THAT(loaded("1,2,3\n4,5\n"), HasSubstr("row 2, column 3: this row has 2 values, but row 1 has 3"));
    EXPECT_THAT(loaded("1 300\n", "uchar"), HasSubstr("row 1, column 2: 300 does not fit in uchar"));
    EXPECT_THAT(loaded("1\n1.5\n", "int"), HasSubstr("row 2, column 1: 1.5 is not a whole number"));
    EXPECT_THAT(loaded("l,2,3\n4,5,6\n"), HasSubstr("row 1, column 1: 'l' is not a number"));
    EXPECT_THAT(loaded("1,234\t2\n"),
                HasSubstr("row 1, column 1: the comma in '1,234' may mark decimals or thousands"));
    EXPECT_THAT(loaded("1,5;2.5\n"), HasSubstr("row 1, column 2: '2.5' does not go with the decimal comma"));
    EXPECT_THAT(loaded("1\n#N/A\n3\n"), HasSubstr("row 2, column 1"));
    EXPECT_THAT(loaded("\n\n"), HasSubstr("no numbers"));
    EXPECT_THAT(loaded("|\n"), HasSubstr("no numbers"));
    EXPECT_THAT(loaded("sep=:\n::\n"), HasSubstr("row 2 has separators but no values"));
    EXPECT_THAT(loaded("1 2 3", "float", {4}), HasSubstr("3 values given, but the shape 4 of float takes 4"));
}

TEST(TextTables, SayWhatTheyPassOverOrRunOn)
{
    const Scratch scratch;
    const auto read = [&](const char *text, const char *type = "float") {
        return describeFile(scratch.write("a.csv", text), ElementType::builtIn(type).value());
    };
    EXPECT_EQ(read(",0,1\n0,1.5,2.5\n1,3.5,4.5\n"),
              "2 × 2: 1.5 2.5 3.5 4.5; left out the first column, which names the rows");
    EXPECT_THAT(read("\"\",\"x\"\n\"1\",0.5\n\"2\",7\n"), HasSubstr("2: 0.5 7; left out the first column"));
    EXPECT_THAT(read(",2,3\n0,5,6\n"), HasSubstr("row 1, column 1: the cell is empty"));
    EXPECT_THAT(read("1 2 3\n4 5 6\n", "int2"), HasSubstr("its rows have 3 values, and each int2 takes 2"));
}

TEST(TextTables, StateALossOfPrecision)
{
    const auto noteFor = [](const std::string &text, const char *type = "float") {
        const Scratch scratch;
        const std::string result = describeFile(scratch.write("a.txt", text), ElementType::builtIn(type).value());
        return result.substr(std::min(result.find(';'), result.size()));
    };
    EXPECT_EQ(noteFor("0.1 0.30000000000000 1e10 1.000000014901161194e-01 0.54881352 nan 0x1p-3 -0"), "");
    EXPECT_EQ(
        noteFor("1 2\n3 0.123456789012\n"),
        "; values lost precision as float; the first is 0.123456789012 in row 2, column 2, which became 0.12345679");
    EXPECT_THAT(noteFor("16777217"), HasSubstr("became 16777216"));
    EXPECT_THAT(noteFor("1e-60"), HasSubstr("became 0"));
    EXPECT_THAT(noteFor("\"1,23456\";2", "half"), HasSubstr("lost precision as half"));
    EXPECT_EQ(noteFor("0.123456789012", "double"), "");
}

TEST(TextTables, GiveTheSameNumbersInAnyMixOfHabits)
{
    std::mt19937 random(13);
    const auto any = [&](const std::vector<std::string> &choices) { return choices[random() % choices.size()]; };
    for (int round = 0; round < 400; ++round) {
        const std::uint64_t rows = round == 0 ? 50000 : 2 + random() % 4;
        const std::uint64_t columns = 3 + random() % 3;
        const std::string separator = any({",", ", ", ";", "\t", " ", "   ", "|"});
        const std::string lineEnd = any({"\n", "\r\n", "\r"});
        const std::string quote = any({"", "", "\""});
        const bool hasCommas = separator[0] != ',' && random() % 2;
        std::string text = any({"", "\xEF\xBB\xBF"}) + any({"", "Results" + lineEnd, "# made today" + lineEnd});
        std::vector<std::string> cells;
        for (std::uint64_t index = 0; index < rows * columns; ++index) {
            const double value = (double(random() % 4000) - 2000) + (index == 0 || random() % 2 ? 0.25 : 0);
            cells.push_back(formatNumber(value));
            std::string cell = random() % 4 ? cells.back() : format("{:.6e}", value);
            std::ranges::replace(cell, '.', hasCommas ? ',' : '.');
            text.append(quote).append(cell).append(quote);
            text += (index + 1) % columns ? separator : any({"", "", separator}) + lineEnd + any({"", "", "", lineEnd});
        }
        ASSERT_TRUE(loaded(text) == format("{}: {}", formatShape({rows, columns}), join(cells, " ")))
            << text.substr(0, 400) << loaded(text).substr(0, 400);
    }
}

TEST(RawFiles, HoldPackedValues)
{
    EXPECT_EQ(loaded("\1\2\3\4\5\6", "uchar3", {}, "data.bin"), "2: 1 2 3 4 5 6");
    EXPECT_THAT(loaded("12345", "int", {}, "data.bin"), HasSubstr("5 bytes are not a whole number of int elements"));
}

} // namespace
} // namespace kernelpad::test
