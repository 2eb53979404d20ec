#pragma once

#include "core/runtimes/cuda/CudaQueue.h"

namespace kernelpad::cuda {

/// An argument that stands for a variable is copied into it before each launch, and back afterwards, outside the
/// launch's time.
class CudaKernel final : public DeviceKernel
{
public:
    /// Takes the kernel from the queue's current module.
    CudaKernel(const CudaQueue &queue, const std::string &name);

    void setArgument(std::size_t index, const KernelArgument &argument) override;
    void enqueue(const Range &range, EventSlot event) override;

private:
    struct Variable
    {
        Address own = 0;
        Address buffer = 0;
        std::size_t bytes = 0;
        bool isWritable = false;
    };

    void launch(const Range &range);

    const CudaQueue &m_queue;
    std::shared_ptr<const Module> m_module;
    KernelInfo m_info;
    Handle m_function = nullptr;
    std::vector<std::vector<std::byte>> m_values; ///< By parameter.
    std::vector<void *> m_pointers;               ///< To each of the values.
    std::map<std::size_t, Variable> m_variables;
    unsigned m_sharedBytes = 0;
};

} // namespace kernelpad::cuda
