#include "core/helpers/analyzer/inference/GivenSizes.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

Polynomial inOpenSizes(const Task &task, const LaunchDraft &draft, const Polynomial &value)
{
    return draft.values.withExactQuotients(draft.values.expanded(value, [&](AtomId atom) {
        const Kind kind = task.model.atoms[atom].kind;
        return task.isOpenSize(atom) || kind == Kind::GivenSize || kind == Kind::Element
               || (kind == Kind::Scalar && task.givenValueOf(atom));
    }));
}

struct Equation
{
    /// The lowest is the surest.
    enum class Rank { Input, Output, Longer, Launch, Rounded, Unmodelled };

    Polynomial need;
    Polynomial has;
    Rank rank = Rank::Input;
};

class Solver
{
public:
    Solver(const Task &task, const LaunchDraft &draft, Choices &choices)
        : m_task(task)
        , m_atoms(task.model.atoms)
        , m_draft(draft)
        , m_values(draft.values)
        , m_solved(choices.solved)
    {}

    void run()
    {
        for (std::size_t object = 0; object < m_task.arguments.size(); ++object) {
            if (m_task.hasShape(object) && m_task.model.code.objects[object].space != AddressSpace::Local)
                addBuffer(object);
        }
        for (std::size_t dimension = 0; dimension < m_task.question.range.global.size(); ++dimension) {
            const Demand *demand = m_draft.demands.at(dimension);
            const Polynomial global = m_task.model.atom(Kind::GivenGlobal, dimension);
            m_equations.push_back(
                {inOpenSizes(m_task, m_draft, m_draft.lengths.at(dimension)), global, Equation::Rank::Launch});
            if (demand && demand->isLooped && !demand->isOfGroups)
                m_equations.push_back(
                    {inOpenSizes(m_task, m_draft, demand->span), global * demand->step, Equation::Rank::Launch});
        }
        std::ranges::stable_sort(m_equations, {}, &Equation::rank);
        // A window or a radius keeps its default unless something gives it alone.
        while (solveOne(false) || solveOne(true)) {
        }
    }

private:
    void addBuffer(std::size_t object)
    {
        using Rank = Equation::Rank;
        const Extent &extent = m_draft.extents[object];
        const Shape &shape = m_task.arguments[object].shape;
        if (extent.followsData)
            return;
        if (extent.shape.empty() && !extent.isComplete)
            m_equations.push_back(
                {inOpenSizes(m_task, m_draft, m_draft.lengths[0]), m_task.givenCount(object), Rank::Unmodelled});
        const bool isRead = std::ranges::any_of(
            m_task.model.accesses, [&](const MemoryAccess &access) { return access.object == object && access.reads; });
        const auto add = [&](const Polynomial &size, std::int64_t which) {
            const Polynomial need = inOpenSizes(m_task, m_draft, size);
            const bool isRounded =
                m_atoms.hasKind(need, Kind::RoundedUpQuotient) || m_atoms.hasKind(need, Kind::Quotient);
            const Rank rank = isRounded                 ? Rank::Rounded
                              : need.terms().size() > 1 ? Rank::Longer
                              : isRead                  ? Rank::Input
                                                        : Rank::Output;
            m_equations.push_back({need, m_task.model.atom(Kind::GivenSize, object, which),
                                   extent.evidence.site == 0 ? Rank::Unmodelled : rank});
        };
        const bool isAlike = extent.shape.size() == shape.size() && shape.size() > 1;
        bool fits = extent.shape.size() > 1 && shape.size() > 1;
        for (std::size_t at = 0; at < shape.size() && isAlike; ++at) {
            const Polynomial &size = extent.shape[at];
            const bool isKnown = openSizesIn(m_task, m_draft, size).empty();
            const auto stride = size.atom();
            if (isKnown && stride && m_task.scalars.roleOf(*stride) == Role::Stride && !m_task.givenValueOf(*stride)
                && std::cmp_less(m_values.of(size), shape[at]))
                define(*stride, m_task.model.atom(Kind::GivenSize, object, static_cast<std::int64_t>(at)));
            fits = fits && (!isKnown || std::cmp_equal(m_values.of(size), shape[at]));
        }
        for (std::size_t at = 0; fits && at < (isAlike ? shape.size() : 1); ++at)
            add(extent.shape[at], static_cast<std::int64_t>(at));
        if (!extent.shape.empty())
            add(extent.count(), -1);
        for (const std::vector<Polynomial> &other : extent.shapes) {
            const Polynomial need = inOpenSizes(m_task, m_draft, Extent{other}.count());
            if (need.terms().size() == 1)
                m_equations.push_back({need, m_task.givenCount(object), Rank::Unmodelled});
        }
        for (const auto &[atom, role] : m_task.scalars.byAtom) {
            if (role.role == Role::Divisor && shape.size() == 2 && extent.shape.size() == 1 && m_task.isOpenSize(atom)
                && !extent.count().isConstant())
                m_equations.push_back(
                    {Polynomial::of(atom), m_task.model.atom(Kind::GivenSize, object, 1), Rank::Launch});
        }
    }

    void define(AtomId atom, const Polynomial &value)
    {
        m_solved[atom] = value;
        m_values.define(atom, value);
    }

    bool isSize(AtomId atom) const
    {
        return m_atoms[atom].kind == Kind::Length ? m_task.isLengthOfProblem(atom)
                                                  : m_task.scalars.roleOf(atom) == Role::Size;
    }

    bool solveOne(bool takesOnlySizes)
    {
        for (const Equation &equation : m_equations) {
            std::vector<AtomId> unknowns;
            std::ranges::copy_if(m_atoms.within(equation.need), std::back_inserter(unknowns), [&](AtomId atom) {
                return m_task.isOpenSize(atom) && !m_solved.contains(atom) && (!takesOnlySizes || isSize(atom));
            });
            if (unknowns.size() != 1
                || (equation.rank > Equation::Rank::Launch && !takesOnlySizes
                    && m_atoms[unknowns[0]].kind != Kind::Length))
                continue;
            const Polynomial value = inverted(equation.need, equation.has, unknowns[0]);
            if (m_values.of(value) >= (m_task.scalars.roleOf(unknowns[0]) == Role::Radius ? 0 : 1)) {
                define(unknowns[0], value);
                return true;
            }
        }
        return false;
    }

    Polynomial inverted(const Polynomial &need, const Polynomial &has, AtomId unknown)
    {
        const Polynomial with = need.where(
            [&](const Polynomial::Term &term) { return m_atoms.within(Polynomial(term)).contains(unknown); });
        const Polynomial target = has - (need - with);
        const auto isFree = [&](const Polynomial &value) { return !m_atoms.within(value).contains(unknown); };
        for (const AtomId atom : with.terms()[0].atoms) {
            const Atom &own = m_atoms[atom];
            Polynomial weight = with;
            std::int64_t power = 0;
            for (; weight.has(atom) && weight.without(atom) == 0; ++power)
                weight = weight.coefficientOf(atom);
            if (isFree(Polynomial::of(atom)) || !isFree(weight) || m_values.of(weight) <= 0)
                continue;
            const Polynomial value = m_atoms.apply(Kind::Quotient, target, weight);
            if (atom == unknown)
                return power == 1 ? value : m_atoms.apply(Kind::Root, value, power);
            if (power == 1 && (own.kind == Kind::Quotient || own.kind == Kind::RoundedUpQuotient)
                && isFree(own.operands[1]))
                return inverted(own.operands[0], value * own.operands[1], unknown);
        }
        // What cannot be turned round is searched for: the largest value that needs no more than there is.
        Values values = m_values;
        std::int64_t value = 0;
        for (std::int64_t bit = std::int64_t{1} << 31; bit > 0; bit /= 2) {
            values.define(unknown, value + bit);
            value += values.tryOf(need - has).value_or(1) <= 0 ? bit : 0;
        }
        return value > INT32_MAX ? -1 : value;
    }

    const Task &m_task;
    Atoms &m_atoms;
    const LaunchDraft &m_draft;
    Values m_values;
    std::map<AtomId, Polynomial> &m_solved;
    std::vector<Equation> m_equations;
};

} // namespace

std::set<AtomId> openSizesIn(const Task &task, const LaunchDraft &draft, const Polynomial &value)
{
    std::set<AtomId> atoms = task.model.atoms.within(inOpenSizes(task, draft, value));
    std::erase_if(atoms, [&](AtomId atom) { return !task.isOpenSize(atom); });
    return atoms;
}

void solveForGivenSizes(const Task &task, const LaunchDraft &draft, Choices &choices)
{
    Solver(task, draft, choices).run();
}

void solveForLocalSize(const Task &task, Choices &choices)
{
    const LaunchDraft draft = draftOf(task, choices);
    if (!draft.hasLocal || !task.question.range.local.empty() || !task.model.code.requiredGroupSize.empty()
        || task.ranges[0].isLocalFixed || task.ranges[0].isOneWide)
        return;
    // Nothing if a buffer is too short; otherwise how many have just the length that is needed.
    const auto fitOf = [&](const LaunchDraft &other) -> std::optional<int> {
        int exact = 0;
        for (std::size_t object = 0; object < task.arguments.size(); ++object) {
            const std::int64_t has = other.values.of(task.givenCount(object));
            if (task.hasShape(object) && other.extents[object].needed > has)
                return {};
            exact += task.hasShape(object) && other.values.of(other.extents[object].count()) == has ? 1 : 0;
        }
        return exact;
    };
    const auto follows = [&](const Extent &extent) {
        const std::size_t object = &extent - draft.extents.data();
        return task.hasShape(object) && task.model.atoms.hasKind(extent.count(), Kind::LocalSize)
               && draft.values.of(extent.count() - task.givenCount(object)) != 0;
    };
    if (std::ranges::none_of(draft.extents, follows))
        return;
    std::optional<int> best = fitOf(draft);
    Choices tried = choices;
    tried.local = draft.sizes(task.model, Kind::LocalSize);
    tried.isLocalSolved = true;
    Triple &local = *tried.local;
    const auto most = static_cast<std::int64_t>(std::min(task.question.maxGroupSize, task.question.maxItemSizes[0]));
    for (const std::int64_t size : {128, 32, 256, 16, 512, 1024, 8, 4, 2}) {
        local[0] = size;
        const LaunchDraft other = draftOf(task, tried);
        if (const auto fit = fitOf(other); fit > best && size * local[1] * local[2] <= most
                                           && other.values.of(task.model.atom(Kind::GlobalSize, 0)) % size == 0)
            std::tie(best, choices) = std::pair(fit, tried);
    }
}

} // namespace kernelpad::inference
