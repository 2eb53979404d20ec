#include "core/helpers/analyzer/inference/Search.h"

#include <algorithm>
#include <ranges>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;
using Change = std::function<void(Choices &)>;

/// The simulator takes about a second for a launch of so many.
constexpr double quickSteps = 1.6e6;
constexpr std::uint64_t stepsOfSample = 60'000;
/// What a draft costs, as steps of a trial.
constexpr std::uint64_t stepsOfAccess = 4'000;
constexpr std::uint64_t effortForFaults = 60'000'000;
constexpr std::uint64_t effortForCoverage = 6'000'000;

class Search
{
public:
    Search(const Task &task, const Choices &choices)
        : m_task(task)
        , m_model(task.model)
        , m_best(attempt(choices))
    {}

    Attempt run()
    {
        shrink();
        for (int pass = 0; pass < 4 && improve(); ++pass)
            shrink();
        return std::move(m_best);
    }

private:
    struct Score
    {
        bool hasStored = false;
        std::size_t faults = 0;
        std::size_t overlaps = 0; ///< Among those, in global memory.
        std::size_t accessesRun = 0;
    };

    Attempt attempt(const Choices &choices)
    {
        Attempt made{choices, draftOf(m_task, choices)};
        made.trial = runTrial(m_task, choices, made.draft, stepsOfSample);
        m_effort += made.trial.steps + stepsOfAccess * m_model.accesses.size();
        return made;
    }

    bool isTooLarge(const Attempt &made) const
    {
        double local = 0;
        double constant = 0;
        for (std::size_t object = 0; object < m_task.arguments.size(); ++object) {
            const AddressSpace space = m_model.code.objects[object].space;
            const double bytes = std::max(double(made.trial.ends[object][0]),
                                          made.trial.isWhole ? 0
                                                             : double(made.draft.extents[object].needed)
                                                                   * double(m_model.elementBytes[object]));
            local += space == AddressSpace::Local && !m_task.arguments[object].isGiven ? bytes : 0;
            constant += space == AddressSpace::Constant && !m_task.arguments[object].isGiven ? bytes : 0;
        }
        return local > double(m_task.question.localMemory) || constant > double(m_task.question.constantMemory);
    }

    bool hasRun(const Attempt &made, const MemoryAccess &access) const
    {
        return made.trial.hasRun[m_model.code[access.site].block];
    }

    Score scoreOf(const Attempt &made) const
    {
        constexpr std::size_t grave = 1000;
        const auto countOf = [&](Symptom symptom) -> std::size_t {
            return std::ranges::count(made.trial.symptoms | std::views::values, symptom);
        };
        const auto run =
            std::ranges::count_if(m_model.accesses, std::bind_front(&Search::hasRun, this, std::cref(made)));
        return {made.trial.hasStored,
                made.trial.symptoms.size() - (m_mendsLayout ? 0 : countOf(Symptom::LocalOverlap))
                    + (made.trial.isCut ? grave : 0) + (isTooLarge(made) ? grave : 0),
                countOf(Symptom::Overlap), static_cast<std::size_t>(run)};
    }

    bool losesAnAccess(const Attempt &made, const Attempt &other) const
    {
        return std::ranges::any_of(m_model.accesses, [&](const MemoryAccess &access) {
            return hasRun(other, access) && !hasRun(made, access);
        });
    }

    /// A stray access is never traded for code that does not run, nor code that runs for a fault.
    bool isBetter(const Attempt &made, const Attempt &other) const
    {
        const Score a = scoreOf(made);
        const Score b = scoreOf(other);
        if (a.hasStored != b.hasStored)
            return a.hasStored;
        if (!a.hasStored && !made.trial.isCut && a.faults <= b.faults
            && std::ranges::count(made.trial.hasRun, true) > std::ranges::count(other.trial.hasRun, true))
            return true; // It is one test nearer to a store.
        if (other.trial.isCut)
            return !made.trial.isCut && made.trial.symptoms.size() <= other.trial.symptoms.size();
        // Data without repeats leave the code for repeats idle.
        if (a.faults == 0 && b.faults > 0 && b.faults == b.overlaps && made.choices.fills != other.choices.fills
            && 4 * a.accessesRun >= 3 * b.accessesRun)
            return true;
        return a.faults <= b.faults && a.accessesRun >= b.accessesRun
               && (a.faults < b.faults
                   || (a.accessesRun > b.accessesRun && (a.faults == 0 || !losesAnAccess(made, other))));
    }

    void shrink()
    {
        const auto isSlow = [&] {
            return m_best.trial.isCut || m_best.trial.stepsOfLaunch > quickSteps || isTooLarge(m_best);
        };
        for (Choices choices = m_best.choices; isSlow() && choices.halvings < Choices::mostHalvings;) {
            choices.halvings += m_best.trial.isCut ? 3 : 1;
            const bool isBearable =
                !m_best.trial.isCut && !isTooLarge(m_best) && m_best.trial.stepsOfLaunch < 4 * quickSteps;
            if (isBearable && choices.halvings >= Choices::mostHalvings)
                return;
            if (draftOf(m_task, choices).values == m_best.draft.values)
                continue;
            Attempt smaller = attempt(choices);
            if (isBearable && isBetter(m_best, smaller))
                return;
            m_best = std::move(smaller);
        }
    }

    /// The inputs that the symptoms, or else the accesses that have not run, depend on.
    InputSet suspects() const
    {
        InputSet inputs;
        for (const auto &[site, symptom] : m_best.trial.symptoms) {
            const Instruction &step = m_model.code[site];
            inputs |= m_model.flow.sourcesOf(symptom == Symptom::DivisionByZero ? step.b : step.a)
                      | m_model.steering[step.block];
            for (const MemoryAccess &other : m_model.accesses) {
                const auto isSame = [&, own = site](const MemoryAccess &access) {
                    return access.site == own && access.object == other.object;
                };
                if (std::ranges::any_of(m_model.accesses, isSame))
                    inputs |= other.addressInputs | m_model.steering[m_model.code[other.site].block];
            }
        }
        for (const MemoryAccess &access : m_model.accesses) {
            if (!hasRun(m_best, access) || m_best.trial.isCut || isTooLarge(m_best))
                inputs |= m_model.steering[m_model.code[access.site].block]
                          | (isTooLarge(m_best) ? access.addressInputs : InputSet());
        }
        return inputs;
    }

    std::vector<Change> localChanges() const
    {
        std::vector<Change> changes;
        // Without local memory, a barrier can only be meant to order global memory, which takes one group.
        if (m_model.hasBarrier && !m_model.hasLocalMemory && !m_model.asks(Op::GroupId, 0)
            && m_best.choices.solved.empty() && !m_task.question.driverChoosesLocal && hasFaults())
            changes.emplace_back([](Choices &choices) { choices.isOneGroup = true; });
        if (!m_best.draft.hasLocal || !m_task.question.range.local.empty() || !m_model.code.requiredGroupSize.empty()
            || m_best.choices.isLocalSolved)
            return changes;
        const Triple now = m_best.draft.sizes(m_model, Kind::LocalSize);
        std::set<Triple> seen{now};
        const auto add = [&](Triple local) {
            bool isLegal = true;
            for (std::size_t dimension = 0; dimension < 3; ++dimension) {
                std::int64_t &size = local.at(dimension);
                const std::vector<std::uint64_t> &global = m_task.question.range.global;
                size = m_task.ranges.at(dimension).isOneWide || dimension >= m_task.dimensions ? 1 : size;
                isLegal = isLegal && size > 0 && size + 1 >= m_task.ranges.at(dimension).leastLocal
                          && std::cmp_less_equal(size, m_task.question.maxItemSizes[dimension])
                          && (dimension >= global.size() || global[dimension] % size == 0);
            }
            const std::int64_t items = isLegal ? local[0] * local[1] * local[2] : 0;
            if (items >= 4 && std::cmp_less_equal(items, m_task.question.maxGroupSize) && seen.insert(local).second)
                changes.emplace_back([local](Choices &choices) { choices.local = local; });
        };
        for (const bool isStated : {true, false}) {
            for (std::size_t dimension = 0; dimension < m_task.dimensions; ++dimension) {
                std::vector<std::int64_t> sizes{256, 128, 64, 32, 16, 8, 4, 512, 1024};
                if (isStated)
                    sizes.clear();
                for (const auto &[size, evidence] : m_task.ranges.at(dimension).localSizes)
                    sizes.push_back(size.constant());
                for (const std::int64_t size : sizes) {
                    Triple local = now;
                    local.at(dimension) = size;
                    add({size, size, now[2]});
                    add(local);
                }
            }
        }
        if (m_task.dimensions > 1)
            add({64, 1, 1});
        return changes;
    }

    std::vector<Polynomial> candidatesFor(AtomId atom) const
    {
        const Polynomial local = m_best.draft.hasLocal ? m_model.atom(Kind::LocalSize, 0) : 64;
        const std::int64_t length = m_best.draft.values.of(m_best.draft.lengths[0]);
        const std::int64_t now = m_best.draft.values.of(Polynomial::of(atom));
        if (m_task.scalars.roleOf(atom) >= Role::Stride && m_task.scalars.roleOf(atom) != Role::Window)
            return {now / 2, now * 2, local, local * 2, 16, 8, 4, length, now * 4, 1024};
        std::vector<Polynomial> values;
        for (const Condition &test : m_model.tests) { // What the kernel compares it with comes first.
            if (const Polynomial rest = Polynomial::of(atom) - test.value; rest.isConstant())
                values.push_back(rest);
        }
        values.insert(values.end(), {1, 0, 2, 4, 3, 8, 16, local, local * 2, length / 2});
        // A neighbour that lies beyond the whole launch would hide any race with it.
        if (scoreOf(m_best).overlaps == 0 || m_task.scalars.roleOf(atom) == Role::Offset)
            values.insert(values.end(), {length, 1024});
        return values;
    }

    std::vector<Change> changesOf(std::size_t number) const
    {
        std::vector<Change> changes;
        const Input &input = m_model.flow.inputs()[number];
        if (m_task.arguments[input.object].isGiven)
            return changes;
        if (!input.isSetting) {
            for (const Fill &fill : m_task.data[number].use == DataUse::Offsets
                                        ? std::vector<Fill>{{Fill::Kind::Steps, 0, 4}, {Fill::Kind::Steps, 0, 1}}
                                        : otherFills(input.type)) {
                if (fill != m_best.draft.fills[number] && m_task.data[number].use != DataUse::None)
                    changes.emplace_back([=](Choices &choices) { choices.fills[number] = fill; });
            }
            // A counter may have to start behind the places that the kernel fills by other means.
            for (const auto &[atom, role] : m_task.scalars.byAtom) {
                if (m_task.data[number].use == DataUse::None && !isFloating(input.type) && sizeOf(input.type) >= 4
                    && scoreOf(m_best).overlaps > 0 && m_model.atoms[atom].kind == Kind::Scalar)
                    changes.emplace_back([=, start = Polynomial::of(atom)](Choices &choices) {
                        choices.fills[number] = {Fill::Kind::Constant, 0, start};
                    });
            }
            for (const Condition &test : m_model.tests) { // Around each constant that the kernel looks for.
                const auto loaded = (test.value - test.value.constant()).atom();
                if (loaded && test.isHalfOfEquality && m_model.atoms[*loaded].kind == Kind::Loaded
                    && m_model.atoms[*loaded].number == number) {
                    const Fill all = plainFill(input.type, DataUse::Bits, false);
                    const std::int64_t wanted = -test.value.constant();
                    const std::int64_t low = wanted + 4 > all.limit.constant() ? wanted - 3 : wanted;
                    if (low >= (plainFill(input.type, DataUse::Number, false).low < 0 ? -all.limit.constant() : 0)
                        && wanted < all.limit.constant())
                        changes.emplace_back([=](Choices &choices) {
                            choices.fills[number] = {Fill::Kind::Whole, low, low + 4};
                        });
                }
            }
        } else if (isFloating(input.type)) {
            for (const double value : {0.5, 100.0, 0.0, 8.0, 0.01})
                changes.emplace_back([=](Choices &choices) { choices.reals[number] = value; });
        } else if (const AtomId atom = m_model.scalarFor(input); !m_best.choices.solved.contains(atom)) {
            std::set<std::int64_t> seen{m_best.draft.values.of(Polynomial::of(atom))};
            for (const Polynomial &value : candidatesFor(atom)) {
                const std::int64_t count = m_best.draft.values.of(value);
                if (seen.insert(count).second
                    && count < (sizeOf(input.type) == 1   ? 128
                                : sizeOf(input.type) == 2 ? 1 << 15
                                                          : 1 << 20)
                    && count >= (m_task.scalars.roleOf(atom) == Role::Size     ? 2
                                 : m_task.scalars.roleOf(atom) >= Role::Rounds ? 1
                                                                               : 0))
                    changes.emplace_back([=](Choices &choices) { choices.tried[atom] = value; });
            }
        }
        return changes;
    }

    bool hasFaults() const { return scoreOf(m_best).faults > 0 || !m_best.trial.hasStored; }

    bool isDone() const
    {
        return m_effort > (hasFaults() ? effortForFaults : effortForCoverage)
               || (scoreOf(m_best).faults == 0 && scoreOf(m_best).accessesRun == m_model.accesses.size());
    }

    bool tryEach(const std::vector<Change> &changes)
    {
        const Choices start = m_best.choices;
        bool hasImproved = false;
        for (std::size_t at = 0; at < changes.size() && !isDone(); ++at) {
            Choices choices = start;
            changes[at](choices);
            Attempt made = attempt(choices);
            if (isBetter(made, m_best) && isLegal(made)) {
                m_best = std::move(made);
                hasImproved = true;
            }
        }
        return hasImproved;
    }

    bool isLegal(const Attempt &made) const
    {
        const Triple local = made.draft.sizes(m_model, Kind::LocalSize);
        // One group alone would hide a race between groups.
        const bool losesGroups = !made.choices.isOneGroup
                                 && made.draft.sizes(m_model, Kind::GroupCount) == Triple{1, 1, 1}
                                 && m_best.draft.sizes(m_model, Kind::GroupCount) != Triple{1, 1, 1};
        const Triple before = m_best.draft.sizes(m_model, Kind::LocalSize);
        // Idle work-items would hide what the last of a group does with local memory.
        const bool leavesGroupShort =
            m_model.hasLocalMemory && local == before && std::ranges::any_of(std::array{0, 1, 2}, [&](int dimension) {
                const auto isShort = [&](const LaunchDraft &draft) {
                    return draft.values.of(draft.lengths.at(dimension)) < local.at(dimension);
                };
                return isShort(made.draft) && !isShort(m_best.draft);
            });
        const bool breaksTile = std::ranges::any_of(std::array{0, 1, 2}, [&](int dimension) {
            return m_task.ranges.at(dimension).isLocalFixed && local.at(dimension) != before.at(dimension);
        });
        return !made.trial.isCut && !losesGroups && !leavesGroupShort && (!isTooLarge(made) || isTooLarge(m_best))
               && (!breaksTile || (made.trial.symptoms.empty() && !m_best.trial.symptoms.empty()))
               && std::cmp_less_equal(local[0] * local[1] * local[2], m_task.question.maxGroupSize)
               && made.trial.stepsOfLaunch < 64 * std::max(quickSteps, m_best.trial.stepsOfLaunch);
    }

    /// A kernel may take one length twice, as that of its input and of its output.
    Change equalSizes() const
    {
        std::vector<AtomId> sizes;
        std::int64_t largest = 2;
        for (const auto &[atom, role] : m_task.scalars.byAtom) {
            const auto isLocalSize = [&, own = atom](const IdRange &range) {
                return !range.localSizes.empty() && range.localSizes[0].first.has(own);
            };
            if (role.role == Role::Size && m_task.isOpenSize(atom) && !m_best.choices.solved.contains(atom)
                && std::ranges::none_of(m_task.ranges, isLocalSize)) {
                sizes.push_back(atom);
                largest = std::max(largest, m_best.draft.values.of(Polynomial::of(atom)));
            }
        }
        return [=](Choices &choices) {
            for (const AtomId size : sizes)
                choices.tried[size] = largest;
        };
    }

    bool improve()
    {
        m_mendsLayout = false;
        bool hasImproved = hasFaults() && tryEach({equalSizes()});
        // What no rule has settled comes first.
        std::vector<std::pair<int, std::size_t>> order;
        for (std::size_t number = 0; number < m_model.flow.inputs().size(); ++number) {
            const Input &input = m_model.flow.inputs()[number];
            const bool isSize = input.isSetting && m_task.scalars.roleOf(m_model.scalarFor(input)) >= Role::Stride;
            order.emplace_back(isSize ? 3 : !input.isSetting ? 2 : 0, number);
        }
        order.emplace_back(1, SIZE_MAX);
        std::ranges::sort(order);
        for (const auto &[turn, number] : order) {
            m_mendsLayout =
                number == SIZE_MAX
                || (turn == 3
                    && m_task.scalars.roleOf(m_model.scalarFor(m_model.flow.inputs()[number])) == Role::Stride);
            if (!isDone() && number == SIZE_MAX && (hasFaults() || m_model.hasLocalMemory))
                hasImproved = tryEach(localChanges()) || hasImproved;
            else if (!isDone() && number != SIZE_MAX && DataFlow::has(suspects(), number))
                hasImproved = tryEach(changesOf(number)) || hasImproved;
        }
        return hasImproved;
    }

    const Task &m_task;
    const KernelModel &m_model;
    std::uint64_t m_effort = 0;
    bool m_mendsLayout = true; ///< What is being tried is a local size or a stride.
    Attempt m_best;
};

} // namespace

Attempt searchFrom(const Task &task, const Choices &choices)
{
    return Search(task, choices).run();
}

} // namespace kernelpad::inference
