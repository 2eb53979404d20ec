// An index such as `(16 * group + local) * width + k` is a number with mixed digits. Unless a guard says otherwise, a
// digit runs up to the weight of the next one.

#include "core/helpers/analyzer/inference/IdRanges.h"

#include "core/helpers/analyzer/inference/Bounds.h"

#include <algorithm>
#include <bit>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

class RangeFinder
{
public:
    explicit RangeFinder(const KernelModel &model)
        : m_model(model)
        , m_atoms(model.atoms)
        , m_nominal(nominalValues(model))
    {}

    IdRange find(std::size_t dimension)
    {
        m_global = m_atoms.idOf(Kind::GlobalId, dimension);
        m_group = m_atoms.idOf(Kind::GroupId, dimension);
        m_local = m_atoms.idOf(Kind::LocalId, dimension);
        m_dimension = dimension;
        const auto asks = [&](Op query) { return m_model.asks(query, dimension); };
        const bool usesLocalIds = m_model.asks(Op::LocalId, 0) || m_model.asks(Op::LocalId, 1);
        IdRange range;
        range.isOneGroup = (!asks(Op::GlobalId) && !asks(Op::GroupId)) || indexesLocalMemoryGlobally();
        range.isOneWide = !asks(Op::LocalId) && (!asks(Op::GlobalId) || (m_model.hasLocalMemory && usesLocalIds));
        range.sharesOut = std::ranges::any_of(
            m_model.tests, [&](const Condition &test) { return !sharedOutIn(m_model, test.value, dimension).empty(); });
        findLocalSizes(range);
        const AtomId size = m_atoms.idOf(Kind::LocalSize, dimension);
        if (const Polynomial stated = range.localSizes.empty() ? 0 : range.localSizes[0].first; stated.atom())
            m_nominal.define(*stated.atom(), Polynomial::of(size));
        else if (stated != 0)
            m_nominal.define(size, stated);
        findDemands(range);
        findGroupStep(range);
        if (range.demands.empty() && onlyFolds())
            range.isOneGroup = range.isOneWide = true;
        return range;
    }

private:
    bool usesOwnId(const MemoryAccess &access) const
    {
        return access.indexes.empty() || std::ranges::any_of(access.indexes, [&](const Polynomial &index) {
                   const std::set<AtomId> atoms = m_atoms.within(index);
                   return atoms.contains(m_global) || atoms.contains(m_group);
               });
    }

    /// As dimension 1 does in `y * get_global_size(0) + x < n`.
    bool onlyFolds() const
    {
        return m_dimension > 0 && std::ranges::any_of(m_model.accesses, [&](const MemoryAccess &access) {
                   return std::ranges::any_of(access.guards, [&](const Condition &guard) {
                       const Polynomial weight =
                           guard.value.coefficientOf(m_global) + guard.value.coefficientOf(m_group);
                       return m_nominal.of(weight) < 0 && isLaunchQuotient(weight)
                              && m_atoms.hasKind(m_atoms.uniformPart(guard.value), Kind::Scalar);
                   });
               });
    }

    bool indexesLocalMemoryGlobally() const
    {
        return std::ranges::any_of(m_model.accesses, [&](const MemoryAccess &access) {
            return m_model.code.objects[access.object].space == AddressSpace::Local && access.writes
                   && !access.indexes.empty() && access.indexes[0].has(m_global) && !access.indexes[0].has(m_group)
                   && !access.indexes[0].has(m_local);
        });
    }

    bool hasLaunchSize(const Polynomial &value) const
    {
        return value.has(m_atoms.idOf(Kind::GlobalSize, m_dimension))
               || value.has(m_atoms.idOf(Kind::GroupCount, m_dimension));
    }

    /// What `value >= 0` demands, if it limits this dimension's id from above.
    std::optional<Demand> demandOf(const Polynomial &value, const Evidence &evidence) const
    {
        Demand demand{m_atoms.uniformPart(value) + 1, 0, value.has(m_group), false, evidence};
        const std::vector<Digit> digits = m_atoms.digitsOf(-value);
        for (const Digit &digit : digits) {
            const Atom &atom = m_atoms[digit.atoms[0]];
            if (digit.atoms == Monomial{demand.isOfGroups ? m_group : m_global})
                demand.step = digit.weight;
            // In `id / 32 < rows`, each row takes 32 ids.
            if (digit.atoms.size() == 1 && atom.kind == Kind::Quotient && m_atoms.isUniform(atom.operands[1])
                && demand.step == 0 && m_nominal.of(digit.weight) > 0
                && (atom.operands[0].has(m_global) || atom.operands[0].has(m_group))) {
                const Polynomial count = m_atoms.apply(Kind::RoundedUpQuotient, demand.span, digit.weight);
                auto inner = demandOf(count * atom.operands[1] - 1 - atom.operands[0], evidence);
                if (inner && std::ranges::any_of(digits, [&](const Digit &each) {
                        return hasLaunchSize(each.weight) || isLaunchQuotient(each.weight);
                    }))
                    inner->isLooped = true;
                return inner;
            }
        }
        const std::int64_t step = m_nominal.of(demand.step);
        for (const Digit &digit : digits) {
            const Atom &atom = m_atoms[digit.atoms[0]];
            const std::int64_t weight = m_nominal.of(digit.weight);
            if (atom.kind == Kind::Round && hasLaunchSize(digit.weight))
                demand.isLooped = true;
            else if (atom.isId() && hasLaunchSize(digit.weight) && !demand.span.isConstant())
                continue; // The kernel folds a long launch into several dimensions, and one will do.
            else if (atom.kind == Kind::Round && weight > step && digit.weight.isConstant() && weight >= 16 * step)
                demand.span = digit.weight;
            else if ((weight < 0 && atom.kind != Kind::Round && atom.kind != Kind::LocalId)
                     || (weight > step && atom.isId()))
                return {};
        }
        if (step <= 0 || isLaunchQuotient(demand.step) || isLaunchQuotient(demand.span)
            || (m_atoms.hasKind(demand.span, Kind::LocalSize) && !m_atoms.hasKind(demand.span, Kind::Scalar)))
            return {};
        demand.margin = m_nominal.of(withoutMargin(demand.span) - demand.span) + 1;
        demand.span = withoutMargin(demand.span);
        return m_nominal.of(demand.span) > 0 || m_nominal.of(positivePart(demand.span)) > 1 ? std::optional(demand)
                                                                                            : std::nullopt;
    }

    bool isLaunchQuotient(const Polynomial &weight) const
    {
        return m_atoms.hasKind(weight, Kind::GlobalSize) || m_atoms.hasKind(weight, Kind::GroupCount);
    }

    static Polynomial positivePart(const Polynomial &value)
    {
        return value.where([](const Polynomial::Term &term) { return term.factor > 0 && !term.atoms.empty(); });
    }

    static void addTo(std::vector<Demand> &demands, const Demand &demand)
    {
        if (std::ranges::none_of(demands, [&](const Demand &other) {
                return other.span == demand.span && other.step == demand.step && other.isLooped == demand.isLooped;
            }))
            demands.push_back(demand);
    }

    std::optional<Demand> guardDemandOf(const MemoryAccess &access) const
    {
        // Of several, a scalar says more than a constant, and a test of the id alone more than one of a neighbour's.
        std::optional<Demand> best;
        std::tuple<bool, bool, std::size_t, std::int64_t> bestRank;
        for (const Condition &guard : access.guards) {
            const auto demand = guard.isNotZero ? std::nullopt : demandOf(guard.value, Evidence::of(guard));
            if (!demand || (guard.isHalfOfEquality && !demand->span.isConstant()))
                continue;
            const std::tuple rank(
                demand->span.isConstant(), m_atoms.hasKind(demand->step, Kind::Scalar), demand->span.terms().size(),
                demand->span.isConstant() ? demand->span.constant() : std::ssize(m_atoms.digitsOf(guard.value)));
            if (!best || rank < bestRank)
                std::tie(best, bestRank) = std::pair(demand, rank);
        }
        return best;
    }

    /// The weight of the digit above, or of the nearest plane.
    std::optional<Polynomial> weightAbove(const Polynomial &weight, const Polynomial &index,
                                          std::vector<Polynomial> others) const
    {
        for (const Digit &digit : m_atoms.digitsOf(index)) {
            if (const Kind kind = m_atoms[digit.atoms[0]].kind;
                (kind != Kind::Choice && kind != Kind::Unknown) || !digit.weight.isConstant())
                others.push_back(m_nominal.of(digit.weight) < 0 ? -digit.weight : digit.weight);
        }
        std::erase_if(others, [&](const Polynomial &other) { return m_nominal.of(other) <= m_nominal.of(weight); });
        if (others.empty() || m_nominal.of(weight) <= 0)
            return {};
        return std::ranges::min(others, {}, [&](const Polynomial &other) { return m_nominal.of(other); });
    }

    std::optional<Demand> strideDemandOf(const MemoryAccess &access) const
    {
        if (access.indexes.empty() || m_model.isImage(access))
            return {};
        const Polynomial index = Bounds(m_atoms, m_nominal).decided(access.indexes[0]);
        const bool isOfGroups = index.has(m_group);
        const Polynomial weight = index.coefficientOf(isOfGroups ? m_group : m_global);
        if (m_nominal.of(weight) < 0)
            return demandOfReversal(access, isOfGroups ? m_group : m_global);
        const auto above = weightAbove(weight, index, access.planes);
        if (!above || hasLaunchSize(*above) || m_atoms.hasKind(*above, Kind::LocalSize))
            return {};
        // The step is what the id's weight has beyond a stride that the digit above has too.
        Polynomial step = weight.content();
        const AtomId size = m_atoms.idOf(Kind::LocalSize, m_dimension);
        step = weight.without(size) == 0 ? step * Polynomial::of(size) : step;
        const Polynomial unit = weight.dividedBy(step).first;
        auto span = above->exactlyOver(unit);
        if (!span && m_dimension > 0 && !unit.isConstant())
            return {}; // Nothing tells which of two unrelated strides is the longer.
        if (!span)
            std::tie(span, step) = std::pair(*above, weight);
        if (span->isConstant() && m_nominal.of(*span) < (isOfGroups ? 2 : 8) * m_nominal.of(step))
            return {};
        // A kernel that starts some way into a row has less of it left. After a border, it leaves as much at the end.
        Polynomial start = m_atoms.uniformPart(index).dividedBy(*above).second.dividedBy(unit).first;
        start = start.where([&](const Polynomial::Term &term) {
            return term.factor > 0 && access.writes && access.planes.empty() && term.atoms.size() < 2;
        });
        const bool isBorder = step == 1 && start.constant() <= 4;
        const std::int64_t skipped =
            isBorder ? 2 * start.constant() : start.constant() / step.content() * step.content();
        return Demand{*span - skipped - (isOfGroups ? start - start.constant() : 0), step, isOfGroups, false,
                      Evidence::of(m_model, access.site)};
    }

    /// In `x[n - 1 - id]`, or in the row `diagonal - 1 - id`, the index must not pass below 0.
    std::optional<Demand> demandOfReversal(const MemoryAccess &access, AtomId id) const
    {
        const Polynomial weight = access.indexes[0].coefficientOf(id);
        const Polynomial stride({weight.terms()[0].atoms, 1});
        const Polynomial row = access.indexes[0].dividedBy(stride).first;
        const Polynomial own = Polynomial::of(id) * row.coefficientOf(id);
        const Polynomial start = m_atoms.uniformPart(row).where(
            [](const Polynomial::Term &term) { return term.factor > 0 && !term.atoms.empty(); });
        const auto first = start.terms().size() > 1
                               ? start.where([&](const Polynomial::Term &term) { return term.factor == own.content(); })
                               : start;
        return first.terms().size() == 1 ? demandOf(first - 1 + own, Evidence::of(m_model, access.site)) : std::nullopt;
    }

    void findDemands(IdRange &range) const
    {
        std::optional<Demand> byStride;
        bool isStrideOfStore = false;
        std::vector<Polynomial> floors;
        range.isGuarded = true;
        for (const MemoryAccess &access : m_model.accesses) {
            if (!m_model.isGlobal(access))
                continue;
            const auto byGuard = guardDemandOf(access);
            if (byGuard)
                addTo(range.demands, *byGuard);
            if (byGuard || !usesOwnId(access) || m_model.code[access.site].isClamped)
                continue;
            const bool isOfGroup = !access.indexes.empty() && !m_atoms.within(access.indexes[0]).contains(m_global)
                                   && !access.indexes[0].has(m_local);
            range.isGuarded = range.isGuarded && (isOfGroup || access.indexes.empty() || isKeptInside(access));
            for (const Condition &guard : access.guards)
                floors.push_back(Polynomial::of(m_global) - guard.value);
            if (const auto demand = strideDemandOf(access);
                demand && (!byStride || (access.writes && !isStrideOfStore)))
                std::tie(byStride, isStrideOfStore) = std::pair(demand, access.writes);
        }
        if (!range.isGuarded || byStride)
            std::erase_if(range.demands, [](const Demand &demand) { return demand.span.isConstant(); });
        if (std::ranges::all_of(range.demands, [&](const Demand &demand) { return demand.span == 1; })
            && usesIdElsewhere())
            range.demands.clear();
        range.isSplit = range.demands.size() == 1 && std::ranges::count(floors, range.demands[0].span) > 0;
        if (byStride && (range.demands.empty() || isStrideOfStore))
            addTo(range.demands, *byStride);
        for (const Condition &test : m_model.tests) {
            const auto demand =
                range.demands.empty() && !test.isNotZero ? demandOf(test.value, Evidence::of(test)) : std::nullopt;
            if (demand && !demand->span.isConstant() && demand->span.constant() == 0)
                range.demands.push_back(*demand);
        }
        for (const MemoryAccess &access : m_model.accesses) {
            if (const auto demand = range.demands.empty() && !range.sharesOut ? demandOfAllPairs(access) : std::nullopt)
                range.demands.push_back(*demand);
        }
        range.isGuarded = range.isGuarded && !range.demands.empty();
    }

    /// A loop over all of a buffer that the id also indexes, as in a sum over all pairs, tells how many ids there are.
    std::optional<Demand> demandOfAllPairs(const MemoryAccess &access) const
    {
        const auto isOwn = [&](const MemoryAccess &other) {
            return other.object == access.object && other.indexes.size() == 1
                   && other.indexes[0].without(m_global).isConstant() && other.indexes[0].has(m_global);
        };
        if (access.indexes.size() != 1 || usesOwnId(access) || !m_atoms.hasKind(access.indexes[0], Kind::Round)
            || !m_model.isGlobal(access) || std::ranges::none_of(m_model.accesses, isOwn))
            return {};
        const Polynomial last = m_nominal.withExactQuotients(
            Bounds(m_atoms, m_nominal).highest(access.indexes[0], access.guards).value_or(0));
        const auto size = (last - last.constant()).atom();
        if (!size || m_atoms[*size].kind != Kind::Scalar)
            return {};
        return Demand{Polynomial::of(*size), 1, false, false, Evidence::of(m_model, access.site), INT32_MAX};
    }

    bool usesIdElsewhere() const
    {
        return std::ranges::any_of(m_model.accesses, std::bind_front(&RangeFinder::usesOwnId, this));
    }

    /// As by `min(i, n - 1)`.
    bool isKeptInside(const MemoryAccess &access) const
    {
        return !m_model.isImage(access) && !access.writes && !access.indexes[0].has(m_global)
               && !access.indexes[0].has(m_group)
               && (m_atoms.hasKind(access.indexes[0], Kind::Min) || m_atoms.hasKind(access.indexes[0], Kind::Choice));
    }

    void findGroupStep(IdRange &range) const
    {
        range.hasOnlyGroups = true;
        for (const MemoryAccess &access : m_model.accesses) {
            for (const Polynomial &index : m_model.isGlobal(access) ? access.indexes : std::vector<Polynomial>()) {
                const auto step = index.coefficientOf(m_group).exactlyOver(index.coefficientOf(m_local));
                // A step that grows with the launch cannot say how large the launch should be.
                if (step && !m_atoms.hasKind(*step, Kind::Scalar) && !m_atoms.hasKind(*step, Kind::GroupCount)
                    && !m_atoms.hasKind(*step, Kind::GlobalSize) && m_nominal.of(*step) > m_nominal.of(range.groupStep))
                    range.groupStep = *step;
                range.hasOnlyGroups = range.hasOnlyGroups && !m_atoms.within(index).contains(m_global);
            }
        }
        range.hasOnlyGroups = range.hasOnlyGroups && m_model.asks(Op::GroupId, m_dimension);
    }

    /// A guard on the local id alone, or with a loop's rounds that make up for any size.
    const Condition *localGuardAmong(const Conditions &guards) const
    {
        const auto found = std::ranges::find_if(guards, [&](const Condition &guard) {
            const auto isOther = [&](const Digit &digit) {
                const Atom &atom = m_atoms[digit.atoms[0]];
                return atom.kind == Kind::GroupId || atom.kind == Kind::GlobalId
                       || (atom.kind == Kind::Round && m_nominal.of(digit.weight) < -1);
            };
            return !guard.isNotZero && m_nominal.of(guard.value.coefficientOf(m_local)) < 0
                   && std::ranges::none_of(m_atoms.digitsOf(guard.value), isOther);
        });
        return found == guards.end() ? nullptr : &*found;
    }

    std::optional<Polynomial> sizeByDigits(const Polynomial &index) const
    {
        const Polynomial weight = index.coefficientOf(m_local);
        const auto above = weightAbove(weight, index, {index.coefficientOf(m_group)});
        auto size = above ? above->exactlyOver(weight) : std::nullopt;
        const bool isFree =
            !size || m_atoms.hasKind(*size, Kind::LocalSize) || isLaunchQuotient(*size) || index.has(m_global);
        if (isFree || (!size->isConstant() && (!size->atom() || index.coefficientOf(m_group) != *above)))
            return {};
        return size;
    }

    /// The most work-items that keep an index within its array.
    std::optional<std::int64_t> sizeByArray(const ArrayIndex &array) const
    {
        const Polynomial weight = array.index.coefficientOf(m_local);
        const auto rest = Bounds(m_atoms, m_nominal).highest(array.index.without(m_local), array.guards);
        if (m_nominal.of(weight) <= 0 || !rest || m_atoms.hasKind(*rest, Kind::Scalar)
            || rest->has(m_atoms.idOf(Kind::LocalSize, m_dimension)))
            return {};
        const std::int64_t size = (array.length - 1 - m_nominal.of(*rest)) / m_nominal.of(weight) + 1;
        // One more than a power of two is padding. One less is more likely an index that is off by one.
        for (const std::int64_t near : {size, size - 1, size + 1}) {
            if (near >= 4 && std::has_single_bit(std::uint64_t(near)) && near * m_nominal.of(weight) <= array.length)
                return near;
        }
        return size > 0 ? std::optional(size) : std::nullopt;
    }

    void findLocalSizes(IdRange &range) const
    {
        auto &sizes = range.localSizes;
        std::pair<Polynomial, Evidence> least;
        for (const MemoryAccess &access : m_model.accesses) {
            const Condition *guard = localGuardAmong(access.guards);
            for (const Polynomial &index : guard ? std::vector<Polynomial>() : access.indexes) {
                if (const auto size = sizeByDigits(index))
                    sizes.emplace_back(*size, Evidence::of(m_model, access.site));
            }
            const Polynomial limit = guard ? withoutMargin(guard->value + Polynomial::of(m_local) + 1) : 0;
            const bool isUsable = limit.isConstant() ? limit.constant() <= 1024
                                                     : limit.atom() && m_atoms[*limit.atom()].kind == Kind::Scalar
                                                           && m_model.isGlobal(access);
            if (guard && !guard->isHalfOfEquality && isUsable && m_nominal.of(limit) > m_nominal.of(least.first))
                least = {limit, Evidence::of(*guard)};
            if (limit.isConstant() && isUsable && access.writes && m_model.isGlobal(access))
                range.leastLocal = std::max(range.leastLocal, limit.constant());
        }
        for (const Condition &test : m_model.tests) {
            const auto size = test.value.has(m_group) ? sizeByDigits(test.value) : std::nullopt;
            if (size && size->isConstant() && sizes.empty() && least.first == 0)
                sizes.emplace_back(*size, Evidence::of(test));
        }
        const bool adapts = m_model.asks(Op::LocalSize, m_dimension);
        range.isLocalFixed = !sizes.empty();
        for (const ArrayIndex &array : m_model.arrayIndexes) {
            const auto size = array.isLocal && !localGuardAmong(array.guards)
                                      && !weightAbove(array.index.coefficientOf(m_local), array.index, {})
                                  ? sizeByArray(array)
                                  : std::nullopt;
            if (!size)
                continue;
            constexpr std::uint64_t largestByChoice = 256;
            sizes.emplace_back(adapts && !range.isLocalFixed
                                   ? std::int64_t(std::min(std::bit_floor(std::uint64_t(*size)), largestByChoice))
                                   : *size,
                               Evidence::of(m_model, array.site));
        }
        std::ranges::stable_sort(sizes, {}, [&](const auto &size) { return m_nominal.of(size.first); });
        range.isLocalFixed = range.isLocalFixed || (!sizes.empty() && !adapts);
        if (sizes.empty() && m_nominal.of(least.first) > (m_model.dimensions == 1 ? 32 : 8)) {
            sizes.push_back(least);
            range.isLocalFixed = true;
        }
    }

    const KernelModel &m_model;
    Atoms &m_atoms;
    Values m_nominal;
    std::size_t m_dimension = 0;
    AtomId m_global = 0;
    AtomId m_group = 0;
    AtomId m_local = 0;
};

} // namespace

Polynomial withoutMargin(const Polynomial &size)
{
    const Polynomial positive = size.where([](const Polynomial::Term &term) { return term.factor > 0; });
    return positive.terms().size() == 1 && !positive.isConstant() ? positive : size;
}

std::optional<Polynomial> rowStrideAround(const Atoms &atoms, const Polynomial &index, AtomId column)
{
    const Polynomial rest = index.without(column);
    if (index.coefficientOf(column) != 1 || atoms.hasKind(rest, Kind::Loaded) || atoms.uniformPart(rest) != 0)
        return {};
    for (const Digit &digit : atoms.digitsOf(rest)) {
        if (atoms[digit.atoms[0]].kind != Kind::Round && rest.exactlyOver(digit.weight)
            && atoms.hasKind(digit.weight, Kind::Scalar))
            return digit.weight;
    }
    return {};
}

std::vector<Polynomial> sharedOutIn(const KernelModel &model, const Polynomial &value, std::size_t dimension)
{
    std::vector<Polynomial> totals;
    for (const AtomId atom : model.atoms.within(value)) {
        const Atom &own = model.atoms[atom];
        if ((own.kind == Kind::Quotient || own.kind == Kind::RoundedUpQuotient)
            && model.atoms.hasKind(own.operands[0], Kind::Scalar)
            && (own.operands[1].has(model.atoms.idOf(Kind::GlobalSize, dimension))
                || own.operands[1].has(model.atoms.idOf(Kind::GroupCount, dimension))))
            totals.push_back(own.operands[0].replaced(
                [&](AtomId each) { return model.atoms[each].isId() ? 1 : Polynomial::of(each); }));
    }
    return totals;
}

Values nominalValues(const KernelModel &model)
{
    Values values(model.atoms);
    constexpr std::int64_t size = 1 << 14;
    for (const Input &input : model.flow.inputs()) {
        if (input.isSetting)
            values.define(model.scalarFor(input), size);
    }
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        const std::int64_t local = model.dimensions == 1 ? 64 : 16;
        values.define(model.atoms.idOf(Kind::LocalSize, dimension), local);
        values.define(model.atoms.idOf(Kind::GlobalSize, dimension), size);
        values.define(model.atoms.idOf(Kind::GroupCount, dimension), size / local);
        for (std::size_t object = 0; object < model.arguments.size(); ++object) {
            if (dimension < model.code.objects[object].imageDimensions)
                values.define(model.atoms.idOf(Kind::ImageSize, object, static_cast<std::int64_t>(dimension)), size);
        }
    }
    return values;
}

std::array<IdRange, 3> idRangesOf(const KernelModel &model)
{
    RangeFinder finder(model);
    return {finder.find(0), finder.find(1), finder.find(2)};
}

} // namespace kernelpad::inference
