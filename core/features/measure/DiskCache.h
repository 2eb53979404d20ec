#pragma once

#include "core/base/Files.h"
#include "core/base/Outcome.h"

#include <nlohmann/json.hpp>

namespace kernelpad {

/// A value in the cache folder, under a key that covers all that the value depends on. A damaged value counts as
/// missing.
class DiskCache
{
public:
    DiskCache(std::string_view kind, std::string key)
        : m_path(cacheFolder() / kind / format("{:016x}.cbor", std::hash<std::string>()(key)))
        , m_key(std::move(key))
    {}

    /// Calls `use` if there is a value. `use` may throw if the value is malformed.
    void read(const std::function<void(const nlohmann::ordered_json &)> &use) const
    {
        attempt([&] {
            const auto stored = nlohmann::ordered_json::from_cbor(readFile(m_path, std::uint64_t{1} << 30));
            if (stored.at("key") == m_key)
                use(stored.at("value"));
        });
    }

    void write(nlohmann::ordered_json value) const
    {
        std::error_code error;
        std::filesystem::create_directories(m_path.parent_path(), error);
        std::string bytes;
        nlohmann::ordered_json::to_cbor({{"key", m_key}, {"value", std::move(value)}}, bytes);
        StagedFile(m_path, bytes).commit();
    }

    void forget() const
    {
        std::error_code error;
        std::filesystem::remove(m_path, error);
    }

private:
    std::filesystem::path m_path;
    std::string m_key;
};

} // namespace kernelpad
