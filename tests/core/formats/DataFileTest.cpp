#include "core/formats/DataFile.h"
#include "core/formats/NpyReader.h"
#include "core/model/Comparison.h"
#include "tests/support/Support.h"

#include <QProcess>
#include <gmock/gmock.h>

#include <fstream>
#include <random>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class DataFiles : public testing::Test
{
protected:
    static DataRequest requestFor(const std::string &type, const Shape &shape = {})
    {
        return {ElementType::builtIn(type).value(), shape, [](std::uint64_t) {}};
    }

    /// Runs Python with NumPy in the scratch folder, and returns what it prints.
    std::string numpy(const QString &script) const
    {
        QProcess python;
        python.setWorkingDirectory(QString::fromStdString(scratch.path()));
        python.start("/usr/bin/python3", {"-c", "import numpy as np\n" + script});
        EXPECT_TRUE(python.waitForFinished(60000) && python.exitCode() == 0)
            << python.readAllStandardError().toStdString();
        return python.readAllStandardOutput().toStdString();
    }

    /// The shape, the cells and the notes, or the error.
    std::string read(const std::string &name, const std::string &type) const
    {
        return describeFile(scratch.path(name + ".npy"), ElementType::builtIn(type).value());
    }

    Scratch scratch;
    /// As `struct { char tag; float3 p; long n; }` is laid out.
    const ElementType record{"S",
                             48,
                             {{"tag", ScalarType::Char, 0},
                              {"p.x", ScalarType::Float, 16},
                              {"p.y", ScalarType::Float, 20},
                              {"p.z", ScalarType::Float, 24},
                              {"n", ScalarType::Long, 32}},
                             true};
};

TEST_F(DataFiles, ReadWhatNumPyWrites)
{
    numpy(R"(
a = np.arange(6).reshape(2, 3)
for version in (1, 2, 3):
    with open(f'v{version}.npy', 'wb') as file:
        np.lib.format.write_array(file, a.astype('f4'), (version, 0))
np.save('big', a.astype('>i2'))
np.save('fortran', np.asfortranarray(a.astype('>f8')))
np.save('cube', np.asfortranarray(np.arange(12).reshape(2, 2, 3)))
np.save('record', np.array([(1, [2, 3], (4,))], np.dtype([('c', 'i1'), ('p', '<f4', 2), ('q', [('n', '>u8')])], align=True)))
np.save('complex', np.array([1 + 2j, 3 + 4j], 'c8'))
np.save('flags', np.array([True, False]))
np.save('one', np.float16(1.5))
np.save('tenths', np.array([0.1, 0.5, np.nan]))
np.save('words', np.array(['a']))
np.save('empty', np.zeros((0, 3)))
)");
    for (const auto *name : {"v1", "v2", "v3", "big", "fortran"})
        EXPECT_EQ(read(name, "float"), "2 × 3: 0 1 2 3 4 5") << name;
    EXPECT_EQ(read("v1", "float3"), "2: 0 1 2 3 4 5");
    EXPECT_EQ(read("cube", "uchar3"), "2 × 2: 0 1 2 3 4 5 6 7 8 9 10 11");
    EXPECT_EQ(read("record", "int4"), "1: 1 2 3 4");
    EXPECT_EQ(read("complex", "float2"), "2: 1 2 3 4");
    EXPECT_EQ(read("flags", "int"), "2: 1 0");
    EXPECT_EQ(read("one", "half"), "1: 1.5");
    EXPECT_EQ(read("tenths", "float"), "3: 0.1 0.5 nan; 1 of 3 values lost precision as float");
    EXPECT_THAT(read("tenths", "int"), HasSubstr("element [0]: 0.1 is not a whole number"));
    EXPECT_THAT(read("v1", "float4"), HasSubstr("6 values given, but each float4 takes 4"));
    EXPECT_THAT(read("words", "int"), HasSubstr("NumPy's type '<U1'"));
    EXPECT_THAT(read("empty", "int"), HasSubstr("no numbers"));
    scratch.write("cut.npy", scratch.read("v1.npy").substr(0, 140));
    EXPECT_THAT(read("cut", "float"), HasSubstr("cut off: its shape 2 × 3 needs 24 bytes, and it has 12"));

    const std::string intact = scratch.read("record.npy");
    std::mt19937 random(6);
    for (int round = 0; round < 20000; ++round) {
        std::string damaged = intact.substr(0, round % 10 ? intact.size() : 1 + random() % intact.size());
        for (int change = 0; change <= round % 3; ++change)
            damaged[random() % damaged.size()] =
                round % 2 ? intact[random() % intact.size()] : static_cast<char>(random());
        const Outcome outcome = attempt([&] { readNpy(damaged, requestFor("float2")); });
        ASSERT_TRUE(outcome.ok() || outcome.status == Status::BadInput) << outcome.message;
    }
}

TEST_F(DataFiles, AreWrittenAsNumPyReadsThem)
{
    const Buffer buffer = readDataFile(scratch.write("in.txt", "1 2 3\n4 5 -6"), requestFor("short3")).buffer;
    for (const auto *name : {"out.npy", "out.csv", "out.bin"})
        writeDataFile(scratch.path(name), buffer);
    EXPECT_EQ(numpy("a = np.load('out.npy')\n"
                    "print(a.dtype, a.tolist(), (a == np.loadtxt('out.csv', delimiter=',')).all(), a.tobytes() == "
                    "open('out.bin', 'rb').read())"),
              "int16 [[1, 2, 3], [4, 5, -6]] True True\n");
}

TEST_F(DataFiles, MatchAStructsFieldsByName)
{
    numpy(R"(
np.save('turned', np.array([(7, [1, 2, 3, 99], 4, 5)], [('n', '>i4'), ('p', 'f8', 4), ('tag', 'u1'), ('more', 'f2')]))
np.save('others', np.array([(1, 2, 3, 4, 5)], 'i1,f4,f4,f4,i8'))
np.save('plain', np.arange(10).reshape(2, 5))
np.save('nested', np.array([(1, (4, 3, 2, 0), 5)], [('tag', 'i1'), ('p', [('z', 'f4'), ('y', 'f4'), (('s0', 'x'), 'f4'), ('padding0', 'f4')]), ('n', 'i8')]))
)");
    EXPECT_EQ(describeFile(scratch.path("turned.npy"), record),
              "1: 4 1 2 3 7; S has no place for 'more', the end of 'p'");
    EXPECT_EQ(describeFile(scratch.path("others.npy"), record),
              "1: 1 2 3 4 5; its fields were taken in order, since they have no 'tag'");
    EXPECT_EQ(describeFile(scratch.path("nested.npy"), record), "1: 1 2 3 4 5; S has no place for 'p.padding0'");
    EXPECT_EQ(describeFile(scratch.path("plain.npy"), record), "2: 0 1 2 3 4 5 6 7 8 9");
    EXPECT_EQ(describeFile(scratch.write("a.csv", "n;p.z;p.y;p.x;tag\n1;2,5;3;4;5"), record), "1: 5 4 3 2.5 1");
    EXPECT_THAT(describeFile(scratch.write("b.csv", "a,b,c,d,e\n1,2,3,4,5"), record),
                HasSubstr("the header does not name the fields of S"));
    EXPECT_THAT(describeFile(scratch.write("c.csv", "1,2,3,4,5\n300,2,3,4,5"), record),
                HasSubstr("row 2, column 1: 300 does not fit in char"));

    EXPECT_THAT(describeFile(scratch.write("d.csv", "1,2\n3,4\n5,6\n7,8\n9,0"), record),
                HasSubstr("its rows have 2 columns, and S has 5 fields"));

    const Buffer buffer = readDataFile(scratch.path("plain.npy"), {record, {}, [](std::uint64_t) {}}).buffer;
    for (const auto *name : {"out.npy", "out.csv"})
        writeDataFile(scratch.path(name), buffer);
    EXPECT_EQ(numpy("a = np.load('out.npy')\nprint(a.dtype.names, a.itemsize, a['p'][1].tolist(), a['n'].tolist())"),
              "('tag', 'p', 'n') 21 [6.0, 7.0, 8.0] [4, 9]\n");
    EXPECT_EQ(scratch.read("out.csv"), "tag,p.x,p.y,p.z,n\n0,1,2,3,4\n5,6,7,8,9\n");

    scratch.write("dump.bin", {reinterpret_cast<const char *>(buffer.bytes->data()), buffer.bytes->size()});
    EXPECT_EQ(describeFile(scratch.path("dump.bin"), record),
              "2: 0 1 2 3 4 5 6 7 8 9; read with the padding of S, at 48 bytes each");
}

TEST_F(DataFiles, ThatAreLargeArePreviewedAndCanBeStopped)
{
    numpy(R"(
a = np.arange(2100 * 2000, dtype='f4').reshape(2100, 2000)
np.save('plain', a)
np.save('turned', np.asfortranarray(a.astype('>i4')))
a[1500, 7] = a[2000, 0] = 0.5
np.save('halves', a)
)");
    const Cell last{2100 * 2000 - 2};
    std::vector<Buffer> buffers;
    for (const auto *name : {"plain.npy", "turned.npy"}) {
        DataRequest request = requestFor("float");
        std::optional<Number> previewed;
        request.preview = [&](const BufferPreview &preview) { previewed = preview.at(last); };
        buffers.push_back(readDataFile(scratch.path(name), request).buffer);
        EXPECT_EQ(previewed, Number(double(last.element))) << name;
        EXPECT_EQ(buffers.back().at(last), previewed);
    }
    EXPECT_TRUE(std::ranges::equal(buffers[0].bytes->span(), buffers[1].bytes->span()));
    EXPECT_THAT(read("halves", "int"), HasSubstr("element [3000007]: 0.5 is not a whole number"));

    std::stop_source stop;
    DataRequest request = requestFor("double");
    request.stop = stop.get_token();
    request.progress = [&](double) { stop.request_stop(); };
    EXPECT_EQ(attempt([&] { readDataFile(scratch.path("plain.npy"), request); }).status, Status::Cancelled);
    EXPECT_EQ(attempt([&] { writeDataFile(scratch.path("plain.npy"), buffers[1], stop.get_token()); }).status,
              Status::Cancelled);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 3);

    request = requestFor("float");
    request.preview = [&](const BufferPreview &) { std::ofstream(scratch.path("plain.npy"), std::ios::app) << "more"; };
    EXPECT_THAT(errorOf([&] { readDataFile(scratch.path("plain.npy"), request); }),
                HasSubstr("it changed while it was read"));
}

TEST_F(DataFiles, ReadBackBitForBit)
{
    std::mt19937_64 random(7);
    for (int round = 0; round < 600; ++round) {
        const ElementType type = round % 12 == 11 ? record
                                                  : ElementType::of(static_cast<ScalarType>(round % 12),
                                                                    std::array{1, 1, 2, 3, 4, 16}.at(random() % 6));
        const Shape shape = random() % 2 ? Shape{1 + random() % 5} : Shape{1 + random() % 3, 1 + random() % 3};
        const Buffer original = randomBuffer(type, shape, random());
        const auto path = scratch.path(std::array{"x.csv", "x.tsv", "x.txt", "x.npy", "x.bin"}.at(round % 5));
        const bool losesNans = !writeDataFile(path, original).empty();
        const LoadedData back = readDataFile(path, {type, round % 5 == 3 ? Shape() : shape, [](std::uint64_t) {}});
        ASSERT_EQ(cellsOf(back.buffer), cellsOf(original)) << type.name << path;
        ASSERT_EQ(back.buffer.shape, shape);
        ASSERT_THAT(back.notes, testing::IsEmpty()) << cellsOf(original);
        ASSERT_EQ(changedCells(original, back.buffer).count > 0, losesNans) << type.name << path;
        ASSERT_TRUE(round % 5 < 3 || !losesNans);
    }
}

} // namespace
} // namespace kernelpad::test
