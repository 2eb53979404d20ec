#pragma once

#include "core/helpers/analyzer/lowering/ScalarCode.h"

#include <map>

namespace kernelpad::inference {

/// A scalar or a vector.
struct Lanes
{
    std::vector<Register> registers;
    std::uint8_t bits = 64;
    bool isReal = false;

    std::size_t size() const { return registers.size(); }
    /// A scalar gives its one register for every lane.
    Register operator[](std::size_t lane) const { return registers.empty() ? 0 : registers[lane % size()]; }
    std::int64_t laneBytes() const { return (bits + 7) / 8; }
};

/// Appends instructions to one block after another.
class CodeWriter
{
public:
    ScalarCode code;
    std::uint32_t block = 0;
    Place place;

    /// Throws if the kernel is too long.
    Register emit(Instruction instruction);
    Register integer(std::int64_t value);
    Register real(double value);
    Register addressOf(std::size_t object);
    /// These two functions work on 64-bit integers, and fold constants.
    Register plus(Register a, Register b);
    Register times(Register a, std::int64_t factor);
    Register resized(Register value, std::uint8_t from, std::uint8_t to, bool isUnsigned);

    /// `like` gives the type and the number of lanes.
    Lanes each(Op op, const Lanes &like, const Lanes &a, const Lanes &b = {}, bool isUnsigned = false);
    Lanes select(const Lanes &condition, const Lanes &yes, const Lanes &no);
    Lanes converted(const Lanes &value, const Lanes &like, bool isUnsigned);
    Lanes reinterpreted(const Lanes &value, const Lanes &like);
    Lanes load(Register address, const Lanes &like);
    void store(Register address, const Lanes &value);

private:
    std::map<std::pair<Op, std::int64_t>, Register> m_constants;
};

/// A call of one of OpenCL C's own functions.
struct BuiltInCall
{
    std::string name;
    bool isUnsigned = false; ///< Whether the first argument is, or points to, an unsigned integer.
    std::vector<Lanes> arguments;
    Lanes result;                  ///< Only its type and its number of lanes count.
    std::int64_t elementBytes = 4; ///< The size of what the first argument points to.
    bool startsWithLocal = false;  ///< Whether the first argument points to local memory.
};

/// A function that is not known gives zeros.
Lanes writeBuiltIn(CodeWriter &writer, const BuiltInCall &call);

} // namespace kernelpad::inference
