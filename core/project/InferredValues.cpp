#include "core/project/InferredValues.h"

#include "core/notation/Expression.h"
#include "core/project/SetupPaths.h"

#include <numeric>

namespace kernelpad {
namespace {

using Form = BufferValue::Form;

/// A larger buffer is not made before the whole plan is known to fit, and not shown to the analyzer.
constexpr std::uint64_t mostElementsMade = 1 << 24;
/// Real numbers seldom decide a size, so many of them are not worth sending.
constexpr std::uint64_t mostRealsSent = 1 << 20;
/// What every GPU has. Inferred sizes stay within it, and so are the same on each device.
constexpr std::uint64_t portableLocalMemory = 32 << 10;

class Asker
{
public:
    explicit Asker(const Resolver::Context &context)
        : m_context(context)
        , m_setup(context.project.setup)
        , m_arguments(context.kernel.arguments)
    {
        // As in a script, a scalar takes the parameter or the define that has its name.
        for (const ArgumentInfo &argument : m_arguments) {
            if (argument.isValue() && !m_setup.givesValue(argument.name)
                && (m_setup.parameters.find(argument.name) || m_setup.defines.find(argument.name)))
                m_settled[argument.name] = {argument.name, {0, i18n("the project gives a number of that name")}};
            if (argument.declared == Declared::AsVariable && !m_setup.givesValue(argument.name))
                m_settled[argument.name] = {argument.usualValue,
                                            {0, argument.isConst ? i18n("host code would set this variable")
                                                                 : i18n("the variable starts with it")}};
        }
    }

    InferredLaunch run()
    {
        LaunchQuestion question = ask();
        InferredLaunch answer;
        const Outcome outcome = attempt([&] {
            if (!m_context.extras.infer)
                fail(Status::Refused, "there is no analyzer");
            answer = m_context.extras.infer(question);
            // What is given in terms of inferred values, such as `[2 * n]`, can only now be worked out.
            if (settleAwaited(answer))
                answer = m_context.extras.infer(question = ask());
            followExpectations(answer);
        });
        throwIfStopped(m_context.stop);
        if (!outcome.ok())
            answer = placeholders(question, outcome.message);
        for (std::size_t index = 0; index < m_arguments.size(); ++index) {
            if (m_settled.contains(m_arguments[index].name))
                answer.arguments[index].value = m_settled.at(m_arguments[index].name);
        }
        answer.local = m_settledLocal.value_or(answer.local);
        return answer;
    }

private:
    std::string textOf(const ArgumentInfo &argument) const
    {
        return m_setup.givesValue(argument.name)   ? m_setup.arguments.find(argument.name)->value
               : m_settled.contains(argument.name) ? m_settled.at(argument.name).text
                                                   : "";
    }

    void addSettled(Resolver &resolver) const
    {
        for (const auto &[name, value] : m_settled)
            resolver.setDefault(name, value.text);
    }

    LaunchQuestion ask()
    {
        const DeviceInfo &device = m_context.device;
        const std::uint64_t localMemory =
            std::min(device.localMemory, portableLocalMemory + m_context.kernel.localMemory);
        LaunchQuestion question{.kernel = m_context.kernel.name,
                                .driverChoosesLocal = trimmed(m_setup.launch().local) == "auto",
                                .maxItemSizes = device.maxItemSizes,
                                .maxGroupSize = std::min(device.maxGroupSize, m_context.kernel.maxGroupSize),
                                .localMemory = localMemory - std::min(localMemory, m_context.kernel.localMemory),
                                .constantMemory = std::min(device.constantMemory, portableConstantMemory),
                                .seed = static_cast<std::uint64_t>(m_setup.seed)};
        Resolver resolver(m_context);
        addSettled(resolver);
        const std::string local = m_settledLocal                ? m_settledLocal->text
                                  : question.driverChoosesLocal ? ""
                                                                : m_setup.launch().local;
        resolver.setLocalSize(local);
        m_awaited.clear();
        for (const ArgumentInfo &argument : m_arguments)
            question.arguments.push_back(describe(argument, resolver));

        // Any fault in these is reported when the plan is made.
        const auto sizes = [&](const std::string &text, std::uint64_t minimum) {
            std::vector<std::uint64_t> numbers;
            if (!attempt([&] { numbers = resolver.sizes(splitList(text), minimum); }).ok())
                m_awaited.push_back(text);
            return numbers;
        };
        question.range = {sizes(m_setup.launch().global, 1), sizes(local, 1), sizes(m_setup.launch().offset, 0)};
        for (std::size_t dimension = 0; dimension < question.range.global.size(); ++dimension) {
            const bool hasOffset = dimension < question.range.offset.size() && question.range.offset[dimension] > 0;
            const std::string text = splitList(m_setup.launch().global)[dimension];
            question.globalTexts.push_back(
                hasOffset ? format("({}) + ({})", text, splitList(m_setup.launch().offset)[dimension]) : text);
        }
        return question;
    }

    KnownArgument describe(const ArgumentInfo &argument, Resolver &resolver)
    {
        const std::string text = textOf(argument);
        KnownArgument known{argument.name, argument.element().value_or(ElementType()),
                            m_setup.givesValue(argument.name) || !text.empty()};
        // Only a `void*` is left for the kernel's use of it to tell. Any other type that is not known is an error.
        if (known.type.lanes.empty() && argument.typeName != "void*")
            known.type = ElementType::of(ScalarType::UChar);
        if (!known.isGiven || argument.isSampler())
            return known;
        const Outcome outcome = attempt([&] {
            if (argument.isValue()) {
                known.bytes = resolver.use(argument).argument.data.bytes;
                return;
            }
            const BufferValue value = BufferValue::parse(text);
            if (value.form == Form::Null)
                return;
            known.type = resolver.typeOf(argument, value).type;
            known.shape = resolver.sizes(value.shape, 1);
            known.shapeTexts = value.shape;
            known.countText = productText(value.shape);
            if (argument.holdsData() && productOf(known.shape) <= mostElementsMade)
                attempt([&] { describeContents(resolver.use(argument).argument, known); });
        });
        if (!outcome.ok())
            m_awaited.push_back(text);
        if (comesFromPython(text) && !resolver.resolve(argument).argument.problem.ok())
            attempt([&] {
                std::ranges::copy(resolver.namesReadBy(BufferValue::parse(text)), std::back_inserter(m_awaited));
            });
        return known;
    }

    static void describeContents(const PlannedArgument &argument, KnownArgument &known)
    {
        const Buffer &data = argument.data;
        if (!argument.hasContents())
            return;
        known.shape = data.shape;
        known.countText = format("count({})", known.name);
        known.shapeTexts.clear();
        for (std::size_t left = data.shape.size(); left > 0; --left)
            known.shapeTexts.push_back(format("{}({})",
                                              left == 1   ? "cols"
                                              : left == 2 ? "rows"
                                                          : "slices",
                                              known.name));
        const bool isReal = std::ranges::all_of(data.type.lanes, isFloating, &Lane::type);
        if (argument.info.isBuffer() && data.count() <= (isReal ? mostRealsSent : mostElementsMade))
            known.bytes = data.bytes;
    }

    bool isAwaited(const std::string &name) const
    {
        std::vector<std::string> texts = m_awaited;
        for (const auto &[parameter, text] : m_setup.parameters) {
            if (std::ranges::any_of(m_awaited,
                                    [&, &own = parameter](const std::string &each) { return mentions(each, own); }))
                texts.push_back(text);
        }
        return std::ranges::any_of(texts, [&](const std::string &text) { return mentions(text, name); });
    }

    /// Keeps the inferred values that given ones wait for, and those that they name in turn.
    bool settleAwaited(const InferredLaunch &answer)
    {
        const std::size_t awaited = m_awaited.size();
        for (std::size_t known = 0; std::exchange(known, m_awaited.size()) < m_awaited.size();) {
            for (std::size_t index = 0; index < m_arguments.size(); ++index) {
                const InferredValue &value = answer.arguments[index].value;
                if (!value.text.empty() && isAwaited(m_arguments[index].name)
                    && m_settled.emplace(m_arguments[index].name, value).second)
                    m_awaited.push_back(value.text);
            }
            if (!m_settledLocal && !answer.local.text.empty()
                && std::ranges::any_of(splitWords(localNames), std::bind_front(&Asker::isAwaited, this)))
                m_awaited.push_back(m_settledLocal.emplace(answer.local).text);
        }
        return m_awaited.size() > awaited;
    }

    /// Empty if the expectation has no size of its own. Throws if that follows inferred values.
    Shape shapeExpectedOf(const ArgumentInfo &argument) const
    {
        const Expectation *expectation = m_setup.expectations.find(argument.name);
        if (!expectation || ReferenceValue::parse(expectation->value))
            return {};
        const BufferValue value = BufferValue::parse(expectation->value);
        Resolver resolver(m_context);
        addSettled(resolver);
        if (!value.shape.empty())
            return resolver.sizes(value.shape, 1);
        if (value.form == Form::Python && resolver.namesReadBy(value).contains(argument.name))
            return {};
        resolver.setDefault(argument.name, expectation->value);
        const Buffer &data = resolver.use(argument).argument.data;
        return data.count() > 1 ? data.shape : Shape(); // One value is more likely meant for each element.
    }

    /// Gives each inferred buffer the size of its expectation, unless that is at odds with what is given.
    void followExpectations(InferredLaunch &answer)
    {
        Resolver inferred(m_context);
        for (std::size_t index = 0; index < m_arguments.size(); ++index)
            inferred.setDefault(m_arguments[index].name, answer.arguments[index].value.text);
        addSettled(inferred);
        inferred.setLocalSize(m_settledLocal.value_or(answer.local).text);

        const auto settledBefore = m_settled;
        for (std::size_t index = 0; index < m_arguments.size(); ++index) {
            const ArgumentInfo &argument = m_arguments[index];
            if (!argument.holdsData() || !textOf(argument).empty())
                continue;
            attempt([&] {
                const Shape shape = shapeExpectedOf(argument);
                BufferValue value = BufferValue::parse(answer.arguments[index].value.text);
                if (shape.empty() || productOf(shape) == productOf(inferred.sizes(value.shape, 1)))
                    return;
                value.shape = textsOf(shape);
                m_settled[argument.name] = {value.text(), {0, i18n("its expectation has that size")}};
            });
        }
        if (m_settled.size() == settledBefore.size())
            return;
        InferredLaunch followed = m_context.extras.infer(ask());
        const auto isAtOdds = [](const InferredValue &value) {
            return value.doubt == Doubt::TooShort || value.doubt == Doubt::PartlyUsed;
        };
        if (isAtOdds(followed.global) || std::ranges::any_of(followed.arguments, [&](const InferredArgument &each) {
                return !each.conflict.text.empty() || isAtOdds(each.value);
            }))
            m_settled = settledBefore;
        else
            answer = std::move(followed);
    }

    /// One work-item for each element of the longest buffer that is given.
    InferredLaunch placeholders(const LaunchQuestion &question, const std::string &cause) const
    {
        const auto longest = std::ranges::max_element(question.arguments, {}, [&](const KnownArgument &known) {
            return known.shape.empty() || !m_context.kernel.find(known.name)->holdsData() ? 0 : productOf(known.shape);
        });
        const bool hasBuffer = longest != question.arguments.end() && !longest->shape.empty()
                               && m_context.kernel.find(longest->name)->holdsData();
        const std::string size = hasBuffer                      ? longest->countText
                                 : question.globalTexts.empty() ? "1024"
                                                                : productText(question.globalTexts);
        const auto placeholder = [&](std::string text) {
            return InferredValue{
                std::move(text),
                {0, i18n("it is only a placeholder")},
                Doubt::NotInferred,
                {0, i18n("it is only a placeholder, so give it a value. Nothing can be inferred: {}", cause)}};
        };
        InferredLaunch launch;
        for (const ArgumentInfo &argument : m_arguments) {
            const auto type = argument.element();
            const std::string text =
                argument.isSampler() ? Sampler().text()
                : argument.isImage()
                    ? format("[{}] 1", join(std::vector<std::string>(argument.imageDimensions(), "64"), ", "))
                : argument.space == AddressSpace::Local ? elementForEachItem(m_setup.launch().local)
                : argument.isBuffer()                   ? format("[{}] randint(1, 10)", size)
                : type && type->lanes.size() == 1 && type->size >= 4 && !isFloating(type->lanes[0].type) ? size
                                                                                                         : "1";
            launch.arguments.push_back({textOf(argument).empty() ? placeholder(text) : InferredValue()});
        }
        if (trimmed(m_setup.launch().global).empty())
            launch.global = placeholder(size);
        std::vector<std::uint64_t> local = m_context.kernel.requiredGroupSize;
        const auto isLocal = [](const ArgumentInfo &argument) { return argument.space == AddressSpace::Local; };
        if (local.empty() && std::ranges::any_of(m_arguments, isLocal))
            local = {std::gcd<std::uint64_t>(64, question.range.global.empty()
                                                     ? (hasBuffer ? productOf(longest->shape) : 1024)
                                                     : question.range.global[0]),
                     1, 1};
        local.resize(std::min(local.size(), std::max<std::size_t>(1, question.range.global.size())));
        launch.local.text = join(textsOf(local), ", ");
        return launch;
    }

    const Resolver::Context &m_context;
    const Setup &m_setup;
    const std::vector<ArgumentInfo> &m_arguments;
    std::map<std::string, InferredValue> m_settled; ///< These count as given.
    std::optional<InferredValue> m_settledLocal;
    std::vector<std::string> m_awaited; ///< The given texts that cannot be worked out yet.
};

} // namespace

InferredLaunch inferValues(const Resolver::Context &context)
{
    return Asker(context).run();
}

std::string elementForEachItem(const std::string &localSize)
{
    std::vector<std::string> sizes;
    attempt([&] { sizes = splitList(localSize); });
    return format("[{}]", sizes.empty() || sizes[0] == "auto" ? "64" : productText(sizes));
}

} // namespace kernelpad
