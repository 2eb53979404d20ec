#include "core/formats/DataFile.h"
#include "core/formats/NpyReader.h"
#include "tests/support/Support.h"

#include <QProcess>
#include <gmock/gmock.h>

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
        std::string result;
        const std::string error = errorOf([&] {
            const LoadedData data = readDataFile(scratch.path(name + ".npy"), requestFor(type));
            result = format("{}: {}{}", formatShape(data.buffer.shape), cellsOf(data.buffer),
                            data.notes.empty() ? "" : "; " + data.notes[0]);
        });
        return result + error;
    }

    Scratch scratch;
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

TEST_F(DataFiles, ReadBackBitForBit)
{
    std::mt19937_64 random(7);
    for (int round = 0; round < 330; ++round) {
        const ElementType type =
            ElementType::of(static_cast<ScalarType>(round % 11), std::array{1, 1, 2, 3, 4, 16}.at(random() % 6));
        const Shape shape = round % 2 ? Shape{1 + random() % 5} : Shape{1 + random() % 3, 1 + random() % 3};
        const auto bytes = std::make_shared<Bytes>(productOf(shape) * type.size);
        std::generate_n(bytes->data(), bytes->size(), [&] { return static_cast<std::byte>(random()); });
        const Buffer original{type, shape, bytes};
        const auto path = scratch.path(std::array{"x.csv", "x.tsv", "x.txt", "x.npy", "x.bin"}.at(round % 5));
        writeDataFile(path, original);
        // A cell's text is the shortest that tells its bits from all others.
        ASSERT_EQ(cellsOf(readDataFile(path, requestFor(type.name)).buffer), cellsOf(original)) << type.name << path;
    }
}

} // namespace
} // namespace kernelpad::test
