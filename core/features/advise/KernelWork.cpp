#include "core/features/advise/KernelWork.h"

#include <map>

namespace kernelpad {
namespace {

KernelWork::Line lineOf(const LineTally &tally)
{
    KernelWork::Line line{tally.line};
    std::ranges::copy(tally.operations, line.operations.begin());
    line.steps = double(tally.steps);
    line.activeShare = std::max(tally.activeShare(), 1e-3);
    if (tally.issuedSteps > tally.steps)
        line.idleShare = std::min(1.0, double(tally.idleSteps) / double(tally.issuedSteps - tally.steps));
    if (tally.issuedSteps > 0)
        line.longestShare = double(tally.longestSteps) / double(tally.issuedSteps);
    const double arithmetic =
        line[Operation::Arithmetic] + line[Operation::DoubleArithmetic] + double(tally.costlyOperations());
    line.vectorWidth = tally.vectorOperations > 0 && 2 * double(tally.vectorOperations) >= arithmetic ? 4 : 1;
    return line;
}

} // namespace

void KernelWork::Access::repeat(double factor)
{
    for (double *count : {&accesses, &requests, &used, &least, &cacheLines})
        *count *= factor;
    newRequests = std::min(newRequests, requests);
    jumps = std::min(jumps, accesses);
}

KernelWork KernelWork::of(const Tally &tally, double factor, const TracedLaunch &launch)
{
    KernelWork work{.groups = double(launch.space.groupCount()), .groupSize = double(launch.space.groupSize())};
    std::map<std::uint32_t, std::size_t> indexes;
    for (const LineTally &line : tally.lines) {
        indexes[line.line] = work.lines.size();
        work.lines.push_back(lineOf(line));
        work.flops += double(line.flops);
    }
    for (const AccessPattern &pattern : tally.patterns) {
        if (!indexes.contains(pattern.line))
            continue;
        const TracedObject &object = launch.objects.at(pattern.object);
        const bool isReal = !object.type.lanes.empty() && isFloating(object.type.lanes[0].type);
        work.computesDoubles = work.computesDoubles || (isReal && object.type.lanes[0].type == ScalarType::Double);
        work.accesses.push_back({indexes.at(pattern.line), pattern.object, pattern.use,
                                 object.space == AddressSpace::Local, isReal,
                                 std::ranges::count(pattern.example, pattern.example[0].offset, &LaneAccess::offset)
                                     == std::ssize(pattern.example),
                                 double(pattern.size), double(pattern.accesses), double(pattern.requests),
                                 double(pattern.cost.used), double(pattern.cost.least), double(pattern.cacheLines),
                                 double(pattern.newSectors), double(pattern.newRequests), double(pattern.jumps),
                                 double(pattern.highestOffset - pattern.lowestOffset) + pattern.size});
        work.accesses.back().repeat(1 - double(pattern.keptRequests) / double(pattern.requests));
    }
    work.scale(factor);

    // The sampled groups lie all over the launch, but leave out its ends.
    std::map<std::pair<std::uint32_t, bool>, std::pair<double, double>> touched;
    for (Access &access : work.accesses) {
        const auto size = double(launch.objects[access.object].size);
        access.span = size > 0 && 4 * access.span > size ? size : access.span;
        auto &[bytes, span] = touched[{access.object, access.use == Use::Read}];
        bytes +=
            access.isLocal ? 0 : std::min(access.newSectors * launch.model.sectorBytes, access.accesses * access.size);
        span = std::max(span, access.span);
    }
    for (const auto &[key, extent] : touched)
        work.footprint += std::min(extent.first, extent.second);
    return work;
}

double KernelWork::total(Operation kind) const
{
    double sum = 0;
    for (const Line &line : lines)
        sum += line[kind];
    return sum;
}

double KernelWork::globalAccessesOfItem(Use use) const
{
    double sum = 0;
    for (const Access &access : accesses)
        sum += access.isGlobal(use) ? access.accesses : 0;
    return sum / items();
}

void KernelWork::coalesce()
{
    for (Access &access : accesses) {
        if (access.isLocal || access.waste() == 0)
            continue;
        access.used = access.least;
        access.cacheLines = std::max(access.requests, access.least / 4);
        access.newSectors = std::min(access.newSectors, access.least);
    }
}

void KernelWork::scale(double factor)
{
    for (Access &access : accesses) {
        for (double *count : {&access.newSectors, &access.newRequests, &access.jumps})
            *count *= factor;
    }
    for (std::size_t line = 0; line < lines.size(); ++line)
        scaleLine(line, factor);
    flops *= factor;
}

void KernelWork::addGroups(double factor)
{
    scale(factor);
    groups *= factor;
    footprint *= factor;
    for (Access &access : accesses) // A sum or a histogram stays as large as it is.
        access.span *= access.use == Use::Atomic ? 1 : factor;
}

void KernelWork::scaleLine(std::size_t line, double factor)
{
    for (double &count : lines[line].operations)
        count *= factor;
    lines[line].steps *= factor;
    for (Access &access : accesses) {
        if (access.line == line)
            access.repeat(factor);
    }
}

} // namespace kernelpad
