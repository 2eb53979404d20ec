#include "core/runtimes/opencl/Simulator.h"

#include "core/model/WarpFunctions.h"
#include "core/runtimes/opencl/Program.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <iostream>
#include <sstream>

namespace kernelpad {

namespace {

void *pluginFunction(const char *name)
{
    const std::filesystem::path path = executablePath().replace_filename(tracerLibrary);
    void *library = ::dlopen(path.c_str(), RTLD_NOW);
    void *function = library ? ::dlsym(library, name) : nullptr;
    if (!function) {
        fail(Status::NoDevice,
             "Kernelpad's plugin for the simulator cannot be loaded ({}). ./dev build makes it, with the packages "
             "liboclgrind-dev and llvm-14-dev",
             ::dlerror());
    }
    return function;
}

} // namespace

void mendSimulator()
{
    reinterpret_cast<void (*)()>(pluginFunction("kernelpadMendBuiltIns"))();
}

Tracer &loadTracer()
{
    void *entry = pluginFunction(tracerEntry);
    for (const char *name :
         {"DATA_RACES", "UNINITIALIZED", "INTERACTIVE", "INST_COUNTS", "BUILD_OPTIONS", "CHECK_API", "LOG"})
        ::unsetenv(format("OCLGRIND_{}", name).c_str());
    // The library is loaded, so its bare name finds it. A path could hold the colon that this list is split at.
    // Without QUICK, every launch would first list all its groups, which the tracer then replaces.
    const std::map<std::string, std::string> settings{{"PLUGINS", tracerLibrary},
                                                      {"QUICK", "1"},
                                                      {"MAX_WGSIZE", std::to_string(tracedGroupSize)},
                                                      {"LOCAL_MEM_SIZE", std::to_string(tracedLocalMemory)},
                                                      {"CONSTANT_MEM_SIZE", std::to_string(tracedConstantMemory)}};
    for (const auto &[name, value] : settings)
        ::setenv(("OCLGRIND_" + name).c_str(), value.c_str(), 1);
    return *reinterpret_cast<Tracer *(*)()>(entry)();
}

void beginTracing(const Tracer &tracer)
{
    if (!tracer.isAttached())
        fail(Status::NoDevice,
             "the simulator did not take Kernelpad's plugin; build Kernelpad again against this Oclgrind");
    // From now on this only keeps the variables' debug information. Any earlier, it would start Oclgrind's debugger.
    ::setenv("OCLGRIND_INTERACTIVE", "1", 1);
}

std::string optionsForTracing(const std::string &options)
{
    std::vector<std::string> words = splitWords(options);
    std::erase_if(words, [](const std::string &word) {
        return word.starts_with("-O") || word.starts_with("-cl-nv-") || word.starts_with("-cl-intel-") || word == "-g";
    });
    if (std::ranges::count(words, "-cl-std=CL3.0") > 0) // Oclgrind's own header fails without these.
        words.emplace_back("-cl-ext=+__opencl_c_3d_image_writes,+__opencl_c_images,+__opencl_c_read_write_images,"
                           "+__opencl_c_fp64,+__opencl_c_program_scope_global_variables");
    words.emplace_back("-O0");
    return join(words, " ");
}

cl::Kernel createSimulatedKernel(const cl::Program &program, const std::string &name)
{
    std::stringbuf complaint;
    std::streambuf *usual = std::cerr.rdbuf(&complaint);
    cl_kernel kernel = ::clCreateKernel(program(), name.c_str(), nullptr);
    std::cerr.rdbuf(usual);
    if (kernel)
        return cl::Kernel(kernel);
    const std::string text = complaint.str();
    const std::vector<std::string_view> lines = splitLines(trimmed(text));
    fail(Status::Refused, "the simulator cannot run '{}': {}", name,
         lines.size() > 1 ? trimmed(lines[1]) : i18n("it gives no reason"));
}

SimulatorLog::SimulatorLog()
    : m_file(::memfd_create("simulator log", MFD_CLOEXEC))
{
    if (!m_file)
        fail(Status::NoDevice, "the simulator's log cannot be made: {}", systemError());
    ::setenv("OCLGRIND_LOG", format("/proc/self/fd/{}", m_file.get()).c_str(), 1);
}

std::optional<SimulatorLog::Fault> SimulatorLog::firstFault() const
{
    std::string text(1 << 16, '\0');
    text.resize(std::max<ssize_t>(0, ::pread(m_file.get(), text.data(), text.size(), 0)));
    for (const std::string_view line : splitLines(text)) {
        if (line.starts_with("OCLGRIND FATAL ERROR"))
            fail(Status::Refused, "the simulator cannot run this kernel: {}", shortened(trimmed(text), 300));
        if (line == warps::failedAssertion)
            fail(Status::Crashed, "an assertion in the kernel has failed");
        if (line.starts_with("Invalid ") || line.starts_with("Work-group divergence") || contains(line, "out of bounds")
            || contains(line, "exceeds static array size")) {
            Fault fault{std::string(line), {}, contains(line, "write") ? i18n("wrote") : i18n("read")};
            if (contains(line, "global memory address 0x"))
                fault.address = std::strtoull(&fault.message[line.rfind(' ')], nullptr, 16);
            return fault;
        }
    }
    return {};
}

std::optional<std::ptrdiff_t> SimulatorLog::offsetIn(const Device &device, const cl::Buffer &buffer,
                                                     std::uint64_t address)
{
    // Only a kernel can tell where a buffer is.
    const cl::Buffer answer(device.context(), CL_MEM_READ_WRITE, sizeof(cl_ulong));
    cl::Kernel kernel =
        Program::build(device, "kernel void where(global char *p, global ulong *at) { *at = (ulong)p; }", "")
            .createKernel("where");
    kernel.setArg(0, buffer);
    kernel.setArg(1, answer);
    cl_ulong start = 0;
    device.queue().enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    device.queue().enqueueReadBuffer(answer, CL_TRUE, 0, sizeof start, &start);

    constexpr std::ptrdiff_t halfWayToTheNext = std::ptrdiff_t{1} << 47;
    const auto offset = static_cast<std::ptrdiff_t>(address - start);
    return offset > -halfWayToTheNext && offset < halfWayToTheNext ? std::optional(offset) : std::nullopt;
}

} // namespace kernelpad
