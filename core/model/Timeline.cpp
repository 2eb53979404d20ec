#include "core/model/Timeline.h"

#include "core/base/Text.h"

#include <map>

namespace kernelpad {

const char *Command::kindName() const
{
    constexpr std::array names{"upload", "kernel", "download", "fill", "copy", "read", "write"};
    return names[static_cast<std::size_t>(kind) % names.size()];
}

std::string Command::label() const
{
    if (memory == MemoryMode::Shared)
        return format("{} {} (shared)", kind == Kind::Upload ? "unmap" : "map", name);
    return format("{} {}{}", kindName(), name, memory == MemoryMode::Pinned ? " (pinned)" : "");
}

void addUp(Command &total, const Command &more)
{
    total.busy = total.duration() + more.duration();
    total.count += more.count;
    total.isEstimate = total.isEstimate || more.isEstimate;
    total.bytes += more.bytes;
    total.end = std::max(total.end, more.end);
}

Timeline totalsOf(const Timeline &timeline)
{
    Timeline totals;
    std::map<std::pair<Command::Kind, std::string_view>, std::size_t> rows;
    for (const Command &command : timeline) {
        if (const auto [row, isNew] = rows.try_emplace({command.kind, command.name}, totals.size()); isNew)
            totals.push_back(command);
        else
            addUp(totals[row->second], command);
    }
    return totals;
}

} // namespace kernelpad
