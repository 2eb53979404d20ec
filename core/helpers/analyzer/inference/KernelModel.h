#pragma once

#include "core/helpers/analyzer/inference/Atoms.h"
#include "core/helpers/analyzer/inference/DataFlow.h"

namespace kernelpad::inference {

/// One place in the kernel that touches a buffer, an image or an array.
struct MemoryAccess
{
    Register site = 0;
    std::uint32_t object = 0;
    bool reads = false;
    bool writes = false;
    /// Whether the access is atomic, or adds to a place that other work-items may choose too.
    bool isTally = false;
    /// The index of the first element, or for an image a coordinate for each dimension. Empty if the model cannot
    /// express the address.
    std::vector<Polynomial> indexes;
    Polynomial count = 1; ///< The number of elements that are accessed.
    /// The distances to the matching accesses in other parts of the buffer, such as `n` between `x[i + n]` and `x[i]`.
    std::vector<Polynomial> planes;
    Conditions guards;
    InputSet addressInputs;
};

/// An index into an array whose length the source states.
struct ArrayIndex
{
    Register site = 0;
    Polynomial index;
    std::int64_t length = 0;
    bool isLocal = false;
    Conditions guards;
};

/// The largest group size that PoCL chooses when the local size is left to it.
constexpr std::int64_t largestChoiceOfDriver = 4096;

/// What a kernel does with its arguments and ids, whatever their values.
struct KernelModel
{
    KernelModel(const ScalarCode &scalarCode, const std::vector<KnownArgument> &known);

    const ScalarCode &code;
    const std::vector<KnownArgument> &arguments;
    DataFlow flow;
    mutable Atoms atoms; ///< Mutable because working with polynomials adds atoms, though it changes none.

    std::vector<MemoryAccess> accesses; ///< The accesses outside private memory.
    std::vector<ArrayIndex> arrayIndexes;
    /// Both outcomes of each comparison of integers, and the limits that `min` and `%` put on their operands.
    Conditions tests;
    std::vector<std::int64_t> elementBytes; ///< The element size of each object.
    std::vector<InputSet> steering;         ///< For each block, the inputs that decide whether it runs.
    InputSet usedInputs;

    std::size_t dimensions = 1;                   ///< The number of dimensions that the kernel asks about.
    std::set<std::pair<Op, std::size_t>> queries; ///< The ids and sizes that it uses, each with its dimension.
    bool hasBarrier = false;
    bool hasLocalMemory = false;

    /// The largest group size that the stack allows. On a CPU, the private arrays of a whole group share one thread's
    /// stack.
    std::int64_t groupSizeByStack() const;
    bool asks(Op query, std::size_t dimension) const { return queries.contains({query, dimension}); }
    bool isGlobal(const MemoryAccess &access) const
    {
        return access.object < arguments.size() && code.objects[access.object].space != AddressSpace::Local;
    }
    bool isImage(const MemoryAccess &access) const { return code.objects[access.object].imageDimensions > 0; }
    Place placeOf(const MemoryAccess &access) const { return code[access.site].place; }
    Polynomial atom(Atom::Kind kind, std::size_t number, std::int64_t detail = 0) const
    {
        return atoms.make(kind, number, detail);
    }
    /// The atom for an input that is an integer setting.
    AtomId scalarFor(const Input &input) const
    {
        return atoms.idOf(Atom::Kind::Scalar, input.object, static_cast<std::int64_t>(input.lane));
    }
};

/// The arguments, with a type for each `void*` that has none: the one that the kernel reads and writes through it.
std::vector<KnownArgument> withElementTypes(const ScalarCode &code, std::vector<KnownArgument> arguments);

} // namespace kernelpad::inference
