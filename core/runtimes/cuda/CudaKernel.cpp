#include "core/runtimes/cuda/CudaKernel.h"

#include "core/runtimes/cuda/CudaMemory.h"

#include <algorithm>

namespace kernelpad::cuda {

CudaKernel::CudaKernel(const CudaQueue &queue, const std::string &name)
    : m_queue(queue)
    , m_module(queue.module())
{
    const auto kernel = std::ranges::find(m_module->kernels, name, &KernelInfo::name);
    if (kernel == m_module->kernels.end())
        fail(Status::Crashed, "the worker's program has no kernel '{}'", name);
    m_info = *kernel;
    m_function = m_module->function(m_info.symbol);
    m_values.resize(std::ranges::count(m_info.arguments, Declared::Plainly, &ArgumentInfo::declared));
    m_pointers.resize(m_values.size());
}

void CudaKernel::setArgument(std::size_t index, const KernelArgument &argument)
{
    const ArgumentInfo &info = m_info.arguments.at(index);
    const Address address = argument.memory ? static_cast<const CudaMemory &>(*argument.memory).address() : 0;
    if (info.declared == Declared::AsSharedArray) {
        m_sharedBytes = argument.localBytes;
        driver().setFunctionAttribute(m_function, FunctionAttribute::MaxDynamicSharedBytes,
                                      static_cast<int>(m_info.localMemoryLimit - m_info.localMemory));
        return;
    }
    if (info.declared == Declared::AsVariable) {
        Variable &variable = m_variables[index] = {.buffer = address, .isWritable = info.isWritable()};
        driver().findVariable(&variable.own, &variable.bytes, m_module->handle,
                              m_module->output.symbols.at("&" + info.symbol).c_str());
        if (!argument.memory || argument.memory->size() != variable.bytes)
            fail(Status::Refused, "the variable {} has {}, and needs a buffer of that size", info.name,
                 formatBytes(double(variable.bytes)));
        return;
    }
    const std::span<const std::byte> value =
        argument.binding == Binding::Value ? argument.value : std::as_bytes(std::span(&address, 1));
    // The signature is clang's. Drivers before 12.4 cannot confirm it.
    std::size_t offset = 0;
    std::size_t bytes = value.size();
    if (m_values.at(index).empty() && driver().parameterInfo.pointer)
        driver().parameterInfo(m_function, index, &offset, &bytes);
    if (bytes != value.size())
        fail(Status::Refused, "NVRTC gives it {}, and clang {}", formatBytes(double(bytes)),
             formatBytes(double(value.size())));
    m_values[index].assign(value.begin(), value.end());
    m_pointers[index] = m_values[index].data();
}

void CudaKernel::enqueue(const Range &range, EventSlot event)
{
    for (const auto &[index, variable] : m_variables)
        driver().copy(variable.own, variable.buffer, variable.bytes, nullptr);
    if (event)
        m_queue.keepBusyIfIdle();
    m_queue.enqueueTimed(event, [&] { launch(range); });
    for (const auto &[index, variable] : m_variables) {
        if (variable.isWritable)
            driver().copy(variable.buffer, variable.own, variable.bytes, nullptr);
    }
}

void CudaKernel::launch(const Range &range)
{
    std::array<unsigned, 3> grid{1, 1, 1};
    std::array<unsigned, 3> block{1, 1, 1};
    for (std::size_t d = 0; d < range.global.size(); ++d) {
        block.at(d) = range.local.at(d);
        grid.at(d) = range.global[d] / range.local[d];
    }
    // Such a launch fails unless the whole grid fits onto the device at once. Only a kernel that waits for it needs
    // that.
    if (m_module->mayWaitForGrid
        && driver().launchTogether.pointer(m_function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                           m_sharedBytes, nullptr, m_pointers.data())
               == 0)
        return;
    driver().launch(m_function, grid[0], grid[1], grid[2], block[0], block[1], block[2], m_sharedBytes, nullptr,
                    m_pointers.data(), nullptr);
}

} // namespace kernelpad::cuda
