#pragma once

#include "core/helpers/simulator/Arithmetic.h"
#include "core/model/Trace.h"

#include <llvm/ADT/DenseMap.h>

namespace kernelpad::tracer {

/// What can be known of an instruction before it runs.
struct Site
{
    enum class Role : std::uint8_t {
        Plain,
        Allocate,
        Declare,
        Call,
        Barrier,
        Divide,
        Component,
        Image,
        Print,
        Copy,
        Spin,
        ReadOffer, ///< This and `Order` call the functions of core/model/WarpFunctions.h.
        Order,
    };
    /// An index into an array of a known length, on the way to the instruction's address.
    struct Bound
    {
        const llvm::Value *index = nullptr;
        std::uint64_t length = 0;
        std::optional<Use> use; ///< Tells the two addresses of a struct's copy apart.
    };

    const llvm::Instruction *instruction = nullptr;
    std::uint32_t index = 0;
    std::uint32_t line = 1; ///< The instruction's source line, or that of the instruction before it if it has none.
    std::uint32_t lineIndex = 0;
    std::uint32_t scope = 0;
    std::uint32_t flops = 0;
    std::uint32_t head = 0; ///< The index of the first site of the instruction's basic block.
    Operation operation = Operation::None;
    bool endsKernel = false;
    std::uint32_t object = noObject; ///< The object that the instruction allocates or declares.
    /// If the instruction is a loop's head, one more than the loop's index in KernelMap::loops(); otherwise 0.
    std::uint32_t loopFromOne = 0;
    Role role = Role::Plain;
    bool isStatement = false; ///< Whether the instruction stands for something that is written on its line.
    bool closesLoop = false;
    bool isPlainVariable = false; ///< It loads or stores the whole of a private scalar, which cannot be out of bounds.
    bool feedsExchange =
        false;                ///< A volatile read beside a compare-and-exchange, as in the usual atomic add of floats.
    bool isParameter = false; ///< Whether the instruction declares a parameter.
    std::string builtIn;      ///< The name of the built-in function that it calls.
    std::vector<Bound> bounds;
    Arithmetic arithmetic;

    /// The value number of each operand: one more than its index for an instruction, a higher number for a parameter,
    /// and 0 for a constant.
    std::vector<std::uint32_t> inputs;
    std::vector<std::uint32_t> liveValues; ///< For a warp's meeting, the values from before it that are used behind it.
    std::uint32_t firstParameter = 0;      ///< For a call, the value number of the called function's first parameter.
    std::uint32_t storedOperand = 0; ///< The position of the operand that the instruction writes to memory, if any.

    // An unoptimised build loads a whole vector to use one component, and Oclgrind stores a vector in pieces. These
    // give the access that the source asks for: it starts `shift` bytes later and, unless that is 0, has `width` bytes.
    std::int32_t shift = 0;
    std::uint32_t width = 0;
    bool isPiece = false; ///< Whether this is a piece of a vector store that a later store stands for.
    /// A flag for each byte that the instruction reads, which is false for padding and unused components. If the list
    /// is empty, every byte is meaningful.
    std::vector<bool> meaningful;
};

/// Where an access goes.
struct Place
{
    AddressSpace space = AddressSpace::Private; ///< Constant memory is global here.
    std::uint32_t object = noObject;
    std::uint32_t slot = 0; ///< Oclgrind's number of the allocation.
    std::int64_t offset = 0;
    std::uint32_t size = 0;
    bool isInside = false;

    /// Decodes an address, and leaves `object` unset. An address just before an allocation belongs to that allocation,
    /// not to the far end of the previous one.
    static Place of(AddressSpace space, std::uint64_t address, std::uint32_t size);
};

/// The instructions and the objects of a kernel that was built without optimisation. It never changes, so every thread
/// may read it.
class KernelMap
{
public:
    /// A loop, as the indexes of its first and last site. An unoptimised loop's sites are contiguous.
    struct Loop
    {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
    };

    KernelMap(const oclgrind::Kernel &kernel, const Launch &launch);

    const std::vector<Site> &sites() const { return m_sites; }
    /// `previous` is a hint, and may be null.
    const Site &siteOf(const llvm::Instruction *instruction, const Site *previous) const
    {
        const Site *next = previous ? previous + 1 : nullptr;
        if (previous && previous->instruction == instruction)
            return *previous;
        return next && next != m_sites.data() + m_sites.size() && next->instruction == instruction
                   ? *next
                   : m_sites[m_siteIndexes.lookup(instruction)];
    }
    /// The source lines that have instructions, by Site::lineIndex.
    const std::vector<std::uint32_t> &lines() const { return m_lines; }
    /// The loops that may contain a barrier.
    const std::vector<Loop> &loops() const { return m_loops; }
    /// How many values there are, as Site::inputs numbers them.
    std::uint32_t valueCount() const { return m_valueCount; }
    bool isCuda() const { return m_isCuda; }
    /// Whether the kernel has a fence, so that CUDA's atomics and volatile accesses may pass a message.
    bool hasCudaFence() const { return m_hasCudaFence; }
    bool isClosingBrace(std::uint32_t line, std::uint32_t column) const;
    std::uint32_t kernelLine() const { return m_kernelLine; }
    std::uint32_t kernelScope() const { return m_kernelScope; }
    const std::vector<Recording::Scope> &scopes() const { return m_scopes; }

    const std::vector<TracedObject> &objects() const { return m_objects; }
    std::uint32_t globalObject(std::uint32_t slot) const
    {
        return slot < m_globals.size() ? m_globals[slot] : noObject;
    }
    /// The objects in local memory, each with the LLVM value by which a group looks up its address.
    const std::vector<std::pair<const llvm::Value *, std::uint32_t>> &localObjects() const { return m_locals; }
    /// The address space that a pointer variable points into.
    AddressSpace targetOf(std::uint32_t object) const { return m_targets.at(object); }

private:
    void addArguments(const oclgrind::Kernel &kernel, const Launch &launch);
    void addGlobals(const oclgrind::Kernel &kernel);
    void bindGlobal(std::uint64_t address, std::uint32_t object);
    void addVariables(const llvm::Function &function);
    void addSite(const llvm::Instruction &instruction);
    bool isStatement(const Site &site) const;
    void findLiveValues();
    void findLoops();
    void numberValues(const llvm::Module &module);
    std::uint32_t scopeOf(const llvm::DILocalScope *scope);

    std::string_view m_source;
    std::vector<std::string_view> m_sourceLines; ///< From the one that the compiler calls line 1.
    bool m_isCuda;
    bool m_hasCudaFence = false;
    UnsignedVectorUse m_unsignedVectors;
    std::vector<Site> m_sites;
    std::vector<Loop> m_loops;
    std::uint32_t m_valueCount = 0;
    llvm::DenseMap<const llvm::Instruction *, std::uint32_t> m_siteIndexes;
    std::vector<std::uint32_t> m_lines;
    std::map<std::uint32_t, std::uint32_t> m_lineIndexes;
    std::uint32_t m_kernelLine = 1;
    std::uint32_t m_kernelScope = 0;
    std::vector<Recording::Scope> m_scopes{1};
    std::map<const llvm::DILocalScope *, std::uint32_t> m_scopeIndexes;

    std::vector<TracedObject> m_objects;
    std::vector<std::uint32_t> m_globals; ///< The object in each slot of global memory.
    std::vector<std::pair<const llvm::Value *, std::uint32_t>> m_locals;
    /// The object of each variable, by the LLVM value that is its address.
    std::map<const llvm::Value *, std::uint32_t> m_variables;
    std::multimap<const llvm::DIScope *, std::uint32_t> m_declared;
    std::map<std::uint32_t, AddressSpace> m_targets;
};

/// Converts LLVM's number for an address space. Constant memory is global, as it is in the simulator.
AddressSpace spaceOf(unsigned number);

} // namespace kernelpad::tracer
