#include "core/helpers/analyzer/inference/KernelModel.h"

#include "core/helpers/analyzer/inference/SymbolicValues.h"

#include <algorithm>
#include <ranges>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

class Collector
{
public:
    explicit Collector(KernelModel &model)
        : m_model(model)
        , m_code(model.code)
        , m_values(model.code, model.flow, model.arguments, model.atoms)
    {}

    void run()
    {
        for (Register site = 0; site < m_code.instructions.size(); ++site) {
            const Instruction &step = m_code[site];
            if (step.op >= Op::GlobalId && step.op <= Op::GlobalOffset) {
                m_model.queries.emplace(step.op, step.constant);
                m_model.dimensions = std::max<std::size_t>(m_model.dimensions, step.constant + 1);
            }
            m_model.hasBarrier = m_model.hasBarrier || step.op == Op::Barrier;
            for (const Register operand : {step.a, step.b, step.c})
                m_model.usedInputs |= m_model.flow.sourcesOf(operand);
            addTests(site);
            addAccesses(site);
        }
        for (std::uint32_t block = 0; block < m_code.blocks.size(); ++block)
            m_model.steering.push_back(steeringOf(block));
        markTallies();
        findPlanes();
    }

private:
    InputSet steeringOf(std::uint32_t block) const
    {
        InputSet inputs;
        for (const std::uint32_t from : m_code.blocks[block].predecessors)
            inputs |= m_model.flow.sourcesOf(m_code.blocks[from].condition)
                      | (from < block ? m_model.steering[from] : InputSet());
        return inputs;
    }

    void addTests(Register site)
    {
        const Instruction &step = m_code[site];
        Conditions &tests = m_model.tests;
        for (const bool holds : {true, false}) {
            if (step.op >= Op::Less && step.op <= Op::Equal)
                std::ranges::move(m_values.implied(site, holds), std::back_inserter(tests));
            if (step.op == Op::Min)
                tests.push_back({(m_values.valueOf(step.b) - m_values.valueOf(step.a)) * (holds ? 1 : -1), false, false,
                                 step.place});
        }
        // In `(i + 1) % n`, the neighbours wrap around.
        if (const Polynomial &wrapped = m_values.valueOf(step.a); step.op == Op::Remainder
                                                                  && m_model.atoms.uniformPart(wrapped) != 0
                                                                  && !m_values.valueOf(step.b).isConstant())
            tests.push_back({m_values.valueOf(step.b) - 1 - wrapped + m_model.atoms.uniformPart(wrapped), false, false,
                             step.place});
    }

    MemoryAccess &add(Register site, std::uint32_t object, bool reads, bool writes)
    {
        const Instruction &step = m_code[site];
        m_model.hasLocalMemory = m_model.hasLocalMemory || m_code.objects[object].space == AddressSpace::Local;
        return m_model.accesses.emplace_back(MemoryAccess{.site = site,
                                                          .object = object,
                                                          .reads = reads,
                                                          .writes = writes,
                                                          .isTally = step.op == Op::Atomic,
                                                          .guards = m_values.guardsOf(step.block)});
    }

    void addAt(Register site, Register address, const Polynomial &bytes, bool reads, bool writes)
    {
        for (const std::uint32_t object : m_model.flow.objectsAt(address)) {
            if (m_code.objects[object].space == AddressSpace::Private)
                continue;
            MemoryAccess &access = add(site, object, reads, writes);
            if (const auto index = m_values.indexAt(address, object, m_model.elementBytes[object]))
                access.indexes = {*index};
            access.count = m_model.atoms.apply(Kind::RoundedUpQuotient, bytes, m_model.elementBytes[object]);
            access.addressInputs = m_model.flow.sourcesOf(address);
        }
    }

    void addAccesses(Register site)
    {
        const Instruction &step = m_code[site];
        if ((step.op == Op::Load || step.op == Op::Store) && step.constant > 0) {
            addAt(site, step.a, step.constant, step.op == Op::Load, step.op == Op::Store);
        } else if (step.op == Op::Atomic) {
            addAt(site, step.a, step.bits / 8, true, true);
        } else if (step.op == Op::Copy) {
            addAt(site, step.a, m_values.valueOf(step.c), false, true);
            addAt(site, step.b, m_values.valueOf(step.c), true, false);
        } else if (step.op == Op::ReadPixel || step.op == Op::WritePixel) {
            MemoryAccess &access = add(site, step.constant, step.op == Op::ReadPixel, step.op == Op::WritePixel);
            for (const Register coordinate : {step.a, step.b, step.c}) {
                access.indexes.push_back(m_values.valueOf(withoutConversions(coordinate)));
                access.addressInputs |= m_model.flow.sourcesOf(coordinate);
            }
            access.indexes.resize(m_code.objects[access.object].imageDimensions);
        } else if (step.op == Op::CheckIndex) {
            const auto isLocal = [&](std::uint32_t object) {
                return m_code.objects[object].space == AddressSpace::Local;
            };
            m_model.arrayIndexes.push_back({site, m_values.valueOf(step.a), step.constant,
                                            std::ranges::any_of(m_model.flow.objectsAt(step.b), isLocal),
                                            m_values.guardsOf(step.block)});
        }
    }

    /// The `x` of a coordinate `x + 0.5f`.
    Register withoutConversions(Register coordinate) const
    {
        Register at = m_code[coordinate].op == Op::ToInteger ? m_code[coordinate].a : 0;
        while (m_code[at].op == Op::RealAdd && m_code[m_code[at].b].op == Op::Constant)
            at = m_code[at].a;
        return m_code[at].op == Op::ToReal ? m_code[at].a : coordinate;
    }

    /// An update of a place that no id chooses is a tally, whether or not the kernel makes it atomic.
    void markTallies()
    {
        std::map<std::pair<std::uint32_t, std::vector<Polynomial>>, std::vector<MemoryAccess *>> byPlace;
        for (MemoryAccess &access : m_model.accesses) {
            const auto isId = [&](AtomId atom) {
                return m_model.atoms[atom].isId()
                       && (m_model.atoms[atom].kind != Kind::LocalId || !m_model.isGlobal(access));
            };
            const auto isData = [&](AtomId atom) {
                const Atom &each = m_model.atoms[atom];
                return each.kind == Kind::Loaded || (each.kind == Kind::Unknown && m_code[each.number].op != Op::Phi);
            };
            const std::set<AtomId> atoms = m_model.atoms.within(access.indexes.empty() ? 0 : access.indexes[0]);
            if (!access.indexes.empty() && !m_model.queries.empty()
                && (std::ranges::none_of(atoms, isId) || std::ranges::any_of(atoms, isData)))
                byPlace[{access.object, access.indexes}].push_back(&access);
        }
        for (const auto &[place, accesses] : byPlace) {
            const bool isUpdate = accesses[0]->reads && std::ranges::any_of(accesses, &MemoryAccess::writes);
            for (MemoryAccess *access : accesses)
                access->isTally = access->isTally || isUpdate;
        }
    }

    void findPlanes()
    {
        constexpr std::size_t mostOffsets = 64;
        constexpr std::int64_t nearestPlane = 32;
        const auto startOf = [&](const MemoryAccess &access) { return m_model.atoms.uniformPart(access.indexes[0]); };
        std::map<std::pair<std::uint32_t, Polynomial>, std::vector<MemoryAccess *>> alike;
        for (MemoryAccess &access : m_model.accesses) {
            if (access.indexes.size() == 1)
                alike[{access.object, access.indexes[0] - startOf(access)}].push_back(&access);
        }
        const auto looksBack = [](const Polynomial &start) { return start != 0 && start.terms()[0].factor < 0; };
        for (const auto &[varying, accesses] : alike) {
            std::set<Polynomial> starts;
            for (const MemoryAccess *access : accesses | std::views::take(mostOffsets))
                starts.insert(startOf(*access));
            if (std::ranges::any_of(starts, looksBack)) // They are a stencil's neighbours.
                continue;
            for (MemoryAccess *access : accesses) {
                for (const Polynomial &start : starts) {
                    const Polynomial gap = (start - startOf(*access)) * (looksBack(start - startOf(*access)) ? -1 : 1);
                    if (gap.terms().size() == 1 && (!gap.isConstant() || gap.constant() >= nearestPlane))
                        access->planes.push_back(gap);
                }
            }
        }
    }

    KernelModel &m_model;
    const ScalarCode &m_code;
    SymbolicValues m_values;
};

} // namespace

KernelModel::KernelModel(const ScalarCode &scalarCode, const std::vector<KnownArgument> &known)
    : code(scalarCode)
    , arguments(known)
    , flow(code, arguments)
    , elementBytes(code.objects.size(), 16)
{
    for (const Instruction &step : code.instructions) {
        for (const std::uint32_t object : flow.objectsAt(step.op >= Op::Load && step.op <= Op::Atomic ? step.a : 0))
            elementBytes[object] = std::min<std::int64_t>(elementBytes[object], (step.bits + 7) / 8);
    }
    for (std::size_t object = 0; object < arguments.size(); ++object)
        elementBytes[object] = std::max<std::int64_t>(1, static_cast<std::int64_t>(arguments[object].type.size));
    Collector(*this).run();
}

std::int64_t KernelModel::groupSizeByStack() const
{
    constexpr std::uint64_t halfOfStack = 4 << 20;
    std::uint64_t bytes = 1;
    for (const Object &object : code.objects)
        bytes += object.space == AddressSpace::Private ? object.size : 0;
    return static_cast<std::int64_t>(std::max<std::uint64_t>(1, halfOfStack / bytes));
}

std::vector<KnownArgument> withElementTypes(const ScalarCode &code, std::vector<KnownArgument> arguments)
{
    const DataFlow flow(code, arguments);
    std::map<std::uint32_t, std::set<ScalarType>> used;
    for (const Instruction &step : code.instructions) {
        constexpr std::array integers{ScalarType::UChar, ScalarType::Short, ScalarType::Int, ScalarType::Long};
        constexpr std::array reals{ScalarType::UChar, ScalarType::Half, ScalarType::Float, ScalarType::Double};
        const std::size_t width = step.bits <= 8 ? 0 : step.bits <= 16 ? 1 : step.bits <= 32 ? 2 : 3;
        for (const std::uint32_t object : flow.objectsAt(step.op >= Op::Load && step.op <= Op::Atomic ? step.a : 0))
            used[object].insert((step.isReal ? reals : integers).at(width));
    }
    for (std::uint32_t object = 0; object < arguments.size(); ++object) {
        if (arguments[object].type.lanes.empty() && code.objects[object].isPointer)
            arguments[object].type =
                ElementType::of(used[object].size() == 1 ? *used[object].begin() : ScalarType::UChar);
    }
    return arguments;
}

} // namespace kernelpad::inference
