#pragma once

#include "core/model/Buffer.h"
#include "core/model/IndexSpace.h"
#include "core/model/KernelInfo.h"
#include "core/model/MemoryModel.h"

#include <algorithm>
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
    ElementType type; ///< The tracer leaves this and the shape of an argument to the engine.
    Shape shape;      ///< Empty unless it is an array.
    bool isArgument = false;
    bool isPointer = false; ///< A variable whose value is a TracedPointer.
};

constexpr std::uint32_t noObject = UINT32_MAX;

/// A pointer's value, in the room of a pointer.
struct TracedPointer
{
    std::int64_t offset : 48;
    std::uint64_t objectFromOne : 16; ///< 0 if it points to nothing that is known.
};

enum class Use : std::uint8_t { Read, Write, Atomic };

/// A work-item at a line.
struct Party
{
    std::uint64_t item = 0;
    std::uint32_t line = 0;
    Use use = Use::Read;
    bool isCopy = false;  ///< It is an asynchronous copy by that work-item's group.
    bool isAhead = false; ///< In a race, it has gone on to the next round of a loop, or to the next call.
};

/// One example of a fault, and how often the same happened on its line.
struct Incident
{
    enum class Cause : std::uint8_t {
        Outside,   ///< Of the object, or of any.
        Index,     ///< `value` is outside an array of `limit` elements.
        Pixel,     ///< The coordinate `value` in dimension `offset` is outside an image of `limit` pixels. A coordinate
                   ///< that is no integer is in `text`.
        GroupRace, ///< Between two groups.
        Race,      ///< Within a group.
        Unfenced,  ///< The same across a barrier, on line `value`, that does not fence this memory.
        Unset,     ///< `first` read it, and at the line of `second` it had the Effect `value`.
        Divergence, ///< `value` work-items, `first` among them, wait. `second` waits at its line, or ended if that is
                    ///< 0.
        ReadOnly,
        WriteOnly,
        Misaligned,
        DivisionByZero,
        Recursion,
        HugeArray,
        ImageUse, ///< `value` is the ImageFault. `text` names the function, the format or the image's other argument.
        NoWait,   ///< For the asynchronous copy that `first` starts into the object.
        SpinLock, ///< `first` and `second` take the same one, and may run in lock-step.
        Locked,   ///< No fault: the line touches the object while it holds a spin lock.
        // These four are warnings. `text` is the operation with its operands, and `value` the ScalarType of the result.
        Overflow,
        Beyond24Bits,
        Conversion,
        NotANumber,
        Reported, ///< By the simulator itself, in `text`.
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
    std::uint32_t loopLine = 0; ///< Of the loop in which a party is ahead; 0 if it is ahead by a call.
    bool isLucky = false;       ///< Two writers store the same value, which they have from different inputs.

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
    /// Keeps the more telling example, whatever the order that they came in.
    void add(const Incident &other);
};

/// A vector is one access, and an atomic is a load and a store. Constant memory and images count as global.
struct LineTally
{
    std::uint32_t line = 0;
    std::uint64_t executions = 0; ///< Of its most executed instruction.
    std::uint64_t globalLoads = 0;
    std::uint64_t globalStores = 0;
    std::uint64_t localLoads = 0;
    std::uint64_t localStores = 0;
    std::uint64_t globalBytes = 0;
    std::uint64_t flops = 0;

    static constexpr std::array counts{&LineTally::executions, &LineTally::globalLoads, &LineTally::globalStores,
                                       &LineTally::localLoads, &LineTally::localStores, &LineTally::globalBytes,
                                       &LineTally::flops};

    auto key() const { return line; }
    void add(const LineTally &other);
};

/// The requests that a line makes of one object, in one way.
struct AccessPattern
{
    std::uint32_t line = 0;
    std::uint32_t object = 0;
    Use use = Use::Read;
    std::uint32_t size = 0; ///< For each lane.
    std::uint64_t requests = 0;
    MemoryModel::Cost cost; ///< Of all of them: sectors in global memory, and passes in local memory.

    std::vector<LaneAccess> example; ///< The first of the dearest requests.
    std::uint64_t exampleItem = 0;   ///< That is lane 0.
    MemoryModel::Cost exampleCost;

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

    void add(const Tally &other);
};

/// A work-item wrote up to four bytes of global memory. Of a group's writers of a place, the last two are told, in
/// order.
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
    std::uint32_t size = 0; ///< Of a declaration: 0 for a parameter, which has its value already.
    std::uint32_t object = 0;
    std::uint32_t line = 0;
    std::uint32_t step = 0;
    std::uint32_t data = noData; ///< Where the bytes that were read or written are.
    std::uint16_t item = 0;      ///< Within the group.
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
        std::uint32_t fences = 0; ///< 1 for local memory, 2 for global; or `forCopies`, if it is a wait for them.
        std::uint32_t arrived = 0;
        /// Where each local object's bytes are, in order, each followed by as many that are 1 if it has been written.
        std::uint32_t data = TraceEvent::noData;
    };

    std::vector<Step> steps;
    std::vector<Scope> scopes;
    std::vector<Barrier> barriers;
    std::vector<TraceEvent> events;  ///< Of that work-item, in order.
    std::vector<TraceEvent> touches; ///< Of the whole group, outside private memory, without steps and data.
    std::vector<std::byte> data;
    bool areStepsCut = false; ///< By the cap on memory.
    bool areTouchesCut = false;
};

struct TraceOptions
{
    MemoryModel model;
    std::uint64_t memoryCap = 0;
    /// On a CPU, the private arrays of so many work-items share a thread's stack of so many bytes. Otherwise 0.
    std::uint64_t itemsOnStack = 0;
    std::uint64_t stackBytes = 0;
};

/// Which groups to simulate next.
struct TraceOrder
{
    std::vector<std::uint64_t> groups;
    double seconds = 0;
    bool records = false; ///< There is then one group.
    std::uint64_t item = 0;
    std::uint64_t groupInstructions = UINT64_MAX; ///< A group halts soon after so many.
};

/// Why a group was not simulated to its end.
struct Halt
{
    enum class Cause : std::uint8_t {
        None,
        Time,
        Length, ///< The simulator keeps every value that a group computes, and had no room for more.
        Memory, ///< The trace's cap.
        Fault,  ///< An incident tells.
        Unsupported,
    };

    Cause cause = Cause::None;
    std::uint64_t item = 0;
    std::uint32_t line = 0; ///< Of the loop that it was in, if `isInLoop`.
    bool isInLoop = false;
    std::string text; ///< The simulator's words for what it does not support.
};

/// What a kernel and the functions that it can reach could do, whether they ran or not.
struct ReachableCode
{
    std::vector<std::uint32_t> lines; ///< Those with a statement, in order.
    bool hasOutputStore = false;      ///< To global memory or to an image.

    void add(const ReachableCode &other);
};

/// The answer to a TraceOrder.
struct TraceRound
{
    std::vector<TracedObject> objects;
    Tally tally; ///< Of the order's first groups, up to one that halted.
    std::vector<Incident> incidents;
    std::vector<Written> writes;
    std::uint64_t memoryHeld = 0; ///< By the tracer, from one round to the next.
    Halt halt;
    Recording recording;
    ReachableCode code;

    /// Throws unless every number in it leads somewhere. A kernel may have damaged the process that it comes from.
    void validate(const IndexSpace &space) const;
};

} // namespace kernelpad
