#include "core/features/export/HostFunction.h"

#include "core/notation/Expression.h"
#include "core/notation/Value.h"

#include <cmath>

namespace kernelpad {
namespace {

/// Python's keywords, and the names that the exported files use themselves.
constexpr std::string_view functionWords =
    "as assert async await def del elif except finally from global import in is "
    "lambda nonlocal pass raise with yield np cl cp std min max int queue ceil_div round_up";

const ScriptLog &requireSingleLaunch(const Plan &plan)
{
    static const ScriptLog none;
    if (plan.script)
        fail(Status::Refused, "a function stands for a single launch, and this project has a host script; export a "
                              "program instead");
    for (const PlannedArgument &argument : plan.arguments) {
        if (argument.info.isImage() || argument.info.isSampler())
            fail(Status::Refused,
                 "a function takes only arrays and numbers, and '{}' is neither; export a program instead",
                 argument.info.name);
    }
    return none;
}

} // namespace

HostFunction::HostFunction(const Plan &plan, const Setup &setup, const ProgramSource &programSource,
                           ExportOptions::Language language)
    : source(programSource)
    , kernel(plan.kernel.name)
    , program(plan, programSource.options, requireSingleLaunch(plan))
    , id("run_" + program.id)
    , m_plan(plan)
    , m_setup(setup)
    , m_isCpp(language == ExportOptions::Language::Cpp)
{
    for (const auto &[key, type] : program.types)
        m_ids.insert(type.id);
    addArguments();
    addSizes();
}

std::string HostFunction::idFor(const std::string &name)
{
    const std::string plain = newId(name, m_ids);
    return isOneOf(plain, functionWords) ? plain + "_" : plain;
}

void HostFunction::addArguments()
{
    const auto typeOf = [this](const PlannedArgument &planned) { return &program.types.at(planned.data.type.key()); };
    for (const PlannedArgument &planned : m_plan.arguments) {
        const bool isTaken = planned.binding == Binding::Buffer || planned.binding == Binding::Value;
        const std::string &name = planned.info.name;
        arguments.push_back({&planned, isTaken ? typeOf(planned) : nullptr, isTaken ? idFor(name) : ""});
    }
    for (Argument &argument : arguments) {
        const PlannedArgument &planned = *argument.planned;
        Argument &owner = arguments.at(&m_plan.ownerOf(planned) - m_plan.arguments.data());
        owner.isWritten = owner.isWritten || (planned.hasContents() && planned.info.isWritable());
        argument.id = owner.id;
    }
}

void HostFunction::addSizes()
{
    const Range &range = m_plan.range;
    const LaunchText &launch = m_plan.launch;
    local = launchSizes(trimmed(launch.local) == "auto" ? "" : launch.local, range.local,
                        program.isCuda ? "block" : "local", true);
    if (program.isCuda) {
        Shape blocks;
        std::ranges::transform(range.global, range.local, std::back_inserter(blocks), std::divides());
        global = launchSizes(launch.grid, blocks, "grid", false);
    } else {
        global = launchSizes(launch.global, range.global, "global", false);
    }
    offset = launchSizes(launch.offset, range.offset, "offset", true);

    for (Argument &argument : arguments) {
        const PlannedArgument &planned = *argument.planned;
        if (planned.binding != Binding::Local && !argument.isArray())
            continue;
        const BufferValue value = BufferValue::parse(planned.text);
        m_mayAddSizes = planned.binding == Binding::Local;
        m_usesArguments = false;
        const Code count = value.shape.empty() ? std::nullopt : translate(productText(value.shape));
        if (planned.binding == Binding::Local)
            argument.size =
                format("{} * {}", planned.data.type.size,
                       count ? *count : sizeToGive(planned.info.name + "_count", std::to_string(planned.data.count())));
        else if (count && (m_usesArguments || planned.info.declared == Declared::AsVariable))
            argument.size = *count;
    }
}

std::vector<std::string> HostFunction::launchSizes(const std::string &texts, const Shape &values, std::string_view name,
                                                   bool mayBeFixed)
{
    std::vector<std::string> expressions = splitList(texts);
    expressions.resize(values.size(), "1");
    std::vector<std::string> codes;
    for (std::size_t dimension = 0; dimension < values.size(); ++dimension) {
        m_usesArguments = false;
        const Code code = translate(expressions[dimension]);
        // A fixed launch would silently cover only a part of a larger problem.
        const bool suits = code && (m_usesArguments || mayBeFixed || values[dimension] == 1);
        codes.push_back(
            suits ? *code : sizeToGive(format("{}_{}", name, "xyz"[dimension % 3]), std::to_string(values[dimension])));
    }
    return codes;
}

std::string HostFunction::sizeToGive(const std::string &name, const std::string &example)
{
    if (!m_sizeIds.contains(name))
        sizes.push_back({m_sizeIds[name] = idFor(name), example});
    m_usesArguments = true;
    return m_sizeIds.at(name);
}

HostFunction::Code HostFunction::translate(const std::string &text)
{
    return translate(Expression::parse(text));
}

HostFunction::Code HostFunction::translate(const Expression &expression)
{
    switch (expression.kind) {
    case Expression::Kind::Literal:
        return std::holds_alternative<double>(expression.value) ? Code() : formatNumber(expression.value);
    case Expression::Kind::Name: return expression.member.empty() ? translateName(expression.text) : Code();
    case Expression::Kind::Call: return translateCall(expression);
    case Expression::Kind::Binary: break;
    default: return {};
    }
    const Code left = translate(expression.operands[0]);
    const Code right = translate(expression.operands[1]);
    if (!left || !right || !isOneOf(expression.text, "+ - * / % << >>"))
        return {};
    return format("({} {} {})", *left, expression.text == "/" && !m_isCpp ? "//" : expression.text, *right);
}

HostFunction::Code HostFunction::translateName(const std::string &name)
{
    const auto codeOf = [this](const Argument &argument) -> Code {
        const ElementType &type = argument.planned->data.type;
        if (argument.planned->binding != Binding::Value || type.lanes.size() != 1 || type.isRecord
            || isFloating(type.lanes[0].type))
            return {};
        m_usesArguments = true;
        return format("{}({})", m_isCpp ? "std::int64_t" : "int", argument.id);
    };
    if (const PlannedArgument *planned = m_plan.find(name.substr(name.find('.') + 1))) // It may be written "args.n".
        return codeOf(arguments.at(planned - m_plan.arguments.data()));
    if (const std::string *parameter = m_setup.parameters.find(name)) {
        const auto same = std::ranges::find_if(
            arguments, [&](const Argument &argument) { return trimmed(argument.planned->text) == name; });
        if (same != arguments.end())
            return codeOf(*same);
        const Expression definition = Expression::parse(*parameter);
        if (definition.kind != Expression::Kind::Literal)
            return translate(definition);
        return m_mayAddSizes && translate(definition) ? Code(sizeToGive(name, *parameter)) : Code();
    }
    const std::vector<std::string> locals = splitWords(localNames);
    if (const std::size_t dimension = std::ranges::find(locals, name) - locals.begin(); dimension < locals.size())
        return dimension < local.size() ? local[dimension] : "1";
    // A define is compiled into the kernel, so it keeps its value.
    const auto define = m_plan.counts.find(name);
    return define == m_plan.counts.end() || define->second != std::floor(define->second)
               ? Code()
               : format("{:.0f}", define->second);
}

HostFunction::Code HostFunction::translateCall(const Expression &call)
{
    if (isOneOf(call.text, "count cols rows slices")) {
        const PlannedArgument *planned = m_plan.find(call.operands.at(0).text);
        if (!planned || !planned->hasContents())
            return {};
        const Argument &array = arguments.at(&m_plan.ownerOf(*planned) - m_plan.arguments.data());
        const Shape &shape = planned->data.shape;
        const std::size_t fromLast = call.text == "cols" ? 1 : call.text == "rows" ? 2 : 3;
        m_usesArguments = true;
        if (call.text == "count" || (fromLast == 1 && shape.size() == 1))
            return m_isCpp ? format("std::int64_t({}.size())", array.id)
                           : format("({}.nbytes // {})", array.id, planned->data.type.size);
        if (fromLast > shape.size())
            return "1";
        return m_mayAddSizes ? Code(
                   sizeToGive(format("{}_{}", array.id, call.text), std::to_string(shape[shape.size() - fromLast])))
                             : Code();
    }
    if (!isOneOf(call.text, "ceil_div round_up min max") || call.operands.size() != 2)
        return {};
    const Code first = translate(call.operands[0]);
    const Code second = translate(call.operands[1]);
    if (!first || !second)
        return {};
    const std::string name = !m_isCpp                        ? call.text
                             : isOneOf(call.text, "min max") ? format("std::{}<std::int64_t>", call.text)
                                                             : format("{}_detail::{}", id, call.text);
    return format("{}({}, {})", name, *first, *second);
}

std::vector<std::string> HostFunction::description() const
{
    std::vector<std::string> written;
    for (const Argument &argument : arguments) {
        if (argument.isWritten)
            written.push_back(argument.id);
    }
    std::vector<std::string> lines{format("Runs the kernel {} once, and waits for it.", program.id)};
    if (!written.empty())
        lines.push_back(format("The kernel's results are written into {}.", join(written, ", ")));
    for (const Argument &argument : arguments) {
        if (!argument.isArray())
            continue;
        const Buffer &data = argument.planned->data;
        if (!data.type.isRecord && data.type.lanes.size() == 3)
            lines.push_back(format("Each vector of {} takes 4 numbers, of which the last is padding.", argument.id));
        if (argument.size.empty())
            lines.push_back(
                format("The length of {} is not checked. It was {} in the project.", argument.id, data.count()));
    }
    for (const Size &size : sizes) {
        const bool isPlain = std::ranges::all_of(size.example, isNamePart);
        lines.push_back(format("{} is a size of the launch{}.", size.id,
                               isPlain ? ", which was " + size.example + " in the project" : ""));
    }
    return lines;
}

} // namespace kernelpad
