#include "core/helpers/simulator/GroupTrace.h"

#include "core/base/Text.h"
#include "core/helpers/simulator/DebugTypes.h"
#include "core/helpers/simulator/ImageAccess.h"
#include "core/helpers/simulator/Operations.h"

namespace kernelpad::tracer {

namespace {

using Cause = Incident::Cause;

constexpr std::uint64_t instructionsPerLook = 1 << 16;
/// The simulator takes as long to word a message as to run so many instructions.
constexpr std::uint64_t instructionsPerMessage = 1 << 12;

/// NVIDIA's limit for all of a work-item's private memory. A group of such work-items overruns a CPU thread's stack.
constexpr std::uint64_t largestPrivateArray = 1 << 19;

/// Work-items that have parted at a barrier may wait for each other's values for ever.
constexpr std::uint32_t mostDivergences = 1 << 12;

Triple tripleFrom(const oclgrind::Size3 &size)
{
    return {size.x, size.y, size.z};
}

} // namespace

GroupTrace::GroupTrace(Round &round, std::size_t position, const oclgrind::WorkGroup &group, GroupResult &result)
    : m_round(round)
    , m_map(round.map)
    , m_position(position)
    , m_group(group)
    , m_result(result)
    , m_firstItem(round.order.groups[position] * round.space.groupSize())
    , m_ordering(round.space.groupSize())
    , m_races(m_map, m_ordering, m_firstItem, result.incidents)
    , m_definedness(m_map, round.launch, round.space.groupSize(), m_firstItem, result.incidents)
    , m_patterns(round.options.model, m_firstItem, result.tally.patterns)
    , m_laneUse(m_map, round.options.model.lanes)
    , m_barriers(m_map, round.space.groupSize(), m_firstItem)
    , m_lineage(m_map, round.space.groupSize())
    , m_copies(round.space.groupSize(), m_firstItem, result.incidents)
    , m_locks(round.space, round.options.model.lanes, result.incidents)
    , m_warps({m_map, round.space, m_firstItem, m_barriers, m_definedness, m_lineage, m_ordering, result.incidents})
    , m_hasWarned(m_map.sites().size())
    , m_stepsSinceBarrier(round.space.groupSize())
    , m_counts(m_map.sites().size())
    , m_lines(m_map.lines().size())
{
    for (const auto &[value, object] : m_map.localObjects()) {
        const std::uint32_t slot = Place::of(AddressSpace::Local, group.getLocalMemoryAddress(value), 0).slot;
        m_localObjects.resize(std::max<std::size_t>(m_localObjects.size(), slot + 1), noObject);
        m_localObjects[slot] = object;
    }
    const Triple size = tripleFrom(group.getGroupSize());
    for (std::uint64_t item = 0; size != round.space.local && item < round.space.groupSize(); ++item) {
        if (!std::ranges::equal(tripleOf(item, round.space.local), size, std::less()))
            m_barriers.omit(item);
    }
    observeWarps(this);
    if (round.order.records)
        m_recorder.emplace(m_map, round.order.item - m_firstItem, round.options.memoryCap / 8);
}

void GroupTrace::turnTo(const oclgrind::WorkItem &workItem)
{
    m_workItem = &workItem;
    m_turnStart = m_instructions;
    if (m_resting && m_resting != &workItem)
        wake(*std::exchange(m_resting, nullptr));
    m_item = static_cast<std::uint16_t>(linearOf(tripleFrom(workItem.getLocalID()), m_round.space.local));
    m_begunItems = std::max<std::uint32_t>(m_begunItems, m_item + 1);
    m_definedness.turnTo(m_item);
    m_lineage.turnTo(m_item);
}

void GroupTrace::arriveAtMeeting(const oclgrind::WorkItem &workItem)
{
    enter(workItem, workItem.getCurrentInstruction());
    m_warps.offer(*m_site, m_item);
}

void GroupTrace::arriveAtEnd(const oclgrind::WorkItem &workItem)
{
    enter(workItem, workItem.getCurrentInstruction());
    m_barriers.leave(*m_site, workItem, m_item);
}

void GroupTrace::failAssertion(const oclgrind::WorkItem &workItem)
{
    enter(workItem, workItem.getCurrentInstruction());
    report({Cause::Assertion, partyAt(*m_site)});
    halt(Halt::Cause::Fault);
}

void GroupTrace::executed(const oclgrind::WorkItem &workItem, const llvm::Instruction *instruction,
                          const oclgrind::TypedValue &result)
{
    enter(workItem, instruction);
    const Site &site = *m_site;
    ++m_counts[site.index];
    m_stepsSinceBarrier[m_item] += site.isStatement ? 1 : 0;
    // The simulator has already entered the function that a call calls, and left the one that a return ends.
    if (site.head == site.index)
        m_laneUse.enter(site,
                        workItem.getCallStack().size() - (site.role == Site::Role::Call ? 1 : 0)
                            + (llvm::isa<llvm::ReturnInst>(instruction) && !site.endsKernel ? 1 : 0),
                        m_item);
    // The simulator leaves whatever its own memory held, and no two runs would be alike.
    if (m_hasMissed && std::exchange(m_hasMissed, false) && result.data)
        std::memset(result.data, 0, std::size_t{result.size} * result.num);
    if (site.loopFromOne != 0)
        m_barriers.goRound(site, workItem, m_item);
    if (site.role != Site::Role::Plain)
        playRole(site, workItem, result);
    if (site.arithmetic.canFail())
        checkArithmetic(site, workItem, result);
    m_definedness.executed(site, workItem, result);
    m_lineage.executed(site, workItem);
    if (m_recorder)
        m_recorder->leave();
    if (++m_instructions % instructionsPerLook == 0)
        checkLimits();
    if (site.endsKernel)
        endItem();
    else if (m_instructions - m_turnStart > m_round.order.excerptInstructions / 8 && site.role == Site::Role::Plain
             && site.head == site.index) {
        m_isCutShort = true;
        abandon(workItem);
        endItem();
    }
}

void GroupTrace::endItem()
{
    const bool isLast = ++m_endedItems == m_round.space.groupSize();
    if (m_endedItems == m_begunItems
        && (isLast ? m_isCutShort
                   : m_endedItems % m_round.options.model.lanes == 0
                         && (m_isCutShort || m_instructions > m_round.order.excerptInstructions)))
        endExcerpt(m_isCutShort);
}

void GroupTrace::noteExcerpt(bool isInLoop)
{
    noteHalt(Halt::Cause::Excerpt);
    m_result.halt.isInLoop = isInLoop;
    m_result.halt.item = m_firstItem + m_begunItems - 1;
}

void GroupTrace::endExcerpt(bool isInLoop)
{
    addUpLines();
    noteExcerpt(isInLoop);
    throw oclgrind::FatalError("halted", "", 0);
}

void GroupTrace::playRole(const Site &site, const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result)
{
    const auto operand = [&](unsigned index) { return workItem.getOperand(site.instruction->getOperand(index)); };
    switch (site.role) {
    case Site::Role::Allocate: {
        const std::uint64_t size = workItem.getPrivateMemory()->getBuffer(result.getPointer())->size;
        const std::uint32_t slot = Place::of(AddressSpace::Private, result.getPointer(), 0).slot;
        m_definedness.allocate(slot, site.object, size, false);
        const std::uint64_t items = m_round.options.itemsOnStack;
        m_lineage.allocate(slot);
        if (size > largestPrivateArray || (items > 0 && size * items >= m_round.options.stackBytes)) {
            const auto declares = [&](const Site &other) {
                return other.role == Site::Role::Declare && other.object == site.object;
            };
            const auto declaration = std::ranges::find_if(m_map.sites(), declares);
            report({.cause = Cause::HugeArray,
                    .first = partyAt(declaration == m_map.sites().end() ? site : *declaration),
                    .object = site.object,
                    .value = static_cast<std::int64_t>(size > largestPrivateArray ? 0 : items),
                    .limit = size});
            if (size > largestPrivateArray)
                halt(Halt::Cause::Fault);
        }
        break;
    }
    case Site::Role::Declare: declare(site, workItem); break;
    case Site::Role::Call: call(site, workItem); break;
    case Site::Role::Barrier:
        m_barriers.arrive(site, workItem, m_item);
        if (m_barriers.waits()[m_item].fences == Recording::Barrier::forCopies)
            m_copies.arrive(site, workItem);
        break;
    case Site::Role::Component: {
        const std::int64_t index = operand(site.instruction->getNumOperands() - 1).getSInt();
        const std::uint64_t lanes = lanesOf(site.instruction->getOperand(0)->getType());
        if (std::uint64_t(index) >= lanes)
            report({.cause = Cause::Index,
                    .first = partyAt(site, site.instruction->getNumOperands() == 2 ? Use::Read : Use::Write),
                    .value = index,
                    .limit = lanes});
        break;
    }
    case Site::Role::Divide:
        for (unsigned lane = 0; lane < result.num; ++lane) {
            if (operand(1).getUInt(lane) == 0)
                report({Cause::DivisionByZero, partyAt(site)});
        }
        break;
    case Site::Role::Image: checkPixel(site, workItem); break;
    case Site::Role::Copy: startCopy(site, workItem, result.getUInt()); break;
    case Site::Role::ReadOffer: m_warps.read(site, m_item, operand(0).getUInt()); break;
    case Site::Role::Order: {
        const std::uint32_t flags = operand(0).getUInt();
        m_ordering.fence(m_item, flags);
        m_isNextAtomicNarrow = flags & warps::leadsAtomic && flags & warps::staysInGroup;
        break;
    }
    case Site::Role::Spin:
    case Site::Role::Print:
    case Site::Role::Plain: break;
    }
}

void GroupTrace::declare(const Site &site, const oclgrind::WorkItem &workItem)
{
    if (site.object == noObject)
        return;
    const llvm::Value *variable = llvm::cast<llvm::DbgDeclareInst>(site.instruction)->getAddress();
    const bool isCopy = llvm::isa<llvm::Argument>(variable);
    if (isCopy || !site.isParameter) {
        const std::uint64_t address = workItem.getOperand(variable).getPointer();
        const Place place = Place::of(AddressSpace::Private, address, m_map.objects()[site.object].size);
        if (isCopy)
            m_definedness.name(place.slot, site.object);
        else // In a loop, it is a new variable each time.
            m_definedness.allocate(place.slot, site.object, place.size, false);
        if (isCopy && m_recorder)
            record(site, placeOf(place.space, address, place.size), Use::Write, TraceEvent::Kind::Access,
                   workItem.getPrivateMemory()->getPointer(address));
    }
    if (m_recorder && m_recorder->follows(m_item))
        m_recorder->declare(site);
}

void GroupTrace::call(const Site &site, const oclgrind::WorkItem &workItem)
{
    const auto &instruction = llvm::cast<llvm::CallInst>(*site.instruction);
    const llvm::Function *callee = instruction.getCalledFunction();
    if (!callee)
        return;
    m_barriers.call(site, workItem, m_item);
    const auto placeAt = [&](const llvm::Value *value) {
        return Place::of(AddressSpace::Private, workItem.getOperand(value).getPointer(), 0);
    };
    for (const llvm::Argument &parameter : callee->args()) {
        if (parameter.hasByValAttr()) {
            const Place from = placeAt(instruction.getArgOperand(parameter.getArgNo()));
            m_definedness.duplicate(from, placeAt(&parameter).slot,
                                    oclgrind::getTypeSize(parameter.getParamByValType()));
            m_lineage.duplicate(from.slot, placeAt(&parameter).slot);
        }
    }

    bool recurses = callee == instruction.getFunction();
    if (workItem.getCallStack().size() > 1) {
        for (auto calls = workItem.getCallStack(); !calls.empty() && !recurses; calls.pop())
            recurses = calls.top()->getFunction() == callee;
    }
    if (recurses) { // The simulator has one place for each of a function's values, so all that follows would be wrong.
        report({.cause = Cause::Recursion, .first = partyAt(site), .text = callee->getName().str()});
        halt(Halt::Cause::Fault);
    }
}

void GroupTrace::checkPixel(const Site &site, const oclgrind::WorkItem &workItem)
{
    const auto &instruction = llvm::cast<llvm::CallInst>(*site.instruction);
    const Use use = site.builtIn.starts_with("read") ? Use::Read : Use::Write;
    const oclgrind::Image &image = imageIn(workItem.getOperand(instruction.getArgOperand(0)));
    Place place = placeOf(AddressSpace::Global, image.address, 0);
    if (place.object >= m_round.launch.arguments.size())
        return;
    const LaunchArgument &argument = m_round.launch.arguments[place.object];
    place.size = argument.elementSize;
    count(site, place, use);
    if (use == Use::Write)
        m_definedness.writePixel(site, argument.image.format);

    if (auto fault = faultOfImageAccess(site, workItem, m_round.launch, place.object)) {
        fault->first = partyAt(site, use);
        report(*fault);
    }
}

void GroupTrace::checkArithmetic(const Site &site, const oclgrind::WorkItem &workItem,
                                 const oclgrind::TypedValue &result)
{
    const std::optional<unsigned> lane = site.arithmetic.failingLane(workItem, result);
    if (!lane)
        return;
    Incident warning = site.arithmetic.incident();
    warning.first = partyAt(site);
    if (!m_hasWarned[site.index]) // Words take long, and one example is enough.
        warning.text = site.arithmetic.textOf(workItem, *lane);
    m_hasWarned[site.index] = true;
    report(warning);
}

void GroupTrace::startCopy(const Site &site, const oclgrind::WorkItem &workItem, std::uint64_t event)
{
    const auto operand = [&](unsigned index) { return workItem.getOperand(site.instruction->getOperand(index)); };
    const auto endAt = [&](unsigned index) {
        const llvm::Type *pointer = site.instruction->getOperand(index)->getType();
        const AddressSpace space = spaceOf(pointer->getPointerAddressSpace());
        return Copies::End{
            placeOf(space, operand(index).getPointer(), oclgrind::getTypeSize(pointer->getPointerElementType())),
            space == AddressSpace::Global && contains(site.builtIn, "strided") ? operand(3).getUInt() : 1};
    };
    m_copies.start({&site, endAt(0), endAt(1), operand(2).getUInt(), event}, m_item);
}

void GroupTrace::meetCopy(const Copies::Copy &copy, const Copies::End &end, Use use)
{
    Place place = end.first;
    if (place.object == noObject || !canRace(place, use))
        return;
    const std::uint64_t size = m_map.objects()[place.object].size;
    const std::uint64_t count = end.stride == 0 ? std::min<std::uint64_t>(copy.count, 1) : copy.count;
    for (std::uint64_t done = 0; done < count && place.offset >= 0 && std::uint64_t(place.offset) + place.size <= size;
         ++done) {
        m_races.meetCopy(place, static_cast<Touch>(use), copy.site->line);
        place.offset += static_cast<std::int64_t>(std::min(end.stride, size) * place.size);
    }
}

void GroupTrace::passBarrier()
{
    const Barriers::Wait *first = m_barriers.first();
    if (!first)
        return;
    if (m_isCutShort)
        endExcerpt(true);
    if (const auto divergence = m_barriers.divergence()) {
        // A race that has sent the work-items different ways is the cause, and all that follows would only hide it.
        if (!m_lineage.wasMisled())
            report(*divergence);
        if (m_lineage.wasMisled() || ++m_divergences > mostDivergences)
            halt(Halt::Cause::Fault);
    }
    if (const std::uint64_t followed = m_round.order.item - m_firstItem; m_recorder && m_recorder->follows(followed)) {
        if (const Barriers::Wait &wait = m_barriers.waits()[followed]; wait.site)
            m_recorder->passBarrier(wait.fences, std::ranges::count(m_barriers.waits(), wait), m_group, m_definedness);
    }
    // The simulator makes a barrier of a wait for copies, but OpenCL promises no order among the work-items there.
    if (first->fences == Recording::Barrier::forCopies) {
        m_copies.passWait();
    } else {
        for (const Copies::Copy &copy : m_copies.underWay()) {
            meetCopy(copy, copy.target, Use::Write);
            meetCopy(copy, copy.source, Use::Read);
        }
        m_ordering.passBarrier();
        m_races.passBarrier(first->fences, first->site->line);
    }
    endPhase();
    m_barriers.release();
    if (m_instructions > m_round.order.excerptInstructions)
        endExcerpt(true);
}

bool GroupTrace::take(std::string_view message, const oclgrind::WorkItem *workItem)
{
    const std::vector<std::string_view> lines = splitLines(message);
    if (message.starts_with("OCLGRIND FATAL ERROR")) {
        if (m_result.halt.cause == Halt::Cause::None) {
            if (workItem)
                enter(*workItem, workItem->getCurrentInstruction());
            // The simulator gives up on most of the functions that do not suit an image's format.
            const std::size_t known = m_result.incidents.size();
            if (workItem && m_site->role == Site::Role::Image)
                checkPixel(*m_site, *workItem);
            noteHalt(m_result.incidents.size() > known ? Halt::Cause::Fault : Halt::Cause::Unsupported);
            m_result.halt.text = trimmed(lines.size() > 1 ? lines[1] : message);
        }
        return true;
    }
    m_result.tally.instructions += instructionsPerMessage;
    if (workItem)
        enter(*workItem, workItem->getCurrentInstruction());
    if (!m_site || lines.empty() || contains(lines[0], "(barrier)") || contains(lines[0], "without waiting for events"))
        return false;
    if (contains(lines[0], "(async copy)"))
        report({.cause = Cause::Divergence,
                .first = partyAt(workItem || !m_copies.siteFor(noObject) ? *m_site : *m_copies.siteFor(noObject)),
                .second = {.isCopy = true}});
    else if (contains(lines[0], "not aligned") || lines[0].starts_with("Unaligned"))
        report({Cause::Misaligned, partyAt(*m_site, contains(lines[0], "load") ? Use::Read : Use::Write)});
    else
        report({.cause = Cause::Reported, .first = partyAt(*m_site), .text = std::string(lines[0])});
    if (std::chrono::steady_clock::now() > m_round.deadline) // Messages are so slow that the next look would be late.
        m_instructions += instructionsPerLook - 1 - m_instructions % instructionsPerLook;
    return false;
}

void GroupTrace::checkLimits()
{
    if (m_round.firstHalted < m_position || std::chrono::steady_clock::now() > m_round.deadline)
        halt(Halt::Cause::Time);
    if (m_instructions >= m_round.groupInstructions)
        halt(Halt::Cause::Length);
    if (m_races.bytesHeld() + m_definedness.bytesHeld() + m_patterns.bytesHeld() > m_round.groupMemory)
        halt(Halt::Cause::Memory);
    m_earlierCounts[0] = std::exchange(m_earlierCounts[1], m_counts);
}

void GroupTrace::noteHalt(Halt::Cause cause)
{
    Halt &halt = m_result.halt = {cause, m_firstItem + m_item, m_site ? m_site->line : m_map.kernelLine()};
    // Of the loops that have gone round lately, the outermost has done so least often.
    std::uint64_t fewest = UINT64_MAX;
    for (const Site &site : m_map.sites()) {
        const std::uint64_t rounds =
            m_earlierCounts[0].empty() ? 0 : m_counts[site.index] - m_earlierCounts[0][site.index];
        if (cause <= Halt::Cause::Length && site.closesLoop && rounds > 0 && rounds < fewest) {
            fewest = rounds;
            halt.line = site.line;
            halt.isInLoop = true;
        }
    }
    for (std::size_t first = m_round.firstHalted;
         m_position < first && !m_round.firstHalted.compare_exchange_weak(first, m_position);) {
    }
    if (m_recorder)
        m_result.recording = m_recorder->take();
}

void GroupTrace::halt(Halt::Cause cause)
{
    noteHalt(cause);
    throw oclgrind::FatalError("halted", "", 0);
}

void GroupTrace::endPhase()
{
    m_patterns.flush();
    m_laneUse.flush();
    m_result.tally.criticalPath += std::ranges::max(m_stepsSinceBarrier);
    std::ranges::fill(m_stepsSinceBarrier, 0);
}

void GroupTrace::addUpLines()
{
    endPhase();
    const std::uint64_t lanes = m_round.options.model.lanes;
    for (const Site &site : m_map.sites()) {
        LineTally &line = m_lines[site.lineIndex];
        const std::uint64_t count = m_counts[site.index];
        line.line = site.line;
        line.flops += count * site.flops;
        line.executions = std::max(line.executions, site.isStatement ? count : 0);
        const LaneUse::Block &block = m_laneUse.blockOf(site);
        line.divergentBranches += site.instruction->isTerminator() ? block.partings : 0;
        if (count == 0 || !site.isStatement)
            continue;
        line.steps += count;
        line.issuedSteps += block.issues * lanes;
        line.idleSteps += block.idleLanes;
        line.longestSteps += block.longestIssues * lanes;
        if (site.operation != Operation::None) {
            const std::uint64_t width =
                site.operation == Operation::PrivateArray ? 1 : lanesOf(site.instruction->getType());
            line.operations.at(static_cast<std::size_t>(site.operation)) += count * width;
            line.vectorOperations += width > 1 ? count * width : 0;
        }
    }
    std::ranges::copy_if(m_lines, std::back_inserter(m_result.tally.lines), &LineTally::executions);
    m_result.tally.groups = 1;
    m_result.tally.instructions += m_instructions;
}

void GroupTrace::finish()
{
    m_copies.finish();
    addUpLines();
    if (m_isCutShort && m_result.halt.cause == Halt::Cause::None)
        noteExcerpt(true);
    m_result.footprints = m_races.footprints();
    if (m_recorder)
        m_result.recording = m_recorder->take();
}

} // namespace kernelpad::tracer
