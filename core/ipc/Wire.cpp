#include "core/ipc/Wire.h"

#include "core/base/Outcome.h"

#include <nlohmann/json.hpp>

namespace kernelpad::protocol::wire {

namespace {

using nlohmann::json;

[[noreturn]] void rejectAsMalformed(std::string_view cause)
{
    fail(Status::Crashed, "a message is malformed: {}", cause);
}

/// Builds a message's tree, to a bounded depth. The library parses by recursion, so a message that nests without end
/// would otherwise overrun the stack.
class ShallowTreeBuilder final : public json::json_sax_t
{
public:
    explicit ShallowTreeBuilder(json &root)
        : m_next(&root)
    {}

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t &) override { return add(value); }
    bool string(string_t &value) override { return add(std::move(value)); }
    bool binary(binary_t &value) override { return add(json::binary(std::move(value))); }
    bool start_object(std::size_t) override { return open(json::object()); }
    bool start_array(std::size_t) override { return open(json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t &name) override
    {
        m_next = &(*m_open.back())[name];
        return true;
    }

    bool parse_error(std::size_t, const std::string &, const json::exception &error) override
    {
        rejectAsMalformed(error.what());
    }

private:
    static constexpr std::size_t deepest = 200; ///< Each level of a nested struct takes two.

    bool add(json value)
    {
        if (!m_open.empty() && m_open.back()->is_array())
            m_next = &m_open.back()->emplace_back();
        *m_next = std::move(value);
        return true;
    }

    bool open(json container)
    {
        if (m_open.size() == deepest)
            rejectAsMalformed(i18n("it nests more than {} deep", deepest));
        add(std::move(container));
        m_open.push_back(m_next);
        return true;
    }

    bool close()
    {
        m_open.pop_back();
        return true;
    }

    std::vector<json *> m_open;
    json *m_next; ///< Where the latest value went, or where the next one goes after a key.
};

} // namespace

Node Node::member(const char *name) const
{
    return {m_isReading ? m_value->at(name) : (*m_value)[name], m_isReading};
}

std::size_t Node::list(std::size_t length) const
{
    if (!m_isReading)
        *m_value = json::array_t(length);
    return m_value->get_ref<const json::array_t &>().size();
}

Node Node::item(std::size_t index) const
{
    return {m_value->at(index), m_isReading};
}

bool Node::boolean(bool value) const
{
    if (!m_isReading)
        *m_value = value;
    return m_value->get<bool>();
}

std::uint64_t Node::integer(std::uint64_t value, bool isSigned) const
{
    if (!m_isReading)
        *m_value = isSigned ? json(static_cast<std::int64_t>(value)) : json(value);
    if (!m_value->is_number_integer()) // The library would cast a real unchecked.
        rejectAsMalformed(i18n("a whole number is wanted"));
    return m_value->get<std::uint64_t>();
}

double Node::real(double value) const
{
    if (!m_isReading)
        *m_value = value;
    return m_value->get<double>();
}

const std::string &Node::text(const std::string &value) const
{
    if (!m_isReading)
        *m_value = value;
    return m_value->get_ref<const std::string &>();
}

std::span<const std::byte> Node::binary(std::span<const std::byte> value) const
{
    if (!m_isReading) {
        const auto *bytes = reinterpret_cast<const std::uint8_t *>(value.data());
        *m_value = json::binary(std::vector<std::uint8_t>(bytes, bytes + value.size()));
    }
    const std::vector<std::uint8_t> &held = m_value->get_binary();
    return std::as_bytes(std::span(held));
}

std::vector<std::uint8_t> write(const std::function<void(Node)> &fill)
{
    json root;
    fill({root, false});
    // Not CBOR, whose tags and strings in pieces can nest without the parser being told.
    return json::to_msgpack(root);
}

void read(std::span<const std::uint8_t> encoded, const std::function<void(Node)> &take)
{
    try {
        json root;
        ShallowTreeBuilder builder(root);
        json::sax_parse(encoded.begin(), encoded.end(), &builder, json::input_format_t::msgpack);
        take({root, true});
    } catch (const json::exception &error) {
        rejectAsMalformed(error.what());
    }
}

void transfer(Node node, bool &value)
{
    if (const bool held = node.boolean(value); node.isReading())
        value = held;
}

void transfer(Node node, double &value)
{
    if (const double held = node.real(value); node.isReading())
        value = held;
}

void transfer(Node node, std::string &value)
{
    if (const std::string &held = node.text(value); node.isReading())
        value = held;
}

} // namespace kernelpad::protocol::wire
