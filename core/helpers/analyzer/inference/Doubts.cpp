#include "core/helpers/analyzer/inference/Doubts.h"

#include "core/base/Text.h"
#include "core/helpers/analyzer/inference/GivenSizes.h"
#include "core/helpers/analyzer/inference/Quotes.h"
#include "core/helpers/analyzer/inference/Spelling.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

void setDoubt(InferredValue &value, Doubt doubt, Remark warning)
{
    value.doubt = warning.text.empty() ? Doubt::None : doubt;
    value.warning = std::move(warning);
}

class Doubter
{
public:
    Doubter(const Task &task, const Attempt &attempt, std::string_view source)
        : m_task(task)
        , m_model(task.model)
        , m_choices(attempt.choices)
        , m_draft(attempt.draft)
        , m_values(attempt.draft.values)
        , m_trial(attempt.trial)
        , m_quotes(task.model, source)
        , m_spelling(task, attempt.choices, attempt.draft)
    {}

    void addTo(InferredLaunch &launch) const
    {
        for (std::uint32_t object = 0; object < m_task.arguments.size(); ++object) {
            const Extent &extent = m_draft.extents[object];
            if (!m_task.arguments[object].isGiven && !extent.shape.empty())
                setDoubt(launch.arguments[object].value, Doubt::Lengthened, growthOf(object));
            else if (m_task.hasShape(object) && !extent.shape.empty() && extent.evidence.site != 0)
                compareWithGiven(object, launch.arguments[object]);
        }
        if (!m_task.question.range.global.empty())
            setDoubt(launch.global, Doubt::TooShort, shortfallOfGlobal());
    }

private:
    bool isLocal(std::uint32_t object) const { return m_model.code.objects[object].space == AddressSpace::Local; }

    /// Whether `size` passes `base` by only what a neighbour or a window takes.
    bool isLittleMore(const Polynomial &size, const Polynomial &base) const
    {
        const std::int64_t extra = m_values.of(size - base);
        const auto isReach = [&](AtomId atom) {
            const Role role = m_task.scalars.roleOf(atom);
            return role == Role::Window || role == Role::Radius || !m_model.atoms[atom].operands.empty();
        };
        const auto baseAtoms = m_model.atoms.within(base);
        return extra > 0 && extra < m_values.of(base) && std::ranges::all_of(m_model.atoms.within(size - base), isReach)
               && (base.isConstant() ? extra <= 2 && base.constant() >= 16 : !std::ranges::all_of(baseAtoms, isReach));
    }

    /// A buffer that is a little longer than the launch or its neighbours may be so by a slip in an index.
    Remark growthOf(std::uint32_t object) const
    {
        const Extent &extent = m_draft.extents[object];
        const auto holdsOffsets = [&](const DataRole &role) {
            return role.use == DataUse::Offsets && m_model.flow.inputs()[&role - m_task.data.data()].object == object;
        };
        if ((extent.followsData && !m_model.atoms.hasKind(extent.count(), Kind::Element)) || isLocal(object)
            || std::ranges::any_of(m_task.data, holdsOffsets))
            return {};
        std::vector<Polynomial> bases(m_draft.lengths.begin(),
                                      m_draft.lengths.begin() + std::ptrdiff_t(m_task.dimensions));
        for (const Extent &other : m_draft.extents) {
            bases.insert(bases.end(), other.shape.begin(), other.shape.end());
            bases.push_back(other.count());
        }
        for (std::size_t at = 0; at < (m_model.code.objects[object].isPointer ? 1 : extent.shape.size()); ++at) {
            const Polynomial &size = extent.shape[at];
            bases.push_back(size.terms().size() == 2 ? size - size.constant() : 0);
            const auto base = std::ranges::find_if(bases, std::bind_front(&Doubter::isLittleMore, this, size));
            if (base == bases.end())
                continue;
            const std::string text = i18n("the buffer is made longer than {0}: it gets {1} {2}. If it should have "
                                          "only {0}, the kernel goes past its end",
                                          m_spelling.sizeOf(*base), m_spelling.sizeOf(size),
                                          extent.shape.size() > 1 && at == 0 ? i18n("rows") : i18n("elements"));
            return m_quotes.remarkOn(extent.evidence, i18n(", so ") + text, text);
        }
        return {};
    }

    std::string sizeWithValue(const Polynomial &size) const
    {
        const std::string text = m_spelling.sizeOf(size);
        const std::string count = formatCount(m_values.of(size));
        return text == std::to_string(m_values.of(size)) ? count : format("{} = {}", text, count);
    }

    /// "n" or "the global size"
    std::string nameToSet(AtomId atom) const
    {
        const std::string name = m_spelling.nameOf(atom);
        return name.empty() ? i18n("the global size") : name;
    }

    /// The inferred sizes in an extent, slowest first: those that a given size has settled, or the others.
    std::vector<AtomId> inferredSizesOf(const Extent &extent, bool areSolved) const
    {
        std::vector<AtomId> sizes;
        for (const Polynomial &size : extent.followsData ? std::vector<Polynomial>() : extent.shape) {
            for (const AtomId atom : openSizesIn(m_task, m_draft, size)) {
                const bool isSize = m_model.atoms[atom].kind == Kind::Length
                                        ? m_task.question.range.global.empty() && m_task.isLengthOfProblem(atom)
                                        : m_task.scalars.roleOf(atom) == Role::Size;
                if (isSize && m_choices.solved.contains(atom) == areSolved && std::ranges::count(sizes, atom) == 0)
                    sizes.push_back(atom);
            }
        }
        return sizes;
    }

    std::vector<std::uint32_t> givenSizesOf(const Extent &extent) const
    {
        std::set<std::uint32_t> arguments;
        for (const AtomId atom : m_model.atoms.within(extent.count())) {
            const Atom &own = m_model.atoms[atom];
            if (own.kind == Kind::Scalar && m_task.givenValueOf(atom) && m_task.scalars.roleOf(atom) >= Role::Stride
                && !m_model.code.objects[own.number].isPointer)
                arguments.insert(own.number);
        }
        return {arguments.begin(), arguments.end()};
    }

    void compareWithGiven(std::uint32_t object, InferredArgument &argument) const
    {
        const Extent &extent = m_draft.extents[object];
        const std::int64_t has = m_values.of(m_task.givenCount(object));
        const auto hasAccess = [&](const auto &test) {
            return std::ranges::any_of(
                m_model.accesses, [&](const MemoryAccess &access) { return access.object == object && test(access); });
        };
        const bool isRead = hasAccess([](const MemoryAccess &access) { return access.reads && !access.isTally; });
        const bool followsIds = hasAccess([&](const MemoryAccess &access) {
            return !access.indexes.empty()
                   && std::ranges::any_of(m_model.atoms.digitsOf(access.indexes[0]),
                                          [&](const Digit &digit) { return m_model.atoms[digit.atoms[0]].isId(); });
        });
        const bool isRounded = m_model.atoms.hasKind(extent.count(), Kind::RoundedUpQuotient);
        // A bound may be loose, so the trial has to bear it out.
        const bool isShort =
            has < extent.needed
            && (m_trial.overrun.contains(object) || (m_trial.isCut && has < extent.needed - extent.needed / 16));
        // A table, or an output for each group, may well have room to spare.
        const bool isLong =
            has > m_values.of(extent.count()) && extent.isComplete && !isLocal(object) && !extent.followsData
            && (isRead ? followsIds || !extent.count().isConstant() : !isRounded && !extent.count().isConstant());
        // Only the rounding up to whole groups passes its end, so the kernel lacks a guard, and Check is to say so.
        const bool lacksGuard = isRounded && m_values.of(extent.count()) > m_values.of(m_draft.lengths[0]);
        const std::vector<AtomId> unsolved = inferredSizesOf(extent, false);
        const std::vector<AtomId> solved = inferredSizesOf(extent, true);
        const bool isAllGiven =
            !m_task.question.range.global.empty() && std::ranges::all_of(m_task.arguments, &KnownArgument::isGiven);
        const std::string facts =
            i18n(", which takes {} elements, but it has {}", sizeWithValue(extent.count()), formatCount(has));
        argument.sizes = givenSizesOf(extent);
        if (unsolved.size() > 1 && !isLocal(object)) {
            argument.conflict = m_quotes.remarkOn(
                extent.evidence, i18n(", so it has {} elements, and its {} can be split into those sizes in several "
                                      "ways. Set {}, or give it a shape",
                                      m_spelling.sizeOf(extent.count()), formatCount(has), nameToSet(unsolved[0])));
        } else if (!solved.empty() && !isLocal(object) && ((isShort && !lacksGuard) || (isLong && isRead))) {
            argument.conflict = m_quotes.remarkOn(
                extent.evidence,
                i18n("{0}. The given sizes disagree: another size implies that {1} is {2}. Set {1}, or change a size",
                     facts, nameToSet(solved[0]), sizeWithValue(m_choices.solved.at(solved[0]))));
        } else if (isShort) {
            setDoubt(argument.value, Doubt::TooShort, m_quotes.remarkOn(extent.evidence, facts));
        } else if (isLong && (!isAllGiven || (isRead && !argument.sizes.empty()))) {
            setDoubt(argument.value, Doubt::PartlyUsed,
                     m_quotes.remarkOn(extent.evidence, facts + i18n(", so the rest is not used")));
        } else if (!solved.empty() && !growthOf(object).text.empty()) {
            setDoubt(
                argument.value, Doubt::Lengthened,
                m_quotes.remarkOn(
                    extent.evidence,
                    i18n(
                        ", so {0} is only {1}. If it should be more, the kernel goes past the end: set {0} to see that",
                        nameToSet(solved[0]), sizeWithValue(m_choices.solved.at(solved[0])))));
        }
    }

    Remark shortfallOfGlobal() const
    {
        for (std::size_t dimension = 0; dimension < 3; ++dimension) {
            const Demand *demand = m_draft.demands.at(dimension);
            const std::vector<std::uint64_t> &global = m_task.question.range.global;
            const std::int64_t has =
                dimension < global.size() ? m_values.of(m_model.atom(Kind::GivenGlobal, dimension)) : 1;
            const Polynomial &wanted = m_draft.lengths.at(dimension);
            // A launch may leave out the border, which such a test often does too.
            if (demand && !demand->isLooped && demand->evidence.kind == Evidence::Kind::Test
                && m_task.ranges.at(dimension).isGuarded && m_task.ranges.at(dimension).demands.size() == 1
                && has < m_values.of(wanted) - demand->margin && (m_draft.hasLocal || !demand->isOfGroups))
                return m_quotes.remarkOn(demand->evidence, i18n(", which takes {} work-items in dimension {}, but "
                                                                "there are {}, so part of the result is not computed",
                                                                sizeWithValue(wanted), dimension, formatCount(has)));
        }
        return {};
    }

    const Task &m_task;
    const KernelModel &m_model;
    const Choices &m_choices;
    const LaunchDraft &m_draft;
    const Values &m_values;
    const TrialResult &m_trial;
    Quotes m_quotes;
    Spelling m_spelling;
};

} // namespace

void addDoubts(const Task &task, const Attempt &attempt, std::string_view source, InferredLaunch &launch)
{
    Doubter(task, attempt, source).addTo(launch);
}

} // namespace kernelpad::inference
