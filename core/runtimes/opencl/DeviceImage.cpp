#include "core/runtimes/opencl/DeviceImage.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::array<std::size_t, 3> origin{};

cl_mem_object_type kindOf(std::size_t dimensions, bool isFromBuffer)
{
    if (dimensions == 1)
        return isFromBuffer ? CL_MEM_OBJECT_IMAGE1D_BUFFER : CL_MEM_OBJECT_IMAGE1D;
    return dimensions == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
}

cl_mem_flags flagsFor(bool isRead, bool isWritten)
{
    return !isWritten ? CL_MEM_READ_ONLY : isRead ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY;
}

void check(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        throw cl::Error(status, call);
}

} // namespace

std::vector<ImageFormat> imageFormatsFor(const Device &device, const ArgumentInfo &argument)
{
    // Behind a typedef, the kind is not known here, and is taken to be 2D.
    const cl_mem_object_type kind = kindOf(argument.imageDimensions(), argument.isBufferImage());
    const cl_mem_flags flags = flagsFor(argument.access != Access::Write, argument.access != Access::Read);
    std::vector<cl::ImageFormat> listed;
    if (device.info().hasImages)
        device.context().getSupportedImageFormats(flags, kind, &listed);
    std::vector<ImageFormat> formats;
    formats.reserve(listed.size());
    for (const cl::ImageFormat &format : listed) {
        if (!device.info().quirks.misreadsHalfImages || format.image_channel_data_type != CL_HALF_FLOAT
            || format.image_channel_order == CL_RGBA)
            formats.push_back({format.image_channel_order, format.image_channel_data_type});
    }
    return formats;
}

cl::Sampler makeSampler(const Device &device, const Sampler &sampler)
{
    return {device.context(), sampler.isNormalized,
            CL_ADDRESS_NONE + static_cast<cl_addressing_mode>(sampler.addressing),
            cl_filter_mode(sampler.isLinear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST)};
}

DeviceImage::DeviceImage(const Device &device, const LaunchArgument &argument)
    : m_device(device)
{
    const ImageDescription &image = argument.image;
    std::copy_n(image.shape.rbegin(), std::min(image.shape.size(), m_region.size()), m_region.begin());
    const cl_mem_flags flags = flagsFor(image.isRead, image.isWritten);
    const cl_image_format pixelFormat{image.format.order, image.format.channelType};
    cl_image_desc description{kindOf(image.shape.size(), image.isFromBuffer), m_region[0],
                              image.shape.size() > 1 ? m_region[1] : 0, image.shape.size() > 2 ? m_region[2] : 0};
    if (image.isFromBuffer) {
        m_buffer = cl::Buffer(device.context(), CL_MEM_READ_WRITE, argument.bytes->size());
        description.buffer = m_buffer();
    }
    cl_int status = CL_SUCCESS;
    m_image =
        cl::Memory(::clCreateImage(device.context()(), flags, &pixelFormat, &description, nullptr, &status), false);
    check(status, "clCreateImage");

    // A transfer trusts this size, and drivers do not agree on it for the padded orders, such as rgx.
    std::size_t pixelSize = 0;
    check(::clGetImageInfo(m_image(), CL_IMAGE_ELEMENT_SIZE, sizeof pixelSize, &pixelSize, nullptr), "clGetImageInfo");
    if (pixelSize * m_region[0] * m_region[1] * m_region[2] != argument.bytes->size()) {
        fail(Status::Refused, "this driver keeps a pixel of {} in {} bytes instead of {}; choose another format",
             image.format.text(), pixelSize, argument.elementSize);
    }
}

void DeviceImage::enqueueWrite(const std::byte *from, cl::Event *event) const
{
    check(::clEnqueueWriteImage(m_device.queue()(), m_image(), CL_FALSE, origin.data(), m_region.data(), 0, 0, from, 0,
                                nullptr, event ? &(*event)() : nullptr),
          "clEnqueueWriteImage");
}

void DeviceImage::enqueueRead(std::byte *to, cl::Event *event) const
{
    check(::clEnqueueReadImage(m_device.queue()(), m_image(), CL_FALSE, origin.data(), m_region.data(), 0, 0, to, 0,
                               nullptr, event ? &(*event)() : nullptr),
          "clEnqueueReadImage");
}

} // namespace kernelpad
