#include "core/model/RangeRules.h"

#include "core/base/Text.h"
#include "core/model/Buffer.h"

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

using Sizes = std::vector<std::uint64_t>;
using Field = RangeProblem::Fix::Field;

std::string listOf(const Sizes &sizes, std::string_view separator = ", ")
{
    return join(textsOf(sizes), separator);
}

std::string shown(const Sizes &sizes)
{
    return listOf(sizes, " × ");
}

RangeProblem::Fix useLocal(const Sizes &local)
{
    return RangeProblem::Fix{Field::Local, i18n("Use local ") + shown(local), listOf(local)};
}

RangeProblem refusal(std::string message, std::vector<RangeProblem::Fix> fixes = {})
{
    return {std::move(message), std::move(fixes)};
}

class Rules
{
public:
    explicit Rules(const RangeFacts &facts)
        : m_facts(facts)
        , m_device(facts.device)
        , m_global(facts.range.global)
        , m_local(facts.range.local)
        , m_groupLimit(std::max<std::uint64_t>(1, std::min(facts.kernel.maxGroupSize, facts.device.maxGroupSize)))
    {}

    RangeProblem firstBroken() const
    {
        for (const auto rule : {&Rules::dimensions, &Rules::extent, &Rules::requiredSize, &Rules::groupSize,
                                &Rules::divisibility, &Rules::grid, &Rules::localMemory}) {
            if (RangeProblem problem = (this->*rule)(); !problem.message.empty())
                return problem;
        }
        return {};
    }

private:
    /// A local size that is named, such as `TILE, TILE`, is one that the kernel depends on: another would not be a fix.
    bool isLocalNamed() const { return std::ranges::any_of(join(m_facts.localTexts, ""), isNameStart); }

    std::uint64_t itemLimit(std::size_t dimension) const
    {
        return dimension < m_device.maxItemSizes.size() ? std::max<std::uint64_t>(1, m_device.maxItemSizes[dimension])
                                                        : 1;
    }

    /// The legal local size that is nearest below `local`.
    Sizes legalLocal(Sizes local) const
    {
        local.resize(m_global.size(), 1);
        for (std::size_t d = 0; d < local.size(); ++d)
            local[d] = std::min(local[d], itemLimit(d));
        while (productOf(local) > m_groupLimit)
            *std::max_element(local.rbegin(), local.rend()) /= 2;
        for (std::size_t d = 0; d < local.size(); ++d) {
            while (m_global[d] % local[d] != 0)
                --local[d];
        }
        return local;
    }

    RangeProblem dimensions() const
    {
        const std::string count = formatCount(m_global.size(), "dimension");
        if (m_global.empty() || m_global.size() > 3)
            return refusal(
                i18n("a launch has 1 to 3 dimensions, but global {} has {}", shown(m_global), m_global.size()));
        if (const auto zero = std::ranges::find(m_global, 0); zero != m_global.end())
            return refusal(i18n("global {} has no work-items: each size must be at least 1", shown(m_global)));
        if (std::ranges::count(m_local, 0) > 0) {
            return refusal(i18n("local {} has no work-items: each size must be at least 1", shown(m_local)),
                           {RangeProblem::Fix{Field::Local, i18n("Use the default"), ""}});
        }
        if (!m_local.empty() && m_local.size() != m_global.size()) {
            return refusal(i18n("global {} has {}, but local {} has {}: use local {}", shown(m_global), count,
                                shown(m_local), m_local.size(), shown(legalLocal(m_local))),
                           {useLocal(legalLocal(m_local))});
        }
        if (Sizes offset = m_facts.range.offset; !offset.empty() && offset.size() != m_global.size()) {
            offset.resize(m_global.size());
            return refusal(i18n("global {} has {}, but the offset has {}: use offset {}", shown(m_global), count,
                                m_facts.range.offset.size(), listOf(offset)),
                           {RangeProblem::Fix{Field::Offset, i18n("Use offset ") + listOf(offset), listOf(offset)}});
        }
        return {};
    }

    RangeProblem extent() const
    {
        const std::uint64_t largest = m_device.addressBits < 64 ? UINT32_MAX : INT64_MAX;
        const Sizes &offset = m_facts.range.offset;
        for (std::size_t d = 0; d < offset.size(); ++d) {
            if (offset[d] + m_global[d] > largest) {
                return refusal(i18n("offset {} plus global {} passes the device's largest id, {}: make either smaller",
                                    offset[d], m_global[d], largest));
            }
        }
        if (productOf(m_global) > largest)
            return refusal(
                i18n("global {} has more than the device's {} work-items: make it smaller", shown(m_global), largest));
        return {};
    }

    RangeProblem requiredSize() const
    {
        Sizes required = m_facts.kernel.requiredGroupSize;
        Sizes local = m_local;
        local.resize(3, 1);
        if (required.empty() || local == required)
            return {};
        while (required.size() > m_global.size() && required.back() == 1)
            required.pop_back();
        if (required.size() > m_global.size()) {
            return refusal(i18n("the kernel's reqd_work_group_size is {}: give the global size {} dimensions too",
                                shown(required), required.size()));
        }
        return refusal(
            i18n("the kernel's reqd_work_group_size is {0}, not {1}: use local {0}", shown(required), shown(m_local)),
            {useLocal(required)});
    }

    RangeProblem groupSize() const
    {
        const auto refuse = [&](const std::string &rule) {
            if (isLocalNamed())
                return refusal(
                    i18n("{}: make {} at most {}", rule, join(m_facts.localTexts, ", "), shown(legalLocal(m_local))));
            return refusal(i18n("{}: use local {}", rule, shown(legalLocal(m_local))), {useLocal(legalLocal(m_local))});
        };
        if (productOf(m_local) > m_groupLimit) {
            return refuse(i18n(
                "local {} makes groups of {} work-items, but {} allows at most {}", shown(m_local), productOf(m_local),
                m_groupLimit < m_device.maxGroupSize ? i18n("this kernel") : i18n("the device"), m_groupLimit));
        }
        for (std::size_t d = 0; d < m_local.size(); ++d) {
            if (m_local[d] > itemLimit(d))
                return refuse(
                    i18n("local {} is over the device's limit of {} in dimension {}", m_local[d], itemLimit(d), d));
        }
        return {};
    }

    RangeProblem divisibility() const
    {
        if (m_local.empty() || m_facts.kernel.allowsPartialGroups
            || std::ranges::equal(m_global, m_local,
                                  [](std::uint64_t global, std::uint64_t local) { return global % local == 0; }))
            return {};
        Sizes rounded = m_global;
        std::vector<std::string> texts = m_facts.globalTexts.empty() ? textsOf(m_global) : m_facts.globalTexts;
        const std::vector<std::string> localTexts = m_facts.localTexts.empty() ? textsOf(m_local) : m_facts.localTexts;
        for (std::size_t d = 0; d < m_local.size(); ++d) {
            rounded[d] = (m_global[d] + m_local[d] - 1) / m_local[d] * m_local[d];
            if (rounded[d] != m_global[d]) {
                const bool literal = texts[d] == std::to_string(m_global[d]);
                texts[d] = literal ? std::to_string(rounded[d]) : format("round_up({}, {})", texts[d], localTexts[d]);
            }
        }

        RangeProblem problem =
            refusal(i18n("global {} is not a multiple of local {}: use {} with a bounds check", shown(m_global),
                         shown(m_local), shown(rounded)),
                    {RangeProblem::Fix{Field::Global, i18n("Use global ") + shown(rounded), join(texts, ", ")}});
        if (m_facts.kernel.requiredGroupSize.empty() && !isLocalNamed()) {
            problem.message += i18n(", or local ") + shown(legalLocal(m_local));
            problem.fixes.push_back(useLocal(legalLocal(m_local)));
        }
        return problem;
    }

    /// CUDA's limits hold on every device, so that what runs on a CPU also runs on a GPU.
    RangeProblem grid() const
    {
        constexpr std::array<std::uint64_t, 3> mostBlocks{INT32_MAX, 65535, 65535};
        constexpr std::uint64_t deepestBlock = 64;
        if (!m_facts.kernel.isCuda())
            return {};
        if (m_local.empty())
            return refusal(i18n("a CUDA launch needs a block size"),
                           {RangeProblem::Fix{Field::Local, i18n("Use the default"), ""}});
        if (std::ranges::any_of(m_facts.range.offset, std::identity()))
            return refusal(i18n("a CUDA launch has no offset"),
                           {RangeProblem::Fix{Field::Offset, i18n("Remove the offset"), ""}});
        if (m_local.size() == 3 && m_local[2] > deepestBlock)
            return refusal(
                i18n("block {} is too deep: CUDA allows at most {} threads in z", shown(m_local), deepestBlock));
        for (std::size_t d = 0; d < m_local.size(); ++d) {
            if (m_global[d] / m_local[d] > mostBlocks.at(d))
                return refusal(i18n("the grid has {} in {}, and CUDA allows at most {}",
                                    formatCount(m_global[d] / m_local[d], "block"), "xyz"[d],
                                    formatCount(mostBlocks.at(d))));
        }
        return {};
    }

    RangeProblem localMemory() const
    {
        auto total = double(m_facts.kernel.localMemory);
        std::vector<std::string> parts;
        if (total > 0)
            parts.push_back(formatBytes(total) + i18n(" declared in the kernel"));
        for (const auto &[name, bytes] : m_facts.localArguments) {
            total += bytes;
            parts.push_back(i18n("{} for '{}'", formatBytes(bytes), name));
        }
        const auto limit = double(std::max(m_device.localMemory, m_facts.kernel.localMemoryLimit));
        if (total <= limit)
            return {};
        return refusal(i18n("a group needs {} of local memory ({}), but the device has {}: use smaller arrays",
                            formatBytes(total), join(parts, ", "), formatBytes(limit)));
    }

    const RangeFacts &m_facts;
    const DeviceInfo &m_device;
    const Sizes &m_global;
    const Sizes &m_local;
    std::uint64_t m_groupLimit;
};

} // namespace

RangeProblem checkRange(const RangeFacts &facts)
{
    return Rules(facts).firstBroken();
}

} // namespace kernelpad
