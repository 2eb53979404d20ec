#include "core/formats/DataFile.h"
#include "core/model/ImageFormat.h"
#include "tests/support/Support.h"

#include <QImage>
#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class Pictures : public testing::Test
{
protected:
    std::string read(const std::string &name, const ElementType &type, const Shape &shape = {}) const
    {
        return describeFile(scratch.path(name), type, shape);
    }

    std::string read(const std::string &name, const char *type, const Shape &shape = {}) const
    {
        return read(name, ElementType::builtIn(type).value(), shape);
    }

    /// The notes, or the error.
    std::string write(const std::string &name, const char *type, const Shape &shape, const std::string &values) const
    {
        const Buffer buffer = readDataFile(scratch.write("values.txt", values),
                                           {ElementType::builtIn(type).value(), shape, [](std::uint64_t) {}})
                                  .buffer;
        std::string notes;
        const std::string error = errorOf([&] { notes = join(writeDataFile(scratch.path(name), buffer), "; "); });
        return notes + error;
    }

    Scratch scratch;
};

TEST_F(Pictures, TakeTheChannelsThatTheTypeHas)
{
    QImage image(2, 1, QImage::Format_ARGB32);
    image.setPixel(0, 0, qRgba(255, 0, 51, 255));
    image.setPixel(1, 0, qRgba(10, 20, 30, 0));
    ASSERT_TRUE(image.save(QString::fromStdString(scratch.path("a.png"))));
    EXPECT_EQ(read("a.png", "uchar4"), "1 × 2: 255 0 51 255 10 20 30 0");
    EXPECT_EQ(read("a.png", "uchar"), "1 × 2 × 4: 255 0 51 255 10 20 30 0");
    EXPECT_EQ(read("a.png", "int", {6}), "6: 255 0 51 10 20 30; its transparency was left out");
    EXPECT_THAT(read("a.png", "uchar", {1, 2}), HasSubstr("1 × 2: 82 18; its colours were turned to grey"));
    EXPECT_THAT(read("a.png", "float3"), HasSubstr("1 × 2: 1 0 0.2 "));
    EXPECT_EQ(read("a.png", ImageFormat::parse("bgra unorm_int16").element()),
              "1 × 2: 13107 0 65535 65535 7710 5140 2570 0");
    EXPECT_THAT(read("a.png", "char4"), HasSubstr("row 1, column 1: 255 does not fit in char"));
    EXPECT_THAT(read("a.png", "uchar4", {2, 1}), HasSubstr("this picture's is [1, 2]"));
    EXPECT_THAT(read("a.png", "uchar4", {3}), HasSubstr("1 rows of 2 pixels, which is not the shape 3"));
    EXPECT_THAT(read("a.png", "uchar", {3, 1, 2}), HasSubstr("its channels come last"));
    EXPECT_THAT(read("a.png", "float8"), HasSubstr("a pixel has 1 to 4 channels"));
}

TEST_F(Pictures, OfTheNetpbmKindsKeepTheirLevels)
{
    scratch.write("plain.pgm", "P2\r\n# a comment\r\n3 1 # another\r\n15\r\n0 3 15\r\n");
    EXPECT_EQ(read("plain.pgm", "int"), "1 × 3: 0 3 15");
    EXPECT_EQ(read("plain.pgm", "float"), "1 × 3: 0 0.2 1");
    scratch.write("deep.ppm", "P6 1 1 65535\n\x01\x02\x00\x20\xFF\xFF"s);
    EXPECT_EQ(read("deep.ppm", "ushort3"), "1 × 1: 258 32 65535");
    scratch.write("high.pgm", "P2 2 2 9 1 2 3 10");
    EXPECT_THAT(read("high.pgm", "int"), HasSubstr("row 2, column 2: the level 10 is above the file's largest, 9"));
    scratch.write("huge.pgm", "P5 4000000000 4000000000 255\n");
    EXPECT_THAT(read("huge.pgm", "int"), HasSubstr("cut off"));
}

TEST_F(Pictures, ReadBackBitForBit)
{
    const std::vector<std::pair<std::string, std::string>> kinds{
        {"png", "uchar"},   {"png", "uchar3"},  {"png", "uchar4"}, {"png", "uchar2"}, {"png", "ushort"},
        {"png", "ushort3"}, {"png", "ushort4"}, {"bmp", "uchar"},  {"bmp", "uchar3"}, {"pgm", "uchar"},
        {"pgm", "ushort"},  {"ppm", "uchar3"},  {"ppm", "ushort3"}};
    std::mt19937 random(12);
    for (std::size_t round = 0; round < 10 * kinds.size(); ++round) {
        const auto &[ending, name] = kinds[round % kinds.size()];
        const Buffer original =
            randomBuffer(ElementType::builtIn(name).value(), {1 + random() % 9, 1 + random() % 9}, random());
        const auto path = scratch.path("x." + ending);
        ASSERT_THAT(writeDataFile(path, original), testing::IsEmpty());
        const Buffer back = readDataFile(path, {original.type, {}, [](std::uint64_t) {}}).buffer;
        ASSERT_EQ(back.shape, original.shape) << ending << " " << name;
        ASSERT_EQ(cellsOf(back), cellsOf(original)) << ending << " " << name;
    }
}

TEST_F(Pictures, SayWhatTheyCannotHold)
{
    EXPECT_EQ(write("a.png", "float", {1, 4}, "0.2 0.5 7 nan"),
              "2 values not between black (0) and white (1), and cut off; 1 value rounded to 256 levels");
    EXPECT_EQ(read("a.png", "uchar"), "1 × 4: 51 128 255 0");
    EXPECT_EQ(write("a.png", "int", {1, 2}, "3 1000"), "");
    EXPECT_EQ(read("a.png", "int"), "1 × 2: 3 1000");
    EXPECT_THAT(write("a.bmp", "int", {1, 2}, "3 1000"),
                HasSubstr("element [1] is 1000, and this kind of picture holds 0 to 255"));
    EXPECT_THAT(write("a.png", "int", {2}, "3 4"), HasSubstr("a picture needs the shape [height, width]"));
    EXPECT_THAT(write("a.bmp", "uchar4", {1, 1}, "1 2 3 4"), HasSubstr("the alpha channel was left out"));
    EXPECT_THAT(write("a.pgm", "uchar3", {1, 1}, "1 2 3"), HasSubstr("a PGM file is grey"));
    EXPECT_EQ(read("a.png", "int"), "1 × 2: 3 1000"); // A refusal leaves the old file.

    EXPECT_THAT(write("a.jpg", "uchar", {1, 2}, "200 200"), HasSubstr("JPEG changes the values"));
    EXPECT_EQ(read("a.jpg", "uchar"), "1 × 2: 200 200");
}

TEST_F(Pictures, ThatAreCutOffAreRefused)
{
    for (const std::string name : {"a.png", "a.jpg", "a.bmp", "a.ppm"}) {
        writeDataFile(scratch.path(name), randomBuffer(ElementType::of(ScalarType::UChar, 3), {40, 40}, 1));
        const std::string whole = scratch.read(name);
        scratch.write(name, whole.substr(0, whole.size() * 3 / 4));
        EXPECT_THAT(read(name, "uchar3"), HasSubstr("cut off")) << name;
    }
    scratch.write("text.png", "1, 2, 3");
    EXPECT_THAT(read("text.png", "int"), HasSubstr("it is not a PNG, JPEG, BMP, PGM or PPM picture"));
}

} // namespace
} // namespace kernelpad::test
