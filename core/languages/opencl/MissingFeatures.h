#pragma once

#include "core/languages/Expansion.h"
#include "core/model/CodeFacts.h"
#include "core/model/DeviceInfo.h"

#include <optional>

namespace kernelpad {

/// The extensions that Kernelpad adds to the simulator.
constexpr std::string_view simulatedSubGroupExtensions =
    "cl_khr_subgroups cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_ballot "
    "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_clustered_reduce "
    "cl_khr_subgroup_rotate";
/// The optional parts of OpenCL C 3.0 that it adds.
constexpr std::string_view simulatedOptionalFeatures =
    "__opencl_c_subgroups __opencl_c_work_group_collective_functions __opencl_c_generic_address_space "
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
    "__opencl_c_atomic_scope_all_devices";

/// If a compiler's error is about a built-in name that this device, or the OpenCL C of these options, does not have,
/// returns the cause and what to use instead.
std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                              std::string_view options);

/// Whether the program asks for OpenCL C 2.0 or 3.0, or uses sub-groups, or may compute with `half`. The simulator's
/// own compiler and built-in functions do not reach that far.
bool needsLaterOpenCl(const ProgramSource &program);

} // namespace kernelpad
