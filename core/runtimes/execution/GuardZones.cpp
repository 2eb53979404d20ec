#include "core/runtimes/execution/GuardZones.h"

#include <algorithm>

namespace kernelpad {

GuardZones::GuardZones(const LaunchArgument &argument, std::size_t salt)
    : m_name(argument.name)
    , m_size(argument.bytes->size())
    , m_elementSize(argument.elementSize)
    , m_salt(salt)
{}

void GuardZones::renew() const
{
    if (m_frontZone > 0)
        writeAt(-static_cast<std::ptrdiff_t>(m_frontZone), canary(m_frontZone));
    if (m_backZone > 0)
        writeAt(static_cast<std::ptrdiff_t>(m_size), canary(m_backZone));
}

std::vector<std::byte> GuardZones::canary(std::size_t size) const
{
    // As floats these are of ordinary size, so adding to one changes it.
    std::vector<std::byte> bytes(size);
    for (std::size_t at = 0; at < size; ++at)
        bytes[at] = static_cast<std::byte>(at % 4 == 3 ? 0xC1 + m_salt % 2 : 0x83 + (at * 37 + m_salt * 11) % 113);
    return bytes;
}

std::vector<std::byte> GuardZones::readZone(std::ptrdiff_t offset, std::size_t size) const
{
    std::vector<std::byte> bytes(size);
    if (size > 0)
        readAt(offset, bytes);
    return bytes;
}

std::optional<Outcome> GuardZones::findDamage() const
{
    const auto end = static_cast<std::ptrdiff_t>(m_size);
    const std::vector<std::byte> back = readZone(end, m_backZone);
    const std::vector<std::byte> intactBack = canary(m_backZone);
    if (back != intactBack)
        return describe(end + (std::ranges::mismatch(back, intactBack).in1 - back.begin()), i18n("wrote"));

    const std::vector<std::byte> front = readZone(-static_cast<std::ptrdiff_t>(m_frontZone), m_frontZone);
    const std::vector<std::byte> intactFront = canary(m_frontZone);
    if (front != intactFront)
        return describe(front.rbegin() - std::mismatch(front.rbegin(), front.rend(), intactFront.rbegin()).first - 1,
                        i18n("wrote"));
    return {};
}

Outcome GuardZones::describe(std::ptrdiff_t offset, std::string_view verb) const
{
    const auto size = static_cast<std::ptrdiff_t>(m_elementSize);
    const std::string place =
        offset < 0
            ? i18n("{}[{}] is before its first element", m_name, (offset - size + 1) / size)
            : i18n("{}[{}] is past its {}", m_name, offset / size, formatCount(m_size / m_elementSize, "element"));
    const std::string guess = offset < 0
                                  ? i18n(". Look for an index that becomes negative")
                                  : i18n(". Add a bounds check, or make the buffer larger or the launch smaller");
    return {.status = Status::Crashed,
            .message = i18n("the kernel {} outside a buffer: {}{}", verb, place, guess),
            .kind = FailureKind::OutsideBuffer,
            .argument = m_name,
            .guess = guess};
}

} // namespace kernelpad
