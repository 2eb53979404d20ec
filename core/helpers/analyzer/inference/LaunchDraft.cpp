#include "core/helpers/analyzer/inference/LaunchDraft.h"

#include "core/helpers/analyzer/inference/Bounds.h"
#include "core/helpers/analyzer/inference/Extents.h"
#include "core/helpers/analyzer/inference/Strides.h"

#include <algorithm>
#include <numeric>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

class Drafter
{
public:
    Drafter(const Task &task, const Choices &choices)
        : m_task(task)
        , m_model(task.model)
        , m_atoms(task.model.atoms)
        , m_given(task.question.range)
        , m_choices(choices)
        , m_draft{Values(m_atoms)}
        , m_values(m_draft.values)
    {}

    LaunchDraft run()
    {
        defineGivens();
        m_draft.hasLocal = needsLocalSize();
        const Triple wanted = wantedLocal();
        for (std::size_t dimension = 0; dimension < 3; ++dimension)
            m_values.define(m_atoms.idOf(Kind::LocalSize, dimension), wanted.at(dimension));
        defineScalars();
        for (const auto *settled : {&m_choices.solved, &m_choices.tried}) {
            for (const auto &[atom, value] : *settled)
                m_values.define(atom, value);
        }
        for (std::size_t dimension = 0; dimension < 3; ++dimension)
            defineDimension(dimension);
        defineStrides(m_task, m_choices, m_values);
        addFillsAndExtents(m_task, m_choices, m_draft);
        return std::move(m_draft);
    }

private:
    void defineGivens()
    {
        for (std::size_t object = 0; object < m_task.arguments.size(); ++object) {
            const Shape &shape = m_task.arguments[object].shape;
            for (std::int64_t at = -1; at < std::ssize(shape) && !shape.empty(); ++at) {
                m_values.define(m_atoms.idOf(Kind::GivenSize, object, at),
                                static_cast<std::int64_t>(
                                    std::min<std::uint64_t>(at < 0 ? productOf(shape) : shape[at], INT64_MAX)));
            }
        }
        for (std::size_t dimension = 0; dimension < m_given.global.size(); ++dimension) {
            const std::uint64_t offset = dimension < m_given.offset.size() ? m_given.offset[dimension] : 0;
            m_values.define(m_atoms.idOf(Kind::GivenGlobal, dimension),
                            static_cast<std::int64_t>(m_given.global[dimension] + offset));
        }
    }

    bool needsLocalSize() const
    {
        if (!m_given.local.empty() || !m_model.code.requiredGroupSize.empty() || m_choices.isOneGroup)
            return true;
        const auto isOpen = [](const KnownArgument &argument) { return !argument.isGiven; };
        const bool seesGroups = std::ranges::any_of(m_model.queries, [](const auto &query) {
            return query.first == Op::LocalId || query.first == Op::GroupId || query.first == Op::LocalSize
                   || query.first == Op::GroupCount;
        });
        // A project that gives all else and runs with any local size has always left it to the driver.
        const bool hasMoreToInfer = m_given.global.empty() || std::ranges::any_of(m_task.arguments, isOpen);
        return !m_task.question.driverChoosesLocal
               && (m_model.hasLocalMemory || m_model.groupSizeByStack() < largestChoiceOfDriver
                   || (seesGroups && (hasMoreToInfer || std::ranges::any_of(m_task.ranges, &IdRange::isLocalFixed))));
    }

    /// The scalar that a dimension's local size follows, if there is one.
    std::optional<AtomId> scalarForLocal(std::size_t dimension) const
    {
        const auto &sizes = m_task.ranges.at(dimension).localSizes;
        return sizes.empty() ? std::nullopt : sizes[0].first.atom();
    }

    bool isLocalFree() const { return m_given.local.empty() && m_model.code.requiredGroupSize.empty(); }

    Triple wantedLocal() const
    {
        Triple local{1, 1, 1};
        const std::vector<std::uint64_t> &stated =
            m_given.local.empty() ? m_model.code.requiredGroupSize : m_given.local;
        for (std::size_t dimension = 0; dimension < std::min<std::size_t>(3, stated.size()); ++dimension)
            local.at(dimension) = static_cast<std::int64_t>(std::clamp<std::uint64_t>(stated[dimension], 1, 1 << 20));
        if (!isLocalFree() || m_choices.local)
            return isLocalFree() ? *m_choices.local : local;

        const auto wide = std::ranges::count(m_task.ranges, false, &IdRange::isOneWide);
        for (std::size_t dimension = 0; dimension < m_task.dimensions; ++dimension) {
            const IdRange &range = m_task.ranges.at(dimension);
            const bool isStated = !range.localSizes.empty() && range.localSizes[0].first.isConstant();
            local.at(dimension) = range.isOneWide    ? 1
                                  : isStated         ? range.localSizes[0].first.constant()
                                  : wide == 1        ? 64
                                  : wide == 3        ? 4
                                  : m_draft.hasLocal ? 16
                                                     : 8;
        }
        const auto limit =
            std::min(static_cast<std::int64_t>(m_task.question.maxGroupSize), m_model.groupSizeByStack());
        for (std::size_t turn = 0; turn < 60; ++turn) {
            const std::size_t dimension = 2 - turn % 3;
            const bool isOver = saturatedProduct(saturatedProduct(local[0], local[1]), local[2]) > limit
                                || std::cmp_greater(local.at(dimension), m_task.question.maxItemSizes.at(dimension));
            if (isOver && (turn >= 30 || !m_task.ranges.at(dimension).isLocalFixed))
                local.at(dimension) = std::max<std::int64_t>(1, local.at(dimension) / 2);
        }
        return local;
    }

    void addGranule(const Polynomial &span, std::int64_t step)
    {
        for (const Polynomial::Term &term : span.terms()) {
            // No multiple of the step makes `(a + 1) * (b + 1)` one.
            if (term.atoms.size() != 1 || term.factor < 0 || step <= 0 || step > 1 << 16
                || !span.coefficientOf(term.atoms[0]).isConstant())
                continue;
            const Atom &atom = m_atoms[term.atoms[0]];
            const std::int64_t part = step / std::gcd(step, term.factor);
            if (atom.kind == Kind::Quotient || atom.kind == Kind::RoundedUpQuotient)
                addGranule(atom.operands[0], saturatedProduct(part, m_values.of(atom.operands[1])));
            else if (const std::int64_t both = std::lcm(std::max<std::int64_t>(1, m_granules[term.atoms[0]]), part);
                     both <= 1 << 16)
                m_granules[term.atoms[0]] = both;
        }
    }

    /// As many tiles, groups or rounds as are quick, and at least two.
    std::int64_t freeSize(AtomId atom, std::size_t leastDegree = 1)
    {
        constexpr std::array sides{1024, 64, 16, 8};
        const std::size_t degree =
            std::max(leastDegree, m_choices.degrees.contains(atom) ? m_choices.degrees.at(atom) : 2);
        const std::int64_t side = std::max(4, sides.at(std::min(degree, sides.size()) - 1) >> m_choices.halvings);
        const std::int64_t granule = std::max<std::int64_t>(1, m_granules[atom]);
        const auto isLengthOf = [&](std::size_t dimension) {
            return std::ranges::any_of(m_task.ranges.at(dimension).demands,
                                       [&](const Demand &demand) { return m_atoms.within(demand.span).contains(atom); })
                   || atom
                          == m_task.scalars.unusedLengths.at(dimension).value_or(m_atoms.idOf(Kind::Length, dimension));
        };
        // At the very last, two groups side by side must do.
        const bool isOneTile = isLengthOf(0)
                                   ? m_choices.isOneGroup
                                   : (isLengthOf(1) || isLengthOf(2))
                                         && (m_choices.isOneGroup || m_choices.halvings >= Choices::mostHalvings);
        return isOneTile ? std::max<std::int64_t>(2, granule)
                         : std::max((side + granule - 1) / granule, std::int64_t{2}) * granule;
    }

    Polynomial defaultFor(AtomId atom)
    {
        for (std::size_t dimension = 0; dimension < 3; ++dimension) {
            if (scalarForLocal(dimension) == atom)
                return m_values.of(m_model.atom(Kind::LocalSize, dimension));
        }
        switch (m_task.scalars.roleOf(atom)) {
        case Role::Size: return freeSize(atom);
        case Role::Divisor: return freeSize(atom, 2) / 2;
        case Role::Window: return 3;
        case Role::Rounds: return std::max(3, 10 >> m_choices.halvings);
        case Role::Tree: return m_draft.hasLocal ? m_model.atom(Kind::LocalSize, 0) * 2 : 64;
        case Role::Offset: return 0;
        case Role::Radius: return 2;
        default: return 1;
        }
    }

    void defineScalars()
    {
        std::vector<AtomId> atoms;
        for (const Input &input : m_model.flow.inputs()) {
            if (input.isSetting && !isFloating(input.type))
                atoms.push_back(m_model.scalarFor(input));
        }
        for (std::size_t object = 0; object < m_task.arguments.size(); ++object) {
            for (std::size_t dimension = 0; dimension < m_model.code.objects[object].imageDimensions; ++dimension)
                atoms.push_back(m_atoms.idOf(Kind::ImageSize, object, static_cast<std::int64_t>(dimension)));
        }
        for (const AtomId atom : atoms)
            m_values.define(atom, m_task.givenValueOf(atom).value_or(m_choices.tried.contains(atom)
                                                                             && m_choices.tried.at(atom).isConstant()
                                                                         ? m_choices.tried.at(atom)
                                                                         : 1));

        // A tile may itself be a scalar, whose default is only known after the first pass.
        for (int pass = 0; pass < 2; ++pass) {
            findGranules();
            for (const AtomId atom : atoms) {
                if (!m_task.givenValueOf(atom) && !m_choices.tried.contains(atom))
                    m_values.define(atom, withinType(atom, defaultFor(atom)));
            }
        }
    }

    void findGranules()
    {
        m_granules.clear();
        for (const auto &[span, step] : m_task.scalars.multiples) {
            if (!m_atoms.hasKind(step, Kind::GlobalSize) && !m_atoms.hasKind(step, Kind::GroupCount))
                addGranule(span, m_values.of(step));
        }
        for (std::size_t dimension = 0; dimension < 3; ++dimension) {
            const IdRange &range = m_task.ranges.at(dimension);
            const Polynomial local = m_model.atom(Kind::LocalSize, dimension);
            for (const Demand &demand : range.demands) {
                const auto isOwn = [&](AtomId atom) { return m_atoms.within(demand.span).contains(atom); };
                const Polynomial step = std::ranges::any_of(m_atoms.within(demand.step), isOwn) ? 1 : demand.step;
                addGranule(demand.span, m_values.of(step * (demand.isOfGroups ? 1 : local)));
            }
            const AtomId length = range.demands.empty() && m_task.scalars.squareSide
                                      ? *m_task.scalars.squareSide
                                      : m_atoms.idOf(Kind::Length, dimension);
            for (const AtomId each : {length, m_task.scalars.unusedLengths.at(dimension).value_or(length)})
                addGranule(Polynomial::of(each), m_values.of(range.hasOnlyGroups ? range.groupStep : local));
        }
    }

    Polynomial withinType(AtomId atom, const Polynomial &value) const
    {
        const Atom &own = m_atoms[atom];
        if (own.kind != Kind::Scalar)
            return value;
        const Input &input = m_model.flow.inputs()[m_model.flow.inputOf(own.number, own.detail)];
        return sizeOf(input.type) == 1 ? std::min<std::int64_t>(m_values.of(value), 64) : value;
    }

    Polynomial itemsFor(const Demand &demand, std::size_t dimension) const
    {
        const Polynomial count = m_atoms.apply(Kind::RoundedUpQuotient, demand.span, demand.step);
        return demand.isOfGroups ? count * m_model.atom(Kind::LocalSize, dimension) : count;
    }

    Polynomial lengthOf(std::size_t dimension)
    {
        const IdRange &range = m_task.ranges.at(dimension);
        const AtomId length = m_atoms.idOf(Kind::Length, dimension);
        Polynomial local = m_model.atom(Kind::LocalSize, dimension);
        const auto rank = [&](const Demand &demand) {
            return std::pair(!demand.isLooped, m_values.of(itemsFor(demand, dimension)));
        };
        const Demand *demand = range.demands.empty() ? nullptr : &*std::ranges::max_element(range.demands, {}, rank);
        demand = demand && rank(*demand).second > 0 ? demand : nullptr;
        m_draft.demands.at(dimension) = demand;
        if (range.isOneWide && range.isOneGroup)
            return 1;
        if (demand && !demand->isLooped && !range.isSplit)
            return itemsFor(*demand, dimension);
        if (range.isOneGroup
            && (range.isLocalFixed || !isLocalFree() || m_choices.local || m_model.asks(Op::LocalSize, dimension)))
            return local;

        const auto unused = m_task.scalars.squareSide && !demand ? m_task.scalars.squareSide
                                                                 : m_task.scalars.unusedLengths.at(dimension);
        if (!m_choices.solved.contains(length) && !m_choices.tried.contains(length)) {
            const Polynomial all = demand ? itemsFor(*demand, dimension) : 0;
            // A loop that has a barrier in it should go round twice.
            const Polynomial some = m_model.hasBarrier && m_values.of(all) >= 4 * m_values.of(local)
                                        ? m_atoms.apply(Kind::RoundedUpQuotient, all, 2)
                                        : all;
            m_values.define(length, demand             ? (range.isSplit ? all * 2 : some)
                                    : range.isOneGroup ? m_values.of(local)
                                    : range.sharesOut  ? local * groupsForSharing
                                    : unused && m_values.of(Polynomial::of(*unused)) > 1 ? Polynomial::of(*unused)
                                                                                         : freeSize(length));
        }
        if (demand || range.isOneGroup || range.sharesOut || !range.hasOnlyGroups)
            return Polynomial::of(length);
        return m_atoms.apply(Kind::RoundedUpQuotient, Polynomial::of(length), range.groupStep) * local;
    }

    void defineDimension(std::size_t dimension)
    {
        const IdRange &range = m_task.ranges.at(dimension);
        const AtomId localSize = m_atoms.idOf(Kind::LocalSize, dimension);
        const Polynomial local = Polynomial::of(localSize);
        const bool isChosen = !isLocalFree() || m_choices.local;
        if (const auto scalar = scalarForLocal(dimension);
            scalar && !isChosen && m_values.of(Polynomial::of(*scalar)) > 0)
            m_values.define(localSize, Polynomial::of(*scalar));
        m_draft.isLocalFixed.at(dimension) =
            m_draft.hasLocal && m_values.definitionOf(localSize)->isConstant()
            && (range.isLocalFixed || range.isOneWide || !m_model.code.requiredGroupSize.empty());
        const Polynomial length = m_draft.lengths.at(dimension) = lengthOf(dimension);
        if (range.isOneGroup && !isChosen && !length.has(localSize) && m_draft.hasLocal)
            m_values.define(localSize, length);

        const bool isGiven = m_choices.takesGivenGlobal && dimension < m_given.global.size();
        // Without any test of the id, more work-items would only pass the ends of the buffers.
        const Demand *demand = m_draft.demands.at(dimension);
        const bool hasTest = demand && demand->evidence.kind == Evidence::Kind::Test;
        const bool mayRoundUp =
            m_draft.hasLocal && !isGiven
            && (range.isGuarded || range.isOneGroup || (hasTest && (range.isLocalFixed || isChosen)));
        Polynomial global = isGiven ? m_model.atom(Kind::GivenGlobal, dimension) : length;
        const std::int64_t items = isGiven ? static_cast<std::int64_t>(m_given.global[dimension]) : m_values.of(global);
        if (items % m_values.of(local) != 0 && !mayRoundUp && isLocalFree()
            && (!range.isLocalFixed || !m_draft.hasLocal))
            m_values.define(localSize, std::gcd(items, m_values.of(local)));
        if (mayRoundUp && !range.isOneGroup && m_values.of(local) > 1
            && (range.isGuarded || items % m_values.of(local) != 0))
            global = m_atoms.apply(Kind::RoundedUpQuotient, global, local) * local;
        else if (mayRoundUp && range.isOneGroup && items != m_values.of(local))
            global = local;
        m_values.define(m_atoms.idOf(Kind::GlobalSize, dimension), global);
        m_values.define(m_atoms.idOf(Kind::GroupCount, dimension),
                        m_atoms.apply(Kind::RoundedUpQuotient, global, local));
    }

    const Task &m_task;
    const KernelModel &m_model;
    Atoms &m_atoms;
    const Range &m_given;
    const Choices &m_choices;
    LaunchDraft m_draft;
    Values &m_values;
    std::map<AtomId, std::int64_t> m_granules; ///< What each size should be a multiple of.
};

} // namespace

Polynomial Extent::count() const
{
    return std::accumulate(shape.begin(), shape.end(), Polynomial(shape.empty() ? 0 : 1), std::multiplies());
}

Polynomial LaunchDraft::plain(const Atoms &atoms, const Polynomial &value) const
{
    return values.withExactQuotients(values.expanded(value, [&](AtomId atom) {
        const Kind kind = atoms[atom].kind;
        return kind < Kind::GlobalSize || kind == Kind::Element
               || (kind == Kind::LocalSize && !isLocalFixed.at(atoms[atom].number)
                   && values.definitionOf(atom)->isConstant());
    }));
}

Triple LaunchDraft::sizes(const KernelModel &model, Kind kind) const
{
    return {values.of(model.atom(kind, 0)), values.of(model.atom(kind, 1)), values.of(model.atom(kind, 2))};
}

LaunchDraft draftOf(const Task &task, const Choices &choices)
{
    return Drafter(task, choices).run();
}

} // namespace kernelpad::inference
