#pragma once

#include "core/model/KernelInfo.h"
#include "core/model/Launch.h"
#include "core/runtimes/opencl/Device.h"

#include <array>

namespace kernelpad {

/// The formats that the device lists for an image of this kind and access.
std::vector<ImageFormat> imageFormatsFor(const Device &device, const ArgumentInfo &argument);
cl::Sampler makeSampler(const Device &device, const Sampler &sampler);

/// An image on the device. On the host, its rows and slices follow each other without gaps.
class DeviceImage
{
public:
    DeviceImage(const Device &device, const LaunchArgument &argument);

    const cl::Memory &handle() const { return m_image; }
    /// Neither function waits for the device.
    void enqueueWrite(const std::byte *from, cl::Event *event) const;
    void enqueueRead(std::byte *to, cl::Event *event) const;

private:
    const Device &m_device;
    std::array<std::size_t, 3> m_region{1, 1, 1};
    cl::Buffer m_buffer; ///< The buffer behind an `image1d_buffer_t`.
    cl::Memory m_image;
};

} // namespace kernelpad
