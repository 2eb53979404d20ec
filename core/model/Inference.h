#pragma once

#include "core/model/Buffer.h"
#include "core/model/KernelInfo.h"
#include "core/model/Range.h"

#include <map>

// What the planner asks the analyzer about the values that a project leaves out, and what it is told.
namespace kernelpad {

/// What the compiler alone tells about a source.
struct SourceDescription
{
    std::vector<KernelInfo> kernels; ///< The kernels in the order of the source, without any device's limits.
    std::map<std::string, std::string> defines; ///< The source's own macros without parameters.
    /// By kernel and image: the family of the first function that reads or writes it.
    std::map<std::string, std::map<std::string, PixelFamily>> pixelFamilies;
};

/// One argument of the kernel, and what the project says about it.
struct KnownArgument
{
    std::string name;
    ElementType type; ///< This has no lanes if the type is not known.
    bool isGiven = false;
    Shape shape; ///< The shape of a given buffer, image or local pointer. Empty if it is not known.
    std::vector<std::string> shapeTexts; ///< How an expression names each of those sizes, such as "rows(x)".
    std::string countText;               ///< How an expression names the product of those sizes.
    BytesPtr bytes; ///< The contents of a given value, or of a given buffer that is not very large.
};

struct LaunchQuestion
{
    std::string kernel;
    std::vector<KnownArgument> arguments;
    Range range; ///< The parts of the range that the project gives.
    std::vector<std::string> globalTexts;
    bool driverChoosesLocal = false;
    std::vector<std::uint64_t> maxItemSizes;
    std::uint64_t maxGroupSize = 0;
    std::uint64_t localMemory = 0; ///< The bytes that are left for `local` arguments.
    std::uint64_t constantMemory = 0;
    std::uint64_t seed = 0;
};

/// A clause about the source. If it has a line, the text continues a sentence that starts with that line: "reads
/// starts[r + 1]" is shown as "line 7 reads starts[r + 1]".
struct Remark
{
    std::uint32_t line = 0; ///< A line of the expanded source; 0 for none.
    std::string text;
};

/// Why a value looks wrong, though it may be meant.
enum class Doubt { None, WrongType, TooShort, PartlyUsed, Lengthened, NotInferred };

struct InferredValue
{
    /// The value in the value notation. Empty if it is given, and for a local size that the driver chooses.
    std::string text;
    Remark reason;
    Doubt doubt = Doubt::None;
    Remark warning; ///< The explanation of `doubt`.
};

struct InferredArgument
{
    InferredValue value;
    std::vector<std::uint32_t> sizes; ///< The given arguments whose values make its size doubtful.
    Remark conflict; ///< Why the given values do not determine the launch, if this argument is the cause.
};

struct InferredLaunch
{
    std::vector<InferredArgument> arguments;
    InferredValue global;
    InferredValue local;
    /// For each line, the positions of the arguments that decide what the line touches and whether it runs.
    std::map<std::uint32_t, std::vector<std::uint32_t>> premises;
};

} // namespace kernelpad
