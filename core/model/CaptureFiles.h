#pragma once

#include <atomic>
#include <cstdint>

// What the capture layer and Kernelpad agree on.
//
// The recording is a folder with a folder for each distinct kernel. That has a folder for each saved launch, in the
// layout of the Intercept Layer for OpenCL Applications, so that one reader serves both.
namespace kernelpad::capture {

constexpr auto layerLibrary = "libkernelpad-capture.so";
/// The environment variable that names the recording.
constexpr auto folderVariable = "KERNELPAD_CAPTURE";

/// In the recording. Its first line has the numbers of the launches to save, and each further line a pattern for the
/// names of kernels.
constexpr auto choiceFile = "choice.txt";
/// In the recording, an Account.
constexpr auto accountFile = "account";
/// In a kernel's folder, a Tally.
constexpr auto tallyFile = "tally";
constexpr auto launchPrefix = "launch-";
/// In a launch's folder, the reason why it could not be saved.
constexpr auto obstacleFile = "obstacle.txt";
/// In a launch's folder, the device's name and the program's current folder.
constexpr auto deviceFile = "device.txt";
constexpr auto currentFolderFile = "folder.txt";
/// In a launch's folder, the headers as they were at the build, each under its absolute path.
constexpr auto headerFolder = "headers";

// These two are mapped by every process of the program, so their counts are whole even if one crashes.

struct Account
{
    std::uint64_t mostBytes = 0;
    std::atomic<std::uint64_t> usedBytes;
    std::atomic<std::uint64_t> processes; ///< How many have loaded the layer.
};

struct Tally
{
    std::atomic<std::uint64_t> launches;
    std::atomic<std::uint64_t> timed;
    /// A sampled launch also stands for others, whose number is its weight. These are the sums of those weights, and of
    /// each weight times the launch's nanoseconds.
    std::atomic<std::uint64_t> weight;
    std::atomic<std::uint64_t> weightedTime;
};

} // namespace kernelpad::capture
