#include "core/project/Carryover.h"

#include "core/base/Outcome.h"
#include "core/notation/Expression.h"
#include "core/notation/Value.h"

namespace kernelpad {
namespace {

bool sameKind(const ArgumentInfo &a, const ArgumentInfo &b)
{
    return a.isPointer() == b.isPointer() && a.isBuffer() == b.isBuffer();
}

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

} // namespace

Setup carriedOver(Setup setup, const Setup &example, const KernelInfo &before, const KernelInfo &after)
{
    std::set<std::string> gone;
    for (const ArgumentInfo &old : before.arguments) {
        const ArgumentInfo *now = after.find(old.name);
        if (!now || !sameKind(old, *now))
            gone.insert(old.name);
        if (now && !sameKind(old, *now)) {
            setup.arguments.erase(old.name);
            setup.expectations.erase(old.name);
        }
    }

    const bool isAnotherKernel = before.name != after.name && before.arguments != after.arguments;
    const auto unsuitable = [&](const std::string &text) { return isAnotherKernel || usesAny(text, gone); };
    const auto unsuitableEntry = [&](const std::string &name, const auto &entry) {
        return gone.contains(name) || unsuitable(entry.value);
    };
    dropExampleEntries(setup.arguments, example.arguments, unsuitableEntry);
    dropExampleEntries(setup.expectations, example.expectations, unsuitableEntry);
    if (setup.launch == example.launch && (unsuitable(setup.launch.global) || unsuitable(setup.launch.local)))
        setup.launch = {};
    if (isAnotherKernel && setup.title == example.title) {
        setup.title.clear();
        setup.description.clear();
    }
    if (!setup.kernel.empty())
        setup.kernel = after.name;
    return setup;
}

} // namespace kernelpad
