#include "core/languages/cuda/UnknownNames.h"

#include "core/languages/cuda/HostCode.h"

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

struct GpuFeature
{
    std::string_view starts; ///< The starts of its names.
    const char *name;
};

constexpr auto gpuFeatures = std::to_array<GpuFeature>({
    {"wmma nvcuda __nv_fp8 CUtensorMap", translatable("tensor cores")},
    {"tex1D tex2D tex3D texCube texture surf1D surf2D surface cudaTexture cudaSurface cudaBoundaryMode CUtex CUsurf",
     translatable("textures")},
    {"cub thrust curand", translatable("the libraries CUB, Thrust and cuRAND")},
    {"block_tile_memory", translatable("tiles of more than one warp")},
    {"__pipeline_ memcpy_async", translatable("asynchronous copies")},
    {"__cvta_", translatable("addresses for inline PTX")},
    {"this_cluster cluster_group", translatable("clusters of blocks")},
});

/// The name that an error of clang's or NVRTC's says is unknown, or nothing.
std::string_view undeclaredNameIn(std::string_view message)
{
    for (const std::string_view lead : {"undeclared identifier '", "unknown type name '", "no template named '",
                                        "no member named '", "identifier \""}) {
        if (const std::size_t at = message.find(lead); at != std::string_view::npos)
            return leadingName(message.substr(at + lead.size()));
    }
    return {};
}

} // namespace

std::string explainNeedOfGpu(std::string_view feature)
{
    return i18n("{} can only be used on an NVIDIA GPU", feature);
}

std::optional<CodeHint> explainUnknownName(const Diagnostic &error, const DeviceInfo &device,
                                           std::string_view expandedSource)
{
    if (error.severity != Severity::Error)
        return {};
    CodeHint hint{{error.file, error.line, error.column}};
    const std::string_view name = undeclaredNameIn(error.message);
    const auto *feature = std::ranges::find_if(gpuFeatures, [&](const GpuFeature &each) {
        return std::ranges::any_of(split(each.starts, ' '), [&](auto start) { return name.starts_with(start); });
    });
    if (contains(error.message, "reference to __global__ function") || contains(error.message, "ConfigureCall")
        || contains(error.message, "kernel launch from __device__") || isOneOf(name, "cudaStream_t cudaMalloc"))
        hint.message = i18n("dynamic parallelism is not supported: launch the kernels from a host script");
    else if (!name.empty() && isListedAsHostName(expandedSource, name))
        hint.message = i18n("'{}' is host code, which a kernel cannot use; declare it __device__", name);
    else if (feature != gpuFeatures.end() && !device.hasCudaDriver)
        hint.message = explainNeedOfGpu(i18n(feature->name));
    else if (name == "cuda" && !device.hasCudaDriver)
        hint.message = explainNeedOfGpu(i18n("the namespace cuda"));
    else if (name.starts_with("get_") || isOneOf(name, "barrier __local __global"))
        hint.message =
            i18n("{} is OpenCL's; CUDA has threadIdx, blockIdx, blockDim, __shared__ and __syncthreads()", name);
    return hint.message.empty() ? std::nullopt : std::optional(hint);
}

} // namespace kernelpad
