#include "core/features/export/HostFunction.h"
#include "core/features/export/HostTypes.h"
#include "core/languages/cuda/NvidiaSource.h"

namespace kernelpad {
namespace {

constexpr std::string_view pythonFunctionHelpers = R"(

def ceil_div(a, b):
    return -(-a // b)


def round_up(a, b):
    return ceil_div(a, b) * b


def _converted(name, values, dtype):
    """Floating-point numbers are rounded, but an integer must keep its value."""
    array = np.ascontiguousarray(values, dtype)
    if dtype.kind in "iu" and not np.array_equal(array, np.atleast_1d(values)):
        raise ValueError(f"{name} has a value that does not fit {dtype}")
    return array


def _array(name, array, dtype, is_written):
    """An input is converted if it has to be. An output is written in place, so it must suit as it is."""
    dtype = np.dtype(dtype)
    if dtype.shape and np.ndim(array) > 1 and np.shape(array)[-1] % dtype.shape[0]:
        raise ValueError(f"each vector of {name} takes {dtype.shape[0]} numbers, which do not fill its rows")
    if not is_written:
        return _converted(name, array, dtype.base)
    if not (isinstance(array, np.ndarray) and array.dtype == dtype.base and array.flags.carray):
        raise TypeError(f"{name} must be a writable, contiguous NumPy array of {dtype.base}")
    return array


def _require_elements(name, count, fewest):
    if count < fewest:
        raise ValueError(f"{name} has {count} elements, and needs {fewest}")


def _value(name, value, dtype):
    """The bytes of a number, a vector or a struct."""
    holder = np.zeros(1, dtype)
    if holder.dtype.names:
        holder[0] = value
    elif holder.ndim > 1:
        holder[0, : len(value)] = _converted(name, value, holder.dtype)
    else:
        holder[:] = _converted(name, value, holder.dtype)
    return np.frombuffer(holder, f"V{holder.nbytes}")
)";

constexpr std::string_view pyOpenClFunctionHelpers = R"(

@functools.cache
def _usual_queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


@functools.cache
def _kernel(context):
    """PoCL puts "_cl_" before the name of a kernel that is named like a built-in function."""
    program = cl.Program(context, _SOURCE).build(_OPTIONS)
    names = program.get_info(cl.program_info.KERNEL_NAMES).split(";")
    return cl.Kernel(program, "_cl_" + _NAME if "_cl_" + _NAME in names else _NAME)


def _upload(queue, array):
    return cl.Buffer(queue.context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
)";

constexpr std::string_view cuPyFunctionHelpers = R"(

@functools.cache
def _module():
    return cp.RawModule(code=_SOURCE, options=_OPTIONS, name_expressions=[_NAME])


def _bytes(array):
    return array.reshape(-1).view(np.uint8)


def _variable(name, array, size):
    """Sets a __device__ or __constant__ variable, and returns its memory."""
    memory = cp.ndarray(size, np.uint8, _module().get_global(name))
    memory.set(_bytes(array)[:size])
    return memory
)";

class PythonFunctionWriter : private PythonTypes
{
public:
    explicit PythonFunctionWriter(const HostFunction &function)
        : m_function(function)
        , m_isCuda(function.program.isCuda)
    {}

    std::string text() const
    {
        std::string text =
            format("import functools\n\n{}\n{}",
                   m_isCuda ? "import cupy as cp\nimport numpy as np\n" : "import numpy as np\nimport pyopencl as cl\n",
                   constants());
        for (const auto &[key, type] : m_function.program.types)
            text += type.id.empty() ? "" : declarationOf(type);
        text.append(pythonFunctionHelpers).append(m_isCuda ? cuPyFunctionHelpers : pyOpenClFunctionHelpers);

        std::vector<std::string> parameters;
        for (const HostFunction::Argument &argument : m_function.arguments)
            parameters.insert(parameters.end(), argument.type ? 1 : 0, argument.id);
        std::ranges::transform(m_function.sizes, std::back_inserter(parameters), &HostFunction::Size::id);
        parameters.insert(parameters.end(), m_isCuda ? 0 : 1, "queue=None");
        return text + format("\n\ndef {}({}):\n", m_function.id, join(parameters, ", "))
               + indented(format("\"\"\"{}\"\"\"\n{}{}", join(m_function.description(), "\n"), checks(),
                                 m_isCuda ? cudaBody() : openClBody()));
    }

private:
    static std::string tupleOf(const std::vector<std::string> &items)
    {
        return items.empty() ? "None" : format("({}{})", join(items, ", "), items.size() == 1 ? "," : "");
    }

    std::string constants() const
    {
        const ProgramSource &source = m_function.source;
        std::string options = format("[{}]", source.options.empty() ? "" : literalOf(source.options));
        if (m_isCuda) {
            std::vector<std::string> flags{"\"-default-device\""};
            flags.insert(flags.end(), contains(source.options, "-std=") ? 0 : 1, "\"--std=c++20\"");
            std::ranges::transform(nvidiaFlagsOf(source.options), std::back_inserter(flags), literalOf);
            options = tupleOf(flags);
        }
        std::string text = format("_NAME = {}\n_OPTIONS = {}\n_SOURCE = \"\\n\".join([\n",
                                  literalOf(m_isCuda ? addressOf(m_function.kernel) : m_function.kernel), options);
        const std::string code = validUtf8(m_isCuda ? sourceForCuPy(source.text, source.options) : source.text);
        for (const std::string_view line : splitLines(code))
            text += format("    {},\n", literalOf(line));
        return text + "])\n";
    }

    /// All arrays are converted first, since one's size may follow from another's.
    std::string checks() const
    {
        std::string conversions;
        std::string lengths;
        for (const HostFunction::Argument &argument : m_function.arguments) {
            if (!argument.isArray())
                continue;
            conversions += format("{0} = _array(\"{0}\", {0}, {1}, {2})\n", argument.id, nameOf(*argument.type),
                                  argument.isWritten ? "True" : "False");
            if (!argument.size.empty())
                lengths += format("_require_elements(\"{0}\", {0}.nbytes // {1}, {2})\n", argument.id,
                                  argument.type->element.size, argument.size);
        }
        return conversions + lengths;
    }

    static std::string valueOf(const HostFunction::Argument &argument, const char *null)
    {
        switch (argument.planned->binding) {
        case Binding::Value: return format("_value(\"{0}\", {0}, {1})", argument.id, nameOf(*argument.type));
        case Binding::Local: return format("cl.LocalMemory({})", argument.size);
        case Binding::Null: return null;
        default: return "_on_" + argument.id;
        }
    }

    std::string openClBody() const
    {
        std::string text = "queue = queue or _usual_queue()\n";
        std::string values;
        std::string end;
        for (const HostFunction::Argument &argument : m_function.arguments) {
            text += argument.isArray() ? format("_on_{0} = _upload(queue, {0})\n", argument.id) : "";
            end += argument.isWritten ? format("cl.enqueue_copy(queue, {0}, _on_{0})\n", argument.id) : "";
            values += format("    {},\n", valueOf(argument, "None"));
        }
        return format("{}_kernel(queue.context)(\n    queue, {}, {},\n{}    global_offset={},\n).wait()\n{}", text,
                      tupleOf(m_function.global), tupleOf(m_function.local), values, tupleOf(m_function.offset), end);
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
            } else if (info.declared != Declared::AsVariable) {
                text += argument.isArray() ? format("_on_{0} = cp.asarray(_bytes({0}))\n", argument.id) : "";
                values += format("    {},\n", valueOf(argument, "np.uint64(0)"));
            } else if (isName(info.symbol)) {
                text +=
                    format("_on_{0} = _variable(\"{1}\", {0}, {2})\n", argument.id, info.symbol, info.variableBytes);
            } else {
                fail(Status::Refused, "CuPy cannot find {}, since it is in a namespace; export C++ instead",
                     info.symbol);
            }
            end += argument.isWritten ? format("_bytes({0})[: _on_{0}.size] = _on_{0}.get()\n", argument.id) : "";
        }
        return format("{0}_kernel = _module().get_function(_NAME)\n_kernel.max_dynamic_shared_size_bytes = {1}\n"
                      "_kernel({2}, {3}, (\n{4}), shared_mem={1})\ncp.cuda.get_current_stream().synchronize()\n{5}",
                      text, shared, tupleOf(m_function.global), tupleOf(m_function.local), values, end);
    }

    const HostFunction &m_function;
    bool m_isCuda;
};

} // namespace

std::string pythonOf(const HostFunction &function)
{
    return PythonFunctionWriter(function).text();
}

} // namespace kernelpad
