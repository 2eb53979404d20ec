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
    std::vector<KernelInfo> kernels;            ///< In the order of the source, without any device's limits.
    std::map<std::string, std::string> defines; ///< The source's own macros without parameters.
    /// By kernel and image: the family of the first function that reads or writes it.
    std::map<std::string, std::map<std::string, PixelFamily>> pixelFamilies;
};

/// One argument of the kernel, and what the project says about it.
struct KnownArgument
{
    std::string name;
    ElementType type; ///< Without lanes if it is not known.
    bool isGiven = false;
    Shape shape;                         ///< Of a given buffer, image or local pointer. Empty if it is not known.
    std::vector<std::string> shapeTexts; ///< How an expression names each of those sizes, such as "rows(x)".
    std::string countText;               ///< The same for their product.
    BytesPtr bytes;                      ///< Of a given value, and of a given buffer unless that is very large.
};

struct LaunchQuestion
{
    std::string kernel;
    std::vector<KnownArgument> arguments;
    Range range; ///< As far as it is given.
    std::vector<std::string> globalTexts;
    bool driverChoosesLocal = false;
    std::vector<std::uint64_t> maxItemSizes;
    std::uint64_t maxGroupSize = 0;
    std::uint64_t localMemory = 0; ///< The bytes that are left for `local` arguments.
    std::uint64_t constantMemory = 0;
    std::uint64_t seed = 0;
};

/// A clause about the source. With a line, it goes on from that line's name: "line 7" "reads starts[r + 1]".
struct Remark
{
    std::uint32_t line = 0; ///< Of the expanded source; 0 for none.
    std::string text;
};

/// Why a value looks wrong, though it may be meant.
enum class Doubt { None, WrongType, TooShort, PartlyUsed, Lengthened, NotInferred };

struct InferredValue
{
    std::string text; ///< In the value notation. Empty for what is given, and for a local size that the driver chooses.
    Remark reason;
    Doubt doubt = Doubt::None;
    Remark warning; ///< It explains the doubt.
};

struct InferredArgument
{
    InferredValue value;
    std::vector<std::uint32_t> sizes; ///< The given arguments whose values make its size doubtful.
    Remark conflict;                  ///< Why the given values do not settle the launch, if that shows here.
};

struct InferredLaunch
{
    std::vector<InferredArgument> arguments;
    InferredValue global;
    InferredValue local;
    /// By line: the positions of the arguments that decide what it touches, and whether it runs.
    std::map<std::uint32_t, std::vector<std::uint32_t>> premises;
};

} // namespace kernelpad
