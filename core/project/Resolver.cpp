#include "core/project/Resolver.h"

#include "core/base/Files.h"
#include "core/formats/DataFile.h"

namespace kernelpad {
namespace {

using Form = BufferValue::Form;

constexpr std::string_view argumentPrefix = "args.";
constexpr std::size_t maxChain = 100;

std::string withoutPrefix(const std::string &name)
{
    return name.starts_with(argumentPrefix) ? name.substr(argumentPrefix.size()) : name;
}

std::uint64_t bytesOf(const ElementType &type, const Shape &shape)
{
    return productOf({productOf(shape), type.size});
}

bool isOpaque(const ArgumentInfo &argument)
{
    return argument.typeName.starts_with("image") || isOneOf(argument.typeName, "sampler_t queue_t clk_event_t")
           || (!argument.isPointer() && argument.space != AddressSpace::Private);
}

ElementType elementTypeOf(const std::optional<ElementType> &known, const BufferValue &value,
                          const ArgumentInfo &argument)
{
    if (known && value.type && known != value.type)
        fail(Status::BadInput, "the kernel takes {} here, not {}", known->name, value.type->name);
    if (const auto &type = known ? known : value.type)
        return *type;
    fail(Status::BadInput, "{} points to no built-in type: put the type in front, as in float[1024]",
         argument.typeName);
}

void applyEdits(const std::map<EditTarget, std::string> &edits, const Buffer &buffer, const FillContext &context,
                Bytes &bytes)
{
    for (const auto &edit : edits) {
        const EditTarget &target = edit.first;
        within("the edit of cell " + target.text(), [&] {
            if (target.element >= buffer.count())
                fail(Status::BadInput, "it is outside the buffer's {}", formatCount(buffer.count(), "element"));
            const auto lane = buffer.type.laneNamed(target.lane);
            if (!lane && !target.lane.empty())
                fail(Status::BadInput, "{} has no part named '{}'", buffer.type.name, target.lane);
            fillElement(edit.second, lane ? ElementType::of(buffer.type.lanes[*lane].type) : buffer.type, context,
                        bytes.data() + target.element * buffer.type.size
                            + (lane ? buffer.type.lanes[*lane].offset : 0));
        });
    }
}

} // namespace

/// Marks a name as being worked out, to catch cycles.
class Resolver::Visit
{
public:
    Visit(std::vector<std::string> &visiting, const std::string &name)
        : m_visiting(visiting)
    {
        if (auto first = std::ranges::find(visiting, name); first != visiting.end()) {
            std::string chain;
            for (; first != visiting.end(); ++first)
                chain += withoutPrefix(*first) + " → ";
            fail(Status::BadInput, "the values depend on each other in a cycle: {}{}", chain, withoutPrefix(name));
        }
        if (visiting.size() >= maxChain)
            fail(Status::BadInput, "more than {} names depend on one another in a chain", maxChain);
        visiting.push_back(name);
    }
    Visit(const Visit &) = delete;
    Visit &operator=(const Visit &) = delete;
    ~Visit() { m_visiting.pop_back(); }

private:
    std::vector<std::string> &m_visiting;
};

Resolver::Resolver(const Project &project, const KernelInfo &kernel, const DeviceInfo &device, InputCache &cache,
                   std::stop_token stop)
    : m_project(project)
    , m_kernel(kernel)
    , m_cache(cache)
    , m_stop(std::move(stop))
    , m_budget(device, availableMemory() + cache.bytesHeld())
    , m_defines(project.buildOptions().defines)
{}

void Resolver::setDefault(const std::string &name, const std::string &text)
{
    m_defaults[name] = text;
}

std::string Resolver::textOf(const std::string &argument) const
{
    if (const ArgumentValue *given = m_project.setup.arguments.find(argument))
        return given->value;
    return m_defaults.contains(argument) ? m_defaults.at(argument) : std::string();
}

FillContext Resolver::contextFor(const std::string &name)
{
    return {*this, name, static_cast<std::uint64_t>(m_project.setup.seed), m_stop};
}

const Resolver::Resolved &Resolver::resolve(const ArgumentInfo &argument)
{
    if (const auto found = m_arguments.find(argument.name); found != m_arguments.end())
        return found->second;
    const Visit visit(m_visiting, std::string(argumentPrefix) + argument.name);
    Resolved resolved{{argument, textOf(argument.name), !m_project.setup.arguments.find(argument.name)}};
    m_usedFailed = false;
    resolved.argument.problem = attempt([&] {
        if (isOpaque(argument))
            fail(Status::BadInput, "arguments of type {} are not supported", argument.typeName);
        argument.isPointer() ? bindPointer(resolved) : bindValue(resolved);
    });
    throwIfStopped(m_stop);
    resolved.failedThroughOther = std::exchange(m_usedFailed, false);
    return m_arguments[argument.name] = std::move(resolved);
}

void Resolver::bindValue(Resolved &resolved)
{
    PlannedArgument &argument = resolved.argument;
    const auto type = argument.info.element();
    if (!type)
        fail(Status::BadInput, "a value's type must be a built-in scalar or vector, and {} is not",
             argument.info.typeName);
    const auto bytes = std::make_shared<Bytes>(type->size);
    if (trimmed(argument.text).starts_with('['))
        fail(Status::BadInput, "the kernel takes one {} here, not a buffer", type->name);
    fillElement(argument.text, *type, contextFor(argument.info.name), bytes->data());
    argument.data = {*type, {}, bytes};
    resolved.key = type->name;
    for (const std::byte byte : bytes->span())
        resolved.key += format(" {:x}", static_cast<int>(byte));
}

void Resolver::bindPointer(Resolved &resolved)
{
    PlannedArgument &argument = resolved.argument;
    const ArgumentInfo &info = argument.info;
    const BufferValue value = BufferValue::parse(argument.text);
    if (info.space == AddressSpace::Local) {
        if (value.form != Form::Zeros)
            fail(Status::BadInput, "local memory takes only a size in brackets, such as [256]; the kernel fills it");
        argument.binding = Binding::Local;
        argument.data = {elementTypeOf(info.element(), value, info), sizes(value.shape, 1)};
        resolved.key = format("local {}", bytesOf(argument.data.type, argument.data.shape));
    } else if (value.form == Form::Null) {
        argument.binding = Binding::Null;
        resolved.key = "null";
    } else if (value.form == Form::Alias) {
        bindAlias(resolved, value.body);
    } else {
        const ArgumentValue *given = m_project.setup.arguments.find(info.name);
        const auto admit = [&](std::uint64_t bytes) { m_budget.admitBuffer(info, bytes); };
        InputCache::Input input =
            makeBuffer(info.name, contextFor(info.name), value, elementTypeOf(info.element(), value, info),
                       given ? given->edits : ArgumentValue().edits, admit);
        argument.binding = Binding::Buffer;
        argument.data = std::move(input.buffer);
        argument.notes = std::move(input.notes);
        argument.noInit = value.form == Form::NoInit;
        resolved.key = format("buffer {}", input.serial);
    }
}

void Resolver::bindAlias(Resolved &resolved, const std::string &other)
{
    const ArgumentInfo *target = m_kernel.find(other);
    if (!target)
        fail(Status::BadInput, "the kernel has no argument '{}'{}", other, suggestion(other, m_kernel.argumentNames()));
    const Resolved &owner = use(*target);
    if (!owner.argument.hasContents())
        fail(Status::BadInput, "'{}' is not a buffer, so it cannot be shared", other);
    PlannedArgument &argument = resolved.argument;
    argument.binding = Binding::Alias;
    argument.data = owner.argument.data;
    argument.aliasOf = owner.argument.binding == Binding::Alias
                           ? owner.argument.aliasOf
                           : static_cast<std::uint32_t>(target - m_kernel.arguments.data());
    resolved.key = "same " + owner.key;
}

InputCache::Input Resolver::makeBuffer(const std::string &slot, const FillContext &context, const BufferValue &value,
                                       const ElementType &type, const std::map<EditTarget, std::string> &edits,
                                       const std::function<void(std::uint64_t)> &admit)
{
    const Shape shape = sizes(value.shape, 1);
    const std::filesystem::path file = m_project.folder() / value.body;
    const std::string stamp = value.form == Form::File ? fileStamp(file) : "";
    m_fileStamps += stamp;
    std::string key = format("{}\n{}\n{}\n{}\n{}\n", type.name, formatShape(shape), context.seed, value.text(), stamp);
    std::set<std::string> used = value.namesInBody();
    for (const auto &[target, text] : edits) {
        key += format("{} = {}\n", target.text(), text);
        used.merge(BufferValue{.form = Form::List, .body = text}.namesInBody());
    }
    for (const std::string &name : used)
        key += format("{} is {}\n", name, keyOf(name));

    InputCache::Input input = m_cache.get(slot, key, [&] {
        InputCache::Input made{{type, shape}};
        std::shared_ptr<Bytes> bytes;
        if (value.form == Form::File) {
            LoadedData loaded = readDataFile(file, {type, shape, admit, m_stop});
            made = {std::move(loaded.buffer), std::move(loaded.notes)};
            bytes = std::const_pointer_cast<Bytes>(made.buffer.bytes); // No one else has seen them yet.
        } else {
            const auto items = splitList(value.form == Form::List ? value.body : "");
            if (value.form == Form::List)
                made.buffer.shape = shapeForValues(items.size(), type, shape);
            admit(bytesOf(type, made.buffer.shape));
            made.buffer.bytes = bytes = std::make_shared<Bytes>(bytesOf(type, made.buffer.shape));
            if (value.form == Form::List)
                fillFromList(items, type, context, bytes->data());
            else if (value.form == Form::Fill)
                fill(Expression::parse(value.body), type, shape, context, bytes->data());
            else if (value.form == Form::NoInit)
                std::fill_n(bytes->data(), bytes->size(), firstPoison);
        }
        applyEdits(edits, made.buffer, context, *bytes);
        return made;
    });
    admit(input.buffer.bytes->size());
    return input;
}

void Resolver::admitBuffers()
{
    for (const ArgumentInfo &argument : m_kernel.arguments) {
        if (!argument.isBuffer() || m_arguments.contains(argument.name))
            continue;
        const Outcome outcome = attempt([&] {
            const BufferValue value = BufferValue::parse(textOf(argument.name));
            if (!value.shape.empty())
                m_budget.admitBuffer(
                    argument, bytesOf(elementTypeOf(argument.element(), value, argument), sizes(value.shape, 1)));
        });
        if (outcome.status != Status::Refused)
            continue; // resolve() reports any other fault.
        // Nothing will run, so the other buffers are not worth their memory either.
        for (const ArgumentInfo &other : m_kernel.arguments) {
            const bool isCause = &other == &argument;
            const Outcome problem =
                isCause ? outcome
                        : Outcome{Status::Refused, format("not filled while '{}' is too large", argument.name)};
            if (other.isBuffer())
                m_arguments[other.name] = {
                    {other, textOf(other.name), !m_project.setup.arguments.find(other.name), problem}, "", !isCause};
        }
        return;
    }
}

Buffer Resolver::expected(const PlannedArgument &argument, const std::string &text)
{
    const std::string &name = argument.info.name;
    if (!argument.hasContents())
        fail(Status::BadInput, "only a global or constant buffer can have one");
    const BufferValue value = BufferValue::parse(text);
    if (value.form == Form::Null || value.form == Form::Alias || value.form == Form::NoInit)
        fail(Status::BadInput, "'{}' gives no values to compare with", text);
    const std::uint64_t count = argument.data.count();
    const auto admit = [&](std::uint64_t bytes) {
        if (bytes / argument.data.type.size != count) {
            fail(Status::BadInput, "it has {}, but '{}' has {}{}",
                 formatCount(bytes / argument.data.type.size, "element"), name, formatCount(count),
                 value.form == Form::List && bytes == argument.data.type.size
                     ? format("; to compute each, start with the shape: [{}] {}", count, shortened(text))
                     : "");
        }
        m_budget.admitExpectation(name, bytes);
    };
    const ElementType type = elementTypeOf(argument.data.type, value, argument.info);
    return makeBuffer("expected " + name, contextFor(name), value, type, {}, admit).buffer;
}

std::vector<std::uint64_t> Resolver::sizes(const std::vector<std::string> &expressions, std::uint64_t minimum)
{
    std::vector<std::uint64_t> result;
    result.reserve(expressions.size());
    for (const std::string &expression : expressions)
        result.push_back(evaluateCount(expression, contextFor({}), minimum));
    return result;
}

std::optional<Shape> Resolver::givenShape(const ArgumentInfo &argument)
{
    std::optional<Shape> shape;
    attempt([&] {
        const BufferValue value = BufferValue::parse(textOf(argument.name));
        if (!value.shape.empty())
            shape = sizes(value.shape, 1);
        else if (resolve(argument).argument.hasContents())
            shape = resolve(argument).argument.data.shape;
    });
    return shape;
}

const std::string *Resolver::constantFor(const std::string &name) const
{
    if (const std::string *parameter = m_project.setup.parameters.find(name))
        return parameter;
    return m_defines.contains(name) ? &m_defines.at(name) : nullptr;
}

const ArgumentInfo *Resolver::argumentFor(const std::string &name) const
{
    // In `n = "n"`, the value means the parameter, if there is one.
    const bool ownValue = !m_visiting.empty() && m_visiting.back() == std::string(argumentPrefix) + name;
    return ownValue && constantFor(name) ? nullptr : m_kernel.find(withoutPrefix(name));
}

const Resolver::Resolved &Resolver::use(const ArgumentInfo &argument)
{
    const Resolved &resolved = resolve(argument);
    if (!resolved.argument.problem.ok()) {
        m_usedFailed = true;
        fail(resolved.argument.problem.status, "it needs '{}', which has a problem", argument.name);
    }
    return resolved;
}

std::string Resolver::keyOf(const std::string &name)
{
    if (const ArgumentInfo *argument = argumentFor(name))
        return use(*argument).key;
    const auto symbol = find(name);
    return symbol ? format("{} {}", std::get<Number>(*symbol).index(), formatNumber(std::get<Number>(*symbol)))
                  : "built in";
}

std::optional<Symbol> Resolver::find(const std::string &name)
{
    if (const ArgumentInfo *info = argumentFor(name)) {
        const PlannedArgument &argument = use(*info).argument;
        if (!argument.data.bytes)
            fail(Status::BadInput, "'{}' has no values before the kernel runs", info->name);
        if (argument.binding == Binding::Value && argument.data.type.lanes.size() == 1)
            return argument.data.at({});
        return argument.data;
    }
    const std::string *text = constantFor(name);
    if (!text && m_project.setup.arguments.find(name))
        fail(Status::BadInput, "{} has no argument '{}'; to go on using the name, make it a parameter", m_kernel.name,
             name);
    if (!text)
        return {};
    if (!m_constants.contains(name)) {
        const Visit visit(m_visiting, name);
        const auto context = format("{} '{}'", m_project.setup.parameters.find(name) ? "parameter" : "define", name);
        const Number number = within(context, [&] { return evaluate(*text, contextFor(name)); });
        m_constants[name] = number;
    }
    return m_constants.at(name);
}

std::vector<std::string> Resolver::names() const
{
    std::vector<std::string> result = m_kernel.argumentNames();
    std::erase(result, m_visiting.empty() ? "" : withoutPrefix(m_visiting.back()));
    for (const auto &[name, value] : m_project.setup.parameters)
        result.push_back(name);
    for (const auto &[name, value] : m_defines)
        result.push_back(name);
    return result;
}

} // namespace kernelpad
