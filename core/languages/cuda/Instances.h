#pragma once

#include "core/languages/cuda/Declarations.h"
#include "core/model/HostLaunch.h"

namespace kernelpad {

/// An expanded source ends with a line `KERNELPAD_INSTANCE(0, "reduce<float, B>", reduce<float, B>)` for each instance.
constexpr std::string_view instanceMacro = "KERNELPAD_INSTANCE";

/// A kernel that is made from a template.
struct Instance
{
    std::string name; ///< With its template arguments, as in "reduce<float, B>".
    int line = 0;     ///< The template's line in the expanded source.
};

/// The instances that `wanted` names. A template that is wanted without arguments gets those of its launch in the host
/// code, and `float` for a type that the launch does not tell. If nothing is wanted, every template is.
std::vector<Instance> instancesOf(const Declarations &source, const std::vector<HostLaunch> &launches,
                                  const std::vector<std::string> &wanted);

} // namespace kernelpad
