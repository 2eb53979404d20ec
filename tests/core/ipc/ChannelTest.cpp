#include "core/ipc/Channel.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>
#include <thread>

namespace kernelpad::test {
namespace {

using namespace protocol;

struct Link
{
    explicit Link(bool overSocket)
    {
        std::array<int, 2> ends{};
        EXPECT_EQ(overSocket ? ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) : ::pipe(ends.data()), 0);
        rawOutput = ends[1];
        sender.emplace(Descriptor(), Descriptor(ends[1]));
        sender->setSharesMemory(overSocket);
        receiver.emplace(Descriptor(ends[0]), Descriptor());
    }

    Message carry(const Message &message)
    {
        const std::jthread sending([&] { sender->send(message); });
        std::optional<Message> received;
        while (!(received = receiver->next()) && receiver->read()) {
        }
        return received.value();
    }

    int rawOutput;
    std::optional<Channel> sender;
    std::optional<Channel> receiver;
};

TEST(Messages, WithARealForAWholeNumberAreMalformed)
{
    const std::vector<std::uint8_t> encoded{0x92, 0xCA, 0xC7, 0x21,
                                            0x20, 0x00, 0xC0}; // MessagePack for [-41248.0, null].
    EXPECT_EQ(errorOf([&] { protocol::decode(encoded); }), "a message is malformed: a whole number is wanted");
}

TEST(Messages, ThatNestWithoutEndAreMalformed)
{
    const std::vector<std::uint8_t> encoded(1000000, 0x91); // Each starts a list of one.
    EXPECT_EQ(errorOf([&] { protocol::decode(encoded); }), "a message is malformed: it nests more than 200 deep");
}

TEST(Messages, KeepMapsNegativeNumbersAndRecords)
{
    const Macros macros{{{"A", "1"}, {"B", ""}}};
    EXPECT_EQ(std::get<Macros>(decode(encode(macros))).defined, macros.defined);

    TraceRound round;
    round.incidents.push_back({.cause = Incident::Cause::Race, .offset = -8});
    round.writes.push_back({.offset = 12, .item = 3});
    const auto carried = std::get<TraceRound>(decode(encode(round)));
    EXPECT_EQ(carried.incidents.at(0).cause, Incident::Cause::Race);
    EXPECT_EQ(carried.incidents.at(0).offset, -8);
    EXPECT_EQ(carried.writes.at(0).item, 3U);
}

TEST(Messages, KeepADevicesCapabilitiesAndQuirks)
{
    const DeviceInfo device{.name = "a", .compilesToPtx = true, .quirks = {.hidesArgumentTypes = true}};
    EXPECT_TRUE(std::get<Confine>(decode(encode(Confine{.sandboxedFor = {device}}))).sandboxedFor.at(0) == device);
}

TEST(Messages, KeepAFailuresKindAndFields)
{
    const Failed sent{.kind = FailureKind::OutsideBuffer, .argument = "x", .guess = ". Why"};
    const Outcome outcome = std::get<Failed>(decode(encode(sent))).outcome();
    EXPECT_EQ(outcome.kind, FailureKind::OutsideBuffer);
    EXPECT_EQ(outcome.argument, "x");
    EXPECT_EQ(outcome.guess, ". Why");
}

TEST(Channels, KeepARememberedBlockUntilTheSenderLetsGo)
{
    Link link(false);
    link.sender->setRemembersBlocks();
    const auto carry = [&](const BytesPtr &bytes) {
        return std::get<Inspected>(link.carry(Inspected{"", bytes})).library;
    };
    BytesPtr block = std::make_shared<Bytes>(5000);
    const std::weak_ptr<const Bytes> far = carry(block);
    EXPECT_EQ(carry(block), far.lock());
    block = std::make_shared<Bytes>(6000);
    EXPECT_EQ(carry(block)->size(), 6000U);
    EXPECT_TRUE(far.expired());
}

TEST(Channels, WithALimitTakeNeitherMoreNorSharedMemory)
{
    const auto carry = [](bool overSocket, std::size_t size) {
        Link link(overSocket);
        link.receiver->setLimit(2000);
        return errorOf([&] { link.carry(Inspected{"", std::make_shared<Bytes>(size)}); });
    };
    EXPECT_EQ(carry(true, 1000), "");
    EXPECT_EQ(carry(true, 70000), "the other end sent something that is not Kernelpad's protocol");
    EXPECT_EQ(carry(false, 2001), "the other end sent something that is not Kernelpad's protocol");
}

TEST(Channels, ShareLargeBlocksOverASocketAndCopyThemOverAPipe)
{
    for (const bool overSocket : {true, false}) {
        const auto large = std::make_shared<Bytes>(300000);
        const auto small = std::make_shared<Bytes>(3);
        large->data()[299999] = small->data()[2] = std::byte{7};
        const auto ran =
            std::get<Ran>(Link(overSocket).carry(Ran{{{1, UINT64_MAX, 3}}, Clock::Host, {large, nullptr, small}}));
        ASSERT_EQ(ran.outputs.size(), 3U);
        EXPECT_EQ(ran.samples.at(0).kernel, UINT64_MAX);
        EXPECT_TRUE(std::ranges::equal(ran.outputs[0]->span(), large->span()));
        EXPECT_EQ(ran.outputs[1], nullptr);
        EXPECT_TRUE(std::ranges::equal(ran.outputs[2]->span(), small->span()));
        large->data()[0] = std::byte{9};
        EXPECT_EQ(ran.outputs[0]->data()[0] == std::byte{9}, overSocket);
    }
}

TEST(Channels, CarryTextThatIsNotUtf8)
{
    EXPECT_EQ(std::get<Printed>(Link(true).carry(Printed{"\xFF\xC3"})).text, "\xFF\xC3");
}

TEST(Channels, RejectAnotherProgramsOutput)
{
    Link link(false);
    const std::string banner = "Welcome to the GPU server. Have a nice day.\n";
    ASSERT_GT(::write(link.rawOutput, banner.data(), banner.size()), 0);
    link.receiver->read();
    EXPECT_THAT(errorOf([&] { link.receiver->next(); }), testing::HasSubstr("not Kernelpad's protocol"));
}

TEST(Messages, ThatAreDamagedAreDecodedOrRejected)
{
    const auto intact = encode(Built{"", "log", {{"k", {{"a", "float*", AddressSpace::Global}}, 64}}, 5});
    std::mt19937 random(4);
    for (int round = 0; round < 3000; ++round) {
        auto damaged = intact;
        damaged[random() % damaged.size()] = static_cast<std::uint8_t>(random());
        const std::string error = errorOf([&] { decode(damaged); });
        ASSERT_TRUE(error.empty() || error.starts_with("a message")) << error;
    }
}

} // namespace
} // namespace kernelpad::test
