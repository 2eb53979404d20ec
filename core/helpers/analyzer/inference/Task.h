#pragma once

#include "core/helpers/analyzer/inference/Fills.h"
#include "core/helpers/analyzer/inference/ScalarRoles.h"

namespace kernelpad::inference {

struct GivenNumbers
{
    Buffer buffer;
    std::size_t lane = 0;
    std::int64_t lowest = INT64_MAX;
    std::int64_t highest = INT64_MIN;
    bool isSorted = true;

    std::int64_t at(std::uint64_t element) const;
};

/// A kernel with a question about it, and all that holds for any answer.
struct Task
{
    Task(const ScalarCode &code, LaunchQuestion asked);
    Task(const Task &) = delete;
    Task &operator=(const Task &) = delete;

    /// The number that the project gives an integer setting, or an image's size.
    std::optional<Polynomial> givenValueOf(AtomId atom) const;
    /// Whether the atom's value may be solved from the size of a given buffer.
    bool isOpenSize(AtomId atom) const;
    /// False for the length of a launch that any size would suit.
    bool isLengthOfProblem(AtomId length) const;
    bool hasShape(std::size_t object) const { return object < arguments.size() && !arguments[object].shape.empty(); }
    Polynomial givenCount(std::size_t object) const { return model.atom(Atom::Kind::GivenSize, object, -1); }

    /// Describes the integers in a buffer that the user gave. Null for any other input.
    const GivenNumbers *numbersOf(std::size_t input) const;

    LaunchQuestion question;
    std::vector<KnownArgument> arguments;
    KernelModel model;
    std::array<IdRange, 3> ranges;
    ScalarRoles scalars;
    std::vector<DataRole> data;
    std::size_t dimensions = 1;

private:
    mutable std::map<std::size_t, GivenNumbers> m_numbers;
};

} // namespace kernelpad::inference
