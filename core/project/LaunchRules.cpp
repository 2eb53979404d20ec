#include "core/project/LaunchRules.h"

#include "core/model/RangeRules.h"
#include "core/notation/Expression.h"

namespace kernelpad {

Problem checkLaunch(const Plan &plan, const DeviceInfo &device)
{
    if (plan.script) // The worker checks each of its launches.
        return {};
    RangeFacts facts{plan.kernel, plan.range, device, {}, splitList(plan.launch.global), splitList(plan.launch.local)};
    for (const PlannedArgument &argument : plan.arguments) {
        if (argument.problem.ok() && argument.binding == Binding::Local)
            facts.localArguments.emplace_back(argument.info.name,
                                              double(argument.data.count()) * double(argument.data.type.size));
    }
    const RangeProblem found = checkRange(facts);
    Problem problem{{found.message.empty() ? Status::Ok : Status::Refused, found.message}};
    for (const RangeProblem::Fix &fix : found.fixes) {
        constexpr std::array fields{&LaunchText::global, &LaunchText::local, &LaunchText::offset};
        problem.fixes.push_back({fix.label, [=](Setup &setup) {
                                     setup.setLaunch(fields.at(static_cast<std::size_t>(fix.field)), fix.text);
                                 }});
    }
    return problem;
}

} // namespace kernelpad
