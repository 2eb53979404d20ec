#include "core/project/Resolver.h"

#include "core/base/Files.h"
#include "core/formats/DataFile.h"
#include "core/notation/Functions.h"
#include "core/project/SetupPaths.h"

namespace kernelpad {
namespace {

using Form = BufferValue::Form;

constexpr std::string_view argumentPrefix = "args.";
constexpr std::size_t maxChain = 100;
constexpr std::size_t largestValue = 1 << 16;

std::string withoutPrefix(const std::string &name)
{
    return name.starts_with(argumentPrefix) ? name.substr(argumentPrefix.size()) : name;
}

std::uint64_t bytesOf(const ElementType &type, const Shape &shape)
{
    return productOf({productOf(shape), type.size});
}

/// What is not understood is only noted, since format 1 lets a file hold anything under a key that a release lacks.
void adoptSettings(const ArgumentValue &given, PlannedArgument &argument)
{
    if (isOneOf(given.access, "read_only write_only"))
        argument.access = given.access == "read_only" ? Access::Read : Access::Write;
    else if (!given.access.empty())
        argument.notes.push_back(
            i18n("access = '{}' has no effect: it is read_only or write_only", shortened(given.access)));
    if (const auto *mode = std::ranges::find(memoryModeNames, given.memory);
        mode != memoryModeNames.end() && !argument.info.isImage())
        argument.memory = static_cast<MemoryMode>(mode - memoryModeNames.begin());
    else if (!given.memory.empty())
        argument.notes.push_back(
            i18n("memory = '{}' has no effect: it is device, pinned or shared, and not for an image",
                 shortened(given.memory)));
}

void adopt(ChosenType chosen, PlannedArgument &argument)
{
    argument.data.type = std::move(chosen.type);
    argument.layout = std::move(chosen.layout);
    argument.imageFormat = chosen.imageFormat;
    argument.doubt = chosen.warning.empty() ? Doubt::None : Doubt::WrongType;
    argument.warning = std::move(chosen.warning);
    if (!chosen.note.empty())
        argument.notes.push_back(std::move(chosen.note));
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

Resolver::Resolver(const Context &context)
    : m_context(context)
    , m_setup(context.project.setup)
    , m_kernel(context.kernel)
    , m_budget(context.device, availableMemory() + context.cache.bytesHeld())
    , m_defines(context.project.buildOptions().defines)
{
    setLocalSize(m_setup.launch().local);
    for (const auto &[name, text] : context.source.defines) {
        if (!notation::builtInConstant(name) && !isOneOf(name, localNames))
            m_defines.emplace(name, text);
    }
}

void Resolver::setLocalSize(const std::string &text)
{
    m_defines.merge(localSizeNames({.local = text}));
}

void Resolver::setDefault(const std::string &name, const std::string &text)
{
    m_defaults[name] = text;
}

std::string Resolver::textOf(const std::string &argument) const
{
    if (m_setup.givesValue(argument))
        return m_setup.arguments.find(argument)->value;
    return m_defaults.contains(argument) ? m_defaults.at(argument) : std::string();
}

FillContext Resolver::contextFor(const std::string &name)
{
    return {*this, name, static_cast<std::uint64_t>(m_setup.seed), m_context.stop};
}

const Resolver::Resolved &Resolver::resolve(const ArgumentInfo &argument)
{
    if (const auto found = m_arguments.find(argument.name); found != m_arguments.end())
        return found->second;
    const Visit visit(m_visiting, std::string(argumentPrefix) + argument.name);
    Resolved resolved = unresolved(argument);
    m_usedFailed = false;
    resolved.argument.problem = attempt([&] { bind(resolved); });
    resolved.argument.recipe = resolved.key;
    throwIfStopped(m_context.stop);
    resolved.failedThroughOther = std::exchange(m_usedFailed, false);
    return m_arguments[argument.name] = std::move(resolved);
}

Resolver::Resolved Resolver::unresolved(const ArgumentInfo &argument) const
{
    return {{argument, textOf(argument.name), !m_setup.givesValue(argument.name)}};
}

ChosenType Resolver::typeOf(const ArgumentInfo &argument, const BufferValue &value) const
{
    const TypePick pick = value.pick();
    if (!argument.isImage())
        return chooseType(argument, pick);
    const ArgumentValue *given = m_setup.arguments.find(argument.name);
    const std::string format = given ? given->format : "";
    std::optional<PixelFamily> family;
    if (const auto &known = m_context.source.pixelFamilies;
        known.contains(m_kernel.name) && known.at(m_kernel.name).contains(argument.name))
        family = known.at(m_kernel.name).at(argument.name);
    else if (const std::string &text = m_context.project.source.text;
             m_context.source.kernels.empty() && format.empty()
             && (contains(text, "_imagei") || contains(text, "_imageui")))
        fail(Status::BadInput,
             "its format cannot be inferred without the analyzer: give one, such as rgba unsigned_int8");
    return chooseImageType(argument, pick, format, family,
                           value.form == Form::File && value.shape.empty() ? pixelOfFile(
                               m_context.project.folder() / value.body,
                               {.array = value.part, .usualArray = argument.name}, argument.imageDimensions())
                                                                           : std::nullopt);
}

void Resolver::bind(Resolved &resolved)
{
    PlannedArgument &argument = resolved.argument;
    const ArgumentInfo &info = argument.info;
    checkSupported(info, m_context.device);
    if (info.isSampler()) {
        argument.binding = Binding::Sampler;
        argument.sampler = Sampler::parse(argument.text);
        resolved.key = argument.sampler.text();
    } else if (info.isValue()) {
        bindValue(resolved);
    } else {
        bindMemory(resolved);
    }
}

void Resolver::bindValue(Resolved &resolved)
{
    PlannedArgument &argument = resolved.argument;
    std::string_view text = argument.text;
    adopt(chooseType(argument.info, TypePick::take(text)), argument);
    const ElementType &type = argument.data.type;
    if (text.starts_with('['))
        fail(Status::BadInput, "the kernel takes one {} here, not a buffer", type.name);
    if (type.size > largestValue)
        fail(Status::Refused, "{} has {}, which no device takes by value; pass a pointer to it", type.name,
             formatBytes(double(type.size)));
    if (comesFromPython(std::string(text))) {
        const auto admit = [&](std::uint64_t bytes) {
            if (bytes != type.size)
                fail(Status::BadInput, "the kernel takes one {} here, not {}", type.name, bytes / type.size);
        };
        const std::string &name = argument.info.name;
        argument.data.bytes =
            make({.value = BufferValue::parse(text), .type = type, .admit = admit}, name, name).buffer.bytes;
    } else {
        const auto bytes = std::make_shared<Bytes>(type.size);
        fillElement(text, type, contextFor(argument.info.name), bytes->data());
        argument.data.bytes = bytes;
    }
    resolved.key = type.key();
    for (const std::byte byte : argument.data.bytes->span())
        resolved.key += format(" {:x}", static_cast<int>(byte));
}

void Resolver::bindMemory(Resolved &resolved)
{
    PlannedArgument &argument = resolved.argument;
    const ArgumentInfo &info = argument.info;
    const BufferValue value = BufferValue::parse(argument.text);
    if (m_setup.script() && !info.isImage()
        && (value.pick().text().empty() || value.form == Form::Null || value.form == Form::Alias))
        fail(Status::BadInput, "a script's buffer needs a type in front and values of its own, as in float[n] rand()");
    if (info.space == AddressSpace::Local) {
        if (value.form != Form::Zeros)
            fail(Status::BadInput, "local memory takes only a size in brackets, such as [256]; the kernel fills it");
        argument.binding = Binding::Local;
        adopt(typeOf(info, value), argument);
        argument.data.shape = sizes(value.shape, 1);
        resolved.key = format("local {}", bytesOf(argument.data.type, argument.data.shape));
    } else if (value.form == Form::Null) {
        if (info.isImage())
            fail(Status::BadInput, "only a pointer can be null, and this is an image");
        argument.binding = Binding::Null;
        resolved.key = "null";
    } else if (value.form == Form::Alias) {
        bindAlias(resolved, value.body);
    } else {
        adopt(typeOf(info, value), argument);
        if (info.isImage() && !value.shape.empty())
            checkImageShape(info, sizes(value.shape, 1), m_context.device);
        Recipe recipe{.value = value, .type = argument.data.type, .isImage = info.isImage()};
        recipe.admit = [&](std::uint64_t bytes) { m_budget.admitBuffer(info, bytes); };
        if (const ArgumentValue *given = m_setup.arguments.find(info.name))
            recipe.edits = given->edits;
        if (m_context.extras.preview)
            recipe.preview = std::bind_front(m_context.extras.preview, info.name);
        InputCache::Input input = make(std::move(recipe), info.name, info.name);
        if (info.isImage())
            checkImageShape(info, input.buffer.shape, m_context.device);
        argument.binding = Binding::Buffer;
        argument.data = std::move(input.buffer);
        argument.notes.insert(argument.notes.end(), input.notes.begin(), input.notes.end());
        if (info.space == AddressSpace::Constant && argument.data.bytes->size() > portableConstantMemory)
            argument.notes.emplace_back(
                i18n("OpenCL guarantees only 64 KiB of constant memory, so many GPUs would refuse it"));
        argument.noInit = value.form == Form::NoInit;
        if (const ArgumentValue *given = m_setup.arguments.find(info.name))
            adoptSettings(*given, argument);
        resolved.key = format("buffer {} {}", input.serial,
                              argument.imageFormat ? argument.imageFormat->text()
                                                   : memoryModeNames.at(static_cast<std::size_t>(argument.memory)));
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
    if (!target->isSameKind(argument.info))
        fail(Status::BadInput, "'{}' is {}, which cannot stand for {}", other, target->typeName,
             argument.info.typeName);
    argument.binding = Binding::Alias;
    argument.layout = owner.argument.layout;
    argument.imageFormat = owner.argument.imageFormat;
    argument.data = owner.argument.data;
    argument.aliasOf = owner.argument.binding == Binding::Alias
                           ? owner.argument.aliasOf
                           : static_cast<std::uint32_t>(target - m_kernel.arguments.data());
    resolved.key = "same " + owner.key;
}

std::optional<PythonValue> Resolver::pythonOf(const BufferValue &value) const
{
    if (value.form != Form::Python)
        return {};
    std::vector<std::string> known = names();
    std::ranges::copy(m_kernel.argumentNames(), std::back_inserter(known)); // Also the one whose value this is.
    return PythonValue(value, m_context.project, m_context.extras.python, std::move(known));
}

std::set<std::string> Resolver::namesReadBy(const BufferValue &value) const
{
    const std::optional<PythonValue> python = pythonOf(value);
    return python ? python->names() : value.namesInBody();
}

InputCache::Input Resolver::make(Recipe recipe, const std::string &slot, const std::string &name)
{
    const bool isFile = recipe.value.form == Form::File;
    recipe.shape = sizes(recipe.value.shape, 1);
    recipe.file = isFile ? m_context.project.folder() / recipe.value.body : "";
    recipe.python = pythonOf(recipe.value);
    const std::string stamp = isFile ? fileStamp(recipe.file) : recipe.python ? recipe.python->version() : "";
    m_fileStamps += stamp;

    FillContext context = contextFor(name);
    std::string key = format("{}\n{}\n{}", context.seed, stamp, recipe.key());
    for (const std::string &used : recipe.names())
        key += format("{} is {}\n", used, keyOf(used));
    InputCache::Input input = m_context.cache.get(slot, key, [&] {
        if (m_context.extras.progressOf)
            context.progress = m_context.extras.progressOf(isFile ? i18n("reading ") + recipe.file.filename().string()
                                                                  : i18n("filling ") + slot);
        return recipe.make(context);
    });
    recipe.admit(input.buffer.bytes->size());
    return input;
}

void Resolver::admitBuffers()
{
    for (const ArgumentInfo &argument : m_kernel.arguments) {
        if (!argument.holdsData() || m_arguments.contains(argument.name))
            continue;
        BufferValue value;
        ElementType type;
        attempt([&] {
            value = BufferValue::parse(textOf(argument.name));
            type = typeOf(argument, value).type;
        });
        const Outcome outcome = attempt([&] {
            if (!value.shape.empty())
                m_budget.admitBuffer(argument, bytesOf(type, sizes(value.shape, 1)));
        });
        if (outcome.status != Status::Refused)
            continue; // resolve() reports any other fault.
        // Nothing will run, so the other buffers are not worth their memory either.
        for (const ArgumentInfo &other : m_kernel.arguments) {
            const bool isCause = &other == &argument;
            const Outcome problem =
                isCause ? outcome : Outcome{Status::Refused, i18n("not filled while '{}' is too large", argument.name)};
            if (other.holdsData()) {
                Resolved &refused = m_arguments[other.name] = unresolved(other);
                refused.argument.problem = problem;
                refused.failedThroughOther = !isCause;
            }
        }
        return;
    }
}

void Resolver::replace(const PlannedArgument &argument, const std::string &key)
{
    m_arguments[argument.info.name] = {argument, key};

    m_constants.clear(); // A parameter may read the buffer.
}

bool Resolver::readsAny(const std::string &value, const std::set<std::string> &arguments) const
{
    std::set<std::string> names = namesReadBy(BufferValue::parse(value));
    for (std::size_t known = 0; std::exchange(known, names.size()) < names.size();) {
        for (const std::string &name : std::set(names)) {
            if (const std::string *text = m_kernel.find(name) ? nullptr : constantFor(name))
                attempt([&] { Expression::parse(*text).collectNames(names); });
        }
    }
    return std::ranges::any_of(names, [&](const std::string &name) { return arguments.contains(withoutPrefix(name)); });
}

InputCache::Input Resolver::expected(const PlannedArgument &argument, const std::string &text)
{
    const std::string &name = argument.info.name;

    const BufferValue value = BufferValue::parse(text);
    if (value.form == Form::Null || value.form == Form::Alias || value.form == Form::NoInit)
        fail(Status::BadInput, "'{}' gives no values to compare with", text);
    const std::uint64_t count = argument.data.count();
    const auto admit = [&](std::uint64_t bytes) {
        if (bytes / argument.data.type.size != count && !m_setup.script()) { // A script may resize it.
            fail(Status::BadInput, "it has {}, but '{}' has {}{}",
                 formatCount(bytes / argument.data.type.size, "element"), name, formatCount(count),
                 value.form == Form::List && bytes == argument.data.type.size
                     ? i18n("; to compute each, start with the shape: [{}] {}", count, shortened(text))
                     : "");
        }
        m_budget.admitExpectation(name, bytes);
    };
    const ElementType &type = argument.data.type;
    if (value.type && value.type->name != type.name)
        fail(Status::BadInput, "'{}' holds {}, not {}", name, type.name, value.type->name);
    Recipe recipe{.value = value, .type = type, .isImage = argument.info.isImage(), .admit = admit};
    // A picture has as many channels as the buffer's shape has room for.
    if (value.form == Form::File && value.shape.empty() && isPicturePath(value.body))
        recipe.value.shape = textsOf(argument.data.shape);
    InputCache::Input input = make(std::move(recipe), "expected " + name, name);
    if (const Shape &shape = input.buffer.shape;
        shape.size() > 1 && shape.size() == argument.data.shape.size() && shape != argument.data.shape)
        input.notes.push_back(i18n("the shape is {}, not {}; the values are compared in order", formatShape(shape),
                                   formatShape(argument.data.shape)));
    return input;
}

std::vector<std::uint64_t> Resolver::sizes(const std::vector<std::string> &expressions, std::uint64_t minimum)
{
    std::vector<std::uint64_t> result;
    result.reserve(expressions.size());
    for (const std::string &expression : expressions)
        result.push_back(evaluateCount(expression, contextFor({}), minimum));
    return result;
}

const std::string *Resolver::constantFor(const std::string &name) const
{
    if (const std::string *parameter = m_setup.parameters.find(withoutPrefix(name)))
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
        if (waitsForUser(resolved.argument.problem))
            throw Error(resolved.argument.problem);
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
                  : i18n("built in");
}

std::optional<Symbol> Resolver::find(const std::string &name)
{
    if (const ArgumentInfo *info = argumentFor(name)) {
        const PlannedArgument &argument = use(*info).argument;
        if (!argument.data.bytes)
            fail(Status::BadInput, "'{}' has no values before the kernel runs", info->name);
        if (argument.binding == Binding::Value && argument.data.type.lanes.size() == 1 && !argument.data.type.isRecord)
            return argument.data.at({});
        return argument.data;
    }
    const std::string *text = constantFor(name);
    if (!text && m_setup.arguments.find(name))
        fail(Status::BadInput, "{} has no argument '{}'; to go on using the name, make it a parameter", m_kernel.name,
             name);
    if (!text && isOneOf(name, localNames))
        fail(Status::BadInput, "{} has no value while the driver chooses the local size; give one", name);
    if (!text)
        return {};
    if (!m_constants.contains(name)) {
        const Visit visit(m_visiting, name);
        const auto context =
            format("{} '{}'", m_setup.parameters.find(name) ? i18n("parameter") : i18n("define"), name);
        const Number number = within(context, [&] { return evaluate(*text, contextFor(name)); });
        m_constants[name] = number;
    }
    return m_constants.at(name);
}

std::optional<ScalarType> Resolver::declaredTypeOf(const std::string &name)
{
    const ArgumentInfo *info = argumentFor(name);
    return info ? std::optional(use(*info).argument.data.type.lanes.at(0).type) : std::nullopt;
}

std::vector<std::string> Resolver::names() const
{
    std::vector<std::string> result = m_kernel.argumentNames();
    std::erase(result, m_visiting.empty() ? "" : withoutPrefix(m_visiting.back()));
    for (const auto &[name, value] : m_setup.parameters)
        result.push_back(name);
    for (const auto &[name, value] : m_defines)
        result.push_back(name);
    return result;
}

} // namespace kernelpad
