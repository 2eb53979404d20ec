#pragma once

#include "core/study/Measurements.h"

namespace kernelpad {

/// A project as it was when it was profiled.
struct Version
{
    int number = 0;   ///< From 1.
    std::string time; ///< In UTC, as ISO 8601.
    std::string source;
    Setup setup;
    ProgramSource program; ///< With the headers of that time.

    std::string device;
    std::string kernel;
    Timing timing; ///< It has no samples if the version was only kept.
    Workload work;
    bool isCold = false;
    Check correctness;
    std::optional<Contest> contest; ///< With the baseline of that time.

    /// "source, TILE=8"; its title or its kernel if there is no `earlier` one.
    std::string changesSince(const Version *earlier) const;

    /// `project` with this version's source and values. How it is measured and tuned stays.
    Project restoredIn(Project project) const;

    /// Whether `project`, once restored, would build from other headers than this version did.
    bool hasOtherHeadersIn(const Project &project) const;
};

struct History
{
    static constexpr std::size_t maxVersions = 200;

    std::vector<Version> versions;
    int baseline = 0; ///< 0 if none is pinned.

    /// "saxpy.history" beside "saxpy.kpad" or "saxpy.cl"; empty for a project that is in no file.
    static std::filesystem::path pathFor(const Project &project);

    /// Empty if there is no file. Throws if it cannot be read.
    static History load(const std::filesystem::path &path);
    static History parse(std::string_view text);
    void save(const std::filesystem::path &path) const;

    const Version *find(int number) const;

    /// Of one of these versions, since the one before it.
    std::string changesIn(const Version &version) const
    {
        return version.changesSince(&version == versions.data() ? nullptr : &version - 1);
    }

    /// Throws if there is no such version.
    const Version &at(int number) const;

    /// Adds a version, or renews the times of one with the same code, values and device. Returns its number.
    int record(const Profile &profile);

    /// Adds the project without times, so that restoring another version loses nothing. Returns its number, or 0 if
    /// a version has that code and those values already.
    int keep(const Project &project);

    /// Those of `other` get new numbers, unless there are none here yet.
    void append(const History &other);

    /// Makes relative paths lead to the same files once `project` is saved as `path`.
    void moveWith(const Project &project, const std::filesystem::path &path);

private:
    int add(Version version);
};

} // namespace kernelpad
