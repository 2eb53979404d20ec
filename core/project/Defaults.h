#pragma once

#include "core/project/Plan.h"
#include "core/source/KernelUse.h"

namespace kernelpad {

/// What the user has set that other sizes should follow.
struct GivenSizes
{
    std::map<std::string, Shape> buffers;
    std::vector<std::uint64_t> global;
};

/// Guesses values for what a project leaves out, from the kernel's text. They are all in the value notation, and refer
/// to each other by name, so that changing one size argument resizes the rest.
class Defaults
{
public:
    Defaults(const KernelInfo &kernel, KernelUse use, const Setup &setup, const GivenSizes &given);

    const KernelUse &use() const { return m_use; }
    /// For a value or a buffer.
    std::string value(const ArgumentInfo &argument) const;
    std::string global(const std::vector<PlannedArgument> &arguments) const;
    /// Empty, to let the driver choose, unless the kernel depends on its group's size.
    std::string local(const std::vector<std::uint64_t> &global, const DeviceInfo &device) const;
    /// For a `local` pointer: an element for each work-item of a group.
    static std::string localMemory(const std::string &local);

private:
    void findSizeArguments(const Setup &setup);
    void findExtents(const GivenSizes &given);
    void follow(const std::vector<std::string> &sizes, const Shape &shape);
    std::string rowCountOf(const BufferUse &use) const;
    std::vector<std::string> shapeOf(const std::string &buffer) const;
    std::string imageValue(const ArgumentInfo &image) const;
    std::string recordValue(const ElementType &type) const;
    bool isSize(const std::string &name) const;

    const KernelInfo &m_kernel;
    KernelUse m_use;
    std::vector<std::string> m_sizeArguments;
    std::vector<std::string> m_extents; ///< Of the problem, slowest dimension first.
    std::map<std::string, std::string> m_values;
    std::uint64_t m_side = 0; ///< For a size that nothing else decides.
};

} // namespace kernelpad
