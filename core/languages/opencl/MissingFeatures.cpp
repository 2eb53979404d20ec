#include "core/languages/opencl/MissingFeatures.h"
#include "core/base/Translation.h"
#include "core/languages/SourceTokens.h"

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

struct Feature
{
    std::string_view names;     ///< One that ends in '*' stands for all that start so.
    std::string_view extension; ///< Empty for a part of OpenCL C 2.0.
    const char *instead;
    std::string_view replacement; ///< A name that can take its place with no other change.
};

constexpr auto throughLocalMemory = translatable("let the work-items share values through local memory and barrier()");
constexpr auto byHand = translatable("write it with the ordinary operators");

/// The first that has a name explains it.
constexpr std::array<Feature, 27> features{{
    {"sub_group_shuffle_up sub_group_shuffle_down", "cl_khr_subgroup_shuffle_relative", throughLocalMemory},
    {"sub_group_shuffle*", "cl_khr_subgroup_shuffle", throughLocalMemory},
    {"sub_group_ballot* sub_group_inverse_ballot sub_group_broadcast_first sub_group_non_uniform_broadcast "
     "get_sub_group_eq_mask get_sub_group_ge_mask get_sub_group_gt_mask get_sub_group_le_mask get_sub_group_lt_mask",
     "cl_khr_subgroup_ballot", throughLocalMemory},
    {"sub_group_elect sub_group_non_uniform_a*", "cl_khr_subgroup_non_uniform_vote", throughLocalMemory},
    {"sub_group_non_uniform_*", "cl_khr_subgroup_non_uniform_arithmetic", throughLocalMemory},
    {"sub_group_clustered_reduce*", "cl_khr_subgroup_clustered_reduce", throughLocalMemory},
    {"sub_group_rotate sub_group_clustered_rotate", "cl_khr_subgroup_rotate", throughLocalMemory},
    {"sub_group_reduce_* sub_group_scan_* sub_group_broadcast sub_group_all sub_group_any sub_group_barrier "
     "get_sub_group_id get_sub_group_size get_sub_group_local_id get_max_sub_group_size get_num_sub_groups "
     "get_enqueued_num_sub_groups",
     "cl_khr_subgroups", throughLocalMemory},
    {"intel_sub_group_*", "cl_intel_subgroups", throughLocalMemory},
    {"amd_bitalign amd_bytealign amd_lerp amd_pack amd_unpack* amd_sad*", "cl_amd_media_ops", byHand},
    {"amd_bfe amd_bfm amd_max3 amd_min3 amd_median3 amd_msad amd_mqsad amd_qsad", "cl_amd_media_ops2", byHand},
    {"arm_dot*", "cl_arm_integer_dot_product_int8", byHand},
    {"dot_acc_sat* dot_4x8packed_*", "cl_khr_integer_dot_product", byHand},
    {"bit_reverse bitfield_insert bitfield_extract_*", "cl_khr_extended_bit_ops", byHand},
    {"clock_read_*", "cl_khr_kernel_clock", translatable("time the kernel with Profile")},
    {"get_image_num_mip_levels", "cl_khr_mipmap_image", translatable("pass each level as an image of its own")},
    {"work_group_barrier", "", translatable("use barrier"), "barrier"},
    {"work_group_reduce_* work_group_scan_* work_group_broadcast work_group_all work_group_any", "",
     throughLocalMemory},
    {"get_enqueued_local_size", "", translatable("use get_local_size"), "get_local_size"},
    {"get_global_linear_id", "", translatable("compute it from get_global_id and get_global_size")},
    {"get_local_linear_id", "", translatable("compute it from get_local_id and get_local_size")},
    {"atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_double atomic_flag* atomic_fetch_* "
     "atomic_load* "
     "atomic_store* atomic_exchange* atomic_compare_exchange_* atomic_init memory_order_* memory_scope_*",
     "", translatable("use atomic_add, atomic_xchg, atomic_cmpxchg and their like, on a plain int or uint")},
    {"atomic_work_item_fence", "", translatable("use mem_fence")},
    {"to_global to_local to_private get_fence", "", translatable("give each pointer its address space")},
    {"ctz", "", translatable("write popcount(~x & (x - 1)) for ctz(x)")},
    {"enqueue_kernel enqueue_marker get_default_queue queue_t clk_event_t ndrange_t ndrange_1D ndrange_2D ndrange_3D",
     "", translatable("launch the kernels from a host script")},
    {"pipe read_pipe write_pipe reserve_read_pipe reserve_write_pipe", "",
     translatable("pass the values through a buffer")},
}};

/// The name that an error says is unknown, or nothing.
std::string_view unknownNameIn(std::string_view message)
{
    for (const std::string_view lead :
         {"undeclared identifier '", "declaration of function '", "undeclared function '", "unknown type name '",
          "use of declaration '", "Cannot find symbol ", "extern function '", "external function: "}) {
        const std::size_t at = message.find(lead);
        std::string_view name = at == std::string_view::npos ? "" : leadingName(message.substr(at + lead.size()));
        if (name.starts_with("_Z")) { // A linker's spelling: the length of the name, the name, and the types.
            std::size_t length = 0;
            for (name.remove_prefix(2); !name.empty() && isDigit(name[0]); name.remove_prefix(1))
                length = 10 * length + (name[0] - '0');
            name = name.substr(0, length);
        }
        if (!name.empty())
            return name;
    }
    return {};
}

bool isNamedIn(const Feature &feature, std::string_view name)
{
    return std::ranges::any_of(split(feature.names, ' '), [&](std::string_view known) {
        return known.ends_with('*') ? name.starts_with(known.substr(0, known.size() - 1)) : name == known;
    });
}

bool isOnSimulator(std::string_view name)
{
    const auto *feature = std::ranges::find_if(features, [&](const Feature &each) { return isNamedIn(each, name); });
    if (feature == features.end())
        return false;
    return feature->extension.empty() ? !isOneOf(leadingName(feature->names), "enqueue_kernel pipe")
                                      : isOneOf(feature->extension, simulatedSubGroupExtensions);
}

} // namespace

bool needsLaterOpenCl(const ProgramSource &program)
{
    if (contains(program.options, "-cl-std=CL2") || contains(program.options, "-cl-std=CL3")
        || contains(program.text, "cl_khr_fp16"))
        return true;
    return contains(program.text, "sub_group")
           && std::ranges::any_of(tokenise(program.text), [](std::string_view name) {
                  return contains(name, "sub_group") && isOnSimulator(name);
              });
}

std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                              std::string_view options)
{
    const std::string_view name = unknownNameIn(error.message);
    const auto *feature = std::ranges::find_if(features, [&](const Feature &each) { return isNamedIn(each, name); });
    if (error.severity != Severity::Error || name.empty() || feature == features.end() || device.name.empty())
        return {};
    const bool asksForLater = contains(options, "-cl-std=CL2") || contains(options, "-cl-std=CL3");
    CodeHint hint{{error.file, error.line, error.column}};
    if (!feature->extension.empty() && !device.has(feature->extension)) {
        hint.message = i18n("this device has no {}, which {} needs; {}, or choose another device", feature->extension,
                            name, i18n(feature->instead));
    } else if (asksForLater && feature->extension.empty()) {
        hint.message =
            i18n("this device lacks {}, which is optional in OpenCL C 3.0; {}", name, i18n(feature->instead));
    } else if (feature->extension.empty()) {
        hint.message =
            i18n("{} needs OpenCL C 2.0, and the source is built as OpenCL C 1.2; {}", name, i18n(feature->instead));
    } else {
        return {};
    }
    if (device.type != DeviceType::Simulator && isOnSimulator(name))
        hint.message += feature->extension.empty() && !asksForLater
                            ? i18n(". The simulator (--device sim) has it, with the option -cl-std=CL3.0")
                            : i18n(". The simulator (--device sim) has it");
    else if (isOnSimulator(name) && !asksForLater)
        hint.message += i18n(", or add the option -cl-std=CL3.0");
    if (!feature->replacement.empty() && error.column > 0) {
        hint.fix = i18n("Change it to {}", feature->replacement);
        hint.edits = {{hint.place, static_cast<int>(name.size()), std::string(feature->replacement)}};
    }
    return hint;
}

} // namespace kernelpad
