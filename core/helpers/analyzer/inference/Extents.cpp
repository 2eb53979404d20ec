#include "core/helpers/analyzer/inference/Extents.h"

#include "core/helpers/analyzer/inference/Bounds.h"

#include <algorithm>
#include <numeric>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;
using Sizes = std::vector<Polynomial>;

/// How far an index may pass the end of its row, and still be taken for a slip and not for another layout.
constexpr std::int64_t largestSlip = 2;

class ExtentFinder
{
public:
    ExtentFinder(const Task &task, const Choices &choices, LaunchDraft &draft)
        : m_task(task)
        , m_model(task.model)
        , m_atoms(task.model.atoms)
        , m_choices(choices)
        , m_draft(draft)
        , m_values(draft.values)
        , m_bounds(m_atoms, m_values, std::bind_front(&ExtentFinder::boundOfData, this))
    {}

    void run()
    {
        m_draft.extents.resize(m_task.arguments.size());
        addAccesses(false);
        for (Extent &extent : m_draft.extents) {
            if (isLongerByInclusiveTest(extent)) {
                extent.shape[0] = extent.shape[0] - 1;
                extent.needed = m_values.of(extent.count());
            }
        }
        for (std::size_t input = 0; input < m_task.data.size(); ++input)
            m_draft.fills.push_back(m_choices.fills.contains(input) ? m_choices.fills.at(input) : fillFor(input));
        addAccesses(true);
        for (std::size_t object = 0; object < m_task.arguments.size(); ++object) {
            if (m_model.code.objects[object].imageDimensions > 0)
                completeImage(object);
        }
    }

private:
    bool followsData(const MemoryAccess &access) const
    {
        const auto isData = [&](const Polynomial &value) { return m_atoms.hasKind(value, Kind::Loaded); };
        const auto isLoopLimit = [&](const Condition &guard) {
            return isData(guard.value) && m_atoms.hasKind(guard.value, Kind::Round) && !access.indexes.empty()
                   && m_atoms.hasKind(access.indexes[0], Kind::Round);
        };
        return std::ranges::any_of(access.indexes, isData) || std::ranges::any_of(access.guards, isLoopLimit);
    }

    Polynomial plain(const Polynomial &value) const { return m_draft.plain(m_atoms, value); }

    std::optional<Polynomial> lengthOf(const Polynomial &index, const Conditions &guards)
    {
        const auto last = m_bounds.highest(index, guards);
        return last ? std::optional(plain(*last + 1)) : std::nullopt;
    }

    /// `i <= n` lets an index that starts at 0 take one value more than `n`. A buffer is not sized to hide that.
    Conditions withoutSlips(const MemoryAccess &access) const
    {
        Conditions guards = access.guards;
        if (m_model.code.objects[access.object].space == AddressSpace::Constant
            && m_atoms.hasKind(access.indexes[0], Kind::Round))
            return guards; // The coefficients of a polynomial go up to its degree.
        for (Condition &guard : guards) {
            // Under `i < n`, the test `i != n` always holds. It is `n - 1` that is meant.
            for (const std::int64_t sign : {1, -1}) {
                if (guard.isNotZero && std::ranges::count(access.guards, guard.value * sign - 1, &Condition::value) > 0)
                    guard.value = guard.value * sign - 1;
            }
            const Polynomial limit = guard.value.where([](const Polynomial::Term &term) { return term.factor > 0; });
            const std::vector<Digit> digits = m_atoms.digitsOf(guard.value);
            const auto startsLater = [&](const Condition &other) {
                return std::ranges::any_of(digits, [&](const Digit &digit) {
                    return other.value == Polynomial({digit.atoms, 1}) - 1;
                });
            };
            const auto isSize = [&](AtomId atom) {
                const Atom &own = m_atoms[atom];
                return own.kind == Kind::Loaded
                           ? m_task.data[own.number].use == DataUse::Offsets
                                 || m_task.data[own.number].use == DataUse::Length
                           : own.isUniform && (!own.operands.empty() || m_task.scalars.roleOf(atom) >= Role::Stride);
            };
            const bool isCount = limit.isConstant() ? limit.constant() >= 16 && limit.constant() % 8 == 0
                                                          && m_atoms.hasKind(guard.value, Kind::GlobalId)
                                                    : limit.terms().size() == 1 && limit.terms()[0].factor == 1
                                                          && std::ranges::all_of(limit.terms()[0].atoms, isSize);
            if (guard.isInclusive && isCount && m_atoms.uniformPart(guard.value - limit) == 0
                && access.indexes[0].constant() >= 0 && std::ranges::none_of(access.guards, startsLater))
                guard.value = guard.value - 1;
        }
        return guards;
    }

    /// A step by the size of a group, or by that of the launch in a loop, starts no row.
    bool isStride(const Digit &digit) const
    {
        const auto has = [&](Kind kind) { return m_atoms.hasKind(digit.weight, kind); };
        return !has(Kind::LocalSize) && !has(Kind::GroupCount)
               && (!has(Kind::GlobalSize) || m_atoms[digit.atoms[0]].isId())
               && std::ranges::none_of(digit.weight.terms(), [](const Polynomial::Term &term) {
                      return term.factor < 0 && !term.atoms.empty();
                  });
    }

    /// `n * step` for `(n - 1) * step + 1`, while the step is 1.
    Polynomial withWholeSteps(const Polynomial &length) const
    {
        for (const Polynomial::Term &term : length.terms()) {
            const Polynomial step({term.atoms, 1});
            if (term.factor == -1 && length.constant() == 1 && step.atom() && m_values.of(step) == 1
                && m_task.scalars.roleOf(*step.atom()) == Role::Stride)
                return length + step - 1;
        }
        return length;
    }

    bool isWidthOfLaunch(const Polynomial &stride) const
    {
        return stride.atom() && m_atoms[*stride.atom()].kind == Kind::GlobalSize;
    }

    /// Splits an index at a stride, as long as what lies inside stays within the row.
    std::optional<Sizes> rowsOf(const Polynomial &index, const Conditions &guards, std::size_t most)
    {
        std::vector<Polynomial> strides;
        for (const Digit &digit : m_atoms.digitsOf(index)) {
            if (m_values.of(digit.weight) > digit.weight.content() && isStride(digit))
                strides.insert(strides.end(), {digit.weight.dividedBy(digit.weight.content()).first, digit.weight});
        }
        std::ranges::stable_sort(strides, {}, [&](const Polynomial &stride) { return m_values.of(stride); });
        strides.erase(std::ranges::unique(strides).begin(), strides.end());
        const auto length = lengthOf(index, guards);
        const Polynomial flat = length ? withoutMargin(withWholeSteps(*length)) : 0;
        for (const Polynomial &stride : most > 1 && length ? strides : Sizes()) {
            auto [row, column] = index.dividedBy(stride);
            // `i * (n + 1) + n` is the end of row `i`, not the place before the next.
            if (stride.terms().size() > 1 && row.constant() > 0 && m_values.of(column) < 0)
                std::tie(row, column) = std::pair(row - 1, column + stride);
            if (isWidthOfLaunch(stride) && row.constant() == 1 && m_atoms.uniformPart(column) == 0
                && std::ranges::all_of(column.terms(), [](const Polynomial::Term &term) { return term.factor < 0; }))
                std::tie(row, column) = std::pair(row - 1, column + stride); // It is `width - x`, in the same row.
            const auto width = lengthOf(column, guards);
            const auto limitsColumn = [&](const Condition &guard) {
                const Polynomial limit = m_atoms.uniformPart(guard.value);
                return !limit.isConstant() && m_values.of(limit - limit.constant() - stride) == 0;
            };
            const bool isSlip = width && m_values.of(*width - stride) <= largestSlip && !width->isConstant()
                                && (std::ranges::any_of(guards, limitsColumn) || isWidthOfLaunch(stride));
            if (!width || (m_values.of(*width - stride) > 0 && !isSlip))
                continue;
            auto shape = rowsOf(row, guards, most - 1);
            if (!shape || m_values.of(Extent{*shape}.count()) <= 1)
                continue;
            shape->push_back(plain(stride));
            // Where a guard cuts the last tile short, whole tiles would be too many.
            if (flat.terms().size() == 1 && !m_atoms.hasKind(flat, Kind::RoundedUpQuotient)
                && m_atoms.hasKind(shape->front(), Kind::RoundedUpQuotient))
                break;
            if (flat.terms().size() > 1 || m_values.of(Extent{*shape}.count() - flat) <= 0
                || m_values.of(flat - *length) > 0)
                return shape;
        }
        return length ? std::optional(Sizes{flat}) : std::nullopt;
    }

    std::optional<Sizes> shapeOf(const MemoryAccess &access, const Conditions &guards)
    {
        const Polynomial last = m_bounds.decided(access.indexes[0]) + access.count - 1;
        // The channels of a pixel, or the parts of a vector, lie side by side.
        const Polynomial varying = last - m_atoms.uniformPart(last);
        const std::int64_t parts = varying.content();
        const auto [whole, part] = (last - last.constant()).dividedBy(parts);
        if (parts == 1 || part != 0 || last.constant() < 0 || last.constant() >= parts)
            return rowsOf(last, guards, 3);
        auto shape = rowsOf(whole, guards, 2);
        if (shape && shape->size() == 2 && parts <= 4)
            shape->push_back(parts);
        else if (shape)
            shape->back() = plain(shape->back() * parts);
        return shape;
    }

    void addAccesses(bool ofData)
    {
        std::set<std::tuple<std::uint32_t, Sizes, Polynomial, Sizes>> seen;
        for (const MemoryAccess &access : m_model.accesses) {
            if (access.object >= m_draft.extents.size() || followsData(access) != ofData
                || !m_bounds.canHold(access.guards))
                continue;
            Sizes tests;
            std::ranges::transform(access.guards, std::back_inserter(tests), &Condition::value);
            if (!seen.emplace(access.object, access.indexes, access.count, std::move(tests)).second)
                continue;
            Extent &extent = m_draft.extents[access.object];
            if (m_model.isImage(access))
                addPixel(access, extent);
            else
                addElement(access, extent, ofData);
        }
    }

    /// Whether a stencil keeps off the first row by a test, but lets an id go up to the last one and then looks past
    /// it.
    bool guardsOnlyOneSide(const MemoryAccess &access, const Polynomial &rows) const
    {
        const auto has = [&](const Polynomial &value) {
            return std::ranges::any_of(access.guards,
                                       [&](const Condition &guard) { return plain(guard.value) == value; });
        };
        const std::int64_t reach = rows.constant();
        const Polynomial ahead = m_atoms.uniformPart(access.indexes[0]);
        const bool looksBackToo =
            ahead != 0 && std::ranges::any_of(m_model.accesses, [&](const MemoryAccess &other) {
                return other.object == access.object && other.indexes == Sizes{access.indexes[0] - ahead * 2};
            });
        return reach > 0 && reach <= largestSlip && std::ranges::any_of(std::array{0, 1, 2}, [&](int dimension) {
                   const Polynomial id = m_model.atom(Kind::GlobalId, dimension);
                   const bool skipsFirst = has(id - reach) || (reach == 1 && (has(id) || has(-id)) && looksBackToo);
                   return skipsFirst
                          && (has(rows - reach - 1 - id)
                              || (!m_draft.lengths.at(dimension).isConstant()
                                  && plain(m_draft.lengths.at(dimension)) == rows - reach && looksBackToo));
               });
    }

    /// Whether a test keeps an id off the last rows, as `i < n - 1` does, and the index still reaches past them.
    bool overshootsMargin(const MemoryAccess &access, const Polynomial &rows) const
    {
        const std::int64_t reach = rows.constant();
        if (reach <= 0 || reach > largestSlip || rows.isConstant())
            return false;
        return std::ranges::any_of(access.guards, [&](const Condition &guard) {
            return std::ranges::any_of(std::array{0, 1, 2}, [&](int dimension) {
                // The guard says that id <= size - 1 - margin.
                const Polynomial margin =
                    rows - reach - 1 - m_model.atom(Kind::GlobalId, dimension) - plain(guard.value);
                return margin.isConstant() && margin.constant() > 0;
            });
        });
    }

    /// Whether a buffer has one row more than one that is otherwise like it, and a loop ends by `<=` on that length.
    bool isLongerByInclusiveTest(const Extent &extent) const
    {
        const auto access = std::ranges::find(m_model.accesses, extent.evidence.site, &MemoryAccess::site);
        if (extent.shape.empty() || extent.shape[0].constant() != 1 || !(extent.shape[0] - 1).atom()
            || access == m_model.accesses.end() || !m_model.isGlobal(*access))
            return false;
        Sizes shorter = extent.shape;
        shorter[0] = shorter[0] - 1;
        return std::ranges::count(m_draft.extents, shorter, &Extent::shape) > 0
               && std::ranges::any_of(access->guards, [&](const Condition &guard) {
                      return guard.isInclusive && guard.value.coefficientOf(*shorter[0].atom()) == 1
                             && m_atoms.hasKind(guard.value, Kind::Round) && access->indexes[0].constant() >= 0;
                  });
    }

    void addElement(const MemoryAccess &access, Extent &extent, bool ofData)
    {
        const auto reached =
            access.indexes.empty() ? std::nullopt : lengthOf(access.indexes[0] + access.count - 1, access.guards);
        const Conditions guards = reached ? withoutSlips(access) : Conditions();
        auto shape = reached ? shapeOf(access, guards) : std::nullopt;
        if (shape && (guardsOnlyOneSide(access, shape->front()) || overshootsMargin(access, shape->front())))
            shape->front() = shape->front() - shape->front().constant();
        extent.isComplete = extent.isComplete && shape;
        if (!shape || std::ranges::any_of(*shape, [&](const Polynomial &size) { return m_values.of(size) <= 0; }))
            return;
        if (!ofData)
            extent.shapes.insert(*shape);
        const std::int64_t count = m_values.of(Extent{*shape}.count());
        const auto rank = [&](std::int64_t elements, const Sizes &sizes) {
            return std::tuple(elements, sizes.size(), !sizes.empty() && !sizes[0].isConstant());
        };
        if (rank(count, *shape) > rank(m_values.of(extent.count()), extent.shape)) {
            extent.shape = *shape;
            extent.evidence = Evidence::of(m_model, access.site);
            extent.followsData = ofData
                                 && (m_atoms.hasKind(extent.count(), Kind::Element) || extent.count().isConstant()
                                     || m_atoms.hasKind(extent.count(), Kind::GivenSize) || isUnlimited(access));
        }
        extent.reached = std::max(extent.reached, m_values.of(*reached));
        extent.needed = std::max(extent.needed, std::min(count, m_values.of(*reached)));
    }

    /// Whether only the data keep the index within bounds.
    bool isUnlimited(const MemoryAccess &access) const
    {
        return !Bounds(m_atoms, m_values).highest(access.indexes[0], access.guards);
    }

    void addPixel(const MemoryAccess &access, Extent &extent)
    {
        const Conditions guards = withoutSlips(access);
        Sizes shape;
        for (const Polynomial &coordinate : access.indexes) {
            // A sampler takes care of what lies a few pixels outside.
            const bool isClamped = m_model.code[access.site].isClamped;
            const Polynomial own = coordinate.where([&](const Polynomial::Term &term) {
                return !isClamped || std::ranges::any_of(term.atoms, [&](AtomId atom) { return m_atoms[atom].isId(); });
            });
            const auto length = own == 0 && isClamped ? std::nullopt : lengthOf(own, guards);
            if (!length || m_values.of(*length) <= 0) {
                extent.isComplete = extent.isComplete && isClamped;
                return;
            }
            shape.insert(shape.begin(), withoutMargin(*length));
        }
        extent.shape.resize(shape.size());
        for (std::size_t at = 0; at < shape.size(); ++at) {
            if (m_values.of(shape[at]) > m_values.of(extent.shape[at]))
                std::tie(extent.shape[at], extent.evidence) = std::pair(shape[at], Evidence::of(m_model, access.site));
        }
        extent.reached = m_values.of(extent.count());
        extent.needed = m_model.code[access.site].isClamped ? extent.needed : extent.reached;
    }

    /// An image that no coordinate bounds has the shape of the problem, and one that tells its size has that.
    void completeImage(std::size_t object)
    {
        Sizes &shape = m_draft.extents[object].shape;
        const std::size_t dimensions = m_model.code.objects[object].imageDimensions;
        shape.resize(dimensions);
        for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
            const AtomId own = m_atoms.idOf(Kind::ImageSize, object, static_cast<std::int64_t>(dimension));
            Polynomial &size = shape[dimensions - 1 - dimension];
            if (m_task.scalars.roleOf(own) == Role::Size && !m_task.hasShape(object))
                size = Polynomial::of(own);
            else if (size == 0)
                size = m_task.dimensions == dimensions ? withoutMargin(plain(m_draft.lengths.at(dimension))) : 64;
            if (!m_task.hasShape(object) && size != Polynomial::of(own))
                m_values.define(own, size);
        }
    }

    /// For an index that nothing else limits.
    Polynomial problemSize() const
    {
        for (const AtomId atom : m_atoms.within(plain(m_draft.lengths[0]))) {
            if (m_atoms[atom].kind == Kind::Length || m_task.scalars.roleOf(atom) == Role::Size)
                return Polynomial::of(atom);
        }
        return std::max<std::int64_t>(16, m_values.of(m_draft.lengths[0]));
    }

    /// The `n` of `row * n + column[i]`.
    std::optional<Polynomial> rowAround(const MemoryAccess &access, AtomId atom) const
    {
        const auto stride = m_model.isImage(access) ? std::nullopt : rowStrideAround(m_atoms, access.indexes[0], atom);
        return stride && m_values.of(*stride) > 1 ? stride : std::nullopt;
    }

    /// How many values of `atom` keep the access within what its buffer has anyway.
    std::optional<Polynomial> roomFor(const MemoryAccess &access, AtomId atom)
    {
        for (const Condition &guard : access.guards) {
            if (const Polynomial limit = guard.value + Polynomial::of(atom) + 1;
                !guard.isNotZero && !guard.isHalfOfEquality && m_atoms.isUniform(limit) && m_values.of(limit) > 1)
                return limit;
        }
        if (const auto row = rowAround(access, atom))
            return plain(*row);
        const bool isArgument = access.object < m_draft.extents.size();
        const Polynomial size = !isArgument ? static_cast<std::int64_t>(m_model.code.objects[access.object].size)
                                                  / m_model.elementBytes[access.object]
                                : m_task.hasShape(access.object) ? m_task.givenCount(access.object)
                                                                 : m_draft.extents[access.object].count();
        const auto rest =
            m_model.isImage(access)
                ? std::nullopt
                : Bounds(m_atoms, m_values).highest(access.indexes[0].without(atom) + access.count, access.guards);
        if (!rest || m_values.of(size - *rest) <= 0)
            return {};
        return plain(m_atoms.apply(Kind::RoundedUpQuotient, size - *rest + 1, access.indexes[0].coefficientOf(atom)));
    }

    Fill indexFill(const Input &input, const DataRole &role)
    {
        std::optional<Polynomial> limit;
        for (const auto &[access, atom] : role.targets) {
            if (const auto room = roomFor(*access, atom);
                room && m_values.of(*room) > 0 && (!limit || m_values.of(*room) < m_values.of(*limit)))
                limit = room;
        }
        const Polynomial most = plainFill(input.type, DataUse::Bits, false).limit;
        const Polynomial own = m_draft.extents[input.object].count();
        if (role.use == DataUse::Target && m_values.of(own) > 0 && m_values.of(own) <= m_values.of(limit.value_or(most))
            && m_values.of(own) <= m_values.of(most))
            return {Fill::Kind::Reversal, 0, own};
        const auto isColumn = [&](const auto &target) { return rowAround(*target.first, target.second).has_value(); };
        if (role.use == DataUse::Target && limit && m_values.of(*limit) <= m_values.of(most)
            && std::ranges::any_of(role.targets, isColumn))
            return {Fill::Kind::Cycle, 0, *limit};
        if (role.use == DataUse::Target && own == 0 && sizeOf(input.type) >= 4)
            return {Fill::Kind::Steps, 0, 1};
        const Polynomial wanted = limit.value_or(sizeOf(input.type) == 1 ? most : problemSize());
        return {Fill::Kind::Whole, 0, m_values.of(wanted) > m_values.of(most) ? most : wanted};
    }

    Fill runFill(const Input &input, const DataRole &role)
    {
        Polynomial step = 4; // The longest run that a fill of lengths gives.
        for (const auto &[access, atom] : role.targets) {
            const Polynomial count = m_draft.extents[input.object].count();
            if (m_task.hasShape(access->object) && role.use == DataUse::Offsets && m_values.of(count) > 1)
                return {Fill::Kind::Spread, 0, m_task.givenCount(access->object), count - 1};
            const auto last = Bounds(m_atoms, m_values).highest(access->indexes[0].without(atom), access->guards);
            const Polynomial span = last ? plain(m_atoms.apply(Kind::RoundedUpQuotient, *last + access->count,
                                                               access->indexes[0].coefficientOf(atom)))
                                         : 0;
            step = m_values.of(span) > m_values.of(step) ? span : step;
        }
        if (role.use == DataUse::Offsets)
            return {Fill::Kind::Offsets};
        return {Fill::Kind::Steps, role.use == DataUse::End ? 4 : 0, step};
    }

    Fill fillFor(std::size_t number)
    {
        const Input &input = m_model.flow.inputs()[number];
        const DataRole &role = m_task.data[number];
        if (role.use < DataUse::End || input.isSetting)
            return plainFill(input.type, role.use, DataFlow::has(m_model.flow.wantedPositive(), number));
        const bool isRun = role.use == DataUse::End || role.use >= DataUse::Start;
        return isRun && sizeOf(input.type) >= 4 ? runFill(input, role) : indexFill(input, role);
    }

    std::optional<Polynomial> boundOfData(const Atom &loaded, bool isUpper, const Conditions &guards)
    {
        if (loaded.number >= m_draft.fills.size())
            return {};
        const Input &input = m_model.flow.inputs()[loaded.number];
        const Fill &fill = m_draft.fills[loaded.number];
        const bool isGiven = m_task.arguments[input.object].isGiven;
        const GivenNumbers *given = m_task.numbersOf(loaded.number);
        if (isGiven && !given)
            return {};
        if (!isUpper)
            return given ? given->lowest : fill.low;
        const bool isSorted =
            given ? m_task.data[loaded.number].use == DataUse::Offsets && given->isSorted : fill.isSorted();
        if (!isSorted)
            return given ? given->highest : fill.limit + (fill.kind == Fill::Kind::Constant ? fill.low : -1);
        auto last = m_bounds.highest(loaded.operands[0], guards);
        // The guard that bounds the place may be spent by now, but the buffer's own extent has taken it in.
        const Extent &own = m_draft.extents[input.object];
        const auto growsLater = [&](const MemoryAccess &access) {
            return access.object == input.object && followsData(access);
        };
        if (last && !given && own.needed > 0 && m_values.of(*last - own.count()) >= 0
            && std::ranges::none_of(m_model.accesses, growsLater))
            last = own.count() - 1;
        const std::int64_t index = last ? m_values.of(*last) : -1;
        if (index < 0 || (given && std::cmp_greater_equal(index, given->buffer.count())))
            return given ? std::optional<Polynomial>(given->highest) : std::nullopt;
        if (!given && fill.kind == Fill::Kind::Steps)
            return *last * fill.limit + fill.low;
        const AtomId element =
            m_atoms.idOf(Kind::Element, input.object, static_cast<std::int64_t>(input.lane), {plain(*last)});
        m_values.define(element, given ? given->at(index) : fill.at(index, m_values));
        return Polynomial::of(element);
    }

    const Task &m_task;
    const KernelModel &m_model;
    Atoms &m_atoms;
    const Choices &m_choices;
    LaunchDraft &m_draft;
    Values &m_values;
    Bounds m_bounds;
};

} // namespace

void addFillsAndExtents(const Task &task, const Choices &choices, LaunchDraft &draft)
{
    ExtentFinder(task, choices, draft).run();
}

} // namespace kernelpad::inference
