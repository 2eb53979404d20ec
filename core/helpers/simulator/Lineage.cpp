#include "core/helpers/simulator/Lineage.h"

namespace kernelpad::tracer {

namespace {

constexpr std::uint64_t wordBytes = 4;

/// The carry goes round, so that a value that is added to itself again and again loses no bit.
std::uint32_t sumOf(std::uint32_t a, std::uint32_t b)
{
    const std::uint64_t sum = std::uint64_t{a} + b;
    return static_cast<std::uint32_t>(sum + (sum >> 32));
}

std::uint32_t hashOf(const Place &place)
{
    std::uint64_t bits = (std::uint64_t{place.slot} + 1) << 48 ^ place.offset;
    for (int round = 0; round < 2; ++round)
        bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(bits >> 32);
}

} // namespace

void Lineage::Origin::add(const Origin &other)
{
    cells = sumOf(cells, other.cells);
    indexes = sumOf(indexes, other.indexes);
    isSpoilt = isSpoilt || other.isSpoilt;
}

Lineage::Lineage(const KernelMap &map, std::uint64_t groupSize)
    : m_map(map)
    , m_items(groupSize)
    , m_private(m_items.data())
    , m_values(map.valueCount())
{}

void Lineage::turnTo(std::uint16_t item)
{
    const std::size_t usual = m_private->size();
    m_private = &m_items[item];
    m_private->reserve(usual);
    if (m_kept.empty())
        return;
    for (const auto &[value, origin] : m_kept[item])
        m_values[value] = origin;
}

void Lineage::keepLiveValues(const Site &meeting)
{
    m_kept.resize(m_items.size());
    auto &kept = m_kept[m_private - m_items.data()];
    kept.clear();
    for (const std::uint32_t value : meeting.liveValues)
        kept.emplace_back(value, m_values[value]);
}

void Lineage::duplicate(std::uint32_t from, std::uint32_t to)
{
    Variable copy = from < m_private->size() ? (*m_private)[from] : Variable();
    variableAt(*m_private, to) = std::move(copy);
}

void Lineage::read(const Site &site, Place place)
{
    m_hasRead = true;
    if (site.width != 0) {
        place.offset += site.shift;
        place.size = site.width;
    }
    if (place.space == AddressSpace::Global) {
        m_loaded.add({hashOf(place)});
        return;
    }
    const Variable &variable = variableAt(place);
    Origin last;
    for (std::uint64_t word = place.offset / wordBytes; word * wordBytes < std::uint64_t(place.offset) + place.size;
         ++word) {
        const Origin &origin = word < variable.words.size() ? variable.words[word] : variable.all;
        if (std::exchange(last, origin) != origin)
            m_loaded.add(origin);
    }
}

std::uint32_t Lineage::write(const Site &site, const Place &place)
{
    const bool isCopy = site.role == Site::Role::Copy;
    Origin value = isCopy ? std::exchange(m_loaded, {}) : m_loaded;
    m_hasRead = m_hasRead && !isCopy;
    Origin address;
    for (std::size_t operand = 0; operand < site.inputs.size() && !isCopy; ++operand)
        (operand == site.storedOperand ? value : address).add(m_values[site.inputs[operand]]);

    if (place.space != AddressSpace::Global) {
        Variable &variable = variableAt(place);
        const std::uint64_t end = (place.offset + place.size + wordBytes - 1) / wordBytes;
        if (variable.words.size() < end && value != variable.all)
            variable.words.resize(end, variable.all);
        for (std::uint64_t word = place.offset / wordBytes; word < std::min(end, variable.words.size()); ++word)
            variable.words[word] = value;
    }
    // Where the input chooses the place, it may well choose the same cell for all who write there.
    return address.cells == 0 ? sumOf(value.cells, value.indexes) : value.cells == address.cells ? 0 : value.cells;
}

/// What goes into a function, and what comes back.
void Lineage::passAlong(const Site &site, const oclgrind::WorkItem &workItem)
{
    if (site.role == Site::Role::Call) {
        for (std::size_t operand = 0; operand < site.inputs.size() && site.firstParameter != 0; ++operand)
            m_values[site.firstParameter + operand] = m_values[site.inputs[operand]];
    } else if (workItem.getState() != oclgrind::WorkItem::FINISHED && !site.inputs.empty()) {
        // The current instruction is the call by now.
        m_values[m_map.siteOf(workItem.getCurrentInstruction(), nullptr).index + 1] = m_values[site.inputs[0]];
    }
}

void Lineage::executed(const Site &site, const oclgrind::WorkItem &workItem)
{
    const llvm::Instruction &instruction = *site.instruction;
    Origin origin = std::exchange(m_loaded, {});
    const bool hasRead = std::exchange(m_hasRead, false);
    if (site.role == Site::Role::Call || llvm::isa<llvm::ReturnInst>(instruction)) {
        passAlong(site, workItem);
        return;
    }
    if (const auto *merge = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        origin = m_values[site.inputs[merge->getBasicBlockIndex(workItem.getPreviousBlock())]];
        origin.add(m_condition);
    } else if (!site.isPlainVariable) {
        for (const std::uint32_t input : site.inputs) {
            const Origin &operand = m_values[input];
            origin.add(hasRead ? Origin{0, sumOf(operand.cells, operand.indexes), operand.isSpoilt} : operand);
        }
    }
    if (instruction.isTerminator() && instruction.getNumSuccessors() > 1) {
        m_condition = origin;
        m_wasMisled = m_wasMisled || origin.isSpoilt;
    }
    m_values[site.index + 1] = origin;
}

} // namespace kernelpad::tracer
