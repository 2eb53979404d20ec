#pragma once

#include "core/helpers/analyzer/inference/LaunchDraft.h"

namespace kernelpad::inference {

/// Writes a draft in the value notation. Each value names what it is derived from, so that it stays right when a size
/// or a file changes.
class Spelling
{
public:
    Spelling(const Task &task, const Choices &choices, const LaunchDraft &draft);

    std::string valueOf(std::uint32_t argument) const;
    std::string globalSize() const;
    /// Empty if the driver chooses the local size.
    std::string localSize() const;
    /// Writes a size as it would stand in a buffer's shape.
    std::string sizeOf(const Polynomial &size) const { return textOf(named(size)); }
    /// "n" or "dim.x"; empty for a size that is no argument.
    std::string nameOf(AtomId atom) const;

private:
    /// Which names a polynomial's text may use. A value of several numbers uses only given names, since an inferred
    /// value might refer back to it.
    enum class Names { All, OnlyGiven };

    Polynomial named(const Polynomial &value, Names names = Names::All, bool simplifies = true) const;
    Polynomial withoutRounding(const Polynomial &size) const;
    std::string textOf(const Polynomial &value) const;
    std::string textOf(AtomId atom) const;
    std::string factorOf(const Polynomial &value) const;
    std::string productOf(const Polynomial::Term &term) const;
    std::string settingsOf(std::uint32_t argument) const;

    const Task &m_task;
    const Atoms &m_atoms;
    const Choices &m_choices;
    const LaunchDraft &m_draft;
};

/// The formula that fills a buffer; empty for zeros.
std::string formulaFor(const Task &task, const LaunchDraft &draft, std::uint32_t object,
                       const std::function<std::string(const Polynomial &)> &spell);

} // namespace kernelpad::inference
