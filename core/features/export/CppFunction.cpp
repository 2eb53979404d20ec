#include "core/features/export/HostFunction.h"
#include "core/features/export/HostTypes.h"
#include "core/languages/cuda/NvidiaSource.h"

namespace kernelpad {
namespace {

constexpr std::string_view cppSizeHelpers = R"(
inline std::int64_t ceil_div(std::int64_t a, std::int64_t b)
{
    return (a + b - 1) / b;
}

inline std::int64_t round_up(std::int64_t a, std::int64_t b)
{
    return ceil_div(a, b) * b;
}

inline void require_elements(const char *name, std::size_t count, std::int64_t fewest)
{
    if (std::int64_t(count) < fewest)
        throw std::length_error(std::string(name) + " has " + std::to_string(count) + " elements, and needs "
                                + std::to_string(fewest));
}
)";

constexpr std::string_view openClFunctionHead = R"(
#ifndef CL_HPP_
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#elif !defined(CL_HPP_ENABLE_EXCEPTIONS)
#error "Define CL_HPP_ENABLE_EXCEPTIONS before you include CL/opencl.hpp."
#endif
)";

constexpr std::string_view openClFunctionHelpers = R"(
// The program is built once for each context.
inline cl::Kernel make_kernel(const cl::Context &context)
{
    static std::mutex mutex;
    static auto &programs = *new std::map<cl_context, cl::Program>; // The driver may be gone when statics end.
    const std::lock_guard<std::mutex> lock(mutex);
    if (programs.count(context()) == 0) {
        cl::Program built(context, source);
        built.build(options);
        programs[context()] = built;
    }
    // PoCL puts "_cl_" before the name of a kernel that is named like a built-in function.
    const cl::Program &program = programs[context()];
    const std::string renamed = std::string("_cl_") + name;
    const std::string names = ";" + program.getInfo<CL_PROGRAM_KERNEL_NAMES>() + ";";
    return cl::Kernel(program, names.find(";" + renamed + ";") != std::string::npos ? renamed.c_str() : name);
}

template<typename T>
cl::Buffer upload(const cl::Context &context, const std::vector<T> &data)
{
    return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, data.size() * sizeof(T),
                      const_cast<T *>(data.data()));
}

template<typename T>
void download(const cl::CommandQueue &queue, const cl::Buffer &buffer, std::vector<T> &data)
{
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, data.size() * sizeof(T), data.data());
}
)";

constexpr std::string_view cudaFunctionHelpers = R"(
inline void require(cudaError_t status)
{
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

using Buffer = std::unique_ptr<void, cudaError_t (*)(void *)>;

template<typename T>
Buffer upload(const std::vector<T> &data)
{
    void *memory = nullptr;
    require(cudaMalloc(&memory, data.size() * sizeof(T)));
    Buffer buffer(memory, cudaFree);
    require(cudaMemcpy(memory, data.data(), data.size() * sizeof(T), cudaMemcpyHostToDevice));
    return buffer;
}

template<typename T>
void download(const Buffer &buffer, std::vector<T> &data)
{
    require(cudaMemcpy(data.data(), buffer.get(), data.size() * sizeof(T), cudaMemcpyDeviceToHost));
}

template<typename... Values>
void launch(const void *kernel, dim3 grid, dim3 block, std::size_t shared, Values... values)
{
    void *addresses[] = {&values..., nullptr};
    require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(shared)));
    require(cudaLaunchKernel(kernel, grid, block, addresses, shared));
    require(cudaDeviceSynchronize());
}
)";

class CppFunctionWriter : private CppTypes
{
public:
    explicit CppFunctionWriter(const HostFunction &function)
        : CppTypes{function.program.isCuda}
        , m_function(function)
        , m_detail(function.id + "_detail")
    {}

    std::string text() const
    {
        std::string text = "#pragma once\n";
        text += isCuda ? "\n" + sourceForNvcc(m_function.source.text, m_function.source.options)
                       : std::string(openClFunctionHead);
        text += "\n";
        for (const std::string &header : splitWords(format("algorithm {} cstdint {} stdexcept string vector",
                                                           isCuda ? "array" : "", isCuda ? "memory" : "map mutex")))
            text += format("#include <{}>\n", header);
        text += format("\nnamespace {} {{\n{}{}{}\n}} // namespace {}\n", m_detail, constants(), cppSizeHelpers,
                       isCuda ? cudaFunctionHelpers : openClFunctionHelpers, m_detail);
        std::string structs;
        for (const auto &[key, type] : m_function.program.types)
            structs += type.id.empty() ? "" : declarationOf(type);
        if (!structs.empty())
            text += format("\nnamespace {0}_types {{\n{1}\n}} // namespace {0}_types\n", m_function.id, structs);
        text += format("\n// {}\ninline void {}(\n    {})\n{{\n", join(m_function.description(), "\n// "),
                       m_function.id, join(parameters(), ",\n    "));
        return text + indented(checks() + (isCuda ? cudaBody() : openClBody())) + "}\n";
    }

private:
    std::string constants() const
    {
        if (isCuda) // Here, no argument's name can hide the kernel's.
            return format("\ninline const void *address()\n{{\n    return (const void *){};\n}}\n",
                          addressOf(m_function.kernel));
        std::string text = format("\nconstexpr auto name = {};\nconstexpr auto options = {};\nconstexpr auto source =",
                                  literalOf(m_function.kernel), literalOf(m_function.source.options));
        for (const std::string_view line : splitLines(m_function.source.text))
            text += format("\n    {}\\n\"", literalOf(line).substr(0, literalOf(line).size() - 1));
        return text + ";\n";
    }

    std::vector<std::string> parameters() const
    {
        std::vector<std::string> list;
        for (const HostFunction::Argument &argument : m_function.arguments) {
            if (!argument.type)
                continue;
            const std::string type =
                (argument.type->id.empty() ? "" : m_function.id + "_types::") + nameOf(*argument.type);
            list.push_back(argument.isArray()
                               ? format("{}std::vector<{}> &{}", argument.isWritten ? "" : "const ", type, argument.id)
                               : format("{} {}", type, argument.id));
        }
        for (const HostFunction::Size &size : m_function.sizes)
            list.push_back("std::int64_t " + size.id);
        if (!isCuda)
            list.emplace_back("const cl::CommandQueue &queue = cl::CommandQueue::getDefault()");
        return list;
    }

    std::string checks() const
    {
        std::string text;
        for (const HostFunction::Argument &argument : m_function.arguments) {
            if (argument.isArray() && !argument.size.empty())
                text +=
                    format("{0}::require_elements(\"{1}\", {1}.size(), {2});\n", m_detail, argument.id, argument.size);
        }
        return text;
    }

    static std::string rangeOf(const std::vector<std::string> &sizes)
    {
        return sizes.empty() ? "cl::NullRange" : format("cl::NDRange({})", join(sizes, ", "));
    }

    std::string openClBody() const
    {
        std::string text = format("const cl::Context _context = queue.getInfo<CL_QUEUE_CONTEXT>();\n"
                                  "cl::Kernel _kernel = {}::make_kernel(_context);\n",
                                  m_detail);
        std::string setting;
        std::string end;
        for (std::size_t index = 0; const HostFunction::Argument &argument : m_function.arguments) {
            const Binding binding = argument.planned->binding;
            if (argument.isArray())
                text += format("const cl::Buffer _on_{0} = {1}::upload(_context, {0});\n", argument.id, m_detail);
            if (argument.isWritten)
                end += format("{0}::download(queue, _on_{1}, {1});\n", m_detail, argument.id);
            setting += format("_kernel.setArg({}, {});\n", index++,
                              binding == Binding::Value   ? argument.id
                              : binding == Binding::Local ? format("cl::Local({})", argument.size)
                              : binding == Binding::Null  ? "cl::Buffer()"
                                                          : "_on_" + argument.id);
        }
        return format("{}{}queue.enqueueNDRangeKernel(_kernel, {},\n    {},\n    {});\nqueue.finish();\n{}", text,
                      setting, rangeOf(m_function.offset), rangeOf(m_function.global), rangeOf(m_function.local), end);
    }

    std::string cudaBody() const
    {
        std::string text;
        std::string values;
        std::string shared = "0";
        std::string end;
        for (const HostFunction::Argument &argument : m_function.arguments) {
            const ArgumentInfo &info = argument.planned->info;
            if (info.declared == Declared::AsSharedArray) {
                shared = argument.size;
            } else if (info.declared == Declared::AsVariable) {
                constexpr auto copy = "{0}::require(cudaMemcpy{1}Symbol({2}, {3}, {4}));\n";
                const std::string symbol = "::" + info.symbol;
                const std::string data = argument.id + ".data()";
                text += format(copy, m_detail, "To", symbol, data, info.variableBytes);
                end += argument.isWritten ? format(copy, m_detail, "From", data, symbol, info.variableBytes) : "";
            } else {
                if (argument.isArray())
                    text += format("const auto _on_{0} = {1}::upload({0});\n", argument.id, m_detail);
                if (argument.isWritten)
                    end += format("{0}::download(_on_{1}, {1});\n", m_detail, argument.id);
                const Binding binding = argument.planned->binding;
                values += binding == Binding::Value  ? ", " + argument.id
                          : binding == Binding::Null ? ", nullptr"
                                                     : format(", _on_{}.get()", argument.id);
            }
        }
        return format("{0}{1}::launch({1}::address(),\n    dim3({2}),\n    dim3({3}), {4}{5});\n{6}", text, m_detail,
                      join(m_function.global, ", "), join(m_function.local, ", "), shared, values, end);
    }

    const HostFunction &m_function;
    std::string m_detail;
};

} // namespace

std::string cppOf(const HostFunction &function)
{
    return CppFunctionWriter(function).text();
}

} // namespace kernelpad
