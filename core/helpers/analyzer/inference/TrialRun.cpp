#include "core/helpers/analyzer/inference/TrialRun.h"

#include "core/helpers/analyzer/inference/Arithmetic.h"
#include "core/helpers/analyzer/inference/Spelling.h"
#include "core/helpers/analyzer/inference/TrialMemory.h"
#include "core/notation/Random.h"

#include <numeric>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

constexpr std::uint64_t mostStepsOfGroup = 8'000'000;
constexpr std::int64_t farthestByte = 1 << 26; ///< Of a buffer whose size is free, beyond what the model expects.
constexpr std::int64_t largestGroup = 4096;
constexpr std::size_t mostPages = 1 << 15;
constexpr std::size_t mostRegisters = 1 << 24;

struct WorkItem
{
    Triple local{};
    std::uint32_t number = 0;
    std::uint32_t block = 0;
    std::size_t step = 0;
    Register barrier = 0; ///< That it waits at; 0 once it has ended.
    std::int64_t *registers = nullptr;
    std::vector<std::byte> variables;
};

class TrialRun
{
public:
    TrialRun(const Task &task, const Choices &choices, const LaunchDraft &draft)
        : m_task(task)
        , m_code(task.model.code)
        , m_draft(draft)
        , m_local(draft.sizes(task.model, Kind::LocalSize))
        , m_global(draft.sizes(task.model, Kind::GlobalSize))
        , m_groups(draft.sizes(task.model, Kind::GroupCount))
        , m_isTally(m_code.instructions.size())
        , m_storesData(m_code.instructions.size())
        , m_contents(m_code.objects.size())
        , m_settings(task.arguments.size())
        , m_starts(m_code.objects.size())
    {
        m_result.hasRun.resize(m_code.blocks.size());
        m_result.ends.resize(task.arguments.size());
        std::vector<std::int64_t> grains(m_code.objects.size());
        for (const MemoryAccess &access : task.model.accesses) {
            m_isTally[access.site] = access.isTally;
            m_storesData[access.site] =
                access.writes && task.model.isGlobal(access)
                && (task.model.flow.sourcesOf(m_code[access.site].b) & task.model.flow.buffers()).any();
            const std::int64_t bytes =
                m_code[access.site].op == Op::Copy ? m_code[access.site].constant : (m_code[access.site].bits + 7) / 8;
            if (access.writes || m_code.objects[access.object].space == AddressSpace::Local)
                grains[access.object] = grains[access.object] == 0 ? bytes : std::min(grains[access.object], bytes);
        }
        for (std::uint32_t object = 0; object < m_code.objects.size(); ++object) {
            describe(object, choices);
            m_memories.emplace_back(m_contents[object], grains[object]);
        }
    }

    TrialResult run(std::uint64_t steps)
    {
        const std::int64_t size = saturatedProduct(saturatedProduct(m_local[0], m_local[1]), m_local[2]);
        const std::int64_t total = saturatedProduct(saturatedProduct(m_groups[0], m_groups[1]), m_groups[2]);
        const std::size_t files = m_task.model.hasBarrier ? size : 1;
        m_result.isCut = size <= 0 || size > largestGroup || total <= 0
                         || files * (m_code.instructions.size() + m_variableBytes) > mostRegisters;
        if (m_result.isCut)
            return m_result;
        prepare(size, files);
        std::int64_t done = 0;
        // From both ends, so that a sample has the lowest and the highest indexes.
        for (; done < total && !m_result.isCut && (done < 2 || m_result.steps < steps); ++done)
            runGroup(done % 2 == 0 ? done / 2 : total - 1 - done / 2);
        m_result.hasStored = std::ranges::any_of(m_task.model.accesses, [&](const MemoryAccess &access) {
            return access.writes && m_task.model.isGlobal(access) && m_result.hasRun[m_code[access.site].block];
        });
        m_result.isWhole = done == total && !m_result.isCut;
        m_result.stepsOfLaunch = double(m_result.steps) / double(done) * double(total);
        return std::move(m_result);
    }

private:
    void describe(std::uint32_t object, const Choices &choices)
    {
        const Object &own = m_code.objects[object];
        TrialContents &contents = m_contents[object] = {own.initial, static_cast<std::int64_t>(own.size)};
        if (object >= m_task.arguments.size()) {
            m_starts[object] = m_variableBytes;
            m_variableBytes +=
                own.space == AddressSpace::Private ? std::min<std::uint64_t>(own.size, mostRegisters) : 0;
            return;
        }
        const KnownArgument &argument = m_task.arguments[object];
        contents = {{}, 0, argument.type, "", argument.name, m_task.question.seed};
        if (m_task.hasShape(object))
            contents.size =
                saturatedProduct(m_draft.values.of(m_task.givenCount(object)), m_task.model.elementBytes[object]);
        if (argument.bytes)
            contents.bytes = argument.bytes->span();
        else if (m_task.model.flow.settingElements(object) > 0)
            contents.bytes = m_settings[object] = settingBytes(object, choices);
        else
            contents.formula = formulaFor(m_task, m_draft, object, [&](const Polynomial &value) {
                return std::to_string(m_draft.values.of(value));
            });
    }

    std::vector<std::byte> settingBytes(std::uint32_t object, const Choices &choices) const
    {
        const ElementType &type = m_task.arguments[object].type;
        const DataFlow &flow = m_task.model.flow;
        std::vector<std::byte> bytes(flow.settingElements(object) * type.size);
        for (std::size_t at = 0; at < flow.settingElements(object) * type.lanes.size(); ++at) {
            const std::size_t input = flow.inputOf(object, at);
            const Lane &lane = type.lanes[at % type.lanes.size()];
            const std::int64_t value =
                isFloating(lane.type)
                    ? bitsOfReal(registerOf(choices.realOf(input), 64), static_cast<int>(8 * sizeOf(lane.type)))
                    : m_draft.values.of(Polynomial::of(m_task.model.scalarFor(flow.inputs()[input])));
            std::memcpy(bytes.data() + at / type.lanes.size() * type.size + lane.offset, &value, sizeOf(lane.type));
        }
        return bytes;
    }

    void prepare(std::int64_t size, std::size_t files)
    {
        const std::size_t length = m_code.instructions.size();
        m_registers.resize(files * length);
        for (Register at = 0; at < length; ++at) {
            const Instruction &step = m_code[at];
            m_registers[at] = step.op == Op::Constant  ? step.constant
                              : step.op == Op::Address ? (step.constant + 1) << offsetBits
                                                       : 0;
        }
        for (std::size_t file = 1; file < files; ++file)
            std::copy_n(m_registers.data(), length, m_registers.data() + file * length);
        for (std::int64_t at = 0; at < size; ++at) {
            WorkItem &item = m_items.emplace_back(
                WorkItem{{at % m_local[0], at / m_local[0] % m_local[1], at / m_local[0] / m_local[1]}});
            item.registers = m_registers.data() + at % files * length;
            item.variables.resize(std::cmp_less(at, files) ? m_variableBytes : 0);
        }
    }

    void runGroup(std::int64_t group)
    {
        m_group = {group % m_groups[0], group / m_groups[0] % m_groups[1], group / m_groups[0] / m_groups[1]};
        m_firstInterval = ++m_interval;
        m_deadline = m_result.steps + mostStepsOfGroup;
        for (WorkItem &item : m_items)
            std::tie(item.number, item.block, item.step) = std::tuple(++m_lastItem, 0, 0);
        for (bool goesOn = true; goesOn; ++m_interval) {
            for (WorkItem &item : m_items)
                runToBarrier(item);
            const Register barrier = std::ranges::max(m_items, {}, &WorkItem::barrier).barrier;
            const bool isTogether = std::ranges::count(m_items, barrier, &WorkItem::barrier) == std::ssize(m_items);
            if (!isTogether && !m_result.isCut)
                m_result.symptoms.emplace(barrier, Symptom::Diverged);
            m_result.steps += 4 * m_items.size();
            goesOn = barrier != 0 && isTogether && !m_result.isCut;
        }
        for (std::size_t object = 0; object < m_memories.size(); ++object) {
            if (m_code.objects[object].space != AddressSpace::Local)
                continue;
            for (const Register site : m_result.isCut ? std::vector<Register>() : m_memories[object].unsetReads())
                m_result.symptoms.emplace(site, Symptom::Unset);
            m_memories[object].clear();
        }
    }

    void runToBarrier(WorkItem &item)
    {
        std::int64_t *const values = item.registers;
        item.barrier = 0;
        while (!m_result.isCut) {
            const Block &block = m_code.blocks[item.block];
            m_result.hasRun[item.block] = true;
            m_result.steps += item.step == 0 ? block.steps.size() + 1 : 0;
            while (item.step < block.steps.size()) {
                const Register at = block.steps[item.step++];
                const Instruction &step = m_code[at];
                if (step.op == Op::Barrier) {
                    item.barrier = at;
                    return;
                }
                if (step.op < Op::Add || step.op >= Op::Load
                    || ((step.op == Op::Divide || step.op == Op::Remainder) && values[step.b] == 0))
                    values[at] = perform(item, at);
                else
                    values[at] = evaluate(step.op, step, values[step.a], values[step.b], values[step.c]);
            }
            if (block.edges.empty())
                return;
            const Edge &edge = block.edges[block.edges.size() == 2 && values[block.condition] == 0 ? 1 : 0];
            m_moved.resize(edge.moves.size());
            for (std::size_t move = 0; move < edge.moves.size(); ++move)
                m_moved[move] = values[edge.moves[move].second];
            for (std::size_t move = 0; move < edge.moves.size(); ++move)
                values[edge.moves[move].first] = m_moved[move];
            std::tie(item.block, item.step) = std::pair(edge.target, 0);
            m_result.isCut = m_result.isCut || m_result.steps > m_deadline;
        }
    }

    /// For all that is more than arithmetic.
    std::int64_t perform(WorkItem &item, Register site)
    {
        const Instruction &step = m_code[site];
        const std::int64_t a = item.registers[step.a];
        const std::int64_t b = item.registers[step.b];
        const std::int64_t c = item.registers[step.c];
        const std::size_t dimension = step.constant % 3;
        switch (step.op) {
        case Op::GlobalId: return m_group[dimension] * m_local[dimension] + item.local[dimension];
        case Op::LocalId: return item.local[dimension];
        case Op::GroupId: return m_group[dimension];
        case Op::GlobalSize: return m_global[dimension];
        case Op::LocalSize: return m_local[dimension];
        case Op::GroupCount: return m_groups[dimension];
        case Op::ImageSize:
            return m_draft.values.of(m_task.model.atom(Kind::ImageSize, m_code[step.a].constant, step.constant));
        case Op::Divide:
        case Op::Remainder: m_result.symptoms.emplace(site, Symptom::DivisionByZero); return 0;
        case Op::Load: {
            const std::int64_t raw = signExtended(touch(item, site, a, (step.bits + 7) / 8, nullptr), step.bits);
            return step.isReal ? realFromBits(raw, step.bits) : raw;
        }
        case Op::Store: {
            const std::int64_t raw = step.isReal ? bitsOfReal(b, step.bits) : b;
            return touch(item, site, a, (step.bits + 7) / 8, &raw);
        }
        case Op::Atomic: {
            const std::int64_t old = signExtended(touch(item, site, a, step.bits / 8, nullptr), step.bits);
            const auto update = static_cast<Op>(step.constant);
            const std::int64_t next = update == Op::Select ? (old == c ? b : old) : evaluate(update, step, old, b, 0);
            touch(item, site, a, step.bits / 8, &next);
            return old;
        }
        case Op::Copy: copy(item, site, a, b, step.isForGroup && &item != m_items.data() ? 0 : c); return 0;
        case Op::ReadPixel:
        case Op::WritePixel: return touchPixel(site, {a, b, c});
        case Op::CheckIndex:
            if (a < 0 || a >= step.constant)
                m_result.symptoms.emplace(site, Symptom::Outside);
            return 0;
        default: return 0;
        }
    }

    void copy(WorkItem &item, Register site, std::int64_t to, std::int64_t from, std::int64_t bytes)
    {
        const std::int64_t unit = m_code[site].constant;
        for (std::int64_t at = 0; at < bytes && ++m_result.steps < m_deadline; at += unit) {
            const std::int64_t value = from == 0 ? 0 : touch(item, site, saturatedSum(from, at), unit, nullptr);
            if (to != 0)
                touch(item, site, saturatedSum(to, at), unit, &value);
        }
    }

    std::int64_t touchPixel(Register site, const Triple &at)
    {
        const Instruction &step = m_code[site];
        const Shape &given = m_task.arguments[step.constant].shape;
        for (std::size_t dimension = 0; dimension < 3 && !step.isClamped; ++dimension) {
            const std::int64_t limit =
                dimension < given.size() ? static_cast<std::int64_t>(given[given.size() - 1 - dimension]) : 8192;
            if (at.at(dimension) >= limit && !given.empty())
                m_result.overrun.insert(step.constant);
            if (at.at(dimension) < 0 || at.at(dimension) >= limit)
                m_result.symptoms.emplace(site, Symptom::Outside);
            else
                m_result.ends[step.constant].at(dimension) =
                    std::max(m_result.ends[step.constant].at(dimension), at.at(dimension) + 1);
        }
        const std::uint64_t noise =
            notation::randomBits(notation::randomBits(at[0], at[1]), at[2] + step.constant) % 1024;
        return step.isReal ? registerOf(double(noise) / 1024, 32) : static_cast<std::int64_t>(noise % 10);
    }

    /// Reads, or writes `*value`.
    std::int64_t touch(WorkItem &item, Register site, std::int64_t address, std::int64_t bytes,
                       const std::int64_t *value)
    {
        const auto object =
            static_cast<std::size_t>((saturatedSum(address, std::int64_t{1} << (offsetBits - 1)) >> offsetBits) - 1);
        const std::int64_t offset = signExtended(address, offsetBits);
        if (object >= m_memories.size() || offset < 0 || offset + bytes > limitOf(object)) {
            m_result.symptoms.emplace(site, Symptom::Outside);
            if (offset >= 0 && m_task.hasShape(object))
                m_result.overrun.insert(object);
            return 0;
        }
        if ((offset & (bytes - 1)) != 0 && !m_contents[object].type.isRecord && !m_contents[object].type.lanes.empty())
            m_result.symptoms.emplace(site, Symptom::Outside);
        const bool isArgument = object < m_result.ends.size();
        const AddressSpace space = m_code.objects[object].space;
        TrialMemory::Place place;
        if (space == AddressSpace::Private && !isArgument)
            place.bytes = m_items[m_task.model.hasBarrier ? &item - m_items.data() : 0].variables.data()
                          + m_starts[object] + offset;
        else
            place = m_memories[object].at(offset);
        if (isArgument) {
            m_result.ends[object][0] = std::max(m_result.ends[object][0], offset + bytes);
            m_result.isCut = m_result.isCut || m_memories[object].pageCount() > mostPages;
        }
        std::int64_t old = 0;
        std::memcpy(&old, place.bytes, bytes);
        if (place.shadow)
            watch(*place.shadow, item, site, space,
                  !value ? std::nullopt
                         : std::optional(m_storesData[site] || zeroExtended(*value, 8 * bytes) != std::uint64_t(old)));
        if (value)
            std::memcpy(place.bytes, value, bytes);
        return old;
    }

    std::int64_t limitOf(std::size_t object) const
    {
        if (m_contents[object].size > 0 || object >= m_draft.extents.size())
            return m_contents[object].size;
        return saturatedSum(farthestByte,
                            m_task.arguments[object].isGiven ? INT64_MAX
                            : m_draft.extents[object].followsData
                                ? 0
                                : saturatedProduct(m_draft.extents[object].reached, m_task.model.elementBytes[object]));
    }

    /// `changes` is set for a write.
    void watch(TrialMemory::Shadow &shadow, const WorkItem &item, Register site, AddressSpace space,
               std::optional<bool> changes)
    {
        const auto races = [&](std::uint32_t other, std::uint32_t interval) {
            return other != 0 && other != item.number && interval != 0
                   && (interval < m_firstInterval || interval == m_interval);
        };
        const bool isGlobal = space == AddressSpace::Global;
        const bool isOverlap = changes ? (*changes && races(shadow.writer, shadow.written))
                                             || (isGlobal && races(shadow.reader, shadow.read))
                                       : isGlobal && races(shadow.writer, shadow.written);
        if (isOverlap && !m_isTally[site])
            m_result.symptoms.emplace(site, isGlobal ? Symptom::Overlap : Symptom::LocalOverlap);
        if (changes)
            std::tie(shadow.writer, shadow.written) = std::pair(item.number, m_isTally[site] ? 0 : m_interval);
        else if (!m_isTally[site])
            std::tie(shadow.reader, shadow.read, shadow.readSite) = races(shadow.reader, shadow.read)
                                                                        ? std::tuple(UINT32_MAX, shadow.read, site)
                                                                        : std::tuple(item.number, m_interval, site);
    }

    const Task &m_task;
    const ScalarCode &m_code;
    const LaunchDraft &m_draft;
    Triple m_local;
    Triple m_global;
    Triple m_groups;
    std::vector<bool> m_isTally; ///< By site.
    /// By site. Two such stores to one place overlap, though the data may happen to be equal.
    std::vector<bool> m_storesData;
    std::vector<TrialContents> m_contents;
    std::vector<std::vector<std::byte>> m_settings;
    std::vector<TrialMemory> m_memories;
    std::vector<std::size_t> m_starts; ///< Of each private object among a work-item's variables.
    std::size_t m_variableBytes = 0;

    std::vector<WorkItem> m_items;
    std::vector<std::int64_t> m_registers;
    std::vector<std::int64_t> m_moved;
    Triple m_group{};
    std::uint32_t m_lastItem = 0;
    std::uint32_t m_interval = 0;
    std::uint32_t m_firstInterval = 0; ///< Of this group.
    std::uint64_t m_deadline = 0;
    TrialResult m_result;
};

} // namespace

TrialResult runTrial(const Task &task, const Choices &choices, const LaunchDraft &draft, std::uint64_t steps)
{
    return TrialRun(task, choices, draft).run(steps);
}

} // namespace kernelpad::inference
