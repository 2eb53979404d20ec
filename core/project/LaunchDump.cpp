#include "core/project/LaunchDump.h"

#include "core/base/Files.h"
#include "core/languages/Expansion.h"
#include "core/notation/Value.h"
#include "core/project/SetupPaths.h"
#include "core/project/UnnamedArguments.h"

#include <charconv>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr auto kernelNameFile = "kernelName.txt";
constexpr std::uint64_t longestNote = 1 << 16;
/// More than any device takes.
constexpr std::uint64_t mostDumpedArguments = 4096;

struct DumpedArgument
{
    std::optional<std::string> bytes; ///< A value, or the handle of a buffer, an image or a sampler.
    std::optional<std::uint64_t> localBytes;
    std::string sampler;
    std::vector<std::uint64_t> image; ///< Width, height, depth, three sizes in bytes, channel type, order and kind.
    bool hasOffset = false;           ///< It points into the middle of shared virtual memory.
    fs::path before;
    fs::path after;
};

std::vector<std::uint64_t> numbersIn(std::string_view text, const fs::path &file)
{
    std::vector<std::uint64_t> numbers;
    for (const std::string &word : splitWords(text)) {
        const char *end = word.data() + word.size();
        if (const auto [stop, error] = std::from_chars(word.data(), end, numbers.emplace_back());
            stop != end || error != std::errc())
            fail(Status::BadInput, "{}: '{}' is not a whole number", file.string(), shortened(word));
    }
    return numbers;
}

std::string noteIn(const fs::path &file)
{
    return std::string(trimmed(TextFile::read(file, longestNote).text));
}

class DumpReader
{
public:
    explicit DumpReader(fs::path folder)
        : m_folder(std::move(folder))
    {
        std::error_code error;
        for (const auto &entry : fs::directory_iterator(m_folder, error))
            readNote(entry.path());
        for (const auto &[name, contents] :
             {std::pair{"Pre", &DumpedArgument::before}, {"Post", &DumpedArgument::after}}) {
            for (const auto &entry : fs::directory_iterator(m_folder / name, error)) {
                const std::string file = entry.path().filename();
                const std::size_t at = std::min(file.rfind("_Arg_"), file.size());
                if (DumpedArgument *argument = argumentIn(file.substr(at), "_Arg_"))
                    argument->*contents = fs::path(name) / file;
            }
        }
    }

    std::size_t count() const { return m_arguments.size(); }

    void addTo(const KernelInfo &kernel, std::size_t index, Setup &setup) const
    {
        const ArgumentInfo &info = kernel.arguments[index];
        const DumpedArgument &dumped = m_arguments[index];
        if (setup.givesValue(info.name))
            return;
        try {
            setup.arguments[info.name] = valueOf(kernel, index);
        } catch (const Error &error) {
            throw error.aboutArgument(info.name);
        }
        // An alias has no files of its own if Kernelpad's layer has saved it.
        const DumpedArgument &owner = m_arguments[ownerOf(index)];
        if (info.holdsData() && info.isWritable() && !dumped.localBytes && !owner.after.empty()
            && !setup.expectations.find(info.name))
            setup.expectations[info.name].value = contentsOf(info, owner, owner.after).text();
    }

private:
    DumpedArgument *argumentIn(std::string_view name, std::string_view prefix)
    {
        std::uint64_t index = 0;
        if (!name.starts_with(prefix)
            || std::from_chars(name.data() + prefix.size(), name.data() + name.size(), index).ec != std::errc()
            || index >= mostDumpedArguments)
            return nullptr;
        m_arguments.resize(std::max<std::size_t>(m_arguments.size(), index + 1));
        return &m_arguments[index];
    }

    void readNote(const fs::path &file)
    {
        const std::string name = file.filename();
        const auto number = [&] {
            const std::vector<std::uint64_t> numbers = numbersIn(noteIn(file), file);
            if (numbers.size() != 1)
                fail(Status::BadInput, "{} must hold one number", file.string());
            return numbers[0];
        };
        if (DumpedArgument *value = argumentIn(name, "Argument"))
            value->bytes = readFile(file, longestNote);
        else if (DumpedArgument *local = argumentIn(name, "Local"))
            local->localBytes = number();
        else if (DumpedArgument *sampler = argumentIn(name, "Sampler"))
            sampler->sampler = noteIn(file);
        else if (DumpedArgument *image = argumentIn(name, "Image_MetaData_"))
            image->image = numbersIn(noteIn(file), file);
        else if (DumpedArgument *shared = argumentIn(name, "SVM_Arg_Offset_"))
            shared->hasOffset = number() != 0;
    }

    /// The first argument that was given the same buffer or image.
    std::size_t ownerOf(std::size_t index) const
    {
        const auto owner = std::ranges::find_if(m_arguments, [&](const DumpedArgument &other) {
            return other.bytes && other.bytes == m_arguments[index].bytes && !other.before.empty();
        });
        return owner == m_arguments.end() ? index : owner - m_arguments.begin();
    }

    static ElementType elementOf(const ArgumentInfo &info)
    {
        return info.element().value_or(ElementType::of(ScalarType::UChar));
    }

    BufferValue contentsOf(const ArgumentInfo &info, const DumpedArgument &dumped, const fs::path &file) const
    {
        BufferValue value{.form = BufferValue::Form::File, .body = file};
        if (info.isImage()) {
            for (std::size_t dimension = info.imageDimensions(); dimension-- > 0;)
                value.shape.push_back(std::to_string(dumped.image.at(dimension)));
            return value;
        }
        value.type = info.element() ? std::nullopt : std::optional(elementOf(info));
        value.shape = {std::to_string(InputFile(m_folder / file).size() / elementOf(info).size)};
        return value;
    }

    static std::string samplerOf(const std::string &properties)
    {
        using enum Sampler::Addressing;
        return Sampler{contains(properties, "TRUE"),
                       contains(properties, "CLAMP_TO_EDGE") ? ClampToEdge
                       : contains(properties, "CLAMP")       ? Clamp
                       : contains(properties, "MIRRORED")    ? MirroredRepeat
                       : contains(properties, "REPEAT")      ? Repeat
                                                             : None,
                       contains(properties, "LINEAR")}
            .text();
    }

    static std::string plainValueOf(const ArgumentInfo &info, const DumpedArgument &dumped)
    {
        const std::optional<ElementType> element = info.element();
        if (!element || !dumped.bytes || dumped.bytes->size() != element->size)
            fail(Status::BadInput, "the saved value is no {}", info.typeName);
        return listOfValues({*element, {1}, std::make_shared<Bytes>(std::as_bytes(std::span(*dumped.bytes)))});
    }

    ArgumentValue valueOf(const KernelInfo &kernel, std::size_t index) const
    {
        constexpr std::size_t imageNumbers = 9;
        const ArgumentInfo &info = kernel.arguments[index];
        const DumpedArgument &dumped = m_arguments[index];
        if (!info.unsupportedKind().empty())
            fail(Status::BadInput, "{} are not supported", info.unsupportedKind());
        if (info.isSampler() && !dumped.sampler.empty())
            return {samplerOf(dumped.sampler)};
        if (info.isValue())
            return {plainValueOf(info, dumped)};
        if (info.space == AddressSpace::Local && dumped.localBytes) {
            const ElementType element = elementOf(info);
            return {format("{}[{}]", info.element() ? "" : element.name,
                           (*dumped.localBytes + element.size - 1) / element.size)};
        }
        if (dumped.hasOffset)
            fail(Status::BadInput, "it points into the middle of shared virtual memory");
        if (const std::size_t owner = ownerOf(index); owner != index)
            return {"&" + kernel.arguments[owner].name};
        const bool isZero = dumped.bytes && dumped.bytes->find_first_not_of('\0') == std::string::npos;
        if (info.isBuffer() && (dumped.localBytes || isZero))
            return {"null"};
        if (dumped.before.empty() || (info.isImage() && dumped.image.size() < imageNumbers))
            fail(Status::BadInput, "its contents were not saved");
        ArgumentValue value{contentsOf(info, dumped, dumped.before).text()};
        if (info.isImage())
            value.format =
                ImageFormat{static_cast<std::uint32_t>(dumped.image[7]), static_cast<std::uint32_t>(dumped.image[6])}
                    .text();
        return value;
    }

    fs::path m_folder;
    std::vector<DumpedArgument> m_arguments;
};

LaunchText launchIn(const fs::path &file)
{
    const std::string text = noteIn(file);
    const std::vector<std::string_view> lines = splitLines(text);
    if (lines.size() != 3)
        fail(Status::BadInput, "{} must have three lines: the global size, the local size and the offset",
             file.string());
    const auto sizes = [&](std::size_t line, const char *ifZero) {
        const std::vector<std::uint64_t> numbers = numbersIn(lines[line], file);
        return std::ranges::count(numbers, 0) == std::ssize(numbers) ? ifZero : join(textsOf(numbers), ", ");
    };
    return {sizes(0, "0"), sizes(1, "auto"), sizes(2, "")};
}

} // namespace

bool isLaunchDump(const fs::path &path)
{
    std::error_code error;
    return path.filename() == kernelNameFile || fs::exists(path / kernelNameFile, error);
}

Project openLaunchDump(const fs::path &path)
{
    const fs::path folder = canonicalPath(path.filename() == kernelNameFile ? path.parent_path() : path);
    Project project{.sourcePath = folder / "kernel.cl"};
    std::error_code error;
    if (!fs::exists(project.sourcePath, error))
        fail(Status::BadInput, "{} has no kernel.cl, since the program was built from a binary and not from source",
             folder.string());
    project.source = TextFile::read(project.sourcePath, maxSourceBytes);
    Setup &setup = project.setup;
    setup.kernel = noteIn(folder / kernelNameFile);
    // PoCL 3 renames a kernel that is named like a built-in function.
    if (constexpr std::string_view prefix = "_cl_";
        setup.kernel.starts_with(prefix) && !mentions(project.source.text, setup.kernel))
        setup.kernel.erase(0, prefix.size());
    if (const fs::path file = folder / "buildOptions.txt"; fs::exists(file, error)) {
        const std::string options = noteIn(file); // It has a line for each device.
        setup.options = options.substr(0, options.find_first_of("\r\n"));
    }
    spellOutOptions(setup);
    setup.setLaunch(launchIn(folder / "worksizes.txt"));

    const auto reader = std::make_shared<const DumpReader>(folder);
    UnnamedArguments unnamed{folder / kernelNameFile, setup.kernel};
    unnamed.arguments.assign(reader->count(), {std::bind_front(&DumpReader::addTo, reader)});
    project.unnamed = std::make_shared<const UnnamedArguments>(std::move(unnamed));
    return project;
}

} // namespace kernelpad
