#include "ui/panels/buffers/BufferSides.h"

#include "ui/state/AppState.h"

namespace kernelpad {

/// Where outputs are fed back, a later plan is already that of the next step.
const Plan *BufferSides::plan() const
{
    const RunResultPtr &result = m_state.results().result();
    const bool isAhead = result && m_state.results().plan() && m_state.results().plan()->step > result->plan->step
                         && !m_state.results().isResultStale();
    return isAhead ? result->plan.get() : m_state.results().plan().get();
}

const PlannedArgument *BufferSides::input() const
{
    return plan() ? plan()->find(m_name) : nullptr;
}

const PlannedArgument *BufferSides::owner() const
{
    return input() && input()->hasContents() ? &plan()->ownerOf(*input()) : nullptr;
}

const BufferResult *BufferSides::output() const
{
    const RunResultPtr &result = m_state.results().result();
    return result && result->buffers.contains(m_name) ? &result->buffers.at(m_name) : nullptr;
}

const PlannedArgument *BufferSides::ran() const
{
    return output() ? m_state.results().result()->plan->find(m_name) : nullptr;
}

/// A reference's values are there only after a run.
const Buffer *BufferSides::expected() const
{
    if (input() && input()->expected)
        return &*input()->expected;
    return ran() && ran()->expected && !m_state.results().isResultStale() ? &*ran()->expected : nullptr;
}

/// A `noinit` buffer has no values before the run. If it feeds an input, that is what it has become.
const Buffer *BufferSides::baseOfDiff() const
{
    if (ran() && !ran()->data.isLike(output()->after))
        return nullptr; // A script has resized it.
    if (!ran() || !ran()->noInit)
        return ran() ? &ran()->data : nullptr;
    const auto &arguments = m_state.results().result()->plan->arguments;
    const auto fed = std::ranges::find(arguments, m_name, &PlannedArgument::feed);
    return fed == arguments.end() || fed->noInit ? nullptr : &fed->data;
}

bool BufferSides::canBeCompared() const
{
    return ran() && ran()->expected && ran()->expected->count() == output()->after.count();
}

BufferView BufferSides::viewOf(Side side) const
{
    BufferView view;
    const PlannedArgument *argument = side == Before || side == Expected ? input() : ran();
    if (const InputPreview *preview = m_state.results().preview();
        preview && preview->argument == m_name && side == Before) {
        view = {.shown = {preview->cells.type, preview->cells.shape}, .preview = preview->cells.at};
    } else if (side == Expected) {
        const Buffer &given = (input() && input()->expected ? input() : ran())->data;
        view.shown = {expected()->type, given.count() == expected()->count() ? given.shape : expected()->shape,
                      expected()->bytes};
    } else if (side != Before) {
        view = {output()->after, ran()->data, ran()->expected,
                output()->comparison ? output()->comparison->tolerance : ran()->tolerance};
        if (!ran()->data.isLike(output()->after))
            view.before.reset();
        if (!canBeCompared())
            view.expected.reset();
        view.hasMismatches = output()->comparison && output()->comparison->mismatches.count > 0;
        // One byte may well hold the poison's value by chance, and spoils no scale.
        if (output()->unwritten.count > 0
            && std::ranges::none_of(ran()->data.type.lanes, [](const Lane &lane) { return sizeOf(lane.type) == 1; }))
            view.poison = firstPoison;
        view.base = side == Diff ? *baseOfDiff() : side == Deviation ? ran()->expected : std::nullopt;
        view.isEditable = side == After && owner() && owner()->data.shape == output()->after.shape
                          && owner()->data.type == ran()->data.type;
    } else if (owner()) {
        view = {.shown = owner()->data, .isEditable = true};
        view.poison = owner()->noInit ? std::optional(firstPoison) : std::nullopt;
        if (const ArgumentValue *given = m_state.document().setup().arguments.find(owner()->info.name);
            given && plan()->step == 1) {
            for (const auto &[target, value] : given->edits)
                view.edited.insert(view.edited.end(), target);
        }
    } else if (argument && argument->problem.ok()) {
        view.shown = argument->data;
    }
    if (argument) {
        view.layout = argument->layout;
        view.isImage = argument->info.isImage();
    }
    if (const PlanPtr &plan = m_state.results().plan(); plan && plan->range.global.size() > 1)
        view.launchWidth = plan->range.global[0];
    view.isLive = m_state.jobs().isLive();
    return view;
}

} // namespace kernelpad
