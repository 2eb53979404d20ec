#pragma once

#include "core/model/CaptureFiles.h"

#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace kernelpad::capture {

/// What a program was built from.
struct Origin
{
    std::string source;
    std::string options;
    std::map<std::filesystem::path, std::string> headers;
    std::string obstacle; ///< Why there is no source, if that is known.

    /// Equal for programs that were built from the same.
    std::string identity() const;
};

/// One distinct kernel, which is a name together with an Origin.
struct RecordedKernel
{
    std::string name;
    Origin origin;
    std::filesystem::path folder;
    Tally *tally = nullptr;
    bool isChosen = false;
};

/// The folder that Kernelpad has made for this run. Every failure throws.
class Recording
{
public:
    explicit Recording(std::filesystem::path folder);

    RecordedKernel add(std::string name, Origin origin) const;
    bool wants(const RecordedKernel &kernel, std::uint64_t launch) const
    {
        return kernel.isChosen && m_launches.contains(launch);
    }
    /// Throws unless that many more bytes stay within the limit.
    void reserve(std::uint64_t bytes) const;
    void release(std::uint64_t bytes) const { m_account->usedBytes -= bytes; }

private:
    std::filesystem::path m_folder;
    Account *m_account;
    std::set<std::uint64_t> m_launches;
    std::vector<std::string> m_patterns;
};

void writeText(const std::filesystem::path &file, std::string_view text);

} // namespace kernelpad::capture
