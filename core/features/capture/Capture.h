#pragma once

#include "core/engine/FeatureJob.h"

#include <nlohmann/json_fwd.hpp>

// Capture has two steps. The program runs with Kernelpad's OpenCL layer, which makes a recording. A job then turns
// that recording into projects.
namespace kernelpad {

struct CaptureOptions
{
    std::vector<std::string> command;
    std::filesystem::path folder;
    std::vector<std::string> kernels;       ///< Patterns with `*` and `?`. Without any, every kernel is saved.
    std::vector<std::uint64_t> launches{1}; ///< Which of each kernel's launches are saved, counted from 1.
    std::uint64_t mostBytes = std::uint64_t{1} << 30;

    /// Reads "1, 5", or "none". Throws for any other text.
    static std::vector<std::uint64_t> parseLaunches(std::string_view text);
};

/// Makes the folder, which must be new or empty, and returns the environment variables that the program needs.
std::map<std::string, std::string> beginRecording(const CaptureOptions &options);
/// Removes what beginRecording() has made, for a program that could not be started.
void abandonRecording(const CaptureOptions &options);

struct CapturedKernel
{
    std::string name;
    std::uint64_t launches = 0;
    double time = 0;         ///< The nanoseconds of all launches on the device; 0 if none could be timed.
    bool isEstimate = false; ///< Only a sample of the launches was timed.
    double share = 0;
    std::vector<std::filesystem::path> projects;
    std::vector<std::string> obstacles; ///< Why a chosen launch has no project.

    /// "412 µs", "about 1.2 s" or "not timed"
    std::string timeText() const;
};

struct CaptureSummary
{
    std::vector<CapturedKernel> kernels; ///< The one with the most time comes first.
    bool sawOpenCl = false;
    std::vector<std::string> unmatchedPatterns;

    /// "3 kernels ran, and 2 projects were written", or why there are none.
    std::string headline() const;
};

/// Writes the projects and `capture.json`, and removes the recording.
struct CaptureRequest
{
    using Result = CaptureSummary;
    static constexpr auto name = "capture";

    CaptureOptions options;
    /// A kernel is built on the device that it ran on if that is among these, and otherwise on `usualDevice`.
    std::vector<PlatformInfo> platforms;
    DeviceInfo usualDevice;
    TimeLimits limits;
};

void execute(const JobScope<CaptureRequest> &context);

nlohmann::ordered_json jsonOf(const CaptureSummary &summary);

} // namespace kernelpad
