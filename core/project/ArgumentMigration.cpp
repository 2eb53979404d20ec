#include "core/project/ArgumentMigration.h"

#include "core/base/Outcome.h"
#include "core/languages/Outline.h"
#include "core/notation/Expression.h"
#include "core/notation/Value.h"

namespace kernelpad {
namespace {

/// Whether a value or a list of sizes uses any of the names.
bool usesAny(const std::string &text, const std::set<std::string> &names)
{
    std::set<std::string> used;
    attempt([&] {
        const BufferValue value = BufferValue::parse(text);
        used = value.namesInBody();
        for (const std::string &size : value.shape)
            Expression::parse(size).collectNames(used);
    });
    return std::ranges::any_of(used, [&](const std::string &name) { return names.contains(name); });
}

template<typename T, typename Test>
void dropExampleEntries(NamedList<T> &entries, const NamedList<T> &example, Test isUnsuitable)
{
    for (const auto &[name, value] : example) {
        if (const T *current = entries.find(name); current && *current == value && isUnsuitable(name, value))
            entries.erase(name);
    }
}

template<typename T>
void restoreMissing(NamedList<T> &entries, const NamedList<T> &earlier)
{
    for (const auto &[name, value] : earlier) {
        if (!entries.find(name))
            entries[name] = value;
    }
}

Setup restored(Setup setup, const Setup &earlier)
{
    restoreMissing(setup.arguments, earlier.arguments);
    restoreMissing(setup.expectations, earlier.expectations);
    if (setup.launch() == LaunchText())
        setup.setLaunch(earlier.launch());
    setup.bench = setup.bench == BenchText() ? earlier.bench : setup.bench;
    setup.tune = setup.tune == TuneText() ? earlier.tune : setup.tune;
    restoreMissing(setup.sweep, earlier.sweep);
    setup.title = earlier.title;
    setup.description = earlier.description;
    return setup;
}

std::string bodyOf(const Signatures &program, const std::string &kernel)
{
    const Outline outline(program.expandedSource);
    const TokenSpan tokens = outline.body(templateNameOf(kernel));
    return join({tokens.begin(), tokens.end()}, " ");
}

Setup withoutUnsuitable(Setup setup, const Setup &example, const KernelInfo &before, const KernelInfo &after,
                        bool isAnotherKernel)
{
    std::set<std::string> gone;
    for (const ArgumentInfo &old : before.arguments) {
        const ArgumentInfo *now = after.find(old.name);
        if (!now || !old.isSameKind(*now))
            gone.insert(old.name);
        if (now && !old.isSameKind(*now)) {
            setup.arguments.erase(old.name);
            setup.expectations.erase(old.name);
        }
    }

    const auto unsuitable = [&](const std::string &text) { return isAnotherKernel || usesAny(text, gone); };
    const auto unsuitableEntry = [&](const std::string &name, const auto &entry) {
        return gone.contains(name) || unsuitable(entry.value);
    };
    dropExampleEntries(setup.arguments, example.arguments, unsuitableEntry);
    dropExampleEntries(setup.expectations, example.expectations, unsuitableEntry);
    if (setup.launch() == example.launch()
        && std::ranges::any_of(launchFields, [&](auto field) { return unsuitable(setup.launch().*field); }))
        setup.setLaunch({});
    if (isAnotherKernel) {
        setup.bench = setup.bench == example.bench ? BenchText() : setup.bench;
        setup.tune = setup.tune == example.tune ? TuneText() : setup.tune;
        dropExampleEntries(setup.sweep, example.sweep, [](const auto &...) { return true; });
    }
    if (isAnotherKernel && !example.title.empty()) {
        setup.title.clear();
        setup.description.clear();
    }
    return setup;
}

} // namespace

Setup ArgumentMigration::follow(Setup setup, const Setup &example, const Signatures &program)
{
    // The same kernel if it is still there, else one that is new: a rename or a paste. Any other is the user's to pick.
    const Kernel before = m_last.value_or(Kernel{{setup.kernel}});
    const KernelInfo *after = program.find(before.info.name);
    for (const KernelInfo &kernel : program.kernels) {
        if (!after && std::ranges::count(m_lastNames, kernel.name) == 0 && (m_last || !example.title.empty()))
            after = &kernel;
    }
    if (after) {
        if (!setup.kernel.empty() || after != program.kernels.data())
            setup.kernel = after->name;
        const bool isAnotherKernel = after->name != before.info.name && bodyOf(program, after->name) != before.body;
        Setup kept = withoutUnsuitable(setup, example, before.info, *after, isAnotherKernel);
        if (m_displaced && m_displaced->first.name == after->name && m_displaced->first.arguments == after->arguments)
            kept = restored(kept, std::exchange(m_displaced, {})->second);
        else if (kept != setup)
            m_displaced = {before.info, setup};
        setup = std::move(kept);
    }
    remember(setup, program);
    return setup;
}

void ArgumentMigration::remember(const Setup &setup, const Signatures &program)
{
    if (const KernelInfo *kernel = program.findOrFirst(setup.kernel)) {
        m_last = {*kernel, bodyOf(program, kernel->name)};
        m_lastNames = program.names();
    }
}

} // namespace kernelpad
