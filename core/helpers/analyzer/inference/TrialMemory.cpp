#include "core/helpers/analyzer/inference/TrialMemory.h"

#include "core/notation/Compiler.h"
#include "core/notation/Formula.h"
#include "core/notation/Random.h"

#include <bit>

namespace kernelpad::inference {
namespace {

class NoNames : public Scope
{
public:
    std::optional<Symbol> find(const std::string &) override { return {}; }
    std::vector<std::string> names() const override { return {}; }
};

} // namespace

TrialMemory::TrialMemory(const TrialContents &contents, std::int64_t grain)
    : m_contents(&contents)
    , m_grainBits(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(grain))) - 1)
{}

void TrialMemory::turnTo(std::int64_t number)
{
    const auto [place, isNew] = m_pages.try_emplace(number);
    m_lastNumber = number;
    m_last = &place->second;
    if (!isNew)
        return;
    m_last->shadows.resize(m_grainBits < 0 ? 0 : pageBytes >> m_grainBits);
    const std::span<const std::byte> given = m_contents->bytes;
    if (const auto start = static_cast<std::size_t>(number * pageBytes); start < given.size())
        std::copy_n(given.data() + start, std::min(given.size() - start, m_last->bytes.size()), m_last->bytes.data());
    else if (!m_contents->formula.empty())
        fill(*m_last, number * pageBytes);
}

/// These are the very values that the real run will get.
void TrialMemory::fill(Page &page, std::int64_t start)
{
    const ElementType &type = m_contents->type;
    if (m_columns.empty()) {
        NoNames scope;
        const Formula formula = Formula::parse(m_contents->formula);
        for (const Expression *expression : formula.forLanes(type)) {
            const std::size_t lane = m_columns.size();
            const notation::Target target{{1},
                                          lane,
                                          type.lanes.size() > 1,
                                          type.lanes[lane].type,
                                          notation::randomStream(m_contents->seed, m_contents->name)};
            m_columns.push_back(expression ? std::optional(notation::compile(*expression, scope, target))
                                           : std::nullopt);
        }
    }
    const auto size = static_cast<std::int64_t>(type.size);
    const std::int64_t first = start / size;
    const std::int64_t count = (start + pageBytes - 1) / size + 1 - first;
    for (std::size_t lane = 0; lane < m_columns.size(); ++lane) {
        const auto write = [&]<typename From>(notation::Column<From> &column) {
            const From *values = column({static_cast<std::uint64_t>(first), static_cast<std::size_t>(count)});
            withType(type.lanes[lane].type, [&]<typename T>(T) {
                for (std::int64_t element = 0; element < count; ++element) {
                    const std::int64_t at =
                        (first + element) * size + static_cast<std::int64_t>(type.lanes[lane].offset) - start;
                    const auto value = static_cast<T>(values[element]);
                    if (at >= 0 && at < pageBytes)
                        std::memcpy(page.bytes.data() + at, &value, sizeof value);
                }
            });
        };
        if (m_columns[lane])
            std::visit(write, *m_columns[lane]);
    }
}

std::vector<Register> TrialMemory::unsetReads() const
{
    std::vector<Register> sites;
    for (const auto &[number, page] : m_pages) {
        for (const Shadow &shadow : page.shadows) {
            if (shadow.reader != 0 && shadow.writer == 0)
                sites.push_back(shadow.readSite);
        }
    }
    return sites;
}

void TrialMemory::clear()
{
    m_pages.clear();
    m_lastNumber = -1;
}

} // namespace kernelpad::inference
