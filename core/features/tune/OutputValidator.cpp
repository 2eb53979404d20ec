#include "core/features/tune/OutputValidator.h"

#include "core/base/Translation.h"
#include "core/features/measure/Agreement.h"

namespace kernelpad {
namespace {

std::uint64_t changesWithoutExpectation(const RunResult &result)
{
    std::uint64_t count = 0;
    for (const auto &[name, buffer] : result.buffers)
        count += buffer.comparison ? 0 : buffer.changed.count;
    return count;
}

/// Those without an expectation that either run has changed.
std::set<std::string> outputsToCompare(const RunResult &result, const RunResult &reference)
{
    std::set<std::string> names;
    for (const RunResult *run : {&result, &reference}) {
        for (const auto &[name, buffer] : run->buffers) {
            if (!buffer.comparison && buffer.changed.count > 0)
                names.insert(name);
        }
    }
    return names;
}

/// Whether every cell that differs still holds what it did before the run.
bool leavesOut(const Buffer &before, const Buffer &after, const Buffer &expected, const Tolerance &tolerance)
{
    if (!before.isLike(after))
        return false;
    for (std::uint64_t element = 0, count = after.count(); element < count; ++element) {
        for (std::size_t lane = 0; lane < after.type.lanes.size(); ++lane) {
            if (const Cell cell{element, lane};
                !after.sameAt(cell, before) && !matches(after, expected, cell, tolerance))
                return false;
        }
    }
    return true;
}

} // namespace

void OutputValidator::takeExpectationsOf(const Plan &plan)
{
    const auto isExpected = [](const PlannedArgument &argument) { return argument.expected.has_value(); };
    m_expectsAll = std::ranges::any_of(plan.arguments, isExpected)
                   && std::ranges::all_of(plan.arguments, [&](const PlannedArgument &argument) {
                          return !argument.hasContents() || !argument.info.isWritable() || isExpected(argument);
                      });
}

void OutputValidator::trust(const RunResultPtr &untuned)
{
    m_isTrusted = true;
    takeReference(untuned, i18n("the untuned output"));
}

bool OutputValidator::speaksForItself(const RunResult &result)
{
    return result.wasChecked() && changesWithoutExpectation(result) == 0;
}

void OutputValidator::takeReference(const RunResultPtr &result, std::string name)
{
    m_reference = result;
    m_referenceName = std::move(name);
    if (!result->wasChecked() && changesWithoutExpectation(*result) == 0)
        addDoubt(i18n("the kernel changes no buffer with these inputs, so a wrong configuration may pass"));
    for (const auto &[buffer, output] : result->buffers) {
        if (output.nans.count > 0)
            addDoubt(i18n("in {}, {}", m_referenceName, explainNans(buffer, output)));
    }
}

void OutputValidator::hear(const std::vector<ConfigurationRun> &witnesses, const std::stop_token &stop)
{
    const ConfigurationRun &fullest = *std::ranges::max_element(
        witnesses, {}, [](const ConfigurationRun &witness) { return changesWithoutExpectation(*witness.result); });
    takeReference(fullest.result, i18n("the output of ") + fullest.name);
    if (speaksForItself(*fullest.result))
        return;
    std::vector<std::string> agreeing;
    std::string dissent;
    std::size_t dissenters = 0;
    bool isExplained = true;
    for (const ConfigurationRun &witness : witnesses) {
        bool onlyLeavesOut = true;
        const Outcome outcome = compareWithReference(*witness.result, onlyLeavesOut, stop);
        if (outcome.ok())
            agreeing.push_back(witness.name);
        if (outcome.status == Status::Mismatch && (dissenters++ == 0 || !onlyLeavesOut))
            dissent = i18n("the configurations disagree: with {}, {}", witness.name, outcome.message);
        isExplained = isExplained && onlyLeavesOut;
    }
    if (!isExplained || agreeing.size() <= dissenters)
        raiseDispute(Status::Mismatch, dissent);
    else if (agreeing.size() < 2)
        raiseDispute(Status::BadInput, i18n("no other configuration confirms {}", m_referenceName));
    else
        addDoubt(i18n("the untuned kernel does not work, so outputs without an expectation are compared with those on "
                      "which {} agree",
                      join(agreeing, i18n(" and "))));
}

Outcome OutputValidator::compareWithReference(const RunResult &result, bool &onlyLeavesOut, const std::stop_token &stop)
{
    const std::set<std::string> names = outputsToCompare(result, *m_reference);
    const auto unlike = std::ranges::find_if(names, [&](const std::string &name) {
        return !result.buffers.contains(name) || !m_reference->buffers.contains(name)
               || !result.buffers.at(name).after.isLike(m_reference->buffers.at(name).after);
    });
    if (names.empty())
        return {};
    // A script keeps its partial results in buffers too, and how it divides the work sets their sizes.
    if (unlike != names.end() && result.plan->script && result.wasChecked()) {
        addDoubt(
            i18n("the sizes of the script's buffers without an expectation follow the configuration, so they count as "
                 "its working space, and not as outputs"));
        return {};
    }
    if (const std::string input = differingInput(*result.plan, *m_reference->plan, false);
        !input.empty() || unlike != names.end()) {
        return {Status::BadInput,
                i18n("it changes '{}', so '{}' cannot be checked against {}; give the output an expectation",
                     input.empty() ? *unlike : input, unlike != names.end() ? *unlike : *names.begin(),
                     m_referenceName)};
    }
    Outcome outcome;
    for (const std::string &name : names) {
        Comparison comparison;
        const Correctness check = compareOutput(name, result, *m_reference, m_tolerance, stop, comparison);
        if (!check.isWrong())
            continue;
        const bool isLeftOut = !m_isTrusted
                               && leavesOut(result.plan->find(name)->data, result.buffers.at(name).after,
                                            m_reference->buffers.at(name).after, comparison.tolerance);
        onlyLeavesOut = onlyLeavesOut && isLeftOut;
        if (outcome.ok())
            outcome = {.status = Status::Mismatch,
                       .message = i18n("against {}, {}", m_referenceName, check.message),
                       .kind = FailureKind::DiffersFromReference,
                       .argument = name};
    }
    return outcome;
}

void OutputValidator::check(const ConfigurationRun &witness, const std::stop_token &stop)
{
    if (!witness.result->verdict.ok())
        throw Error(witness.result->verdict);
    if (!m_reference)
        return;
    bool onlyLeavesOut = true;
    const Outcome outcome = compareWithReference(*witness.result, onlyLeavesOut, stop);
    if (!m_isTrusted && !onlyLeavesOut)
        raiseDispute(Status::Mismatch, i18n("the configurations disagree: with {}, {}", witness.name, outcome.message));
    if (!outcome.ok())
        throw Error(outcome);
}

void OutputValidator::addDoubt(std::string doubt)
{
    const std::scoped_lock lock(m_mutex);
    m_doubts.insert(std::move(doubt));
}

void OutputValidator::raiseDispute(Status status, const std::string &cause)
{
    const std::scoped_lock lock(m_mutex);
    if (m_dispute.ok())
        m_dispute = {status,
                     i18n("{}. The untuned kernel does not work, so there is no correct output to compare with. Give "
                          "each output an expectation, or give the swept names values with which it works",
                          cause)};
}

Outcome OutputValidator::dispute() const
{
    const std::scoped_lock lock(m_mutex);
    return m_dispute;
}

std::set<std::string> OutputValidator::doubts() const
{
    const std::scoped_lock lock(m_mutex);
    return m_doubts;
}

} // namespace kernelpad
