#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace kernelpad {

/// Values by name, in the order that the user gave them.
template<typename T>
class NamedList
{
public:
    using Entry = std::pair<std::string, T>;

    const T *find(std::string_view name) const
    {
        const auto found = std::ranges::find(m_entries, name, &Entry::first);
        return found == m_entries.end() ? nullptr : &found->second;
    }

    /// Adds the name at the end if it is new, which moves the other values.
    T &operator[](const std::string &name)
    {
        const auto found = std::ranges::find(m_entries, name, &Entry::first);
        return found == m_entries.end() ? m_entries.emplace_back(name, T()).second : found->second;
    }

    void erase(const std::string &name)
    {
        std::erase_if(m_entries, [&](const Entry &entry) { return entry.first == name; });
    }

    std::vector<std::string> names() const
    {
        std::vector<std::string> result;
        result.reserve(m_entries.size());
        for (const Entry &entry : m_entries)
            result.push_back(entry.first);
        return result;
    }

    bool empty() const { return m_entries.empty(); }
    std::size_t size() const { return m_entries.size(); }
    auto begin() { return m_entries.begin(); }
    auto end() { return m_entries.end(); }
    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }
    bool operator==(const NamedList &) const = default;

private:
    std::vector<Entry> m_entries;
};

} // namespace kernelpad
