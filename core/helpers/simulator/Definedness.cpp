#include "core/helpers/simulator/Definedness.h"

#include "core/base/Text.h"
#include "core/helpers/simulator/Operations.h"

namespace kernelpad::tracer {

namespace {

/// False where a cell edit, or an earlier step of a script, has written the word around that byte of a `noinit` buffer.
bool startsWithPoison(const LaunchArgument &argument, std::uint64_t offset)
{
    const auto rest = argument.bytes->span().subspan(offset - offset % 4);
    return std::ranges::all_of(rest.first(std::min<std::size_t>(4, rest.size())),
                               [](std::byte byte) { return byte == firstPoison; });
}

} // namespace

Definedness::Definedness(const KernelMap &map, const Launch &launch, std::uint64_t groupSize, std::uint64_t firstItem,
                         std::vector<Incident> &incidents)
    : m_launch(launch)
    , m_firstItem(firstItem)
    , m_incidents(incidents)
    , m_items(groupSize)
    , m_item(m_items.data())
{
    for (const auto &[value, object] : map.localObjects())
        m_local[object] = {object, static_cast<std::uint32_t>(map.objects()[object].size), Block::unwritten};
}

void Definedness::turnTo(std::uint16_t item)
{
    m_loaded = {};
    const std::size_t usual = m_item->memory.size();
    m_item = &m_items[item];
    m_item->memory.reserve(usual);
}

void Definedness::allocate(std::uint32_t slot, std::uint32_t object, std::uint32_t size, bool isSet)
{
    if (slot >= m_item->memory.size())
        m_item->memory.resize(slot + 1);
    Block &block = m_item->memory[slot];
    m_markCount -= block.marks.size();
    block = {object, size, isSet ? 0 : Block::unwritten};
}

void Definedness::duplicate(Place from, std::uint32_t to, std::uint32_t size)
{
    allocate(to, noObject, size, true);
    from.size = size;
    if (const Block *source = from.offset < 0 ? nullptr : blockAt(from); source && !source->isSet()) {
        for (std::uint32_t at = 0; at < size; ++at)
            m_item->memory[to].marks.push_back(source->at(from.offset + at));
        m_markCount += size;
    }
}

void Definedness::name(std::uint32_t slot, std::uint32_t object)
{
    if (slot >= m_item->memory.size())
        allocate(slot, object, 0, true);
    m_item->memory[slot].object = object;
}

Definedness::Block *Definedness::blockAt(const Place &place)
{
    Block *block = nullptr;
    if (place.space == AddressSpace::Private && place.slot < m_item->memory.size())
        block = &m_item->memory[place.slot];
    else if (const auto found = m_local.find(place.object);
             place.space == AddressSpace::Local && found != m_local.end())
        block = &found->second;
    return block && place.offset + place.size <= block->size ? block : nullptr;
}

bool Definedness::isUnsetBuffer(const Place &place) const
{
    return place.space == AddressSpace::Global && place.object < m_launch.arguments.size()
           && m_launch.arguments[place.object].isNoInit;
}

bool Definedness::read(const Site &site, const Place &place)
{
    const Block *block = blockAt(place);
    if (block ? block->isSet() : !isUnsetBuffer(place))
        return true;

    bool isAllWritten = true;
    const auto take = [&](std::uint64_t offset, std::uint32_t mark) {
        const std::uint64_t at = offset - place.offset;
        if (mark == 0 || (at < site.meaningful.size() && !site.meaningful[at]))
            return;
        isAllWritten = isAllWritten && mark != Block::unwritten;
        if (m_loaded.origin == 0 && mark == Block::unwritten)
            m_origins.push_back({offset, place.object, site.line, static_cast<std::uint16_t>(m_item - m_items.data())});
        if (m_loaded.origin == 0)
            m_loaded.origin = mark == Block::unwritten ? m_origins.size() : mark;
        m_loaded.bytes.resize(place.size);
        m_loaded.bytes[at] = true;
    };
    if (block) {
        for (std::uint64_t offset = place.offset; offset < std::uint64_t(place.offset) + place.size; ++offset)
            take(offset, block->at(offset));
    } else {
        m_global.visit(place.object, place.offset, place.size,
                       [&](char isSet, std::uint64_t offset, std::uint32_t size) {
                           if (isSet || !startsWithPoison(m_launch.arguments[place.object], offset))
                               return;
                           for (std::uint32_t at = 0; at < size; ++at)
                               take(offset + at, Block::unwritten);
                       });
    }
    return isAllWritten;
}

Definedness::Taint Definedness::stored(const Site &site, std::uint32_t size) const
{
    const llvm::Instruction &instruction = *site.instruction;
    if (m_loaded.origin == 0 && m_item->values.empty())
        return {};
    if (site.role == Site::Role::Copy || llvm::isa<llvm::MemTransferInst>(instruction))
        return m_loaded;
    if (site.builtIn.empty() || (site.builtIn.starts_with("vstore") && !contains(site.builtIn, "half")))
        return taintOf(instruction.getOperand(0));

    if (site.role == Site::Role::Image)
        return {};
    // An exchange drops the old value.
    std::uint32_t origin = site.builtIn.ends_with("_xchg") ? 0 : m_loaded.origin;
    for (const llvm::Value *operand : instruction.operand_values())
        origin = origin != 0 ? origin : originIn(operand);
    return {origin, std::vector(origin == 0 ? 0 : size, true)};
}

void Definedness::write(const Site &site, const Place &place)
{
    const Taint taint = stored(site, place.size);
    if (site.role == Site::Role::Copy)
        m_loaded = {};
    if (place.space == AddressSpace::Global) {
        report(taint.origin, site, Incident::Effect::Output);
        if (isUnsetBuffer(place))
            m_global.visit(place.object, place.offset, place.size,
                           [](char &isSet, std::uint64_t, std::uint32_t) { isSet = 1; });
        return;
    }

    Block *block = blockAt(place);
    if (!block || (taint.origin == 0 && block->isSet()))
        return;
    if (taint.origin == 0 && place.size == block->size) {
        m_markCount -= block->marks.size();
        *block = {block->object, block->size};
        return;
    }
    if (block->marks.empty()) {
        block->marks.assign(block->size, block->all);
        m_markCount += block->size;
    }
    for (std::uint32_t at = 0; at < place.size; ++at)
        block->marks[place.offset + at] = at < taint.bytes.size() && taint.bytes[at] ? taint.origin : 0;
}

void Definedness::writePixel(const Site &site, const ImageFormat &format)
{
    if (m_item->values.empty())
        return;
    report(originIn(site.instruction->getOperand(1)), site, Incident::Effect::Address);
    const ElementType pixel = format.element();
    for (std::uint64_t component = 0; component < 4; ++component) {
        const std::string_view channel = std::string_view("rgba").substr(component, 1);
        if (std::ranges::count(pixel.lanes, channel, &Lane::name) > 0
            || (pixel.lanes.size() == 1 && component == (format.text().starts_with("a ") ? 3 : 0)))
            report(originIn(site.instruction->getOperand(2), component), site, Incident::Effect::Output);
    }
}

void Definedness::report(std::uint32_t origin, const Site &site, Incident::Effect effect)
{
    if (origin == 0 || std::exchange(m_origins[origin - 1].isReported, true))
        return;
    const Origin &read = m_origins[origin - 1];
    addTo(m_incidents, {read.isIdleLane ? Incident::Cause::IdleLane : Incident::Cause::Unset,
                        {m_firstItem + read.item, read.line},
                        {m_firstItem + (m_item - m_items.data()), site.line},
                        read.object,
                        static_cast<std::int64_t>(read.offset),
                        1,
                        static_cast<std::int64_t>(effect)});
}

std::uint32_t Definedness::addIdleLane(const Site &site, std::uint64_t lane)
{
    m_origins.push_back({lane, noObject, site.line, static_cast<std::uint16_t>(m_item - m_items.data()), false, true});
    return m_origins.size();
}

std::uint32_t Definedness::originIn(const llvm::Value *value, std::optional<std::uint64_t> lane) const
{
    const auto found = m_item->values.find(value);
    if (found == m_item->values.end())
        return 0;
    const std::vector<bool> &bytes = found->second.bytes;
    const std::uint32_t lanes = lanesOf(value->getType());
    if (!lane || lanes == 1)
        return found->second.origin;
    const std::uint64_t laneBytes = std::max(1U, value->getType()->getScalarSizeInBits() / 8);
    for (std::uint64_t at = *lane * laneBytes; *lane < lanes && at < (*lane + 1) * laneBytes && at < bytes.size();
         ++at) {
        if (bytes[at])
            return found->second.origin;
    }
    return 0;
}

void Definedness::set(const llvm::Value *value, Taint taint)
{
    if (taint.origin == 0)
        m_item->values.erase(value);
    else
        m_item->values[value] = std::move(taint);
}

std::uint32_t Definedness::originOfLane(const Site &site, const oclgrind::WorkItem &workItem, std::uint32_t lane) const
{
    const llvm::Instruction &instruction = *site.instruction;
    const auto operand = [&](unsigned index) { return instruction.getOperand(index); };
    const auto number = [&](unsigned index) {
        const oclgrind::TypedValue value = workItem.getOperand(operand(index));
        return value.getSInt(value.num > 1 ? lane : 0);
    };
    const auto either = [](std::uint32_t a, std::uint32_t b) { return a != 0 ? a : b; };

    if (llvm::isa<llvm::ExtractElementInst>(instruction))
        return either(originIn(operand(1)), originIn(operand(0), number(1)));
    if (llvm::isa<llvm::InsertElementInst>(instruction))
        return either(originIn(operand(2)), number(2) == lane ? originIn(operand(1)) : originIn(operand(0), lane));
    if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
        const std::uint32_t lanes = lanesOf(operand(0)->getType());
        const int from = shuffle->getMaskValue(lane);
        return from < 0 ? 0 : originIn(operand(from / lanes), from % lanes);
    }
    if (llvm::isa<llvm::SelectInst>(instruction))
        return either(originIn(operand(0), lane), originIn(operand(number(0) != 0 ? 1 : 2), lane));
    if (site.builtIn == "select") {
        const bool takesSecond = instruction.getType()->isVectorTy() ? number(2) < 0 : number(2) != 0;
        return either(originIn(operand(2), lane), originIn(operand(takesSecond ? 1 : 0), lane));
    }

    if (site.builtIn == "shuffle")
        return either(originIn(operand(1), lane),
                      originIn(operand(0), std::uint64_t(number(1)) % lanesOf(operand(0)->getType())));
    std::uint32_t origin = m_loaded.origin;
    for (const llvm::Value *value : instruction.operand_values()) {
        const bool isAlike =
            lanesOf(value->getType()) == lanesOf(instruction.getType()) && site.role != Site::Role::Image;
        origin = either(origin, originIn(value, isAlike ? std::optional(lane) : std::nullopt));
    }
    return origin;
}

Definedness::Taint Definedness::bitwise(const Site &site, const oclgrind::WorkItem &workItem,
                                        const oclgrind::TypedValue &result) const
{
    const llvm::Instruction &instruction = *site.instruction;
    const std::array taints{taintOf(instruction.getOperand(0)), taintOf(instruction.getOperand(1))};
    if (taints[0].origin == 0 && taints[1].origin == 0)
        return {};
    const std::array values{workItem.getOperand(instruction.getOperand(0)),
                            workItem.getOperand(instruction.getOperand(1))};
    const auto isUnset = [&](int operand, std::uint64_t at) {
        return at < taints.at(operand).bytes.size() && taints.at(operand).bytes[at];
    };
    const auto settles = [&](int operand, std::uint64_t at) {
        return !isUnset(operand, at)
               && values.at(operand).data[at] == (instruction.getOpcode() == llvm::Instruction::And ? 0 : 0xFF);
    };
    Taint taint{0, std::vector<bool>(std::size_t{result.size} * result.num)};
    for (std::uint64_t at = 0; at < taint.bytes.size(); ++at) {
        const std::uint64_t lane = at / result.size;
        if (!instruction.isShift()) {
            taint.bytes[at] = (isUnset(0, at) || isUnset(1, at)) && !settles(0, at) && !settles(1, at);
        } else {
            const auto distance = static_cast<std::int64_t>(values[1].getUInt(lane) % (8UL * result.size));
            const std::int64_t lowest = 8 * std::int64_t(at % result.size)
                                        + (instruction.getOpcode() == llvm::Instruction::Shl ? -distance : distance);
            const auto comesFromUnset = [&](std::int64_t bit) {
                return bit >= 0 && bit < 8L * result.size && isUnset(0, lane * result.size + bit / 8);
            };
            taint.bytes[at] = isUnset(1, lane * result.size) || comesFromUnset(lowest) || comesFromUnset(lowest + 7);
        }
        if (taint.bytes[at])
            taint.origin = taints[taints[0].origin != 0 ? 0 : 1].origin;
    }
    return taint;
}

/// What goes into a function, and what comes back.
void Definedness::passAlong(const Site &site, const oclgrind::WorkItem &workItem)
{
    if (const auto *call = llvm::dyn_cast<llvm::CallInst>(site.instruction); call && call->getCalledFunction()) {
        for (const llvm::Argument &parameter : call->getCalledFunction()->args())
            set(&parameter, taintOf(call->getArgOperand(parameter.getArgNo())));
    } else if (!call && workItem.getState() != oclgrind::WorkItem::FINISHED && site.instruction->getNumOperands() > 0) {
        set(workItem.getCurrentInstruction(), taintOf(site.instruction->getOperand(0))); // That is the call by now.
    }
}

void Definedness::propagate(const Site &site, const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result)
{
    const llvm::Instruction &instruction = *site.instruction;
    if (site.role == Site::Role::Call || llvm::isa<llvm::ReturnInst>(instruction)) {
        passAlong(site, workItem);
        return;
    }
    if (const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction))
        report(originIn(address), site, Incident::Effect::Address);
    for (const llvm::Value *operand : instruction.operand_values()) {
        if (instruction.isTerminator())
            report(originIn(operand), site, Incident::Effect::Branch);
        else if (!site.builtIn.empty() && operand->getType()->isPointerTy())
            report(originIn(operand), site, Incident::Effect::Address);
        else if (site.role == Site::Role::Print)
            report(originIn(operand), site, Incident::Effect::Output);
    }

    Taint taint;
    if (llvm::isa<llvm::LoadInst>(instruction)
        || (site.builtIn.starts_with("vload") && !contains(site.builtIn, "half"))) {
        taint = m_loaded;
    } else if (llvm::isa<llvm::BitCastInst>(instruction)) {
        taint = taintOf(instruction.getOperand(0));
    } else if (instruction.isLogicalShift()
               || (instruction.isBitwiseLogicOp() && instruction.getOpcode() != llvm::Instruction::Xor)) {
        taint = bitwise(site, workItem, result);
    } else if (const auto *merge = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        taint = taintOf(merge->getIncomingValueForBlock(workItem.getPreviousBlock()));
    } else {
        for (std::uint32_t lane = 0; result.size > 0 && lane < result.num; ++lane) {
            if (const std::uint32_t origin = originOfLane(site, workItem, lane)) {
                taint.origin = origin;
                taint.bytes.resize(std::size_t{result.size} * result.num);
                std::fill_n(taint.bytes.begin() + std::ptrdiff_t{lane} * result.size, result.size, true);
            }
        }
    }
    m_loaded = {};
    set(&instruction, std::move(taint));
}

bool Definedness::isWritten(std::uint32_t localObject, std::uint64_t offset) const
{
    return m_local.at(localObject).at(offset) != Block::unwritten;
}

std::uint64_t Definedness::bytesHeld() const
{
    return m_markCount * sizeof(std::uint32_t) + m_origins.size() * sizeof(Origin) + m_global.bytesHeld();
}

} // namespace kernelpad::tracer
