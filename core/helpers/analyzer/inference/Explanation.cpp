#include "core/helpers/analyzer/inference/Explanation.h"

#include "core/base/Text.h"
#include "core/helpers/analyzer/inference/Quotes.h"
#include "core/helpers/analyzer/inference/Spelling.h"
#include "core/notation/Expression.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

constexpr auto byTrial = translatable("this value worked best in a trial run");

class Explainer
{
public:
    Explainer(const Task &task, const Attempt &attempt, std::string_view source,
              const std::map<std::string, std::string> &defines)
        : m_task(task)
        , m_model(task.model)
        , m_choices(attempt.choices)
        , m_draft(attempt.draft)
        , m_values(attempt.draft.values)
        , m_defines(defines)
        , m_quotes(task.model, source)
        , m_spelling(task, attempt.choices, attempt.draft)
    {}

    InferredLaunch run() const
    {
        InferredLaunch launch;
        for (std::uint32_t object = 0; object < m_task.arguments.size(); ++object) {
            InferredArgument &argument = launch.arguments.emplace_back();
            if (!m_task.arguments[object].isGiven)
                argument.value = {m_spelling.valueOf(object), reasonFor(object)};
        }
        if (m_task.question.range.global.empty())
            launch.global = {m_spelling.globalSize(), reasonForGlobal()};
        if (m_task.question.range.local.empty() && !m_task.question.driverChoosesLocal)
            launch.local = localSize();
        launch.premises = premises();
        return launch;
    }

private:
    std::map<std::uint32_t, std::vector<std::uint32_t>> premises() const
    {
        std::map<std::uint32_t, InputSet> byLine;
        for (const Instruction &step : m_model.code.instructions) {
            if (step.op >= Op::Load || step.op == Op::Divide || step.op == Op::Remainder)
                byLine[step.place.line] |=
                    m_model.flow.sourcesOf(step.op >= Op::Load ? step.a : step.b) | m_model.steering[step.block];
        }
        std::map<std::uint32_t, std::vector<std::uint32_t>> arguments;
        for (const auto &[line, inputs] : byLine) {
            for (std::size_t number = 0; number < m_model.flow.inputs().size(); ++number) {
                const std::uint32_t object = m_model.flow.inputs()[number].object;
                if (DataFlow::has(inputs, number) && std::ranges::count(arguments[line], object) == 0)
                    arguments[line].push_back(object);
            }
        }
        return arguments;
    }

    Remark reasonForSetting(std::size_t number) const
    {
        constexpr std::array roles{translatable("a plain number"),
                                   translatable("a radius"),
                                   translatable("an offset"),
                                   translatable("the length of a tree"),
                                   translatable("a count of rounds"),
                                   translatable("a stride"),
                                   translatable("the length of a row"),
                                   translatable("the side of a window"),
                                   translatable("a size")};
        const Input &input = m_model.flow.inputs()[number];
        const AtomId atom = m_model.scalarFor(input);
        const ScalarRole role = m_task.scalars.byAtom.contains(atom) ? m_task.scalars.byAtom.at(atom) : ScalarRole();
        const bool isAlone =
            m_task.arguments[input.object].type.lanes.size() == 1 && !m_model.code.objects[input.object].isPointer;
        if (m_choices.tried.contains(atom) || m_choices.reals.contains(number))
            return {0, i18n(byTrial)};
        if (!DataFlow::has(m_model.usedInputs, number))
            return {0, role.role == Role::Size
                           ? i18n("the kernel does not use it, so it is assumed to be the size of the launch")
                           : i18n("the kernel does not use it")};
        return m_quotes.remarkOn(role.evidence,
                                 i18n(", so {} is {}", isAlone ? i18n("it") : m_spelling.nameOf(atom),
                                      i18n(roles.at(static_cast<std::size_t>(role.role)))),
                                 i18n("no index or loop shows what it should be"));
    }

    Remark reasonFor(std::uint32_t object) const
    {
        std::vector<std::size_t> inputs;
        for (std::size_t number = 0; number < m_model.flow.inputs().size(); ++number) {
            if (m_model.flow.inputs()[number].object == object)
                inputs.push_back(number);
        }
        if (m_model.flow.settingElements(object) > 0) {
            return reasonForSetting(std::ranges::max(inputs, {}, [&](std::size_t number) {
                return std::pair(m_task.scalars.roleOf(m_model.scalarFor(m_model.flow.inputs()[number])),
                                 DataFlow::has(m_model.usedInputs, number));
            }));
        }
        const Object &own = m_model.code.objects[object];
        if (!own.isPointer && own.imageDimensions == 0)
            return {0, own.isSampler ? i18n("this sampler suits any coordinate")
                                     : i18n("no index or loop shows what it should be")};
        std::string data;
        for (const std::size_t number : inputs) {
            constexpr std::array uses{"",
                                      "",
                                      translatable("; indexes are made from its values"),
                                      translatable("; indexes are made from its bits"),
                                      translatable("; its values are the lengths of loops"),
                                      translatable("; its values are the ends of loops"),
                                      translatable("; its values are indexes"),
                                      translatable("; its values are indexes to write at, so they all differ"),
                                      translatable("; its values are the starts of runs"),
                                      translatable("; its values are sorted offsets")};
            const std::string use = m_choices.fills.contains(number)
                                        ? i18n("; these values worked best in a trial run")
                                        : i18n(uses.at(static_cast<std::size_t>(m_task.data[number].use)));
            data = use.empty() ? data : use;
        }
        const Extent &extent = m_draft.extents[object];
        if (extent.isMeasured)
            return {0, i18n("a trial run used {} of it{}",
                            formatCount(extent.needed, own.isPointer ? "element" : "pixel"), data)};
        const bool isUsed = std::ranges::count(m_model.accesses, object, &MemoryAccess::object) > 0;
        return m_quotes.remarkOn(extent.evidence, data,
                                 isUsed ? i18n("no index shows its size, so it has the size of the launch") + data
                                        : i18n("the kernel does not use it"));
    }

    Remark reasonForGlobal() const
    {
        for (const Demand *demand : m_draft.demands) {
            if (demand)
                return m_quotes.remarkOn(demand->evidence, demand->isLooped
                                                               ? i18n(" in a loop that strides by the launch")
                                                           : demand->isOfGroups ? i18n(", by the group's id")
                                                                                : "");
        }
        if (m_model.queries.empty())
            return {0, i18n("the kernel never asks for an id, so one work-item is launched")};
        if (std::ranges::all_of(m_task.ranges, &IdRange::isOneGroup))
            return {0, i18n("the kernel cannot tell groups apart, so one group is launched")};
        return {0, i18n("no test limits the ids, so the launch is as large as the buffers")};
    }

    /// The define that a number comes from, if just one with that value is the length of a local array.
    std::string withDefine(const std::string &number) const
    {
        std::vector<std::string> names;
        for (const auto &[name, text] : m_defines) {
            if (text == number && m_quotes.sizesLocalArray(name))
                names.push_back(name);
        }
        return names.size() == 1 ? names[0] : number;
    }

    InferredValue localSize() const
    {
        std::vector<std::string> sizes;
        const std::string all = m_spelling.localSize();
        Remark reason{0, !m_draft.hasLocal ? i18n("any local size will do")
                         : m_model.groupSizeByStack() < largestChoiceOfDriver
                             ? i18n("the private arrays of a large group would overrun a CPU thread's stack")
                             : i18n("the kernel needs no particular local size, so a common one is used")};
        for (std::size_t dimension = m_task.dimensions; dimension-- > 0 && m_draft.hasLocal;) {
            const IdRange &range = m_task.ranges.at(dimension);
            std::string size = splitList(all).at(dimension);
            if (!range.localSizes.empty()
                && m_values.of(range.localSizes[0].first - m_model.atom(Kind::LocalSize, dimension)) == 0) {
                reason = m_quotes.remarkOn(range.localSizes[0].second);
                size = m_model.code.requiredGroupSize.empty() ? withDefine(size) : size;
            }
            sizes.insert(sizes.begin(), size);
        }
        if (!m_model.code.requiredGroupSize.empty())
            reason = {0, i18n("the kernel requires it")};
        else if (m_choices.local)
            reason = {0, m_choices.isLocalSolved ? i18n("a given buffer's size fits it") : i18n(byTrial)};
        return {join(sizes, ", "), reason};
    }

    const Task &m_task;
    const KernelModel &m_model;
    const Choices &m_choices;
    const LaunchDraft &m_draft;
    const Values &m_values;
    const std::map<std::string, std::string> &m_defines;
    Quotes m_quotes;
    Spelling m_spelling;
};

} // namespace

InferredLaunch explain(const Task &task, const Attempt &attempt, std::string_view source,
                       const std::map<std::string, std::string> &defines)
{
    return Explainer(task, attempt, source, defines).run();
}

} // namespace kernelpad::inference
