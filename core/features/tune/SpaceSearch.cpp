#include "core/features/tune/SpaceSearch.h"

#include "core/features/tune/ConstraintBounds.h"
#include "core/notation/Fill.h"
#include "core/notation/Random.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace kernelpad {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::size_t maxConfigurations = 10000;
constexpr std::uint64_t maxDraws = 1000000;
/// A guided search likes a sample of this size, but does not wait for it longer than so many draws take.
constexpr std::size_t guidingSample = 1000;
constexpr std::uint64_t drawsForGuidance = 50000;

/// The names of a setup that need no build: scalar arguments, parameters, defines and the local size.
class Constants : public Scope
{
public:
    Constants(const Setup &setup, std::stop_token stop)
        : texts(localSizeNames(setup.launch()))
        , m_stop(std::move(stop))
    {
        for (const std::string &name : splitWords(localNames))
            texts.try_emplace(name, "1");
        for (const auto &[name, argument] : setup.arguments)
            texts[name] = shortened(argument.value, 1000);
        for (const auto *list : {&setup.defines, &setup.parameters}) {
            for (const auto &[name, text] : *list)
                texts[name] = text;
        }
    }

    Number valueOf(std::string_view expression)
    {
        throwIfStopped(m_stop);
        return evaluate(expression, {*this, {}, 0, m_stop});
    }

    std::optional<Symbol> find(const std::string &name) override
    {
        if (!texts.contains(name))
            return {};
        if (++m_depth > 100)
            fail(Status::BadInput, "'{}' depends on itself", name);
        const Number number = valueOf(texts.at(name));
        --m_depth;
        return number;
    }

    std::vector<std::string> names() const override
    {
        std::vector<std::string> result;
        result.reserve(texts.size());
        for (const auto &[name, text] : texts)
            result.push_back(name);
        return result;
    }

    const std::string *definitionOf(const std::string &name) override { return &texts.at(name); }

    std::map<std::string, std::string> texts;

private:
    std::stop_token m_stop;
    int m_depth = 0;
};

/// The names that the axes give values to.
std::vector<SweptName> sweptNamesOf(const Space &space)
{
    std::vector<SweptName> names;
    for (std::size_t index = 0; index < space.axes.size(); ++index) {
        const Axis &axis = space.axes[index];
        if (!axis.isLocal()) {
            names.push_back({axis.name, index, axis.values});
            continue;
        }
        for (std::size_t dimension = 0; const std::string &name : splitWords(localNames)) {
            names.push_back({name, index});
            for (const std::string &value : axis.values) {
                const auto sizes = split(value, 'x');
                names.back().texts.emplace_back(value != "auto" && dimension < sizes.size() ? sizes[dimension] : "1");
            }
            ++dimension;
        }
    }
    return names;
}

/// Shuffles the numbers below `total`, and holds only the places that it has touched.
class Shuffle
{
public:
    Shuffle(std::uint64_t total, std::int64_t seed)
        : m_total(total)
        , m_stream(notation::randomStream(seed, "tune"))
    {}

    std::uint64_t next()
    {
        const std::uint64_t other = m_place + notation::randomBits(m_stream, m_place) % (m_total - m_place);
        const std::uint64_t drawn = at(other);
        m_moved[other] = at(m_place++);
        return drawn;
    }

private:
    std::uint64_t at(std::uint64_t place) const { return m_moved.contains(place) ? m_moved.at(place) : place; }

    std::uint64_t m_total;
    std::uint64_t m_stream;
    std::uint64_t m_place = 0;
    std::unordered_map<std::uint64_t, std::uint64_t> m_moved;
};

class Search
{
public:
    Search(const Space &space, const Setup &setup, double seconds, const std::stop_token &stop)
        : m_space(space)
        , m_setup(setup)
        , m_budget(Budget::parse(setup.tune.budget))
        , m_seconds(m_budget.seconds > 0 ? std::min(seconds, std::max(m_budget.seconds / 4, 1.0)) : seconds)
        , m_stop(stop)
        , m_constraints(splitList(setup.tune.constraints))
        , m_swept(sweptNamesOf(space))
        , m_bounds(m_constraints, m_swept, Constants(setup, {}).texts)
    {}

    SpaceChoice run()
    {
        const std::uint64_t total = m_space.combinations();
        const std::size_t wanted =
            std::min<std::uint64_t>(m_budget.configurations ? m_budget.configurations : UINT64_MAX, maxConfigurations);
        // Chance would miss the few that meet a tight constraint in a large space, so that is listed first.
        const bool lists = !m_budget.isSet() || (total > maxConfigurations && !m_constraints.empty());
        bool isWhole = lists && endsWithin(m_budget.isSet() ? 0.5 : 1, [&] { list(); }) && !isCrowded();
        if (!m_budget.isSet() && isCrowded())
            fail(Status::BadInput,
                 "the sweep has more than {} configurations; give it a budget, to search a part of it",
                 formatCount(maxConfigurations));

        std::vector<Point> chosen;
        if (!isWhole && m_budget.isSet())
            isWhole = endsWithin(1, [&] { draw(wanted, chosen); }) && total <= maxDraws;
        addListed(m_budget.isSet() ? std::max(wanted, guidingSample) : wanted, chosen);
        if (chosen.empty() && isWhole)
            fail(Status::BadInput, "no configuration meets the constraints");
        const std::string effort =
            i18n("only {} of the {} combinations could be looked at in {:.3g} s",
                 formatCount(static_cast<std::uint64_t>(std::min(std::max(m_listed, m_drawn), 1e19))),
                 formatCount(total), std::chrono::duration<double>(SteadyClock::now() - m_start).count());
        if (chosen.empty())
            fail(Status::Timeout, "{}, and none of those meets the constraints. {}", effort,
                 mentions(m_setup.tune.constraints, "sum") || std::max(m_listed, m_drawn) == 0
                     ? i18n("A constraint may be slow to compute: look for a huge sum() in it")
                     : i18n("Sweep fewer values, or allow more time"));

        SpaceChoice choice;
        if (!isWhole && chosen.size() < std::min(wanted, guidingSample))
            choice.notes.push_back(i18n("{}, so more than these {} may meet the constraints", effort, chosen.size()));
        for (const Point &point : std::span(chosen).first(std::min(wanted, chosen.size())))
            choice.configurations.push_back(m_space.configurationAt(point));
        if (m_budget.isSet())
            choice.sample = std::move(chosen);
        return choice;
    }

    bool allows(const Point &point)
    {
        if (!m_constants)
            m_constants.emplace(m_setup, m_stop);
        return !m_bounds.ruleOut(point, point) && isAllowed(point);
    }

private:
    /// Gives the work until that share of the time has passed.
    bool endsWithin(double share, const std::function<void()> &work)
    {
        const std::chrono::duration<double> time(std::min(share * m_seconds, 1e8));
        const TimedStop limit(m_stop, m_start + std::chrono::duration_cast<SteadyClock::duration>(time));
        m_limit = limit.token();
        m_constants.emplace(m_setup, m_limit);
        const Outcome outcome = attempt(work);
        throwIfStopped(m_stop);
        if (!outcome.ok() && outcome.status != Status::Cancelled)
            throw Error(outcome);
        return outcome.ok();
    }

    bool isCrowded() const { return m_found.size() > maxConfigurations; }

    bool isAllowed(const Point &point)
    {
        for (const SweptName &swept : m_swept)
            m_constants->texts[swept.name] = swept.texts[point[swept.axis]];
        return std::ranges::all_of(m_constraints, [&](const std::string &constraint) {
            try {
                return toDouble(m_constants->valueOf(constraint)) != 0;
            } catch (const Error &error) {
                throw error.within(i18n("the constraint '{}' for {}", shortened(constraint),
                                        m_space.describe(m_space.configurationAt(point))));
            }
        });
    }

    void list()
    {
        Point first(m_space.axes.size());
        Point last;
        for (const Axis &axis : m_space.axes)
            last.push_back(axis.values.size() - 1);
        isAllowed(first); // A misspelt name is reported even if the bounds rule everything out.
        m_order.resize(first.size());
        std::iota(m_order.begin(), m_order.end(), 0);
        std::ranges::stable_partition(m_order, [&](std::size_t axis) { return m_bounds.dependsOn(axis); });
        listBetween(first, last);
    }

    /// Halves the box until its bounds rule it out, or it is one configuration.
    void listBetween(Point &first, Point &last)
    {
        throwIfStopped(m_limit);
        if (isCrowded())
            return;
        if (m_bounds.ruleOut(first, last)) {
            double count = 1;
            for (std::size_t axis = 0; axis < first.size(); ++axis)
                count *= double(last[axis] - first[axis] + 1);
            m_listed += count;
            return;
        }
        const auto wide = std::ranges::find_if(m_order, [&](std::size_t axis) { return first[axis] < last[axis]; });
        if (wide == m_order.end()) {
            if (isAllowed(first))
                m_found.push_back(first);
            ++m_listed;
            return;
        }
        const std::size_t low = first[*wide];
        const std::size_t high = last[*wide];
        last[*wide] = (low + high) / 2;
        listBetween(first, last);
        first[*wide] = (low + high) / 2 + 1;
        last[*wide] = high;
        listBetween(first, last);
        first[*wide] = low;
    }

    void draw(std::size_t wanted, std::vector<Point> &chosen)
    {
        const std::uint64_t total = m_space.combinations();
        Shuffle shuffle(total, m_setup.seed);
        Point point(m_space.axes.size());
        const auto wantsMore = [&] {
            if (m_drawn < drawsForGuidance)
                return chosen.size() < std::max(wanted, guidingSample);
            return chosen.size() + m_found.size() < std::min(wanted, guidingSample);
        };
        for (; m_drawn < double(std::min(total, maxDraws)) && wantsMore(); ++m_drawn) {
            throwIfStopped(m_limit);
            std::uint64_t index = shuffle.next();
            for (std::size_t axis = point.size(); axis-- > 0; index /= m_space.axes[axis].values.size())
                point[axis] = index % m_space.axes[axis].values.size();
            if ((m_drawn == 0 || !m_bounds.ruleOut(point, point)) && isAllowed(point))
                chosen.push_back(point);
        }
    }

    void addListed(std::size_t wanted, std::vector<Point> &chosen)
    {
        std::ranges::sort(m_found);
        const std::set<Point> drawn(chosen.begin(), chosen.end());
        Shuffle shuffle(m_found.size(), m_setup.seed);
        for (std::size_t place = 0; place < m_found.size() && chosen.size() < wanted; ++place) {
            if (const Point &point = m_found[m_budget.isSet() ? shuffle.next() : place]; !drawn.contains(point))
                chosen.push_back(point);
        }
    }

    const Space &m_space;
    Setup m_setup;
    Budget m_budget;
    double m_seconds;
    std::stop_token m_stop;
    SteadyClock::time_point m_start = SteadyClock::now();
    std::vector<std::string> m_constraints;
    std::vector<SweptName> m_swept;
    ConstraintBounds m_bounds;

    std::stop_token m_limit;
    std::optional<Constants> m_constants;
    std::vector<std::size_t> m_order; ///< In which the axes are halved.
    std::vector<Point> m_found;
    double m_listed = 0; ///< With the next, how many combinations have been decided.
    double m_drawn = 0;
};

/// The setup with every swept name in it.
Setup withFirstValues(const Space &space, const Setup &setup, const KernelInfo *kernel)
{
    return space.applied(space.configurationAt(Point(space.axes.size())), setup, kernel);
}

} // namespace

SpaceChoice searchSpace(const Space &space, const Setup &setup, const KernelInfo *kernel, double seconds,
                        const std::stop_token &stop)
{
    return Search(space, withFirstValues(space, setup, kernel), seconds, stop).run();
}

std::function<bool(const Point &)> constraintTestOf(const Space &space, const Setup &setup, const KernelInfo *kernel,
                                                    const std::stop_token &stop)
{
    return std::bind_front(&Search::allows,
                           std::make_shared<Search>(space, withFirstValues(space, setup, kernel), 0, stop));
}

} // namespace kernelpad
