#include "core/helpers/analyzer/inference/Strides.h"

#include "core/helpers/analyzer/inference/Bounds.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;
using Rank = std::tuple<std::size_t, bool, std::int64_t, std::uint32_t>;

class StrideSetter
{
public:
    StrideSetter(const Task &task, const Choices &choices, Values &values)
        : m_atoms(task.model.atoms)
        , m_values(values)
    {
        for (const auto &[atom, role] : task.scalars.byAtom) {
            if (role.role == Role::Stride && !task.givenValueOf(atom) && !choices.solved.contains(atom)
                && !choices.tried.contains(atom))
                m_open.insert(atom);
        }
        for (const MemoryAccess &access : m_open.empty() ? std::span<const MemoryAccess>() : task.model.accesses) {
            for (const AtomId atom : m_atoms.within(access.indexes.empty() ? 0 : access.indexes[0])) {
                if (const auto scaled = m_atoms.scaledScalar(atom);
                    scaled && m_open.contains(scaled->first) && m_open.insert(atom).second)
                    raise(atom, 1);
            }
        }
    }

    /// In `group * side + local`, the stride is the size of a group.
    void takeSidesOfTiles(const Polynomial &index)
    {
        const std::vector<Digit> digits = m_atoms.digitsOf(index);
        for (const Digit &group : digits) {
            for (const Digit &local : digits) {
                const auto side = group.weight.exactlyOver(local.weight).value_or(0).atom();
                if (side && m_atoms[group.atoms[0]].kind == Kind::GroupId
                    && m_atoms[local.atoms[0]].kind == Kind::LocalId
                    && std::ranges::none_of(
                        digits, [&](const Digit &other) { return m_atoms[other.atoms[0]].kind == Kind::Round; })
                    && m_atoms[*side].kind == Kind::Scalar && m_open.erase(*side) > 0)
                    m_values.define(*side, m_atoms.make(Kind::LocalSize, m_atoms[local.atoms[0]].number));
            }
        }
    }

    bool hasWork() const { return !m_open.empty(); }

    /// Whether it has raised a stride.
    bool separate(const MemoryAccess &access)
    {
        const Polynomial index = Bounds(m_atoms, m_values).decided(access.indexes[0]);
        std::vector<Digit> digits = m_atoms.digitsOf(index);
        for (std::size_t at = 0, count = digits.size(); at < count; ++at) { // Along a diagonal, one id is two digits.
            const Polynomial back =
                digits[at].weight.where([](const Polynomial::Term &term) { return term.factor < 0; });
            if (!openIn(back).empty() && back != digits[at].weight) {
                digits[at].weight = digits[at].weight - back;
                digits.push_back({digits[at].atoms, back});
            }
        }
        for (const Polynomial &plane : access.planes) {
            // Of the planes that are settled, the farthest covers the others.
            const auto isFarther = [&](const Polynomial &other) {
                return openIn(other).empty() && m_values.of(other) > m_values.of(plane);
            };
            const bool isKnown = std::ranges::any_of(digits, [&](const Digit &digit) { return digit.weight == plane; });
            if (!isKnown && (!openIn(plane).empty() || std::ranges::none_of(access.planes, isFarther)))
                digits.push_back({{}, plane});
        }
        // The digits that share a stride stay together, where the innermost of them is.
        std::map<std::vector<AtomId>, Rank> innermost;
        for (const Digit &digit : digits) {
            Rank &rank = innermost.try_emplace(openIn(digit.weight), rankOf(digit)).first->second;
            rank = std::min(rank, rankOf(digit));
        }
        std::ranges::stable_sort(digits, {}, [&](const Digit &digit) {
            return std::pair(digit.atoms.empty() ? rankOf(digit) : innermost.at(openIn(digit.weight)), rankOf(digit));
        });

        bool hasRaised = false;
        std::set<AtomId> passed;
        Polynomial inner = std::clamp<std::int64_t>(index.constant(), 0, 1 << 20);
        for (const Digit &digit : digits) {
            std::vector<AtomId> fresh = openIn(digit.weight);
            std::erase_if(fresh, [&](AtomId atom) { return !passed.insert(atom).second; });
            const auto last = fresh.empty() ? std::nullopt : Bounds(m_atoms, m_values).highest(inner, access.guards);
            const Polynomial span = last ? m_values.withExactQuotients(inSizes(*last + access.count)) : 0;
            if (m_values.of(span) > std::abs(m_values.of(digit.weight))) {
                // In `(start + i * step) * stride`, it is the one that multiplies the start too.
                const AtomId stride = std::ranges::max(
                    fresh, {}, [&](AtomId atom) { return std::pair(m_atoms.uniformPart(index).has(atom), atom); });
                const Polynomial factor = digit.weight.coefficientOf(stride);
                const Polynomial wanted = m_atoms.apply(
                    Kind::RoundedUpQuotient, withoutMargin(span) - digit.weight.without(stride), m_values.of(factor));
                hasRaised = raise(stride, wanted) || hasRaised;
            }
            inner =
                inner
                + (digit.atoms.empty() && digit.weight.isConstant() ? 0 : Polynomial({digit.atoms, 1}) * digit.weight);
        }
        return hasRaised;
    }

private:
    bool raise(AtomId stride, const Polynomial &wanted)
    {
        const auto scaled = m_atoms.scaledScalar(stride);
        if (!scaled || m_values.of(wanted) <= m_values.of(Polynomial::of(stride)))
            return false;
        m_values.define(scaled->first, wanted * scaled->second);
        return true;
    }

    Polynomial inSizes(const Polynomial &value) const
    {
        return m_values.expanded(value, [&](AtomId atom) {
            const Kind kind = m_atoms[atom].kind;
            return kind < Kind::GlobalSize ? !m_open.contains(atom) : kind == Kind::LocalSize;
        });
    }

    std::vector<AtomId> openIn(const Polynomial &weight) const
    {
        std::vector<AtomId> atoms;
        std::ranges::copy_if(m_open, std::back_inserter(atoms), [&](AtomId atom) { return weight.has(atom); });
        return atoms;
    }

    /// Digits with fewer strides lie further inside. Among equals, those of dimension 0 do, and planes lie outside.
    Rank rankOf(const Digit &digit) const
    {
        const Polynomial alone =
            digit.weight.replaced([&](AtomId atom) { return m_open.contains(atom) ? 1 : Polynomial::of(atom); });
        const Atom *atom = digit.atoms.empty() ? nullptr : &m_atoms[digit.atoms[0]];
        const std::uint32_t place = !atom          ? 9
                                    : atom->isId() ? 2 * atom->number + (atom->kind == Kind::GroupId ? 2 : 0)
                                                   : 1;
        return {openIn(digit.weight).size(), !atom, std::abs(m_values.of(alone)), place};
    }

    Atoms &m_atoms;
    Values &m_values;
    std::set<AtomId> m_open;
};

} // namespace

void defineStrides(const Task &task, const Choices &choices, Values &values)
{
    StrideSetter setter(task, choices, values);
    for (const MemoryAccess &access : task.model.accesses) {
        if (access.indexes.size() == 1 && setter.hasWork())
            setter.takeSidesOfTiles(access.indexes[0]);
    }
    bool hasRaised = setter.hasWork();
    for (int pass = 0; pass < 3 && std::exchange(hasRaised, false); ++pass) {
        for (const MemoryAccess &access : task.model.accesses) {
            if (access.indexes.size() == 1 && Bounds(task.model.atoms, values).canHold(access.guards))
                hasRaised = setter.separate(access) || hasRaised;
        }
    }
}

} // namespace kernelpad::inference
