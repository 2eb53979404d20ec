#pragma once

#include "core/features/compiled/GpuModel.h"
#include "core/languages/Expansion.h"

#include <stop_token>

namespace kernelpad {

/// Calls the compilers and disassemblers that are programs of their own. Each call throws if its program is missing or
/// fails.
class CodeTools
{
public:
    struct Cubin
    {
        std::string bytes;
        std::string log; ///< It reports the registers and the spills.
    };

    /// The time limit is for each call.
    CodeTools(double seconds, std::stop_token stop)
        : m_seconds(seconds)
        , m_stop(std::move(stop))
    {}

    /// Compiles OpenCL C to PTX, or to AMD's assembly.
    std::string compile(const ProgramSource &program, const GpuModel &gpu) const;
    Cubin assemble(std::string_view ptx, std::string_view target) const;
    std::string disassembleCubin(std::string_view cubin) const;
    std::string disassembleLibrary(std::string_view library) const;

private:
    struct Output
    {
        std::string text;
        std::string log;
    };

    /// Writes `input` to a temporary file, which becomes the last argument. `source` says where to get the program.
    Output run(const std::string &program, const std::string &source, std::vector<std::string> arguments,
               std::string_view input) const;

    double m_seconds;
    std::stop_token m_stop;
};

} // namespace kernelpad
