#pragma once

#include "core/formats/TextFile.h"
#include "core/languages/BuildOptions.h"
#include "core/languages/Language.h"
#include "core/model/Comparison.h"
#include "core/project/NamedList.h"

#include <array>
#include <memory>
#include <variant>

namespace kernelpad {

struct UnnamedArguments;

/// The element, or the one lane of it, that a cell edit sets.
struct EditTarget
{
    std::uint64_t element = 0;
    std::string lane;

    /// "3" or "3.y"
    std::string text() const;
    static std::optional<EditTarget> parse(std::string_view text);
    auto operator<=>(const EditTarget &) const = default;
};

struct ArgumentValue
{
    std::string value;
    std::map<EditTarget, std::string> edits; ///< Cell edits, which are applied on top of the value.
    std::string format;                      ///< The format of an image.
    std::string feed;                        ///< The argument whose output is this one's input in the next run.
    std::string range;                       ///< The ends of a scalar's slider, such as "0, 2".
    std::string view;                        ///< How the window first shows it, such as "image".

    std::string access; ///< "read_only" or "write_only", which Check holds the kernel to.
    std::string memory; ///< "pinned" or "shared"; otherwise the buffer is in device memory.

    /// False if only settings are given, and the value is left to its default.
    bool hasValue() const { return !value.empty() || *this == ArgumentValue(); }
    /// Replaces the value and its edits, and keeps the settings.
    void assign(std::string text)
    {
        value = std::move(text);
        edits.clear();
    }

    bool operator==(const ArgumentValue &) const = default;
};

struct Expectation
{
    std::string value;
    Tolerance tolerance;

    bool operator==(const Expectation &) const = default;
};

/// Comma-separated expressions, dimension 0 first. What is empty gets a default.
struct LaunchText
{
    std::string global;
    std::string local;
    std::string offset;
    /// CUDA's way to give a launch. `grid` takes the place of `global`, and its block is `local`.
    std::string grid;
    std::string shared; ///< The bytes of the `extern __shared__` array.

    bool operator==(const LaunchText &) const = default;
};

inline constexpr std::array launchFields{&LaunchText::global, &LaunchText::local, &LaunchText::offset,
                                         &LaunchText::grid, &LaunchText::shared};

/// A Lua program that launches the kernels, in place of a single launch.
struct HostScript
{
    std::string file; ///< Relative to the project's folder.
    std::string text;

    bool operator==(const HostScript &) const = default;
};

/// The names that expressions use for the local size's dimensions.
constexpr std::string_view localNames = "local_x local_y local_z";

/// The text that each of `localNames` stands for. Empty if the local size is left to the driver.
std::map<std::string, std::string> localSizeNames(const LaunchText &launch);

/// How the kernel is measured. What is empty gets a default.
struct BenchText
{
    std::string bytes; ///< The bytes that one launch moves.
    std::string flops;
    std::string cache; ///< "warm" or "cold".
    std::string seconds;
    std::string precision; ///< In per cent.
    std::string vary;      ///< "n = 1024..65536"
    std::string against;   ///< The targets to compare with, separated by semicolons.
    /// This and the next two are the tolerance for comparing outputs with those of another run.
    std::string rtol;
    std::string atol;
    std::string ulp;

    bool operator==(const BenchText &) const = default;
};

struct TuneText
{
    std::string constraints; ///< Comma-separated conditions.
    std::string budget;      ///< "20" configurations or "60 s", for a random search.

    bool operator==(const TuneText &) const = default;
};

/// What a project file says, apart from where the source is. It holds recipes for the inputs, never their data.
struct Setup
{
    std::string title;
    std::string description;
    /// The kernel that a single launch runs. With a script, it is the kernel to go back to if the script is removed.
    std::string kernel;
    /// What takes the place of a host program. With a script, `arguments` are the script's buffers.
    std::variant<LaunchText, HostScript> host;
    std::string options;
    std::vector<std::string> includeFolders;
    std::int64_t seed = 0;
    NamedList<std::string> defines;
    NamedList<std::string> parameters;
    NamedList<ArgumentValue> arguments;
    NamedList<Expectation> expectations;
    BenchText bench;
    TuneText tune;
    NamedList<std::string> sweep; ///< The values to try for each name.

    /// Null if the project has a single launch.
    const HostScript *script() const { return std::get_if<HostScript>(&host); }
    HostScript *script() { return std::get_if<HostScript>(&host); }
    /// The script's text, or nothing.
    const std::string &scriptText() const;
    /// The sizes of the single launch. They are all empty with a script, which gives each launch its own sizes.
    const LaunchText &launch() const;
    /// setScriptText() does nothing without a script, and setLaunch() does nothing with one.
    void setScriptText(std::string text);
    void setLaunch(LaunchText launch);
    /// A global size replaces a grid, and the other way round.
    void setLaunch(std::string LaunchText::*field, std::string sizes);
    /// The heading of `arguments` in a project file.
    const char *argumentsKey() const { return script() ? "buffers" : "args"; }

    /// A copy without the settings that only measuring and tuning read.
    Setup forRunning() const;

    /// False if the argument is left to its default.
    bool givesValue(std::string_view argument) const
    {
        return arguments.find(argument) && arguments.find(argument)->hasValue();
    }

    bool operator==(const Setup &) const = default;
};

struct Project
{
    std::filesystem::path path;       ///< The path of the `.kpad` file; empty if there is none.
    std::filesystem::path sourcePath; ///< A bare name if the source is in no file yet.
    TextFile source;
    Setup setup;
    std::string fileText; ///< The project file as it was read, for the comments and keys that Setup does not hold.

    /// The arguments of the `.sim` file or the captured launch that was opened, until they are in the setup.
    std::shared_ptr<const UnnamedArguments> unnamed;
    std::string scriptEncoding; ///< The script's encoding, as in TextFile::encoding.
    SourceReader sourceReader;  ///< Empty unless includes are confined.
    /// By canonical path, the text of each header and Python file that has been edited in the window.
    std::map<std::filesystem::path, std::string> headers;

    /// Where relative paths start.
    std::filesystem::path folder() const { return (path.empty() ? sourcePath : path).parent_path(); }
    /// Empty if there is no script.
    std::filesystem::path scriptPath() const { return setup.script() ? folder() / setup.script()->file : ""; }
    const Language &language() const { return languageOf(sourcePath, source.text); }
    BuildOptions buildOptions() const;
};

} // namespace kernelpad
