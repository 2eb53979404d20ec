#pragma once

#include "core/model/KernelInfo.h"
#include "core/project/Project.h"

// Parses and checks the settings for measuring. Each parser throws with the cause.
namespace kernelpad {

struct BenchOptions
{
    bool isCold = false;
    double seconds = 2;      ///< How long to sample for each median or comparison.
    double precision = 0.01; ///< Sampling ends once both ends of the interval are within this fraction of the median.
    Tolerance tolerance;     ///< For outputs that are compared with those of another run.

    static BenchOptions parse(const BenchText &text);
};

/// A name, and the values that it takes in turn.
struct Axis
{
    std::string name;
    std::vector<std::string> values;

    /// `values` is a comma-separated list, in which `16..256` doubles, `1..81 * 3` multiplies and `0..30 + 10` adds.
    /// The values of the name `local` are sizes, such as `16x8`, or `auto`.
    static Axis parse(std::string_view name, std::string_view values);

    /// "NAME = VALUES"
    static Axis parse(std::string_view text);

    bool isLocal() const { return name == "local"; }

    /// Sets the axis's name to `value` in `setup`. The name is tried as the local size, then as a parameter, then as a
    /// scalar argument of `kernel`, which may be null. Otherwise it becomes a define.
    void apply(const std::string &value, Setup &setup, const KernelInfo *kernel) const;

    /// Whether the source or a value mentions the name. A misspelt one would become a define that changes nothing.
    bool isUsedIn(const Project &project) const;

    /// Throws if the name is to be a define, and a `#define` in the source would override each value.
    void checkOverridable(const Project &project, const KernelInfo *kernel) const;
};

/// Parses the whole text as a decimal number.
std::optional<double> numberIn(std::string_view text);
std::optional<std::int64_t> integerIn(std::string_view text);

} // namespace kernelpad
