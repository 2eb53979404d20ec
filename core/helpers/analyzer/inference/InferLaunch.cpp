#include "core/helpers/analyzer/inference/InferLaunch.h"

#include "core/base/Outcome.h"
#include "core/helpers/analyzer/inference/Doubts.h"
#include "core/helpers/analyzer/inference/Explanation.h"
#include "core/helpers/analyzer/inference/GivenSizes.h"
#include "core/helpers/analyzer/inference/MeasuredExtents.h"

#include <algorithm>
#include <ranges>

namespace kernelpad::inference {
namespace {

/// A size that is one of two or three factors of a buffer's length gets a smaller default.
std::map<AtomId, std::size_t> degreesIn(const Task &task, const LaunchDraft &draft)
{
    std::vector<Polynomial> counts{draft.lengths[0] * draft.lengths[1] * draft.lengths[2]};
    std::ranges::transform(draft.extents, std::back_inserter(counts), &Extent::count);
    std::map<AtomId, std::size_t> degrees;
    for (const Polynomial &count : counts) {
        const Polynomial whole = draft.values.expanded(count, [&](AtomId atom) {
            return task.isOpenSize(atom)
                   && (!draft.values.definitionOf(atom) || draft.values.definitionOf(atom)->isConstant());
        });
        for (const Polynomial::Term &term : whole.terms()) {
            std::vector<AtomId> sizes;
            for (const AtomId factor : term.atoms) {
                std::ranges::copy_if(openSizesIn(task, draft, Polynomial::of(factor)), std::back_inserter(sizes),
                                     [&](AtomId atom) {
                                         return task.scalars.roleOf(atom) == Role::Size
                                                || (task.model.atoms[atom].kind == Atom::Kind::Length
                                                    && !task.ranges.at(task.model.atoms[atom].number).sharesOut);
                                     });
            }
            for (const AtomId size : sizes)
                degrees[size] = std::max(degrees[size], sizes.size());
        }
    }
    return degrees;
}

} // namespace

InferredLaunch inferLaunch(CompiledSource &source, std::string_view text, const LaunchQuestion &question,
                           std::map<std::string, std::string> defines)
{
    const ScalarCode &code = source.codeOf(question.kernel);
    if (!std::ranges::equal(code.objects | std::views::take(code.argumentCount), question.arguments, {}, &Object::name,
                            &KnownArgument::name))
        fail(Status::BadInput, "clang and the driver disagree about the kernel's arguments");
    const Task task(code, question);

    Choices choices;
    const LaunchDraft first = draftOf(task, choices);
    choices.degrees = degreesIn(task, first);
    solveForGivenSizes(task, first, choices);
    choices.takesGivenGlobal = true;
    solveForLocalSize(task, choices);

    Attempt attempt = searchFrom(task, choices);
    measureExtents(task, attempt);
    defines.insert(source.defines().begin(), source.defines().end());
    InferredLaunch launch = explain(task, attempt, text, defines);
    addDoubts(task, attempt, text, launch);
    return launch;
}

} // namespace kernelpad::inference
