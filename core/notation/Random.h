#pragma once

#include "core/notation/Column.h"

// Random values are a pure function of a stream and an element's index, made with integer and basic IEEE arithmetic
// only, so they are the same on every machine. Saved projects depend on them: they must never change.
namespace kernelpad::notation {

/// The `index`th 64 bits of a stream (SplitMix64).
inline Unsigned randomBits(Unsigned stream, Unsigned index)
{
    Unsigned bits = stream + (index + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

Unsigned randomStream(Unsigned seed, std::string_view name);

bool isRandomFunction(std::string_view name);
/// Shapes `bits` into the named distribution. A `rand` stays below its upper end even once rounded to `target`.
AnyColumn callRandom(std::string_view name, Column<Unsigned> bits, std::vector<AnyColumn> arguments, ScalarType target);

} // namespace kernelpad::notation
