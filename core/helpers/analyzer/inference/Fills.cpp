#include "core/helpers/analyzer/inference/Fills.h"

#include "core/base/Text.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

bool isUnsigned(ScalarType type)
{
    return type == ScalarType::UChar || type == ScalarType::UShort || type == ScalarType::UInt
           || type == ScalarType::ULong;
}

class DataRoleFinder
{
public:
    explicit DataRoleFinder(const KernelModel &model)
        : m_model(model)
        , m_atoms(model.atoms)
        , m_nominal(nominalValues(model))
        , m_roles(model.flow.inputs().size())
    {}

    std::vector<DataRole> run()
    {
        for (const MemoryAccess &access : m_model.accesses) {
            const Evidence evidence = Evidence::of(m_model, access.site);
            for (std::size_t input = 0; input < m_roles.size(); ++input) {
                if (m_model.flow.inputs()[input].object == access.object && access.reads && !access.isTally)
                    mark(input, DataUse::Number, evidence);
                if (DataFlow::has(access.addressInputs, input) && m_roles[input].use != DataUse::None)
                    mark(input, DataUse::Key, evidence);
            }
            for (const Polynomial &index : access.indexes)
                readIndex(access, index);
        }
        for (const Condition &test : m_model.tests)
            readLoopTest(test);
        return std::move(m_roles);
    }

private:
    void mark(std::size_t input, DataUse use, const Evidence &evidence)
    {
        if (use > m_roles[input].use && (m_roles[input].use != DataUse::None || use == DataUse::Number))
            std::tie(m_roles[input].use, m_roles[input].evidence) = std::pair(use, evidence);
    }

    const Atom *loadedIn(const Digit &digit) const
    {
        return digit.atoms.size() == 1 && m_atoms[digit.atoms[0]].kind == Kind::Loaded ? &m_atoms[digit.atoms[0]]
                                                                                       : nullptr;
    }

    void readIndex(const MemoryAccess &access, const Polynomial &index)
    {
        const Evidence evidence = Evidence::of(m_model, access.site);
        const std::vector<Digit> digits = m_atoms.digitsOf(index);
        for (const Digit &digit : digits) {
            const Atom *loaded = loadedIn(digit);
            if (!loaded)
                continue;
            const bool startsRun = std::ranges::any_of(digits, [&](const Digit &other) {
                const Kind kind = m_atoms[other.atoms[0]].kind;
                return (other.weight == digit.weight || kind == Kind::Round) && !loadedIn(other)
                       && (kind == Kind::LocalId || kind == Kind::Remainder
                           || (kind == Kind::Round && other.weight.isConstant() && digit.weight.isConstant()
                               && other.weight.constant() >= digit.weight.constant())
                           || (kind == Kind::Round && other.weight == digit.weight)
                           || (kind == Kind::GlobalId && other.weight == digit.weight));
            });
            const bool scatters = access.writes && !access.isTally && m_model.isGlobal(access);
            mark(loaded->number, startsRun ? DataUse::Start : scatters ? DataUse::Target : DataUse::Index, evidence);
            m_roles[loaded->number].targets.emplace_back(&access, digit.atoms[0]);
        }
        for (const AtomId atom : m_atoms.within(index)) {
            const Atom &own = m_atoms[atom];
            const bool takesBits = own.kind == Kind::Remainder || own.kind == Kind::And
                                   || (own.kind == Kind::Quotient && own.operands[1].constant() >= 1 << 16);
            for (const AtomId inner : takesBits ? m_atoms.within(own.operands[0]) : std::set<AtomId>()) {
                if (m_atoms[inner].kind == Kind::Loaded)
                    mark(m_atoms[inner].number, DataUse::Bits, evidence);
            }
        }
    }

    void readLoopTest(const Condition &test)
    {
        const Atom *from = nullptr;
        const Atom *to = nullptr;
        bool isLoop = false;
        for (const Digit &digit : m_atoms.digitsOf(test.value)) {
            const bool isAdded = m_nominal.of(digit.weight) > 0;
            if (loadedIn(digit))
                (isAdded ? to : from) = loadedIn(digit);
            isLoop = isLoop || (m_atoms[digit.atoms[0]].kind == Kind::Round && !isAdded);
        }
        if (!to || test.isNotZero || test.isHalfOfEquality)
            return;
        if (from && from->number == to->number && (to->operands[0] - from->operands[0]) == 1
            && (isLoop || m_roles[to->number].use == DataUse::Start))
            mark(to->number, DataUse::Offsets, Evidence::of(test));
        else if (isLoop)
            mark(to->number, from ? DataUse::End : DataUse::Length, Evidence::of(test));
        if (from && isLoop)
            mark(from->number, DataUse::Start, Evidence::of(test));
    }

    const KernelModel &m_model;
    Atoms &m_atoms;
    Values m_nominal;
    std::vector<DataRole> m_roles;
};

} // namespace

std::string Fill::text(const std::function<std::string(const Polynomial &)> &spell) const
{
    switch (kind) {
    case Kind::Constant: return limit == 0 ? std::to_string(low) : spell(limit + low);
    case Kind::Whole: return format("randint({}, {})", low, spell(limit));
    case Kind::Real: return low == 0 && limit == 1 ? "rand()" : format("rand({}, {})", low, spell(limit));
    case Kind::Steps:
        return format("{}i{}", limit == 1 ? "" : spell(limit) + " * ", low == 0 ? "" : format(" + {}", low));
    case Kind::Offsets: return "4 * i + 2 * (i % 3)";
    case Kind::Spread: return format("i * {} / {}", spell(limit), spell(count));
    case Kind::Cycle:
        return format("i % {}", limit.atom() || limit.isConstant() ? spell(limit) : format("({})", spell(limit)));
    case Kind::Reversal: break;
    }
    return format("{} - 1 - i", spell(limit));
}

std::int64_t Fill::at(std::int64_t index, const Values &values) const
{
    const std::int64_t product = saturatedProduct(index, values.of(limit));
    return kind == Kind::Steps    ? low + product
           : kind == Kind::Spread ? product / std::max<std::int64_t>(1, values.of(count))
                                  : 4 * index + 2 * (index % 3);
}

std::vector<DataRole> dataRolesOf(const KernelModel &model)
{
    return DataRoleFinder(model).run();
}

Fill plainFill(ScalarType type, DataUse use, bool isPositive)
{
    const std::int64_t top = std::int64_t{1}
                             << std::min<std::size_t>(8 * sizeOf(type) - (isUnsigned(type) ? 0 : 1), 32);
    if (use == DataUse::None)
        return {};
    if (isFloating(type) && use != DataUse::Number)
        return {Fill::Kind::Real, 0, 1};
    if (use == DataUse::Bits)
        return {Fill::Kind::Whole, 0, top};
    if (use == DataUse::Length)
        return {Fill::Kind::Whole, isPositive ? 1 : 0, 5};
    if (use != DataUse::Number || type == ScalarType::UChar)
        return {Fill::Kind::Whole, isPositive ? 1 : 0, std::min<std::int64_t>(top, 256)};
    return {Fill::Kind::Whole, isPositive ? 1 : isUnsigned(type) ? 0 : -9, 10};
}

std::vector<Fill> otherFills(ScalarType type)
{
    using enum Fill::Kind;
    if (isFloating(type))
        return {{Real, 0, 1}, {Whole, 1, 10}, {Real, -1, 1}, {Real, 0, 100}, {Whole, -9, 10}, {Steps, 0, 1}};
    std::vector<Fill> fills{{Whole, 0, 2},   {Whole, 0, 16}, {Whole, 1, 5},
                            {Whole, 0, 128}, {Constant, 0},  {Constant, 1}};
    if (!isUnsigned(type))
        fills.insert(fills.begin() + 1, {Whole, -1, 3});
    if (sizeOf(type) >= 4)
        fills.insert(fills.end(),
                     {{Steps, 0, 1}, {Steps, 0, 16}, {Steps, 0, 256}, {Steps, 0, 4096}, {Whole, 0, INT32_MAX}});
    return fills;
}

} // namespace kernelpad::inference
