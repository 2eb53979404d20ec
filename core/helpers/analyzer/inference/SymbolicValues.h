#pragma once

#include "core/helpers/analyzer/inference/Atoms.h"
#include "core/helpers/analyzer/inference/DataFlow.h"

namespace kernelpad::inference {

/// Each integer and address of a kernel as a polynomial, and what is known to hold in each block. Integers are taken
/// not to overflow. A variable that a loop steps evenly becomes its start plus its step times the round.
class SymbolicValues
{
public:
    SymbolicValues(const ScalarCode &code, const DataFlow &flow, const std::vector<KnownArgument> &arguments,
                   Atoms &atoms);

    const Polynomial &valueOf(Register value);
    /// The index of the element that an address is in, if the address is sure to point into `object`.
    std::optional<Polynomial> indexAt(Register address, std::uint32_t object, std::int64_t elementBytes);
    /// The conditions that follow if `test` has the truth value `holds`.
    Conditions implied(Register test, bool holds, int depth = 0);
    const Conditions &guardsOf(std::uint32_t block);

private:
    struct Way
    {
        std::uint32_t from = 0;
        Register value = 0;
    };

    Polynomial compute(Register value);
    Polynomial arithmetic(Register value);
    Polynomial loaded(Register value);
    Polynomial ticket(Register value);
    Polynomial merged(Register phi);
    Polynomial stepped(Register phi, const Way &entry, const Way &back);
    Polynomial choice(Register value, std::vector<Polynomial> operands, std::vector<Conditions> cases);
    Polynomial withGlobalIds(Polynomial value);
    bool isInvariant(Register value, std::uint32_t header, int depth = 0) const;
    bool isTruthValue(Register value, int depth = 0) const;
    Conditions comparison(const Instruction &test, bool holds, int depth);
    Conditions alongEdge(std::uint32_t from, std::uint32_t to);

    const ScalarCode &m_code;
    const DataFlow &m_flow;
    const std::vector<KnownArgument> &m_arguments;
    Atoms &m_atoms;
    std::vector<std::optional<Polynomial>> m_values;
    std::vector<std::optional<Conditions>> m_guards;
    std::map<Register, std::vector<Way>> m_ways; ///< The ways into each phi.
};

} // namespace kernelpad::inference
