#pragma once

#include <nlohmann/json_fwd.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <vector>

// Converts between C++ values and MessagePack. One overload of transfer() serves both directions for each type, so that
// a struct's fields are listed once. The JSON library is used only behind Node, because its own conversions are
// slow to compile for each type.

namespace kernelpad::protocol::wire {

/// A place in a message that is being read or written. Reading throws if the place holds something of another type.
class Node
{
public:
    Node(nlohmann::json &value, bool isReading)
        : m_value(&value)
        , m_isReading(isReading)
    {}

    bool isReading() const { return m_isReading; }

    Node member(const char *name) const;
    /// Treats the place as a list, and returns its length. `length` counts only when writing.
    std::size_t list(std::size_t length) const;
    Node item(std::size_t index) const;

    /// Each of these writes its argument and returns it, or else returns what it reads.
    bool boolean(bool value) const;
    /// A negative number is held as its two's complement.
    std::uint64_t integer(std::uint64_t value, bool isSigned) const;
    double real(double value) const;
    const std::string &text(const std::string &value) const;
    std::span<const std::byte> binary(std::span<const std::byte> value) const;

private:
    nlohmann::json *m_value;
    bool m_isReading;
};

/// Encodes what `fill` writes into the node.
std::vector<std::uint8_t> write(const std::function<void(Node)> &fill);
/// Decodes the bytes, and gives them to `take`. Throws if they are malformed, or are not what `take` expects.
void read(std::span<const std::uint8_t> encoded, const std::function<void(Node)> &take);

// None of these changes `value` while writing.

void transfer(Node node, bool &value);
void transfer(Node node, double &value);
void transfer(Node node, std::string &value);

template<std::integral Integer>
void transfer(Node node, Integer &value)
{
    const std::uint64_t number = node.integer(static_cast<std::uint64_t>(value), std::is_signed_v<Integer>);
    if (node.isReading())
        value = static_cast<Integer>(number);
}

/// Any number is accepted, so the receiver must validate it. transferOneOf() needs no such care.
template<typename Enum>
requires std::is_enum_v<Enum>
void transfer(Node node, Enum &value)
{
    auto number = static_cast<std::underlying_type_t<Enum>>(value);
    transfer(node, number);
    if (node.isReading())
        value = static_cast<Enum>(number);
}

/// Sends a value as its position in `allowed`. Any other value, or position, becomes the first.
template<typename Enum>
void transferOneOf(Node node, Enum &value, std::initializer_list<Enum> allowed)
{
    std::uint64_t position = std::find(allowed.begin(), allowed.end(), value) - allowed.begin();
    position %= allowed.size();
    transfer(node, position);
    if (node.isReading())
        value = std::data(allowed)[position < allowed.size() ? position : 0];
}

template<typename Item>
void transfer(Node node, std::vector<Item> &items)
{
    if (node.isReading())
        items.clear();
    // The list grows one valid item at a time, so that a long run of nulls cannot make it huge.
    for (std::size_t index = 0, length = node.list(items.size()); index < length; ++index)
        transfer(node.item(index), node.isReading() ? items.emplace_back() : items[index]);
}

template<typename Item, std::size_t Size>
void transfer(Node node, std::array<Item, Size> &items)
{
    for (std::size_t index = 0, length = std::min(Size, node.list(Size)); index < length; ++index)
        transfer(node.item(index), items[index]);
}

/// A map travels as a list of its keys and values in turn.
template<typename Key, typename Mapped>
void transfer(Node node, std::map<Key, Mapped> &map)
{
    const std::size_t length = node.list(2 * map.size());
    auto entry = map.begin();
    for (std::size_t index = 0; index < length; index += 2) {
        Key key = node.isReading() ? Key() : entry->first;
        transfer(node.item(index), key);
        transfer(node.item(index + 1), node.isReading() ? map[key] : (entry++)->second);
    }
}

/// Sends a long list of plain numbers as it lies in memory.
template<typename Record>
requires std::has_unique_object_representations_v<Record>
void transferAsBytes(Node node, std::vector<Record> &records)
{
    const std::span<const std::byte> bytes = node.binary(std::as_bytes(std::span(records)));
    if (node.isReading()) {
        records.resize(bytes.size() / sizeof(Record));
        std::copy_n(bytes.data(), records.size() * sizeof(Record), reinterpret_cast<std::byte *>(records.data()));
    }
}

} // namespace kernelpad::protocol::wire
