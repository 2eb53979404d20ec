#pragma once

#include "core/project/Plan.h"

namespace kernelpad {

/// Keeps a setup suited to its kernel while the source is edited.
///
/// The user's values stay, by name, unless the argument has changed between a value, a buffer and local memory. A
/// setting that is unchanged from the opened gallery example is dropped once it no longer suits the kernel, so that a
/// kernel pasted over an example runs with its own defaults. Dropped settings are restored if their kernel comes back.
class ArgumentMigration
{
public:
    /// The setup for a program that was just built from an edited source. `example` is empty if there is none.
    Setup follow(Setup setup, const Setup &example, const Signatures &program);
    /// Takes note of the kernel in use, when the source has not been edited.
    void remember(const Setup &setup, const Signatures &program);

private:
    struct Kernel
    {
        KernelInfo info;
        std::string body;
    };

    std::optional<Kernel> m_last;
    std::vector<std::string> m_lastNames;
    std::optional<std::pair<KernelInfo, Setup>> m_displaced; ///< The last kernel that lost values, with its setup.
};

} // namespace kernelpad
