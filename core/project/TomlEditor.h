#pragma once

#include <span>
#include <string>
#include <vector>

namespace kernelpad {

/// Changes single keys in valid TOML, and leaves every other byte as it is. Values are given as TOML spells them.
class TomlEditor
{
public:
    /// The keys from the top down, however the text spreads them over headings, dots and braces.
    using Path = std::vector<std::string>;

    explicit TomlEditor(std::string text);

    const std::string &text() const { return m_text; }
    bool has(const Path &path) const;
    bool isTable(const Path &path) const;
    /// The value's text. Empty unless the key stands before an equals sign.
    std::string valueAt(const Path &path) const;
    /// The length of an array; 0 for any other value.
    std::size_t lengthAt(const Path &path) const;

    /// A new key follows its sibling `after`, or comes first in its table if that is empty.
    void set(const Path &path, const std::string &value, const std::string &after = {});
    /// Replaces `count` elements of an array, from `first` on. The array must not be empty.
    void splice(const Path &path, std::size_t first, std::size_t count, std::span<const std::string> values);
    /// Removes a key and all the keys below it. Comments stay.
    void remove(const Path &path);
    void removeIfEmpty(const Path &table);
    /// Renames a key at the top level.
    void rename(const std::string &from, const std::string &to);

private:
    struct Span
    {
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    static constexpr std::size_t top = -1;

    struct Item
    {
        enum class Kind { Pair, Heading, ArrayHeading };

        Kind kind = Kind::Pair;
        Path path;
        std::size_t holder = top; ///< The heading above a pair, or the pair whose braces it is in.
        Span whole;
        Span firstKey;
        Span value;
        std::vector<Span> elements;
    };

    void scan();
    void scanKeys(std::size_t &at, Item &item) const;
    void scanPair(std::size_t &at, std::size_t holder);
    void scanValue(std::size_t &at, std::size_t owner);

    const Item *pairAt(const Path &path) const;
    bool isInBraces(const Item &item) const;
    void replace(Span span, std::string_view text);
    void replaceValue(Span span, const std::string &value);
    void insert(const Path &path, const std::string &value, const std::string &after);
    void eraseLine(Span span);
    void eraseMember(Span span);

    std::string m_text;
    std::string m_lineEnd;
    std::vector<Item> m_items; ///< The items, in the order in which they begin in the text.
};

} // namespace kernelpad
