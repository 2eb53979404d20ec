#pragma once

#include "core/model/Buffer.h"
#include "core/model/IndexSpace.h"
#include "core/model/KernelInfo.h"
#include "core/model/MemoryModel.h"

#include <algorithm>
#include <array>
#include <tuple>

// What the tracer sees in the simulator. Lines are those of the expanded source, work-items and groups are numbered as
// IndexSpace does, and offsets and sizes are in bytes.
namespace kernelpad {

/// The simulator's limits while it traces. They are above those of any device, so that what runs can be checked.
constexpr std::uint64_t tracedGroupSize = 8192;
constexpr std::uint64_t tracedLocalMemory = 1 << 26;
constexpr std::uint64_t tracedConstantMemory = 1 << 30;

/// A buffer, an image, a local array or a variable. A trace's first objects are the kernel's arguments, in order.
struct TracedObject
{
    std::string name; ///< Empty for what the compiler made.
    AddressSpace space = AddressSpace::Private;
    std::uint64_t size = 0;
    ElementType type; ///< For an argument, the tracer leaves `type` and `shape` for the engine to fill in.
    Shape shape;      ///< Empty unless it is an array.
    bool isArgument = false;
    bool isPointer = false; ///< A variable whose value is a TracedPointer.
};

constexpr std::uint32_t noObject = UINT32_MAX;

/// A pointer as an object and an offset. It takes as many bytes as a real pointer.
struct TracedPointer
{
    std::int64_t offset : 48;
    std::uint64_t objectFromOne : 16; ///< One more than the object's index; 0 if the pointer points to nothing known.
};

enum class Use : std::uint8_t { Read, Write, Atomic };

/// A work-item at a line.
struct Party
{
    std::uint64_t item = 0;
    std::uint32_t line = 0;
    Use use = Use::Read;
    bool isCopy = false; ///< Whether the access is an asynchronous copy by the work-item's group.
    /// In a race, this work-item is already in the loop's next round, or in the next call.
    bool isAhead = false;
};

/// One example of a fault, and how often the same happened on its line.
struct Incident
{
    enum class Cause : std::uint8_t {
        Outside,   ///< An access outside the object, or outside every object.
        Index,     ///< `value` is outside an array of `limit` elements.
        Pixel,     ///< The coordinate `value` in dimension `offset` is outside an image of `limit` pixels. A coordinate
                   ///< that is no integer is in `text`.
        GroupRace, ///< A race between two groups.
        Race,      ///< A race within a group.
        Unfenced,  ///< A race across a barrier, on line `value`, that does not fence this memory.
        Unset,     ///< `first` read an unset value, which had the Effect `value` at the line of `second`.
        /// `value` work-items wait at a barrier, `first` among them. `second` waits at another line, or has ended if
        /// its line is 0.
        Divergence,
        ReadOnly,
        WriteOnly,
        Misaligned,
        DivisionByZero,
        Recursion,
        HugeArray,
        ImageUse,   ///< `value` is the ImageFault. `text` names the function, the format or the image's other argument.
        NoWait,     ///< Nothing waits for the asynchronous copy that `first` starts into the object.
        SpinLock,   ///< `first` and `second` take the same spin lock, and may run in lock-step.
        Locked,     ///< No fault: the line touches the object while it holds a spin lock.
        AbsentLane, ///< The mask `value` of `first` names `second`, which does not make the call.
        OwnLaneAbsent, ///< The mask `value` of `first` leaves out its own lane.
        /// `first` read lane `offset`, which took no part. The value had the Effect `value` at the line of `second`.
        IdleLane,
        Assertion,
        /// `first` read a cell atomically on line `value`, `second` changed it, and `first` then overwrote it unseen.
        LostUpdate,
        // These four are warnings. `text` is the operation with its operands, and `value` the ScalarType of the result.
        Overflow,
        Beyond24Bits,
        Conversion,
        NotANumber,
        Reported, ///< The simulator itself reported the fault, in `text`.
    };
    enum class Effect { Output, Branch, Address };
    enum class ImageFault {
        ReadAndWritten,
        WrongFunction,
        FilteredIntegers,
        IntegersNormalized,
        IntegersFiltered,
        IntegersRepeated,
        RepeatedUnnormalized,
        NotFinite,
    };

    Cause cause = Cause::Reported;
    Party first;
    Party second;
    std::uint32_t object = noObject;
    std::int64_t offset = 0;
    std::uint32_t size = 0;
    std::int64_t value = 0;
    std::uint64_t limit = 0;
    std::string text;
    std::uint64_t count = 1;
    std::uint32_t loopLine = 0; ///< The line of the loop in which a party is ahead; 0 if it is ahead by a call.
    bool isLucky = false;       ///< Two writers store the same value, which they have from different inputs.
    bool isInWarp = false;      ///< The two parties of a race are lanes of one warp.

    bool isWarning() const { return cause >= Cause::Overflow && cause <= Cause::NotANumber; }
    bool isRace() const { return cause >= Cause::GroupRace && cause <= Cause::Unfenced; }
    bool isBetweenWriters() const { return isRace() && first.use != Use::Read && second.use != Use::Read; }
    auto key() const
    {
        return std::tuple(first.line,
                          isRace()                ? Cause::Race
                          : cause == Cause::Index ? Cause::Outside
                                                  : cause,
                          isRace() ? second.line : 0, object);
    }
    /// Merges in another occurrence, and keeps the more telling example whichever came first.
    void add(const Incident &other);
};

/// What an instruction does, as far as that decides its cost.
enum class Operation : std::uint8_t {
    Indexing,   ///< Integer arithmetic and branches, most of which an optimiser folds away.
    Arithmetic, ///< Any other simple operation. A multiply-add is one.
    DoubleArithmetic,
    DoubleConversion, ///< From a float to a double, or back.
    Division,
    IntegerDivision, ///< By a number that is no constant.
    NativeFunction,  ///< An approximation that the hardware has an instruction for.
    Function,        ///< Such as exp or sqrt.
    LongFunction,    ///< Such as sin or log.
    Power,
    Barrier,
    PrivateArray, ///< An access to a private array with an index that is no constant.
    None,
};
constexpr std::size_t operationKinds = static_cast<std::size_t>(Operation::None);

/// The counts for one line. A vector is one access, and an atomic is a load and a store. Constant memory and images
/// count as global.
struct LineTally
{
    std::uint32_t line = 0;
    std::uint64_t executions = 0; ///< The count of the line's most executed instruction.
    std::uint64_t globalLoads = 0;
    std::uint64_t globalStores = 0;
    std::uint64_t localLoads = 0;
    std::uint64_t localStores = 0;
    std::uint64_t globalBytes = 0;
    std::uint64_t flops = 0;

    std::array<std::uint64_t, operationKinds> operations{}; ///< Each component of a vector counts.
    std::uint64_t vectorOperations = 0;                     ///< Those of them that are written on vectors.

    // The lanes of a sub-group run an instruction together, and those that skip it still take their place.
    std::uint64_t steps = 0;        ///< The instructions that work-items ran.
    std::uint64_t issuedSteps = 0;  ///< The same with the lanes that skipped them.
    std::uint64_t idleSteps = 0;    ///< The lanes that skipped them at the end of a sub-group whose first lanes ran.
    std::uint64_t longestSteps = 0; ///< The part of `issuedSteps` that falls to the busiest sub-group of each group.
    std::uint64_t divergentBranches = 0; ///< How often the lanes of a sub-group parted ways at a branch.

    static constexpr std::array counts{&LineTally::executions,
                                       &LineTally::globalLoads,
                                       &LineTally::globalStores,
                                       &LineTally::localLoads,
                                       &LineTally::localStores,
                                       &LineTally::globalBytes,
                                       &LineTally::flops,
                                       &LineTally::vectorOperations,
                                       &LineTally::steps,
                                       &LineTally::issuedSteps,
                                       &LineTally::idleSteps,
                                       &LineTally::longestSteps,
                                       &LineTally::divergentBranches};

    std::uint64_t countOf(Operation operation) const { return operations.at(static_cast<std::size_t>(operation)); }
    /// The divisions and the mathematical functions.
    std::uint64_t costlyOperations() const;
    /// The share of a sub-group's lanes that take part in the line, from 0 to 1.
    double activeShare() const { return steps < issuedSteps ? double(steps) / double(issuedSteps) : 1; }

    auto key() const { return line; }
    void add(const LineTally &other);
};

/// The requests that one line makes of one object, with one kind of use and one size.
struct AccessPattern
{
    std::uint32_t line = 0;
    std::uint32_t object = 0;
    Use use = Use::Read;
    std::uint32_t size = 0; ///< The bytes that each lane accesses.
    std::uint64_t requests = 0;
    MemoryModel::Cost cost; ///< The total cost: sectors in global memory, and passes in local memory.

    std::vector<LaneAccess> example; ///< The first request that had the highest cost.
    std::uint64_t exampleItem = 0;   ///< The work-item in the example's lane 0.
    MemoryModel::Cost exampleCost;

    std::uint64_t accesses = 0; ///< The lanes of all requests.
    /// The loads that repeat one of the same instruction's last few, which a compiler keeps in registers.
    std::uint64_t keptRequests = 0;
    // The rest is for global memory alone.
    std::uint64_t cacheLines = 0;  ///< The lines of 128 bytes that each request touches, added up.
    std::uint64_t newSectors = 0;  ///< The sectors that the group had not touched lately in the same way.
    std::uint64_t newRequests = 0; ///< The requests that have such a sector.
    /// The accesses that miss a CPU's first cache and continue no run, if a group's work-items take turns.
    std::uint64_t jumps = 0;
    std::uint64_t lowestOffset = 0;
    std::uint64_t highestOffset = 0;

    static constexpr std::array counts{
        &AccessPattern::requests,    &AccessPattern::accesses, &AccessPattern::cacheLines,  &AccessPattern::newSectors,
        &AccessPattern::newRequests, &AccessPattern::jumps,    &AccessPattern::keptRequests};

    auto key() const { return std::tuple(line, use, object, size); }
    void add(const AccessPattern &other);
};

/// Adds to the entry with the same key, in a list that is sorted by key.
template<typename Entry>
void addTo(std::vector<Entry> &entries, const Entry &entry)
{
    const auto place = std::ranges::lower_bound(entries, entry.key(), {}, &Entry::key);
    if (place != entries.end() && place->key() == entry.key())
        place->add(entry);
    else
        entries.insert(place, entry);
}

/// What some groups did, added up.
struct Tally
{
    std::uint64_t groups = 0;
    std::uint64_t instructions = 0;
    std::vector<LineTally> lines;
    std::vector<AccessPattern> patterns;
    /// The steps of a group's busiest work-item from each barrier to the next, added up, in the group with the most.
    std::uint64_t criticalPath = 0;

    void add(const Tally &other);
};

/// A write of up to four bytes of global memory. If several work-items of a group write the same place, only the last
/// two are reported, in order.
struct Written
{
    std::uint64_t offset = 0;
    std::uint64_t item = 0;
    std::uint32_t line = 0;
    std::uint16_t object = 0;
    std::uint8_t size = 0;
    Use use = Use::Write;
};

/// An access to memory, or the start of a variable's life.
struct TraceEvent
{
    enum class Kind : std::uint8_t { Access, Outside, Unset, Declaration };
    static constexpr std::uint32_t noData = UINT32_MAX;

    std::int64_t offset = 0;
    std::uint32_t size = 0; ///< In a declaration, 0 marks a parameter, which already has its value.
    std::uint32_t object = 0;
    std::uint32_t line = 0;
    std::uint32_t step = 0;
    std::uint32_t data = noData; ///< The offset in Recording::data of the bytes that were read or written.
    std::uint16_t item = 0;      ///< The work-item's number within the group.
    Use use = Use::Read;
    Kind kind = Kind::Access;
};

/// One work-item's way through the source, and what its group touched.
struct Recording
{
    struct Step
    {
        std::uint32_t line = 0;
        std::uint32_t scope = 0;
    };
    struct Scope
    {
        std::string function;
        std::vector<std::uint32_t> variables;
    };
    struct Barrier
    {
        static constexpr std::uint32_t forCopies = 4;

        std::uint32_t step = 0;
        /// Flags: 1 for local memory and 2 for global; or `forCopies` for a wait for asynchronous copies.
        std::uint32_t fences = 0;
        std::uint32_t arrived = 0;
        /// The offset in `data` of a snapshot of the local objects, in order. Each object's bytes are followed by as
        /// many flags, which are 1 for a byte that has been written.
        std::uint32_t data = TraceEvent::noData;
    };

    std::vector<Step> steps;
    std::vector<Scope> scopes;
    std::vector<Barrier> barriers;
    std::vector<TraceEvent> events; ///< The recorded work-item's events, in order.
    /// The whole group's accesses outside private memory. They have no steps or data.
    std::vector<TraceEvent> touches;
    std::vector<std::byte> data;
    bool areStepsCut = false; ///< The cap on memory has ended the list early.
    bool areTouchesCut = false;
};

struct TraceOptions
{
    MemoryModel model;
    std::uint64_t memoryCap = 0;
    /// On some CPU drivers, the private arrays of this many work-items share one stack of `stackBytes`. Elsewhere both
    /// are 0.
    std::uint64_t itemsOnStack = 0;
    std::uint64_t stackBytes = 0;
};

/// Which groups to simulate next.
struct TraceOrder
{
    std::vector<std::uint64_t> groups;
    double seconds = 0;
    bool records = false; ///< Whether to make a Recording, which allows only one group.
    std::uint64_t item = 0;
    std::uint64_t groupInstructions = UINT64_MAX; ///< A group halts soon after this many instructions.
    /// After this many, a group halts as Excerpt at the next barrier, or at the end of a sub-group if it has none.
    /// A work-item that runs an eighth of them without a pause is cut short.
    std::uint64_t excerptInstructions = UINT64_MAX;
    /// Unless this is 0, the groups and their work-items take turns in an order that is drawn from it. They are then
    /// not traced: the round has only lost updates, and `groupInstructions` limits all the groups together.
    std::uint64_t orderSeed = 0;
};

/// Why a group was not simulated to its end.
struct Halt
{
    enum class Cause : std::uint8_t {
        None,
        Time,
        Length, ///< The simulator keeps every value that a group computes, and had no room for more.
        Memory, ///< The trace has reached its cap on memory.
        Fault,  ///< One of the incidents gives the cause.
        /// The group is in the tally as far as it ran. Its work-items up to `item` ran to their end, or only for a
        /// while if `isInLoop`.
        Excerpt,
        Unsupported,
    };

    Cause cause = Cause::None;
    std::uint64_t item = 0;
    std::uint32_t line = 0; ///< If `isInLoop`, the line of the loop that the work-item was in.
    bool isInLoop = false;
    std::string text; ///< The simulator's words for what it does not support.
};

/// What a kernel and the functions that it can reach could do, whether they ran or not.
struct ReachableCode
{
    std::vector<std::uint32_t> lines; ///< The lines that have a statement, in order.
    bool hasOutputStore = false;      ///< It may write to global memory or to an image.
    bool hasAtomics = false;

    void add(const ReachableCode &other);
};

/// The answer to a TraceOrder.
struct TraceRound
{
    std::vector<TracedObject> objects;
    Tally tally; ///< The sum of the order's groups, up to any that halted.
    std::vector<Incident> incidents;
    std::vector<Written> writes;
    std::uint64_t memoryHeld = 0; ///< The bytes that the tracer holds from one round to the next.
    Halt halt;
    Recording recording;
    ReachableCode code;

    /// Throws unless every index in the round is in range. A kernel may have damaged the process that sent it.
    void validate(const IndexSpace &space) const;
};

} // namespace kernelpad
