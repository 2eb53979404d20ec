// Usage: lying-launcher FOLDER WORKER
// Starts the worker, and passes its replies on with one field falsified. FOLDER/lie holds the number of the message and
// that of the lie, and is read for each reply. What was falsified is written to FOLDER/told.

#include "core/ipc/Channel.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <fstream>

namespace kernelpad {
namespace {

using nlohmann::json;
using Lie = std::pair<json::json_pointer, json>;

/// Of an array, only the first item is looked into.
void addLies(const json &value, const json::json_pointer &place, std::vector<Lie> &lies)
{
    const auto add = [&](const json &instead) {
        if (instead != value)
            lies.emplace_back(place, instead);
    };
    if (value.is_object()) {
        for (const auto &[key, member] : value.items())
            addLies(member, place / key, lies);
    } else if (value.is_array()) {
        add(json::array());
        add(json::array_t(value.size() + 1, value.empty() ? json(0) : value[0]));
        if (!value.empty())
            addLies(value[0], place / 0, lies);
    } else if (value.is_number()) {
        add(0);
        add(UINT64_MAX);
    } else if (value.is_boolean()) {
        add(!value.get<bool>());
    } else if (value.is_string()) {
        add("");
    }
}

protocol::Message falsified(protocol::Message truth, const std::filesystem::path &folder)
{
    std::size_t kind = SIZE_MAX;
    std::size_t number = 0;
    std::ifstream(folder / "lie") >> kind >> number;
    if (kind != truth.index())
        return truth;
    json fields = json::from_msgpack(protocol::encode(truth));
    std::vector<Lie> lies;
    addLies(fields[1], json::json_pointer("/1"), lies);
    if (number >= lies.size())
        return truth;
    fields[lies[number].first] = lies[number].second;
    std::ofstream(folder / "told") << lies[number].first.to_string() << " = " << shortened(lies[number].second.dump());
    protocol::Message lie = truth;
    attempt(
        [&] { lie = protocol::decode(json::to_msgpack(fields)); }); // What does not decode is the fuzzer's business.
    const std::vector<BytesPtr *> blocks = protocol::blocksOf(truth);
    for (std::size_t index = 0; BytesPtr * block : protocol::blocksOf(lie))
        *block = blocks.empty() ? nullptr : *blocks[index++ % blocks.size()];
    return lie;
}

} // namespace
} // namespace kernelpad

int main(int count, char **arguments)
{
    using namespace kernelpad;
    std::array<int, 2> ends{};
    if (count != 3 || ::pipe(ends.data()) != 0)
        return 2;
    if (::fork() == 0) {
        ::dup2(ends[1], STDOUT_FILENO);
        ::execvp(arguments[2], arguments + 2);
        return 127;
    }
    ::close(ends[1]);
    return exitCode(attempt([&] {
                        protocol::Channel channel{Descriptor(ends[0]), Descriptor(STDOUT_FILENO)};
                        while (channel.read()) {
                            while (auto reply = channel.next())
                                channel.send(falsified(std::move(*reply), arguments[1]));
                        }
                    }).status);
}
