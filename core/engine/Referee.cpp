#include "core/engine/Referee.h"

#include "core/engine/Agreement.h"

namespace kernelpad {
namespace {

bool changesAny(const RunResult &result)
{
    return std::ranges::any_of(result.buffers, [](const auto &buffer) { return buffer.second.changed.count > 0; });
}

} // namespace

void Referee::takeExpectationsOf(const Plan &plan)
{
    m_hasExpectations = std::ranges::any_of(
        plan.arguments, [](const PlannedArgument &argument) { return argument.expected.has_value(); });
    for (const PlannedArgument &argument : plan.arguments) {
        if (m_hasExpectations && argument.hasContents() && argument.info.isWritable() && !argument.expected)
            m_doubts.push_back(
                format("'{}' is not checked, since it has no expectation and another buffer has", argument.info.name));
    }
}

bool Referee::takeReference(const RunResultPtr &result, const std::string &name)
{
    takeExpectationsOf(*result->plan);
    if (m_hasExpectations)
        return false;
    m_reference = result;
    m_referenceName = name;
    if (!changesAny(*result))
        m_doubts.emplace_back("the kernel changes no buffer with these inputs, so a wrong configuration may pass");
    return true;
}

void Referee::check(const RunResult &result, const std::stop_token &stop) const
{
    if (!result.verdict.ok())
        throw Error(result.verdict);
    if (!m_reference)
        return;
    if (const std::string name = differingInput(*result.plan, *m_reference->plan, false); !name.empty())
        fail(Status::BadInput, "it changes '{}', so it cannot be checked against {}; give the output an expectation",
             name, m_referenceName);
    const Check outputs = compareOutputs(result, *m_reference, m_tolerance, stop);
    if (outputs.isWrong())
        fail(Status::Mismatch, "against {}, {}", m_referenceName, outputs.message);
    if (outputs.result == Check::Result::Unchecked && changesAny(*m_reference))
        fail(Status::BadInput, "it cannot be checked against {}: {}; give the output an expectation", m_referenceName,
             outputs.message);
}

} // namespace kernelpad
