#include "core/features/export/HostProgram.h"
#include "core/features/export/HostTypes.h"
#include "core/features/export/Phrases.h"
#include "core/languages/cuda/NvidiaSource.h"
#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::string_view pythonLoad = R"(

def load(name, dtype):
    return np.fromfile(FOLDER / name, dtype)
)";

constexpr std::string_view pythonUnwritten = R"(

def with_filler(data, blank, filler):
    """An output that must be written in full starts as filler, in the place of the byte `blank`."""
    raw = data.reshape(-1).view(np.uint8)
    raw[raw == blank] = filler
    return data


def find_unwritten(unwritten, name, got, filler):
    """Notes the numbers that have held the filler after every run."""
    raw = np.ascontiguousarray(got).view(np.uint8).reshape(len(got), -1, got.itemsize)
    unwritten[name] = (raw == filler).all(axis=2) & unwritten.get(name, True)


def check_written(unwritten):
    for name, cells in unwritten.items():
        if cells.any():
            print(name, "is not written at", np.argwhere(cells)[0][0])
    return not any(cells.any() for cells in unwritten.values())
)";

constexpr std::string_view pythonRank = R"(

def rank(numbers):
    """Each float's place among all floats of its size, so that neighbours differ by 1."""
    bits = np.ascontiguousarray(numbers).view(f"u{numbers.itemsize}").astype(np.uint64)
    sign = np.uint64(1 << (8 * numbers.itemsize - 1))
    return np.where(bits & sign, sign - (bits - sign), sign + bits)
)";

constexpr std::string_view pythonCheck = R"(

def check(name, got, expected, rtol=0.0, atol=0.0{}, allowed=None):
    """`allowed` is a file with the error that each number may have, by the scale of the data. A minus means that 0 is
    wrong."""
    if len(got) != len(expected):
        print(name, "has", len(got), "elements, expected", len(expected))
        return False
    right = got == expected
    a, b = got.astype(np.float64), expected.astype(np.float64)
    finite = np.isfinite(a) & np.isfinite(b)
    error = np.abs(np.where(finite, a, 0) - np.where(finite, b, 0))
    if got.dtype.kind == "f":
        right = np.isclose(a, b, rtol, atol, equal_nan=True)
        if allowed:
            limit = load(allowed, np.float64).reshape(a.shape)
            right |= finite & (error <= np.where(a == 0, limit, np.abs(limit)))
)";

constexpr std::string_view pythonUlps =
    R"(        apart = np.maximum(rank(got), rank(expected)) - np.minimum(rank(got), rank(expected))
        right |= finite & (apart <= ulps)
)";

constexpr std::string_view pythonVerdict = R"(    if right.all():
        print(name, "matches")
    else:
        first = tuple(np.argwhere(~right)[0])
        print(f"{name} differs at {first[0]}: {got[first]}, expected {expected[first]}")
    if error.any():
        relative = error / np.where(finite & (b != 0), np.abs(b), np.inf)
        print(f"  largest error {error.max():.3g}, relative {relative.max():.3g}")
    return right.all()
)";

constexpr std::string_view pythonEnd = R"(

if __name__ == "__main__":
    sys.exit(main())
)";

class PythonWriter : private PythonTypes
{
public:
    explicit PythonWriter(const HostProgram &program)
        : m_program(program)
        , m_phrases(program.isCuda ? cudaInPython : openClInPython)
    {}

    std::string text() const
    {
        std::string text = format("\"\"\"{}\n{}", join(m_program.introduction, "\n"), m_phrases.head);
        for (const auto &[key, type] : m_program.types)
            text += type.id.empty() ? "" : declarationOf(type);
        text.append(pythonLoad).append(m_phrases.basics);
        text += m_program.hasImages() ? m_phrases.images : "";
        text += m_program.has(ScriptStep::Kind::Fill) || m_program.has(ScriptStep::Kind::Write) ? m_phrases.fill : "";
        text += m_program.has(ScriptStep::Kind::Resize) ? m_phrases.resize : "";
        text += m_program.hasNoInit() ? pythonUnwritten : "";
        if (const bool hasUlps = m_program.checksUlps(); m_program.checksAny())
            text += format("{}{}{}{}", hasUlps ? pythonRank : "", format(pythonCheck, hasUlps ? ", ulps=0" : ""),
                           hasUlps ? pythonUlps : "", pythonVerdict);
        return text.append(m_phrases.start).append(body()).append(pythonEnd);
    }

private:
    static std::string tupleOf(const std::vector<std::uint64_t> &sizes)
    {
        return sizes.empty() ? "None" : format("({}{})", join(textsOf(sizes), ", "), sizes.size() == 1 ? "," : "");
    }

    static std::string valueOf(const HostProgram::Value &value)
    {
        if (!value.id.empty())
            return value.id;
        std::vector<std::string> numbers = value.numbers;
        numbers.resize(value.type->width(), "0");
        const std::string scalar = scalarOf(value.type->fields[0].type);
        return numbers.size() > 1 ? format("np.array([{}], {})", join(numbers, ", "), scalar)
                                  : format("{}({})", scalar, numbers[0]);
    }

    static std::string definitionOf(const HostProgram::Value &value)
    {
        if (!value.file.empty())
            return format("    {} = load(\"data/{}\", {})\n", value.id, value.file, nameOf(*value.type));
        std::string text = format("    {} = np.zeros(1, {})\n", value.id, value.type->id);
        for (auto number = value.numbers.begin(); const HostProgram::Field &field : value.type->fields) {
            const auto first = std::exchange(number, number + std::ptrdiff_t(field.count));
            text += format("    {}[{}] = {}\n", value.id, literalOf(field.id), join(std::vector(first, number), ", "));
        }
        return text;
    }

    std::string argumentOf(const ScriptStep::Argument &argument, const HostProgram::Value &value) const
    {
        const Sampler &sampler = argument.sampler;
        switch (argument.binding) {
        case Binding::Value: return valueOf(value);
        case Binding::Local: return format("cl.LocalMemory({})", argument.number);
        case Binding::Null: return std::string(m_phrases.nullBuffer);
        case Binding::Sampler:
            return format("cl.Sampler(context, {}, cl.addressing_mode.{}, cl.filter_mode.{})",
                          sampler.isNormalized ? "True" : "False", addressingOf(sampler),
                          sampler.isLinear ? "LINEAR" : "NEAREST");
        default: return m_program.memories.at(argument.number).id;
        }
    }

    std::string gridLaunchOf(const HostProgram::Step &step) const
    {
        const HostProgram::GridLaunch launch =
            m_program.gridLaunchOf(step, std::bind_front(&PythonWriter::argumentOf, this));
        const std::string start = format("launch({}, {}, {}, {}", step.kernel, tupleOf(launch.grid),
                                         tupleOf(step.command.range.local), launch.sharedBytes);
        std::string text = wrapped(start, launch.arguments, std::string_view("launch(").size()) + ")";
        for (const auto &[info, buffer] : launch.variables) {
            if (!isName(info->symbol))
                fail(Status::Refused, "CuPy cannot find {}, since it is in a namespace; export C++ instead",
                     info->symbol);
            const std::string variable = format("variable(module, \"{}\", {})", info->symbol, info->variableBytes);
            text = format("copy({}, {}, {})\n{}", variable, buffer, info->variableBytes, text);
            text += info->isWritable() ? format("\ncopy({}, {}, {})", buffer, variable, info->variableBytes) : "";
        }
        return text;
    }

    std::string lineOf(const HostProgram::Step &step) const
    {
        const ScriptStep &command = step.command;
        if (command.kind == ScriptStep::Kind::Launch && m_program.isCuda)
            return gridLaunchOf(step);
        if (command.kind == ScriptStep::Kind::Launch) {
            std::vector<std::string> arguments;
            std::ranges::transform(command.arguments, step.values, std::back_inserter(arguments),
                                   std::bind_front(&PythonWriter::argumentOf, this));
            if (!command.range.offset.empty())
                arguments.push_back("global_offset=" + tupleOf(command.range.offset));
            const std::string start =
                format("{}(queue, {}, {}", step.kernel, tupleOf(command.range.global), tupleOf(command.range.local));
            return wrapped(start, arguments, step.kernel.size() + 1) + ")";
        }
        const HostProgram::Memory &memory = m_program.memories.at(command.buffer);
        if (command.kind == ScriptStep::Kind::Copy && m_program.isCuda)
            return format("copy({}, {}, {} * {})", memory.id, m_program.memories.at(command.number).id, step.count,
                          memory.type->element.size);
        if (command.kind == ScriptStep::Kind::Copy)
            return format("cl.enqueue_copy(queue, {}, {}, byte_count={} * {})", memory.id,
                          m_program.memories.at(command.number).id, step.count, memory.type->element.size);
        if (command.kind == ScriptStep::Kind::Resize)
            return format("{0} = resized({4}{0}, {1}, {2}, {3})", memory.id, nameOf(*memory.type), command.number,
                          step.count, m_phrases.queue);
        return format("fill({}{}, {}, {}, {})", m_phrases.queue, memory.id, valueOf(step.values[0]),
                      command.kind == ScriptStep::Kind::Write ? command.number : 0, step.count);
    }

    std::string creationOf(const HostProgram::Memory &memory) const
    {
        const std::string type = nameOf(*memory.type);
        std::string data = memory.file.empty() ? format("np.zeros({}, {})", memory.argument->data.count(), type)
                                               : format("load(\"data/{}\", {})", memory.file, type);
        if (memory.argument->noInit)
            data = format("with_filler({}, {}, filler)", data, memory.file.empty() ? "0" : "0xCD");
        const ImageDescription &image = memory.image;
        if (image.shape.empty())
            return format("    {} = upload({}{})\n", memory.id, m_phrases.context, data);
        const auto [order, channels] = constantsOf(image.format);
        return format("    {} = cl.Image(\n        context, cl.mem_flags.{}{},\n        cl.ImageFormat({}{}, "
                      "cl.channel_type.{}),\n        shape={}, {})\n",
                      memory.id,
                      !image.isWritten ? "READ_ONLY"
                      : image.isRead   ? "READ_WRITE"
                                       : "WRITE_ONLY",
                      image.isFromBuffer ? "" : " | cl.mem_flags.COPY_HOST_PTR",
                      isDigit(order[0]) ? "" : "cl.channel_order.", order, channels,
                      tupleOf({image.shape.rbegin(), image.shape.rend()}),
                      image.isFromBuffer ? format("buffer=upload(context, {})", data) : "hostbuf=" + data);
    }

    /// What follows an array to leave only the field.
    static std::string partOf(const HostProgram::Type &type, const HostProgram::Field &field)
    {
        return !type.id.empty()             ? format("[{}]", literalOf(field.id))
               : field.count < type.width() ? format("[:, :{}]", field.count)
                                            : "";
    }

    std::string downloadOf(const HostProgram::Output &output) const
    {
        const HostProgram::Memory &memory = *output.memory;
        const Shape &shape = memory.image.shape;
        std::string text = format("    {} = download{}({}{}, {}{})\n", output.id, shape.empty() ? "" : "_image",
                                  m_phrases.queue, memory.id, nameOf(*memory.type),
                                  shape.empty() ? "" : ", " + tupleOf({shape.rbegin(), shape.rend()}));
        for (const HostProgram::Field &field : memory.type->fields) {
            if (output.mustBeWritten)
                text += format("    find_unwritten(unwritten, {}, {}{}, filler)\n", literalOf(output.nameOf(field)),
                               output.id, partOf(*memory.type, field));
        }
        return text;
    }

    static std::string checkOf(const HostProgram::Output &output)
    {
        if (output.file.empty())
            return format("    print({}, {})\n", literalOf(output.name + " ="), output.id);
        const HostProgram::Type &type = *output.memory->type;
        const Tolerance &tolerance = output.tolerance;
        std::string text = format("    expected = load(\"data/{}\", {})\n", output.file, nameOf(type));
        for (std::size_t index = 0; const HostProgram::Field &field : type.fields) {
            const std::string &file = output.allowanceFiles.at(index++);
            text += format("    ok &= check({0}, {1}{2}, expected{2}{3})\n", literalOf(output.nameOf(field)), output.id,
                           partOf(type, field),
                           !file.empty()            ? format(", allowed=\"data/{}\"", file)
                           : isFloating(field.type) ? format(
                                 ", rtol={}, atol={}{}", tolerance.relative.value_or(0), tolerance.absolute.value_or(0),
                                 tolerance.ulps > 0 ? format(", ulps={}", *tolerance.ulps) : "")
                                                    : "");
        }
        return text;
    }

    std::string buildOfModule() const
    {
        std::vector<std::string> flags{"\"-default-device\""};
        if (!contains(m_program.options, "-std="))
            flags.emplace_back("\"--std=c++20\"");
        std::ranges::transform(nvidiaFlagsOf(m_program.options), std::back_inserter(flags), literalOf);
        std::vector<std::string> names;
        std::string kernels;
        for (const auto &[name, id] : m_program.kernels) {
            names.push_back(literalOf(addressOf(name)));
            kernels += format("    {} = module.get_function({})\n", id, names.back());
        }
        return format("    module = cp.RawModule(code=source, options=({},), name_expressions=[{}])\n{}",
                      join(flags, ", "), join(names, ", "), kernels);
    }

    std::string buildOfProgram() const
    {
        std::string text = format("    program = cl.Program(context, source).build({})\n",
                                  m_program.options.empty() ? "" : format("[{}]", literalOf(m_program.options)));
        text += m_program.files.contains(HostProgram::moduleFile) ? m_phrases.useModule : "";
        for (const auto &[name, id] : m_program.kernels)
            text += format("    {} = make_kernel(program, {})\n", id, literalOf(name));
        return text;
    }

    std::string body() const
    {
        const std::string text = m_program.isCuda ? buildOfModule() : buildOfProgram();
        if (!m_program.hasNoInit())
            return text + '\n' + run();
        return text
               + "\n    # A kernel may write the filler's value by chance, so then it runs again with another.\n"
                 "    unwritten = {}\n    for filler in (0xCD, 0x5A):\n"
               + indented(run());
    }

    std::string run() const
    {
        std::string text;
        for (const auto &[number, memory] : m_program.memories)
            text += creationOf(memory);
        for (const HostProgram::Value &value : m_program.variables)
            text += definitionOf(value);
        text += format("\n    # {}\n", m_phrases.launchNote);
        for (const auto &[rounds, lines] : m_program.loops(std::bind_front(&PythonWriter::lineOf, this))) {
            text += rounds > 1 ? format("    for _ in range({}):\n", rounds) : "";
            const std::string steps = join(lines, "\n");
            for (const std::string_view line : splitLines(steps))
                text += format("{:{}}{}\n", "", rounds > 1 ? 8 : 4, line);
        }
        text += format("    {}\n\n", m_phrases.finish);
        for (const HostProgram::Output &output : m_program.outputs)
            text += downloadOf(output);
        text += m_program.hasNoInit() ? "    if filler == 0xCD and any(cells.any() for cells in unwritten.values()):\n"
                                        "        continue\n    ok = check_written(unwritten)\n"
                                      : "    ok = True\n";
        for (const HostProgram::Output &output : m_program.outputs)
            text += checkOf(output);
        return text + "    return 0 if ok else 1\n";
    }

    const HostProgram &m_program;
    const Phrases &m_phrases;
};

} // namespace

std::string pythonOf(const HostProgram &program)
{
    return PythonWriter(program).text();
}

} // namespace kernelpad
