#pragma once

#include "core/notation/Compiler.h"

#include <map>

// Integers are computed in 64 bits. This is for the few places where the type that C would give them matters.
namespace kernelpad::notation {

struct IntegerKind
{
    int bits = 32;
    bool isUnsigned = false;
    /// Whether the value is written as bits, as `0xffffffff` and `x | 0x80000000` are, and so may stand for a negative
    /// number.
    bool isPattern = false;
};

/// Works out the C types of expressions that have already compiled.
class IntegerKinds
{
public:
    IntegerKinds(Scope &scope, const Target &target)
        : m_scope(scope)
        , m_target(target)
    {}

    /// Declares the counter of a sum() that encloses the expressions.
    void addCounter(const std::string &name) { m_counters.push_back(name); }
    IntegerKind of(const Expression &expression);

private:
    IntegerKind ofName(const Expression &expression);
    IntegerKind ofCall(const Expression &expression);

    Scope &m_scope;
    const Target &m_target;
    std::map<std::string, IntegerKind> m_definitions;
    std::vector<std::string> m_counters;
};

/// popcount, clz, ctz and rotate.
bool isBitFunction(std::string_view name);
AnyColumn callBitFunction(const std::string &name, std::vector<AnyColumn> arguments, IntegerKind first);

/// Reinterprets a bit pattern as `type`. A pattern with too many bits is left as it is, and is later refused as out of
/// range.
AnyColumn patternAs(ScalarType type, AnyColumn pattern);

} // namespace kernelpad::notation
