#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kernelpad {

enum class CodeLanguage { None, Processor, Ptx, Sass, Amd };

enum class InstructionKind { Float, Function, Tensor, Integer, Memory, LocalMemory, Barrier, Control, Label };

/// "float" or "local-memory", for `--json`.
std::string_view nameOf(InstructionKind kind);
std::string_view titleOf(InstructionKind kind);

/// One instruction or label of compiled code.
struct CodeLine
{
    std::string text;
    std::uint32_t line = 0; ///< The line of the expanded source that it comes from; 0 if that is not known.
    InstructionKind kind = InstructionKind::Label;
    std::uint32_t lanes = 1; ///< On a CPU, how many values of 32 bits the instruction works on.
};

using Listing = std::vector<CodeLine>;

/// Takes one kernel out of what a compiler or a disassembler has printed. A CPU's code is PoCL's library, whose entry
/// point needs no `symbol`.
Listing listingOf(std::string_view text, CodeLanguage language, std::string_view symbol);

/// How many instructions of each kind the code has. It says nothing of how often they run.
std::map<InstructionKind, std::uint64_t> mixOf(const Listing &listing);

} // namespace kernelpad
