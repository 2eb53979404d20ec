#pragma once

#include "core/base/Outcome.h"
#include "core/model/Launch.h"

#include <optional>
#include <span>

namespace kernelpad {

/// The two canary zones around a buffer, whose bytes no correct kernel changes.
class GuardZones
{
public:
    /// The usual width of a zone in a device's own memory.
    static constexpr std::size_t deviceZoneBytes = 4096;

    /// Buffers with different `salt` get different canaries, so that copying one zone to another shows too.
    GuardZones(const LaunchArgument &argument, std::size_t salt);
    virtual ~GuardZones() = default;

    void renew() const;
    /// Says which element outside the buffer was written, if any.
    std::optional<Outcome> findDamage() const;
    /// Says which element a faulting address would be, if it is near this buffer. This calls no driver.
    virtual std::optional<Outcome> explainFault(const void *, std::string_view) const { return {}; }
    /// Says which element lies so many bytes from the start.
    Outcome describe(std::ptrdiff_t offset, std::string_view verb) const;

protected:
    std::size_t bufferBytes() const { return m_size; }
    std::size_t frontBytes() const { return m_frontZone; }
    void setWidths(std::size_t front, std::size_t back) { std::tie(m_frontZone, m_backZone) = std::pair(front, back); }
    /// Both wait for the device. An offset counts from the buffer's first element.
    virtual void readAt(std::ptrdiff_t offset, std::span<std::byte> to) const = 0;
    virtual void writeAt(std::ptrdiff_t offset, std::span<const std::byte> from) const = 0;

private:
    std::vector<std::byte> canary(std::size_t size) const;
    std::vector<std::byte> readZone(std::ptrdiff_t offset, std::size_t size) const;

    std::string m_name;
    std::size_t m_size;
    std::size_t m_elementSize;
    std::size_t m_salt;
    std::size_t m_frontZone = 0;
    std::size_t m_backZone = 0;
};

} // namespace kernelpad
