#include "core/features/export/CppText.h"
#include "core/features/export/HostProgram.h"
#include "core/features/export/HostTypes.h"
#include "core/features/export/Phrases.h"
#include "core/languages/cuda/NvidiaSource.h"

namespace kernelpad {
namespace {

class CppWriter : private CppTypes
{
public:
    explicit CppWriter(const HostProgram &program)
        : CppTypes{program.isCuda}
        , m_program(program)
        , m_phrases(program.isCuda ? cudaInCpp : openClInCpp)
    {}

    std::string text() const
    {
        std::string text;
        for (const std::string &line : m_program.introduction)
            text += format("// {}\n", line);
        text += format("//\n//     {} [part of a device's name]\n{}{}", cppCommand(m_program.isCuda, m_program.options),
                       m_phrases.head, cppIncludes);
        text += m_program.isCuda ? "\n// These are at the end of kernel.cu.\n" : "";
        for (const auto *ids : {&m_program.kernels, &m_program.symbols}) {
            for (const auto &[name, id] : *ids)
                text += m_program.isCuda ? format("extern const void *const {};\n", id) : "";
        }
        for (const auto &[key, type] : m_program.types)
            text += type.id.empty() ? "" : declarationOf(type);
        text.append(cppLoad).append(m_phrases.basics);
        text += m_program.hasImages() ? m_phrases.images : "";
        text += m_program.has(ScriptStep::Kind::Fill) || m_program.has(ScriptStep::Kind::Write) ? m_phrases.fill : "";
        text += m_program.has(ScriptStep::Kind::Resize) ? m_phrases.resize : "";
        text += m_program.checksHalves() ? cppHalf : "";
        text += m_program.hasNoInit() ? cppUnwritten : "";
        if (const bool hasUlps = m_program.checksUlps(); m_program.checksAny())
            text += format("{}{}{}{}{}", cppTolerance, hasUlps ? cppRank : "", cppMatches, hasUlps ? cppUlps : "",
                           cppCheck);
        return text.append(m_phrases.start).append(body()).append(m_phrases.catches).append(cppEnd);
    }

private:
    std::string valueOf(const HostProgram::Value &value) const
    {
        if (!value.id.empty())
            return value.id;
        const std::string_view suffix = value.type->fields[0].type == ScalarType::Float ? "f" : "";
        const std::string numbers = join(value.numbers, format("{}, ", suffix)).append(suffix);
        return value.numbers.size() > 1 ? format("{}{{{{{}}}}}", nameOf(*value.type), numbers)
                                        : format("{}({})", nameOf(*value.type), numbers);
    }

    std::string definitionOf(const HostProgram::Value &value) const
    {
        const HostProgram::Type &type = *value.type;
        if (!value.file.empty())
            return format("    const auto {} = load<{}>(\"data/{}\").at(0);\n", value.id, nameOf(type), value.file);
        std::string text = format("    {} {}{{}};\n", type.id, value.id);
        for (auto number = value.numbers.begin(); const HostProgram::Field &field : type.fields) {
            for (std::size_t index = 0; index < field.count; ++index)
                text += format("    {}.{}{} = {}{};\n", value.id, memberOf(type, field),
                               field.count > 1 ? format("[{}]", index) : "", *number++,
                               field.type == ScalarType::Float ? "f" : "");
        }
        return text;
    }

    std::string argumentOf(const ScriptStep::Argument &argument, const HostProgram::Value &value) const
    {
        const Sampler &sampler = argument.sampler;
        switch (argument.binding) {
        case Binding::Value: return valueOf(value);
        case Binding::Local: return format("cl::Local({})", argument.number);
        case Binding::Null: return std::string(m_phrases.nullBuffer);
        case Binding::Sampler:
            return format("cl::Sampler(context, {}, CL_ADDRESS_{}, CL_FILTER_{})",
                          sampler.isNormalized ? "CL_TRUE" : "CL_FALSE", addressingOf(sampler),
                          sampler.isLinear ? "LINEAR" : "NEAREST");
        default: return m_program.memories.at(argument.number).id;
        }
    }

    std::string gridLaunchOf(const HostProgram::Step &step) const
    {
        const HostProgram::GridLaunch launch =
            m_program.gridLaunchOf(step, std::bind_front(&CppWriter::argumentOf, this));
        const std::string start =
            format("launch({}, {{dim3({}), dim3({}){}}}", step.kernel, join(textsOf(launch.grid), ", "),
                   join(textsOf(step.command.range.local), ", "),
                   launch.sharedBytes > 0 ? format(", {}", launch.sharedBytes) : "");
        std::string text = wrapped(start, launch.arguments, std::string_view("launch(").size()) + ");";
        for (const auto &[info, buffer] : launch.variables) {
            const std::string variable = format("variable({})", m_program.symbols.at(info->symbol));
            text = format("copy({}, {}, {});\n{}", variable, buffer, info->variableBytes, text);
            text += info->isWritable() ? format("\ncopy({}, {}, {});", buffer, variable, info->variableBytes) : "";
        }
        return text;
    }

    std::string lineOf(const HostProgram::Step &step) const
    {
        const ScriptStep &command = step.command;
        if (command.kind == ScriptStep::Kind::Launch && m_program.isCuda)
            return gridLaunchOf(step);
        if (command.kind == ScriptStep::Kind::Launch) {
            const auto sizesOf = [](const std::vector<std::uint64_t> &sizes) {
                return sizes.empty() ? "cl::NullRange" : format("cl::NDRange({})", join(textsOf(sizes), ", "));
            };
            const Range &range = command.range;
            const std::string start =
                format("launch(queue, {}, {{{}{}{}}}", step.kernel, sizesOf(range.global),
                       range.local.empty() && range.offset.empty() ? "" : ", " + sizesOf(range.local),
                       range.offset.empty() ? "" : ", " + sizesOf(range.offset));
            std::vector<std::string> arguments;
            std::ranges::transform(command.arguments, step.values, std::back_inserter(arguments),
                                   std::bind_front(&CppWriter::argumentOf, this));
            return wrapped(start, arguments, std::string_view("launch(").size()) + ");";
        }
        const HostProgram::Memory &memory = m_program.memories.at(command.buffer);
        if (command.kind == ScriptStep::Kind::Copy && m_program.isCuda)
            return format("copy({}, {}, {} * sizeof({}));", memory.id, m_program.memories.at(command.number).id,
                          step.count, nameOf(*memory.type));
        if (command.kind == ScriptStep::Kind::Copy)
            return format("queue.enqueueCopyBuffer({}, {}, 0, 0, {} * sizeof({}));",
                          m_program.memories.at(command.number).id, memory.id, step.count, nameOf(*memory.type));
        if (command.kind == ScriptStep::Kind::Resize)
            return format("resize<{}>({}{}, {}, {});", nameOf(*memory.type), m_phrases.queue, memory.id, command.number,
                          step.count);
        return format("fill({}{}, {}, {}, {});", m_phrases.queue, memory.id, valueOf(step.values[0]),
                      command.kind == ScriptStep::Kind::Write ? command.number : 0, step.count);
    }

    std::string creationOf(const HostProgram::Memory &memory) const
    {
        const std::string type = nameOf(*memory.type);
        std::string data = memory.file.empty() ? format("std::vector<{}>({})", type, memory.argument->data.count())
                                               : format("load<{}>(\"data/{}\")", type, memory.file);
        if (memory.argument->noInit)
            data = format("with_filler({}, {}, filler)", data, memory.file.empty() ? "0" : "0xCD");
        const ImageDescription &image = memory.image;
        if (image.shape.empty())
            return format("    {} {} = upload({}{});\n", m_phrases.buffer, memory.id, m_phrases.context, data);
        const auto [order, channels] = constantsOf(image.format);
        const std::string start =
            format("{}(context, CL_MEM_{}{}, cl::ImageFormat({}{}, CL_{}),\n        {}", memory.id,
                   !image.isWritten ? "READ_ONLY"
                   : image.isRead   ? "READ_WRITE"
                                    : "WRITE_ONLY",
                   image.isFromBuffer ? "" : " | CL_MEM_COPY_HOST_PTR", isDigit(order[0]) ? "" : "CL_", order, channels,
                   join(textsOf({image.shape.rbegin(), image.shape.rend()}), ", "));
        if (image.isFromBuffer)
            return format("    const cl::Image1DBuffer {}, upload(context, {}));\n", start, data);
        return format("    const cl::Image{}D {}, {}{}.data());\n", image.shape.size(), start,
                      image.shape.size() == 3   ? "0, 0, "
                      : image.shape.size() == 2 ? "0, "
                                                : "",
                      data);
    }

    std::string downloadOf(const HostProgram::Output &output) const
    {
        const HostProgram::Memory &memory = *output.memory;
        Shape size(memory.image.shape.rbegin(), memory.image.shape.rend());
        size.resize(3, 1);
        std::string text =
            format("    const auto {} = download<{}>({}{}{});\n", output.id, nameOf(*memory.type), m_phrases.queue,
                   memory.id, memory.image.shape.empty() ? "" : format(", {{{}}}", join(textsOf(size), ", ")));
        for (const HostProgram::Field &field : memory.type->fields) {
            if (output.mustBeWritten)
                text +=
                    format("    has_filler |= find_unwritten(unwritten, {}, {}, filler, {}, {}, {});\n",
                           literalOf(output.nameOf(field)), output.id, sizeOf(field.type), field.offset, field.count);
        }
        return text;
    }

    std::string checkOf(const HostProgram::Output &output) const
    {
        if (output.file.empty())
            return format("    std::cout << {} << {}.size() << \" elements\\n\";\n", literalOf(output.name + " has "),
                          output.id);
        std::string text;
        const Tolerance &tolerance = output.tolerance;
        for (std::size_t index = 0; const HostProgram::Field &field : output.memory->type->fields) {
            const std::string &file = output.allowanceFiles.at(index++);
            text += format("    ok &= check<{}>({}, {}, \"data/{}\", {{{}}}{});\n",
                           field.type == ScalarType::Half ? "Half" : scalarOf(field.type),
                           literalOf(output.nameOf(field)), output.id, output.file,
                           !file.empty() ? format("0, 0, 0, \"data/{}\"", file)
                           : isFloating(field.type)
                               ? format("{}, {}{}", tolerance.relative.value_or(0), tolerance.absolute.value_or(0),
                                        tolerance.ulps > 0 ? format(", {}", *tolerance.ulps) : "")
                               : "",
                           field.offset > 0 || field.count > 1 ? format(", {}, {}", field.offset, field.count) : "");
        }
        return text;
    }

    std::string buildOfKernels() const
    {
        std::string text =
            format("    program.build({});\n", m_program.options.empty() ? "" : literalOf(m_program.options));
        text += m_program.files.contains(HostProgram::moduleFile) ? m_phrases.useModule : "";
        for (const auto &[name, id] : m_program.kernels)
            text += format("    cl::Kernel {} = make_kernel(program, {});\n", id, literalOf(name));
        return text;
    }

    std::string body() const
    {
        const std::string text = m_program.isCuda ? "" : buildOfKernels();
        if (!m_program.hasNoInit())
            return text + '\n' + run();
        return text
               + "\n    // A kernel may write the filler's value by chance, so then it runs again with another.\n"
                 "    Unwritten unwritten;\n    for (const int filler : {0xCD, 0x5A}) {\n"
               + indented(run()) + "    }\n";
    }

    std::string run() const
    {
        const bool hasNoInit = m_program.hasNoInit();
        std::string text;
        for (const auto &[number, memory] : m_program.memories)
            text += creationOf(memory);
        for (const HostProgram::Value &value : m_program.variables)
            text += definitionOf(value);
        text += format("\n    // {}\n", m_phrases.launchNote);
        for (const auto &[rounds, lines] : m_program.loops(std::bind_front(&CppWriter::lineOf, this))) {
            text += rounds > 1 ? format("    for (int round = 0; round < {}; ++round) {{\n", rounds) : "";
            const std::string steps = join(lines, "\n");
            for (const std::string_view line : splitLines(steps))
                text += format("{:{}}{}\n", "", rounds > 1 ? 8 : 4, line);
            text += rounds > 1 ? "    }\n" : "";
        }
        text += format("    {}\n\n{}", m_phrases.finish, hasNoInit ? "    bool has_filler = false;\n" : "");
        for (const HostProgram::Output &output : m_program.outputs)
            text += downloadOf(output);
        text +=
            hasNoInit
                ? "    if (has_filler && filler == 0xCD)\n        continue;\n    bool ok = check_written(unwritten);\n"
                : "    bool ok = true;\n";
        for (const HostProgram::Output &output : m_program.outputs)
            text += checkOf(output);
        return text + "    return ok ? 0 : 1;\n";
    }

    const HostProgram &m_program;
    const Phrases &m_phrases;
};

} // namespace

std::string cppCommand(bool isCuda, std::string_view options)
{
    if (!isCuda)
        return "cmake -B build && cmake --build build && build/main";
    std::string flags = contains(options, "-std=") ? "" : " -std=c++20";
    for (const std::string &flag : nvidiaFlagsOf(options)) {
        if (std::ranges::all_of(flag, [](char c) { return isNamePart(c) || contains("-=+.,", {&c, 1}); }))
            flags += " " + flag;
    }
    return format("nvcc -arch=native --expt-relaxed-constexpr{} kernel.cu main.cu -o main && ./main", flags);
}

std::string cppLinksOf(const HostProgram &program)
{
    std::string text = "\n// main.cu finds the kernels and the variables by these.\n";
    for (const auto &[name, id] : program.kernels)
        text += format("extern const void *const {} = (const void *){};\n", id, addressOf(name));
    for (const auto &[name, id] : program.symbols)
        text += format("extern const void *const {} = (const void *)&{};\n", id, name);
    return text;
}

std::string cppOf(const HostProgram &program)
{
    return CppWriter(program).text();
}

std::string cmakeListsOf(const HostProgram &program)
{
    return format(
        "cmake_minimum_required(VERSION 3.16)\nproject({}_host LANGUAGES CXX)\n\n"
        "# On Debian: sudo apt install ocl-icd-opencl-dev opencl-clhpp-headers\nfind_package(OpenCL REQUIRED)\n\n"
        "add_executable(main main.cpp)\nset_target_properties(main PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)\n"
        "target_link_libraries(main PRIVATE OpenCL::OpenCL)\n",
        program.id);
}

} // namespace kernelpad
