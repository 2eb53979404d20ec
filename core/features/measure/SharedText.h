#pragma once

#include <memory>
#include <string>

namespace kernelpad {

/// Text that never changes, and is cheap to copy and to tell from another however long it is.
class SharedText
{
public:
    struct Hash
    {
        std::size_t operator()(const SharedText &text) const { return text.m_hash; }
    };

    explicit SharedText(std::string text = {})
        : m_text(std::make_shared<const std::string>(std::move(text)))
        , m_hash(std::hash<std::string>()(*m_text))
    {}

    const std::string &get() const { return *m_text; }

    bool operator==(const SharedText &other) const
    {
        return m_hash == other.m_hash && (m_text == other.m_text || *m_text == *other.m_text);
    }

private:
    std::shared_ptr<const std::string> m_text;
    std::size_t m_hash;
};

} // namespace kernelpad
