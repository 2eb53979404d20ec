#pragma once

#include "core/helpers/simulator/Definedness.h"

namespace kernelpad::tracer {

/// Makes the Recording of one work-item and its group, within a cap on its size.
class Recorder
{
public:
    Recorder(const KernelMap &map, std::uint16_t followed, std::uint64_t cap);

    bool follows(std::uint16_t item) const { return item == m_followed && !m_recording.areStepsCut; }

    /// The followed work-item is about to run an instruction. This may be called more than once for one execution.
    void enter(const Site &site);
    void leave() { m_isInside = false; }
    /// `data` is null if the bytes are not known.
    void access(TraceEvent event, AddressSpace space, const void *data);
    void declare(const Site &site);
    /// The group leaves a barrier at which the followed work-item has waited.
    void passBarrier(std::uint32_t fences, std::uint32_t arrived, const oclgrind::WorkGroup &group,
                     const Definedness &definedness);

    Recording take() { return std::move(m_recording); }

private:
    /// Counts `bytes` more of the followed work-item's recording against the cap, and returns whether they fit.
    bool admits(std::uint64_t bytes);
    std::uint32_t step() const { return static_cast<std::uint32_t>(m_recording.steps.size() - 1); }

    const KernelMap &m_map;
    std::uint16_t m_followed;
    std::uint64_t m_cap; ///< The limit in bytes, which applies to the steps and to the touches separately.
    std::uint64_t m_used = 0;
    Recording m_recording;
    std::vector<std::uint32_t> m_lastSteps; ///< By site: the step that it last ran in.
    bool m_isInside = false;
};

} // namespace kernelpad::tracer
