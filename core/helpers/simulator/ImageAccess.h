#pragma once

#include "core/helpers/simulator/KernelMap.h"
#include "core/model/Launch.h"

namespace kernelpad::tracer {

/// Finds what OpenCL leaves undefined about this call of read_image or write_image on the argument `object`. The
/// incident has no party. The simulator itself reads a border colour for any pixel outside the image, and writes such a
/// pixel into the next row.
std::optional<Incident> faultOfImageAccess(const Site &site, const oclgrind::WorkItem &workItem, const Launch &launch,
                                           std::uint32_t object);

} // namespace kernelpad::tracer
