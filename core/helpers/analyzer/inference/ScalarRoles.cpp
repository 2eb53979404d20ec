#include "core/helpers/analyzer/inference/ScalarRoles.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

class RoleFinder
{
public:
    RoleFinder(const KernelModel &model, ScalarRoles &roles)
        : m_model(model)
        , m_atoms(model.atoms)
        , m_roles(roles)
        , m_nominal(nominalValues(model))
    {}

    void run(const std::array<IdRange, 3> &ranges)
    {
        for (const MemoryAccess &access : m_model.accesses) {
            const Evidence evidence = Evidence::of(m_model, access.site);
            for (const Polynomial &index : access.indexes)
                readIndex(index, evidence);
            for (const Polynomial &plane : access.planes)
                markAll(plane, Role::Stride, evidence);
            markAll(access.count, Role::Size, evidence);
        }
        for (const ArrayIndex &array : m_model.arrayIndexes)
            m_indexing.merge(m_atoms.within(array.index));
        for (const Condition &test : m_model.tests) {
            readLoopTest(test);
            for (const Polynomial &total : sharedOutIn(m_model, test.value, 0)) {
                markLimit(total, Role::Size, Evidence::of(test));
                m_roles.multiples.emplace(total, m_model.atom(Kind::LocalSize, 0) * groupsForSharing);
            }
        }
        for (const MemoryAccess &access : m_model.accesses) {
            for (const Condition &guard : access.guards)
                readGuard(guard, access);
        }
        // A loop that loads a halo has the same limit as the one that reads it.
        for (const auto &[atom, role] : m_neighbourhoods)
            m_roles.byAtom[atom] = role;
        for (const IdRange &range : ranges) {
            for (const Demand &demand : range.demands)
                markLimit(demand.span, Role::Size, demand.evidence, true);
            if (!range.localSizes.empty())
                markLimit(range.localSizes[0].first, Role::Size, range.localSizes[0].second);
        }
    }

private:
    void markAll(const Polynomial &value, Role role, const Evidence &evidence)
    {
        for (const AtomId atom : m_atoms.within(value)) {
            const Kind kind = m_atoms[atom].kind;
            if ((kind == Kind::Scalar || kind == Kind::ImageSize) && role > m_roles.roleOf(atom))
                m_roles.byAtom[atom] = {role, evidence};
        }
    }

    /// Marks the scalars that make a limit larger. One that is taken away from it is where something starts.
    void markLimit(const Polynomial &limit, Role role, const Evidence &evidence, bool replacesEvidence = false)
    {
        const bool isSum =
            std::ranges::count_if(limit.terms(),
                                  [](const Polynomial::Term &term) { return term.factor > 0 && !term.atoms.empty(); })
            > 1;
        for (const Polynomial::Term &term : limit.terms()) {
            for (const AtomId atom : term.atoms) {
                const Atom &own = m_atoms[atom];
                if (own.kind == Kind::Quotient || own.kind == Kind::RoundedUpQuotient || own.kind == Kind::Min
                    || own.kind == Kind::Max || own.kind == Kind::Choice) {
                    const bool divides = own.kind == Kind::Quotient || own.kind == Kind::RoundedUpQuotient;
                    for (std::size_t operand = 0; operand < (divides ? 1 : own.operands.size()); ++operand)
                        markLimit(own.operands[operand] * (term.factor > 0 ? 1 : -1), role, evidence, replacesEvidence);
                } else if (isSum && m_roles.roleOf(atom) == Role::Radius) {
                    continue; // In `x - pad < width`, only the width is a size.
                } else if (own.operands.empty() && (term.factor > 0 || term.atoms.size() == 1)) {
                    if (replacesEvidence && term.factor > 0 && m_bounding.insert(atom).second)
                        m_roles.byAtom.erase(atom);
                    markAll(Polynomial::of(atom), term.factor > 0 ? role : Role::Radius, evidence);
                }
            }
        }
    }

    void readIndex(const Polynomial &index, const Evidence &evidence)
    {
        const std::vector<Digit> digits = m_atoms.digitsOf(index);
        for (const Digit &digit : digits) {
            for (const Polynomial::Term &term : digit.weight.terms()) {
                for (const AtomId atom : term.atoms) {
                    if (m_atoms[atom].kind != Kind::PowerOfTwo)
                        markAll(Polynomial::of(atom), Role::Stride, evidence);
                }
            }
            for (const AtomId atom : digit.atoms)
                readDigit(atom, evidence);
            if (m_atoms[digit.atoms[0]].kind == Kind::Loaded) {
                const Polynomial row = rowStrideAround(m_atoms, index, digit.atoms[0]).value_or(0);
                markAll((row - row.constant()).atom() ? row : 0, Role::Divisor, evidence);
            }
            // A round with the weight of an id slides along the same row.
            const auto isSameRow = [&](const Digit &other) {
                return m_atoms[other.atoms[0]].isId() && other.weight == digit.weight;
            };
            if (m_atoms[digit.atoms[0]].kind == Kind::Round && std::ranges::any_of(digits, isSameRow))
                m_sliding.insert(digit.atoms[0]);
        }
        const Polynomial start = m_atoms.uniformPart(index);
        for (const Polynomial::Term &term : start.terms()) {
            for (const AtomId atom : term.atoms) {
                if (m_atoms.scaledScalar(atom))
                    markAll(Polynomial::of(atom), term.factor > 0 ? Role::Offset : Role::Radius, evidence);
            }
        }
    }

    void readDigit(AtomId atom, const Evidence &evidence)
    {
        const Atom &own = m_atoms[atom];
        if (!m_indexing.insert(atom).second || own.kind == Kind::Loaded || own.kind == Kind::Unknown)
            return;
        const bool divides = own.kind == Kind::Quotient || own.kind == Kind::Remainder;
        if (divides && !m_atoms.hasKind(own.operands[1], Kind::PowerOfTwo)) {
            const bool isOfData =
                m_atoms.hasKind(own.operands[0], Kind::Loaded) || m_atoms.hasKind(own.operands[0], Kind::Unknown);
            if (own.kind == Kind::Remainder || !isOfData)
                markAll(own.operands[1], isOfData ? Role::Size : Role::Divisor, evidence);
        }
        for (std::size_t operand = 0; operand < (divides ? 1 : own.operands.size()); ++operand) {
            const Polynomial &inner = own.operands[operand];
            if (!m_atoms.isUniform(inner))
                readIndex(inner, evidence);
            else if (own.kind == Kind::Min || (own.kind == Kind::Choice && inner.constant() == -1))
                markLimit(inner, Role::Size, evidence);
        }
    }

    void readLoopTest(const Condition &test)
    {
        const std::vector<Digit> digits = m_atoms.digitsOf(test.value);
        for (const Digit &digit : digits) {
            const AtomId round = digit.atoms[0];
            if (const Atom &own = m_atoms[round]; own.kind == Kind::Unknown && m_model.code[own.number].op == Op::Phi
                                                  && digits.size() == 1 && m_model.hasBarrier)
                markAll(test.value, Role::Tree, Evidence::of(test));
            if (m_atoms[round].kind != Kind::Round || m_nominal.of(digit.weight) >= 0 || !limits(round, test))
                continue;
            const bool hasId =
                std::ranges::any_of(digits, [&](const Digit &each) { return m_atoms[each.atoms[0]].isId(); });
            const Polynomial limit = m_atoms.uniformPart(test.value);
            const bool indexes = m_indexing.contains(round) || hasId;
            // It goes from `-r` to `r`, where `r` is a scalar or half of one.
            const bool isCentred = limit.terms().size() == 1 && limit.terms()[0].factor == 2
                                   && limit.terms()[0].atoms.size() == 1 && test.isInclusive && !hasId;
            const auto reach = isCentred ? m_atoms.scaledScalar(limit.terms()[0].atoms[0]) : std::nullopt;
            const Role role = (m_sliding.contains(round) || reach) && !hasId ? Role::Window
                              : indexes                                      ? Role::Size
                                                                             : Role::Rounds;
            markLimit(test.value, role, Evidence::of(test));
            if (reach)
                m_neighbourhoods[reach->first] = {reach->second == 1 ? Role::Radius : Role::Window, Evidence::of(test)};
            if (role == Role::Size)
                m_roles.multiples.emplace(limit + 1, -digit.weight);
            for (const Polynomial::Term &term : limit.terms()) {
                if (term.factor < 0 && term.atoms.size() == 1 && role != Role::Window)
                    markAll(Polynomial(term), Role::Offset, Evidence::of(test));
            }
        }
    }

    /// Whether the test decides if the loop goes on, and is not only one in its body.
    bool limits(AtomId round, const Condition &test) const
    {
        const std::vector<Conditions> &cases = m_atoms[round].cases;
        const Polynomial before = test.value.replaced(round, Polynomial::of(round) - 1);
        return !cases.empty() && std::ranges::count(cases[0], before, &Condition::value) > 0;
    }

    /// A scalar that an index must stay below is the size of something.
    void readGuard(const Condition &guard, const MemoryAccess &access)
    {
        const std::vector<Digit> digits = m_atoms.digitsOf(guard.value);
        const auto isLimited = [&](const Digit &digit) {
            const AtomId atom = digit.atoms[0];
            const auto isIn = [&](const Polynomial &index) {
                const std::set<AtomId> inside = m_atoms.within(index);
                return index.has(atom) || (m_atoms[atom].isId() && std::ranges::all_of(digits, [&](const Digit &each) {
                                               return inside.contains(each.atoms[0]);
                                           }));
            };
            return m_nominal.of(digit.weight) < 0 && m_atoms[atom].kind != Kind::Round
                   && m_atoms[atom].kind != Kind::LocalId && std::ranges::any_of(access.indexes, isIn);
        };
        // So is one that an offset must stay below.
        const auto isOffset = [&](const Polynomial::Term &term) {
            return term.factor < 0 && term.atoms.size() == 1 && m_roles.roleOf(term.atoms[0]) == Role::Offset;
        };
        if (!guard.isNotZero && !guard.isHalfOfEquality
            && (std::ranges::any_of(digits, isLimited)
                || (digits.empty() && std::ranges::any_of(guard.value.terms(), isOffset))))
            markLimit(m_atoms.uniformPart(guard.value), Role::Size, Evidence::of(guard));
    }

    const KernelModel &m_model;
    Atoms &m_atoms;
    ScalarRoles &m_roles;
    Values m_nominal;
    std::set<AtomId> m_indexing; ///< The varying atoms that are part of an index.
    std::set<AtomId> m_sliding;
    std::set<AtomId> m_bounding; ///< The scalars that limit an id.
    std::map<AtomId, ScalarRole> m_neighbourhoods;
};

} // namespace

ScalarRoles::ScalarRoles(const KernelModel &model, const std::array<IdRange, 3> &ranges)
{
    RoleFinder(model, *this).run(ranges);

    std::vector<AtomId> unused;
    for (std::size_t number = 0; number < model.flow.inputs().size(); ++number) {
        const Input &input = model.flow.inputs()[number];
        if (input.isSetting && !isFloating(input.type) && sizeOf(input.type) >= 4
            && !DataFlow::has(model.usedInputs, number) && !model.code.objects[input.object].isPointer)
            unused.push_back(model.scalarFor(input));
    }
    std::vector<std::size_t> open;
    for (std::size_t dimension = 0; dimension < model.dimensions; ++dimension) {
        if (ranges.at(dimension).demands.empty() && !ranges.at(dimension).sharesOut && !ranges.at(dimension).isOneGroup)
            open.push_back(dimension);
    }
    if (unused.empty() && model.dimensions == 2 && open.size() == 1 && ranges.at(1 - open[0]).demands.size() == 1) {
        const Demand &other = ranges.at(1 - open[0]).demands[0];
        squareSide = other.evidence.kind == Evidence::Kind::Access ? other.span.atom() : std::nullopt;
    }
    for (std::size_t at = 0; at < unused.size() && unused.size() <= open.size(); ++at) {
        unusedLengths.at(open[at]) = unused[at];
        byAtom[unused[at]] = {Role::Size};
    }
}

} // namespace kernelpad::inference
