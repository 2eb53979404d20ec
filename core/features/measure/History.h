#pragma once

#include "core/features/measure/Measurements.h"
#include "core/features/measure/SharedText.h"

#include <unordered_set>

namespace kernelpad {

/// A project as it was when it was profiled.
struct Version
{
    int number = 0;   ///< From 1.
    std::string time; ///< In UTC, as ISO 8601.
    std::string device;
    std::string kernel;
    Timing timing; ///< This has no samples if the version was added by History::keep().
    Workload work;
    bool isCold = false;
    Correctness correctness;
    std::optional<TimeComparison> timeComparison; ///< The comparison with the baseline that was pinned at the time.

    /// The setup without its script, its values and their edits, any of which may be megabytes long.
    Setup outline;
    /// The source, the program and the texts that `outline` omits, under names such as "source" and "value x". Empty
    /// ones are left out.
    std::map<std::string, SharedText> texts;

    std::string name; ///< What the user calls it; may be empty.

    const std::string &source() const;
    Setup setup() const;
    /// The program with its headers as they were when the version was recorded.
    ProgramSource program() const;
    void setContents(std::string source, Setup setup, ProgramSource program);

    /// Lists what changed, such as "source, TILE=8". Without an `earlier` version, returns the title or the kernel's
    /// name.
    std::string changesSince(const Version *earlier) const;

    /// Returns `project` with this version's source and values. The settings for measuring and tuning are kept.
    Project restoredIn(Project project) const;

    /// Whether `project`, once restored, would build from other headers than this version did.
    bool hasOtherHeadersIn(const Project &project) const;
};

/// A version's time beside the baseline's.
struct BaselineRatio
{
    double own = 0;
    double baseline = 0;
    Interval ratio; ///< It has a confidence only if the two were timed in turns.

    bool isFromTurns() const { return ratio.confidence > 0; }
    /// "1.52× faster (1.48 to 1.57): 412 µs against 627 µs"
    std::string text() const;
};

/// A project's versions, none of which is ever dropped. Versions with the same source or input share one copy.
class History
{
public:
    int baseline = 0; ///< The number of the baseline version; 0 if none is pinned.

    /// The versions, sorted by rising number.
    const std::vector<Version> &versions() const { return m_versions; }
    /// The total size of all distinct texts.
    std::uint64_t textBytes() const;

    const Version *find(int number) const;

    /// Describes what changed between `version`, which must be in this history, and the version before it.
    std::string changesIn(const Version &version) const
    {
        return version.changesSince(&version == m_versions.data() ? nullptr : &version - 1);
    }

    /// Throws if there is no such version.
    const Version &at(int number) const;
    /// The same for a version's number or name.
    const Version &named(std::string_view text) const;
    /// An empty name removes the version's name. Throws if the name is a number, or another version has it.
    void rename(int number, std::string_view name);

    /// Nothing for the baseline itself, and where the two have no times from the same device.
    std::optional<BaselineRatio> ratioOf(const Version &version) const;

    /// Adds a version, or renews the times of one with the same code, values and device. The baseline, and a version
    /// that another was compared with, are never renewed. Returns the number.
    int record(const Profile &profile);

    /// Adds the project without times, so that restoring another version loses nothing. Returns its number, or 0 if
    /// a version has that code and those values already.
    int keep(const Project &project);

    /// The versions of `other` get new numbers, unless this history is empty.
    void append(const History &other);

    /// Makes relative paths lead to the same files once `project` is saved as `path`.
    void moveWith(const Project &project, const std::filesystem::path &path);
    /// Gives each version the setup that `change` returns for it.
    void changeSetups(const std::function<Setup(const Version &)> &change);

    /// Adds a version, which keeps its number if that is above all others, and otherwise gets the next free one.
    /// Returns the number.
    int add(Version version);

private:
    void shareTextsOf(Version &version);

    std::vector<Version> m_versions;
    std::unordered_set<SharedText, SharedText::Hash> m_texts;
};

} // namespace kernelpad
