// Turns a launch into a script.

#include "core/notation/Expression.h"
#include "core/notation/Value.h"
#include "core/project/ArgumentTypes.h"
#include "core/project/Scripts.h"

#include <algorithm>
#include <cmath>
#include <regex>

namespace kernelpad {
namespace {

std::string fieldOf(std::string_view table, const std::string &name)
{
    const bool isKeyword = isOneOf(name, "and break do else elseif end false for function goto if in local nil not or "
                                         "repeat return then true until while");
    return isName(name) && !isKeyword ? format("{}.{}", table, name) : format("{}[\"{}\"]", table, name);
}

std::string numberInLua(const Number &number, ScalarType type)
{
    const double value = toDouble(number);
    if (std::isfinite(value))
        return type == ScalarType::ULong && value >= 0x1p63 ? format("{:#x}", std::get<std::uint64_t>(number))
                                                            : formatNumber(number, type);
    return std::isnan(value) ? "0 / 0" : value > 0 ? "math.huge" : "-math.huge";
}

class ScriptWriter
{
public:
    ScriptWriter(const Setup &setup, const Plan &plan)
        : m_old(setup)
        , m_plan(plan)
        , m_result{setup}
    {}

    ScriptedSetup run(const std::string &fileName)
    {
        Setup &setup = m_result.setup;
        setup.host = HostScript{fileName};
        setup.arguments = {};
        for (const PlannedArgument &argument : m_plan.arguments)
            adopt(argument);
        for (const auto &[name, text] : localSizeNames(m_plan.launch)) {
            if (isUsed(name))
                setup.parameters[name] = text;
        }
        adoptExpectations();
        if (setup.sweep.find("local"))
            m_result.notes.emplace_back(i18n("the sweep of the local size is dropped; sweep a parameter instead"));
        setup.sweep.erase("local");
        for (const auto &[name, value] : m_old.arguments) {
            if (!m_plan.find(name))
                m_result.notes.push_back(
                    i18n("the value of '{}' is dropped, since {} does not take it", name, m_plan.kernel.name));
        }
        setup.setScriptText(text());
        renameLanes();
        return std::move(m_result);
    }

private:
    static bool isScalar(const PlannedArgument &argument)
    {
        return argument.binding == Binding::Value && argument.data.type.lanes.size() == 1
               && !argument.data.type.isRecord;
    }

    bool isUsed(const std::string &name) const
    {
        const auto uses = [&](const auto &entry) { return mentions(entry.second.value, name); };
        const auto hasIt = [&](const PlannedArgument &argument) { return mentions(argument.text, name); };
        return mentions(m_plan.launch.global, name) || mentions(m_plan.launch.local, name)
               || std::ranges::any_of(m_plan.arguments, hasIt) || std::ranges::any_of(m_old.expectations, uses);
    }

    void adopt(const PlannedArgument &argument)
    {
        const std::string &name = argument.info.name;
        Setup &setup = m_result.setup;
        if (isScalar(argument) && trimmed(argument.text) != name) {
            // A parameter has no type, and `a / 3` must still mean what it did.
            const ScalarType type = argument.data.type.lanes[0].type;
            std::string_view text = argument.text;
            TypePick::take(text);
            const bool isWhole = text.find_first_not_of("-0123456789") == std::string::npos;
            const bool isPlain = !isFloating(type) || text.find_first_not_of("-0123456789.e") == std::string::npos;
            setup.parameters[name] = !isPlain ? format("({})({})", nameOf(type), text)
                                              : format("{}{}", text, isFloating(type) && isWhole ? ".0" : "");
        } else if (argument.binding == Binding::Value && !isScalar(argument)) {
            adoptLanes(argument);
        } else if (argument.binding == Binding::Buffer) {
            ArgumentValue &value = setup.arguments[name] =
                m_old.arguments.find(name) ? *m_old.arguments.find(name) : ArgumentValue();
            std::string_view rest = argument.text;
            const std::vector<std::string> members = TypePick::take(rest).members;
            std::string front = typeSpellingOf(argument);
            for (const std::string &member : members)
                front += " ." + member;
            value.value = withTypeInFront(argument.text, front);
            value.format = argument.imageFormat ? argument.imageFormat->text() : "";
            if (const PlannedArgument *fed = m_plan.find(value.feed))
                value.feed = m_plan.ownerOf(*fed).info.name;
        }
    }

    /// An integer of a vector or a struct becomes a parameter, such as `dim_x`, if it follows a name or is one itself.
    void adoptLanes(const PlannedArgument &argument)
    {
        const std::vector<Lane> &lanes = argument.data.type.lanes;
        const std::string_view text = trimmed(argument.text);
        const bool hasFields = text.starts_with("{.") && text.ends_with('}');
        const std::vector<std::string> parts = splitList(hasFields ? text.substr(1, text.size() - 2) : text);
        for (std::size_t lane = 0; lane < lanes.size() && argument.info.element() == argument.data.type; ++lane) {
            std::string own = !hasFields && parts.size() == lanes.size() ? parts[lane] : "";
            for (const std::string &part : hasFields ? parts : std::vector<std::string>()) {
                if (const std::size_t sign = part.find('='); trimmed(part.substr(0, sign)) == lanes[lane].suffix())
                    own = trimmed(part.substr(sign + 1));
            }
            const std::string name = argument.info.name + lanes[lane].suffix();
            const bool follows = !own.empty() && isNameStart(own[0]) && !mentions(own, "lane");
            if (isFloating(lanes[lane].type) || (!follows && !isUsed(name)))
                continue;
            std::string &parameter = m_laneNames[name] = name;
            std::ranges::replace_if(parameter, std::not_fn(isNamePart), '_');
            while (m_result.setup.parameters.find(parameter) || m_plan.find(parameter))
                parameter += '_';
            m_result.setup.parameters[parameter] = follows ? own : argument.data.text({0, lane});
        }
    }

    std::string withLanesRenamed(std::string text) const
    {
        for (const auto &[name, parameter] : m_laneNames) {
            const std::string escaped = std::regex_replace(name, std::regex(R"([.[\]])"), R"(\$&)");
            text = std::regex_replace(text, std::regex(format(R"(\b(args\.)?{}(?![\w.[]))", escaped)), parameter);
        }
        return text;
    }

    void renameLanes()
    {
        Setup &setup = m_result.setup;
        const Setup before = setup;
        for (const auto &[name, text] : before.parameters)
            setup.parameters[name] = withLanesRenamed(text);
        for (const auto &[name, argument] : before.arguments)
            setup.arguments[name].value = withLanesRenamed(argument.value);
        for (const auto &[name, expectation] : before.expectations)
            setup.expectations[name].value = withLanesRenamed(expectation.value);
    }

    void adoptExpectations()
    {
        Setup &setup = m_result.setup;
        setup.expectations = {};
        for (const auto &[name, expectation] : m_old.expectations) {
            const PlannedArgument *argument = m_plan.find(name);
            const auto reference = std::ranges::find(m_plan.references, name, &Reference::buffer);
            const Plan *other =
                reference != m_plan.references.end() && reference->device.empty() ? reference->plan.get() : nullptr;
            const auto isLost = [&](const PlannedArgument &each) {
                return each.binding != Binding::Local && !setup.arguments.find(each.info.name)
                       && !setup.parameters.find(each.info.name);
            };
            if (!argument || (other && std::ranges::any_of(other->arguments, isLost))) {
                m_result.notes.push_back(i18n(
                    "the expectation of '{}' is dropped, since it needs values that a script does not have", name));
                continue;
            }
            Expectation &kept = setup.expectations[m_plan.ownerOf(*argument).info.name] = expectation;
            if (other)
                kept.value = format("kernel:{} [{}]{}", other->kernel.name, other->launch.global,
                                    other->range.local.empty() ? "" : format(" [{}]", other->launch.local));
        }
    }

    /// In Lua, if it is plain arithmetic on whole numbers; otherwise through a parameter of its own.
    std::string sizeOf(const std::string &given)
    {
        const std::string text = withLanesRenamed(given);
        static const std::regex token(R"(count\((\w+)\)|\w+|\S)");
        const Setup &setup = m_result.setup;
        std::string lua;
        for (std::sregex_iterator match(text.begin(), text.end(), token), end; match != end; ++match) {
            const std::string word = match->str();
            if (setup.arguments.find(match->str(1)))
                lua += "#" + fieldOf("buffers", match->str(1));
            else if (setup.parameters.find(word) || setup.defines.find(word))
                lua += fieldOf("params", word);
            else if (isOneOf(word, "round_up ceil_div ( )")
                     || (word.find_first_not_of("0123456789") == std::string::npos && word[0] != '0'))
                lua += word;
            else if (isOneOf(word, "+ - * / ,"))
                lua += word == "," ? ", " : format(" {} ", word == "/" ? "//" : word);
            else
                return fieldOf("params", parameterFor(text));
        }
        return lua;
    }

    std::string parameterFor(const std::string &text)
    {
        NamedList<std::string> &parameters = m_result.setup.parameters;
        for (int number = 1;; ++number) {
            std::string name = format("size{}", number);
            const bool isFree =
                !parameters.find(name) && !m_plan.find(name) && !m_old.defines.find(name) && !isUsed(name);
            if (isFree)
                parameters[name] = text;
            if (isFree || (parameters.find(name) && *parameters.find(name) == text))
                return name;
        }
    }

    std::string sizesOf(const std::string &texts)
    {
        std::vector<std::string> sizes = splitList(texts);
        std::ranges::transform(sizes, sizes.begin(), std::bind_front(&ScriptWriter::sizeOf, this));
        return join(sizes, ", ");
    }

    /// A dimension that values depend on has become a parameter, which the launch must follow.
    std::string localSizes()
    {
        std::vector<std::string> sizes = splitList(m_plan.launch.local);
        const std::vector<std::string> names = splitWords(localNames);
        for (std::size_t dimension = 0; dimension < std::min(sizes.size(), names.size()); ++dimension) {
            if (isUsed(names[dimension]))
                sizes[dimension] = names[dimension];
        }
        return sizesOf(join(sizes, ", "));
    }

    std::string valueOf(const PlannedArgument &argument)
    {
        const Buffer &data = argument.data;
        switch (argument.binding) {
        case Binding::Buffer:
        case Binding::Alias: return fieldOf("buffers", m_plan.ownerOf(argument).info.name);
        case Binding::Null: return "nil";
        case Binding::Sampler: return format("\"{}\"", argument.sampler.text());
        case Binding::Local: {
            const std::vector<std::string> shape = BufferValue::parse(argument.text).shape;
            const std::uint64_t unit = argument.info.element() ? argument.info.element()->size : 1;
            const std::uint64_t count = (data.count() * data.type.size + unit - 1) / unit;
            return format("scratch({})", unit == data.type.size ? sizeOf(productText(shape)) : std::to_string(count));
        }
        case Binding::Value: break;
        }
        if (isScalar(argument))
            return fieldOf("params", argument.info.name);
        // The script gives the lanes of the kernel's own type, whichever member of a union was filled.
        const Buffer own{argument.info.element().value_or(data.type), {}, data.bytes};
        std::vector<std::string> numbers;
        for (std::size_t lane = 0; lane < own.type.lanes.size(); ++lane) {
            const auto parameter = m_laneNames.find(argument.info.name + own.type.lanes[lane].suffix());
            numbers.push_back(parameter != m_laneNames.end()
                                  ? fieldOf("params", parameter->second)
                                  : numberInLua(own.at({0, lane}), own.type.lanes[lane].type));
        }
        return format("{{{}}}", join(numbers, ", "));
    }

    std::string text()
    {
        const Range &range = m_plan.range;
        const std::string offset =
            range.offset.empty() ? "" : format(", offset = {{{}}}", sizesOf(m_plan.launch.offset));
        const std::string global = sizesOf(m_plan.launch.global);
        std::string call = format("{}({{{}{}}}, {}", fieldOf("kernels", m_plan.kernel.name), global, offset,
                                  range.local.empty() ? "nil" : format("{{{}}}", localSizes()));
        constexpr std::size_t longestLine = 76;
        std::size_t lineStart = 0;
        for (const PlannedArgument &argument : m_plan.arguments) {
            const std::string value = valueOf(argument);
            const bool breaks =
                &argument == m_plan.arguments.data() || call.size() - lineStart + value.size() > longestLine;
            lineStart = breaks ? call.size() : lineStart;
            call += (breaks ? ",\n    " : ", ") + value;
        }
        return format("-- A launch takes the global size, the local size or nil, and the arguments.\n"
                      "-- A buffer has buf[i], #buf, :fill(v), :copy_from(other) and :resize(n).\n{})\n",
                      call);
    }

    const Setup &m_old;
    const Plan &m_plan;
    ScriptedSetup m_result;
    std::map<std::string, std::string> m_laneNames; ///< The parameter for each, such as "dim_x" for "dim.x".
};

} // namespace

ScriptedSetup turnedIntoScript(const Setup &setup, const Plan &plan, const std::string &fileName)
{
    return ScriptWriter(setup, plan).run(fileName);
}

} // namespace kernelpad
