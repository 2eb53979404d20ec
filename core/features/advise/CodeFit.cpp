#include "core/features/advise/CodeFit.h"

namespace kernelpad {
namespace {

/// The vectors in a line's machine code. Code for single values has a few, and a loop of vectors has a scalar
/// remainder.
double widthOf(std::vector<std::uint32_t> lanes)
{
    std::ranges::sort(lanes);
    return lanes.empty() ? 0 : lanes[lanes.size() * 3 / 4];
}

/// A line with arithmetic is judged by that alone.
void takeVectorWidths(KernelWork &work, const Listing &listing)
{
    std::map<std::uint32_t, std::vector<std::uint32_t>> ofArithmetic;
    std::map<std::uint32_t, std::vector<std::uint32_t>> ofMemory;
    for (const CodeLine &line : listing) {
        if (line.kind == InstructionKind::Float || line.kind == InstructionKind::Function)
            ofArithmetic[line.line].push_back(line.lanes);
        else if (line.kind == InstructionKind::Memory)
            ofMemory[line.line].push_back(line.lanes);
    }
    const bool hasLines = std::ranges::any_of(listing, &CodeLine::line);
    for (KernelWork::Line &line : work.lines) {
        const std::uint32_t number = hasLines ? line.number : 0;
        line.vectorWidth =
            std::max(line.vectorWidth, widthOf(ofArithmetic[number].empty() ? ofMemory[number] : ofArithmetic[number]));
    }
}

/// The simulator computes every index, while unrolled arithmetic has few instructions left for them.
void limitIndexing(KernelWork &work, const Listing &listing)
{
    const auto countOf = [&](InstructionKind kind) {
        return double(std::ranges::count(listing, kind, &CodeLine::kind));
    };
    const double floats = countOf(InstructionKind::Float);
    if (floats < 100 || floats < countOf(InstructionKind::Integer) / 2)
        return;
    const double factor =
        std::min(1.0, 2 * work.total(Operation::Arithmetic) / std::max(work.total(Operation::Indexing), 1.0));
    for (KernelWork::Line &line : work.lines)
        line[Operation::Indexing] *= factor;
}

} // namespace

void fitToCode(KernelWork &work, const CompiledCode &code, bool isGpu)
{
    work.registers = double(code.resources.registers.value_or(0));
    work.localBytes = double(code.localBytes());
    work.stackBytes = double(code.resources.stack.value_or(0));
    work.spilledBytes = double(code.resources.spillStores.value_or(0));
    isGpu ? limitIndexing(work, code.listing) : takeVectorWidths(work, code.listing);
}

} // namespace kernelpad
