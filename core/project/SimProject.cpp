#include "core/project/SimProject.h"

#include "core/base/Outcome.h"
#include "core/formats/SimFile.h"
#include "core/languages/Expansion.h"
#include "core/project/UnnamedArguments.h"

#include <algorithm>

namespace kernelpad {

namespace {

using SimForm = SimFile::Argument::Form;

constexpr std::uint64_t maxSimBytes = std::uint64_t{256} << 20;
/// What no formula gives is written out value by value, up to so many bytes.
constexpr std::uint64_t mostListed = std::uint64_t{64} << 20;

/// Empty unless the values are the element's own, and a formula gives exactly them.
std::string formulaFor(const SimFile::Argument &given, ScalarType type, const ElementType &element)
{
    const std::size_t lanes = element.lanes.size();
    if (std::ranges::count(element.lanes, type, &Lane::type) != std::ssize(element.lanes)
        || given.form == SimForm::List)
        return {};
    std::string start = literalOfNumber(given.valueAt(0, type), type);
    if (given.form == SimForm::Fill)
        return start;

    const double step = toDouble(given.valueAt(1, type));
    const auto isExact =
        [&](std::size_t index) { // In 256ths, every sum on the way is a whole number that a float holds.
            const double scaled = 256 * toDouble(given.valueAt(index, type));
            return !isFloating(type)
                   || (scaled == std::floor(scaled)
                       && std::abs(scaled) <= (step == std::floor(step) && !contains(start, ".") ? 0x1p32 : 0x1p24));
        };
    if (!isExact(0) || !isExact(1) || !isExact(2) || element.size % sizeOf(type) != 0
        || (element.isRecord && element.size != lanes * sizeOf(type)))
        return {};
    std::string index = lanes == 1 ? "i" : format("i * {} + lane", element.size / sizeOf(type));
    if (step != 1)
        index =
            format("{} * {}", literalOfNumber(given.valueAt(1, type), type), lanes == 1 ? index : "(" + index + ")");
    return start == "0" ? index : format("{} + {}", start, index);
}

std::string valueFor(const SimFile::Argument &given, const ArgumentInfo &argument)
{
    if (argument.isImage() || argument.isSampler())
        fail(Status::BadInput, "a .sim file has no way to give {}",
             argument.isImage() ? i18n("an image") : i18n("a sampler"));
    if (given.form >= SimForm::NoInit && !argument.isBuffer())
        fail(Status::BadInput, "only a global or constant buffer can be noinit or null");
    if (given.form == SimForm::Null || (given.size == 0 && argument.isBuffer()))
        return "null";

    const auto declared = argument.element();
    if (!given.type && declared && declared->isRecord && given.form != SimForm::NoInit
        && argument.space != AddressSpace::Local)
        fail(Status::BadInput, "the header must name the type of the values, since the kernel takes {}",
             declared->name);
    const ScalarType type = given.type.value_or(declared ? declared->lanes[0].type : ScalarType::UChar);
    const bool isOwnType = declared && (given.size % declared->size == 0 || !argument.hasNamedType());
    const ElementType element = isOwnType ? *declared : ElementType::of(type);
    const std::string front = isOwnType ? "" : element.name;
    const std::uint64_t count = argument.isPointer() ? given.size / element.size : 1;
    // A vector of three may be given without its padding.
    const std::uint64_t padding =
        element.name.ends_with('3') && !argument.isPointer() ? sizeOf(element.lanes[0].type) : 0;
    if (count == 0 || (given.size != count * element.size && given.size + padding != element.size))
        fail(Status::BadInput, "size={} is not a whole number of {}, which has {}", given.size, element.name,
             formatCount(element.size, "byte"));

    const std::string shape = argument.isPointer() ? format("{}[{}] ", front, count) : front + " ";
    if (argument.space == AddressSpace::Local && !given.values.empty())
        fail(Status::BadInput, "local memory takes only a size");
    if (argument.space == AddressSpace::Local || given.form == SimForm::NoInit)
        return std::string(trimmed(shape + (given.form == SimForm::NoInit ? "noinit" : "")));

    given.checkCount(type);
    if (const std::string formula = argument.isPointer() ? formulaFor(given, type, element) : ""; !formula.empty())
        return shape + formula;
    if (argument.isPointer() && given.form == SimForm::Fill
        && given.bytes(type, sizeOf(type)) == std::vector<std::byte>(sizeOf(type)))
        return std::string(trimmed(shape));
    if (given.size > mostListed)
        fail(Status::BadInput, "these values have no formula, and {} are too many to list",
             formatBytes(double(given.size)));
    std::vector<std::byte> bytes = given.bytes(type, given.size);
    bytes.resize(count * element.size);
    return std::string(trimmed(shape + listOfValues({element, {count}, std::make_shared<Bytes>(bytes)})));
}

} // namespace

std::shared_ptr<const UnnamedArguments> argumentsOf(const std::shared_ptr<const SimFile> &sim)
{
    const auto add = [sim](const KernelInfo &kernel, std::size_t index, Setup &setup) {
        const SimFile::Argument &given = sim->arguments[index];
        const ArgumentInfo &argument = kernel.arguments[index];
        const bool isOverridden = setup.givesValue(argument.name);
        ArgumentValue &value = setup.arguments[argument.name];
        if (!isOverridden)
            value.value = within(i18n("{}:{}: argument '{}'", sim->name, given.line, argument.name),
                                 [&] { return valueFor(given, argument); });
        if (given.access != Access::None)
            value.access = given.access == Access::Read ? "read_only" : "write_only";
    };
    UnnamedArguments unnamed{sim->name, sim->kernel};
    for (const SimFile::Argument &given : sim->arguments)
        unnamed.arguments.push_back({add, given.isDumped});
    return std::make_shared<const UnnamedArguments>(std::move(unnamed));
}

bool isSimPath(const std::filesystem::path &path)
{
    return lowercase(path.extension().string()) == ".sim";
}

Project openSim(const std::filesystem::path &path)
{
    const auto sim = std::make_shared<const SimFile>(SimFile::parse(TextFile::read(path, maxSimBytes).text, path));
    // Oclgrind looks in the current folder, which is mostly the file's own.
    std::error_code error;
    Project project{.sourcePath = path.parent_path() / sim->source, .unnamed = argumentsOf(sim)};
    if (!std::filesystem::exists(project.sourcePath, error) && std::filesystem::exists(sim->source, error))
        project.sourcePath = std::filesystem::absolute(sim->source);
    project.source = within(i18n("the source that {} names", path.filename().string()),
                            [&] { return TextFile::read(project.sourcePath, maxSourceBytes); });

    std::ptrdiff_t dimensions = 3;
    while (dimensions > 1 && sim->global.at(dimensions - 1) == 1 && sim->local.at(dimensions - 1) == 1
           && !mentions(project.source.text, "get_work_dim"))
        --dimensions;
    const auto listOfSizes = [&](const auto &sizes) {
        return join(textsOf({sizes.begin(), sizes.begin() + dimensions}), ", ");
    };
    project.setup.kernel = sim->kernel;
    project.setup.options = sim->options;
    project.setup.setLaunch({listOfSizes(sim->global), listOfSizes(sim->local)});
    return project;
}

} // namespace kernelpad
