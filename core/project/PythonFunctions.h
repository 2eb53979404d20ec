#pragma once

#include "core/base/Outcome.h"
#include "core/notation/Scope.h"

#include <filesystem>
#include <map>

namespace kernelpad {

struct PythonFunction
{
    std::filesystem::path file; ///< A canonical path.
    std::string name;
};

/// Whether this failure is no fault of a value's: its Python has only not been allowed to run yet.
inline bool waitsForUser(const Outcome &outcome)
{
    return outcome.kind == FailureKind::AwaitsPython || outcome.kind == FailureKind::UntrustedPython;
}

/// How a plan reaches the user's Python functions. Both calls throw, with the file and the line if Python has raised an
/// exception.
class PythonFunctions
{
public:
    struct Parameter
    {
        std::string name;
        bool hasDefault = false;
    };

    struct Signature
    {
        std::vector<Parameter> parameters;
        int line = 0;
        std::string version; ///< It changes with the interpreter, the file, and any other file that the code has read.
    };

    struct Result
    {
        /// Each array as the bytes of a `.npy` file. A function that returns one array gives it an empty name.
        std::map<std::string, std::string> arrays;
        std::string printed;
    };

    virtual ~PythonFunctions() = default;

    virtual Signature signatureOf(const PythonFunction &function) = 0;
    virtual std::shared_ptr<const Result> call(const PythonFunction &function,
                                               const std::map<std::string, Symbol> &arguments) = 0;
};

} // namespace kernelpad
