#include "core/runtimes/cuda/Nvrtc.h"

#include "core/base/Outcome.h"
#include "core/base/System.h"
#include "core/languages/cuda/NvidiaSource.h"

#include <dlfcn.h>

#include <algorithm>
#include <memory>

namespace kernelpad::cuda {
namespace {

namespace fs = std::filesystem;

/// The folders of the toolkits that are known, and the loader's own search between them.
std::vector<fs::path> nvrtcFolders()
{
    std::vector<fs::path> folders;
    for (const char *variable : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"}) {
        if (const fs::path root = environmentVariable(variable); !root.empty())
            folders.insert(folders.end(), {root / "lib64", root / "lib"});
    }
    folders.insert(folders.end(), {"", "/usr/local/cuda/lib64", "/opt/cuda/lib64"});
    return folders;
}

void *openNvrtc()
{
    for (const fs::path &folder : nvrtcFolders()) {
        for (const char *name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"}) {
            if (void *library = ::dlopen((folder / name).c_str(), RTLD_NOW))
                return library;
        }
    }
    fail(Status::NoDevice,
         "NVIDIA's compiler NVRTC (version 12 or later) is not installed, and CUDA needs it on this device. Install "
         "the CUDA Toolkit. Or run 'pip install nvidia-cuda-nvrtc nvidia-cuda-runtime nvidia-cuda-cccl "
         "nvidia-cuda-crt', and set CUDA_PATH to the folder nvidia/cu13 that it makes");
}

/// Whether a name in the source is one of those that `--minimal` leaves out: a texture's, or one that the toolkit's
/// headers need.
bool needsWholeRuntime(std::string_view source)
{
    const std::vector<std::string_view> starts = split("include tex1D tex2D tex3D texCube surf cuda malloc", ' ');
    return std::ranges::any_of(starts, [&](std::string_view start) {
        for (auto at = source.find(start); at != std::string_view::npos; at = source.find(start, at + 1)) {
            if (at == 0 || !isNamePart(source[at - 1]))
                return true;
        }
        return false;
    });
}

class Nvrtc
{
public:
    Nvrtc()
        : m_library(openNvrtc())
    {
        call("nvrtcVersion", &m_version.first, &m_version.second);
        Dl_info found{};
        ::dladdr(::dlsym(m_library, "nvrtcVersion"), &found);
        std::error_code error;
        const fs::path folder = fs::canonical(found.dli_fname, error).parent_path();
        // NVRTC asks the loader for this by its bare name.
        for (const auto &entry : fs::directory_iterator(folder, error)) {
            if (entry.path().filename().native().starts_with("libnvrtc-builtins.so."))
                ::dlopen(entry.path().c_str(), RTLD_NOW);
        }
        for (const fs::path &headers : {folder / "../include", fs::path(found.dli_fname).parent_path() / "../include",
                                        folder / "../../include"}) {
            if (m_headers.empty() && fs::exists(headers / "cuda_fp16.h", error))
                m_headers = fs::canonical(headers, error);
        }
    }

    /// Returns whether it has succeeded.
    template<typename... Arguments>
    bool call(const char *name, Arguments... arguments) const
    {
        return reinterpret_cast<int (*)(Arguments...)>(::dlsym(m_library, name))(arguments...) == 0;
    }

    /// `what` is "PTX", "CUBIN" or "ProgramLog".
    std::string fetch(void *program, std::string_view what) const
    {
        std::size_t size = 0;
        call(format("nvrtcGet{}Size", what).c_str(), program, &size);
        std::string bytes(size, '\0');
        if (size > 0)
            call(format("nvrtcGet{}", what).c_str(), program, bytes.data());
        return bytes;
    }

    std::vector<std::string> flagsFor(const NvrtcRequest &request, std::string_view source) const
    {
        // From the H100 on, some instructions need the "a".
        std::vector<std::string> flags{
            format("--gpu-architecture=sm_{}{}", request.architecture, request.architecture >= 90 ? "a" : ""),
            "--device-as-default-execution-space"};
        if (!contains(request.options, "-std="))
            flags.emplace_back("--std=c++20");
        if (m_version >= std::pair(12, 4) && !needsWholeRuntime(source)) // This saves a fifth of the time.
            flags.emplace_back("--minimal");
        if (!m_headers.empty())
            flags.insert(flags.end(), {format("-I{}", m_headers.string()), format("-I{}/cccl", m_headers.string())});
        std::ranges::copy(nvidiaFlagsOf(request.options), std::back_inserter(flags));
        return flags;
    }

private:
    void *m_library;
    std::pair<int, int> m_version;
    fs::path m_headers; ///< Empty if the toolkit's headers are not installed.
};

} // namespace

NvrtcOutput compileWithNvrtc(const NvrtcRequest &request)
{
    static const Nvrtc nvrtc;
    const std::string source = sourceForNvrtc(request.source, request.options);
    void *program = nullptr;
    if (!nvrtc.call("nvrtcCreateProgram", &program, source.c_str(), "source", 0, nullptr, nullptr))
        fail(Status::Crashed, "NVRTC cannot take the source");
    const auto destroy = [](void **handle) { nvrtc.call("nvrtcDestroyProgram", handle); };
    const std::unique_ptr<void *, decltype(destroy)> owner(&program);
    for (const std::string &name : request.names)
        nvrtc.call("nvrtcAddNameExpression", program, name.c_str());

    const std::vector<std::string> flags = nvrtc.flagsFor(request, source);
    std::vector<const char *> words(flags.size());
    std::ranges::transform(flags, words.begin(), &std::string::c_str);
    const bool hasBuilt = nvrtc.call("nvrtcCompileProgram", program, static_cast<int>(words.size()), words.data());
    NvrtcOutput output{.log = std::string(trimmed(nvrtc.fetch(program, "ProgramLog").c_str()))};
    if (!hasBuilt)
        return output;
    output.binary = nvrtc.fetch(program, "CUBIN");
    output.ptx = trimmed(nvrtc.fetch(program, "PTX").c_str());
    for (const std::string &name : request.names) {
        if (const char *symbol = nullptr; nvrtc.call("nvrtcGetLoweredName", program, name.c_str(), &symbol))
            output.symbols[name] = symbol;
    }
    return output;
}

MachineCode machineCodeOf(NvrtcRequest request)
{
    request.options += " --ptxas-options=-v --generate-line-info";
    NvrtcOutput output = compileWithNvrtc(request);
    return {output.ptx, output.binary, output.log, output.symbols[request.names.at(0)]};
}

} // namespace kernelpad::cuda
