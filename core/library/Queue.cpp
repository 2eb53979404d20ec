// Calls, and commands that are only queued.

#include "core/library/State.h"
#include "core/model/RangeRules.h"
#include "core/runtimes/ArgumentChecks.h"
#include "core/runtimes/opencl/Launching.h"

#include <algorithm>
#include <bit>

namespace kernelpad::compute {
namespace detail {
namespace {

using Kind = Argument::Kind;

ScalarType scalarOf(const Type &type)
{
    const int size = std::countr_zero(type.scalarSize);
    return static_cast<ScalarType>(type.kind == 'f' ? int(ScalarType::Half) + size - 1
                                                    : 2 * size + (type.kind == 'u' ? 1 : 0));
}

std::string nameOf(const Type &type)
{
    return type.kind == 0 ? format("a struct of {}", formatCount(type.size, "byte"))
                          : ElementType::of(scalarOf(type), type.width).name;
}

std::string describe(const Argument &given)
{
    switch (given.kind) {
    case Kind::Value: return (given.type.kind == 0 ? "" : "a value of ") + nameOf(given.type);
    case Kind::Host: return format("a {}container of {}", given.isMutable ? "" : "const ", nameOf(given.type));
    case Kind::Memory:
        return given.type.size == 0 ? "an OpenCL memory object or null"
                                    : format("{} array of {}", given.isMutable ? "an" : "a const", nameOf(given.type));
    case Kind::Local: return "local memory of " + nameOf(given.type);
    case Kind::Sampler: break;
    }
    return "a sampler";
}

/// cl_half is an unsigned short. A struct may stand for a vector of its size.
bool isOf(const ElementType &wanted, const Type &given)
{
    if (wanted.size == 0 || given.size == 0)
        return true;
    if (wanted.isRecord)
        return wanted.size == given.size;
    if (given.kind == 0)
        return wanted.lanes.size() > 1 && wanted.size == given.size;
    const ScalarType scalar = wanted.lanes[0].type;
    return scalarOf(given) == (scalar == ScalarType::Half ? ScalarType::UShort : scalar);
}

/// Throws unless the elements that C++ gives are the kernel's, field for field, and whole.
void checkLayout(const KernelState &kernel, cl_uint index, const Argument &given)
{
    const KernelType &wanted = kernel.elements[index];
    if (wanted.size == 0 || given.type.size == 0)
        return;
    if (given.type.kind == 0 && !given.type.sample && !given.type.isPromised)
        refuseArgument(
            kernel.info, index,
            format("{}, whose fields cannot be compared with the kernel's: use a plain struct of at most {}, "
                   "or specialise hasKernelLayout for it",
                   describe(given), formatBytes(largestSample)));
    if ((wanted.isRecord || given.type.kind == 0) && given.type.sample && wanted.sample.size() == given.type.size) {
        const auto *own = static_cast<const unsigned char *>(given.type.sample);
        for (std::size_t at = 0; at < wanted.sample.size(); ++at) {
            if (wanted.sample[at] != 0 && wanted.sample[at] != own[at])
                refuseArgument(kernel.info, index,
                               format("{}, whose fields differ from the kernel's at byte {}", describe(given), at));
        }
    }
    if (given.kind == Kind::Value || wanted.size == given.type.size)
        return;
    if (wanted.lanes.size() == 3)
        refuseArgument(
            kernel.info, index,
            format("{}: a {} takes the room of four, so use cl_{}", describe(given), wanted.name, wanted.name));
    if (given.count * given.type.size % wanted.size != 0)
        refuseArgument(kernel.info, index,
                       format("{} of {}, which make no whole number of {}", formatCount(given.count, "element"),
                              nameOf(given.type), wanted.name));
}

void setValue(KernelState &kernel, cl_uint index, const Argument &given)
{
    const ElementType &wanted = kernel.elements[index];
    if (wanted.size == 0 || (wanted.size == given.type.size && isOf(wanted, given.type))) {
        if (::clSetKernelArg(kernel.native(), index, given.type.size, given.data) != CL_SUCCESS)
            refuseArgument(kernel.info, index, describe(given));
        return;
    }
    // A number becomes the kernel's if it fits, and a real never becomes an integer.
    if (wanted.lanes.size() != 1 || given.type.kind == 0 || given.type.width > 1
        || (given.type.kind == 'f' && !isFloating(wanted.lanes[0].type)))
        refuseArgument(kernel.info, index, describe(given));
    std::array<std::byte, sizeof(double)> bytes{};
    try {
        store(wanted.lanes[0].type, kernelpad::load(scalarOf(given.type), static_cast<const std::byte *>(given.data)),
              bytes.data());
    } catch (const kernelpad::Error &error) {
        throw error.within(describeArgument(kernel.info, index));
    }
    kernel.native.setArg(index, wanted.size, bytes.data());
}

/// Drivers do not all refuse such a buffer, and some crash on it.
bool isOfAnotherContext(const Device &device, const Argument &given)
{
    cl_mem memory = given.kind == Kind::Memory && given.data ? *static_cast<const cl_mem *>(given.data) : nullptr;
    cl_context context = nullptr;
    return memory && ::clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, nullptr) == CL_SUCCESS
           && context != device.context()();
}

/// Sets all but containers, and returns the bytes of local memory.
std::size_t setArguments(KernelState &kernel, std::span<const Argument> arguments)
{
    checkArgumentCount(kernel.info, arguments.size());
    std::size_t localBytes = 0;
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const Argument &given = arguments[index];
        const ArgumentInfo &info = kernel.info.arguments[index];
        const bool isNative = given.kind == Kind::Memory && given.type.size == 0;
        const bool suits = given.kind == Kind::Value ? !info.isPointer() && info.access == Access::None
                                                           && (kernel.elements[index].size > 0 || !info.isSampler())
                           : given.kind == Kind::Sampler ? info.isSampler()
                           : given.kind == Kind::Local   ? info.space == AddressSpace::Local
                           : info.isBuffer()             ? given.isMutable || !kernel.isWritable[index]
                                                         : isNative && given.data && info.access != Access::None;
        if (!suits || (given.kind != Kind::Value && !isOf(kernel.elements[index], given.type)))
            refuseArgument(kernel.info, index, describe(given));
        checkLayout(kernel, index, given);
        if (isOfAnotherContext(kernel.device, given))
            refuseArgument(kernel.info, index, "memory of another context; make it with the program's Device");
        if (given.kind == Kind::Value) {
            setValue(kernel, index, given);
        } else if (given.kind == Kind::Local) {
            localBytes += given.count * given.type.size;
            kernel.native.setArg(index, cl::Local(given.count * given.type.size));
        } else if (given.kind != Kind::Host) {
            kernel.native.setArg(index, sizeof(cl_mem), given.data);
        }
    }
    return localBytes;
}

/// False if the range is empty.
bool adoptRange(KernelState &kernel, const Range &range, std::size_t localBytes)
{
    if (std::ranges::count(range.global, 0) > 0)
        return false;
    const kernelpad::Range &last = kernel.range;
    if (std::tie(range.global, range.local, range.offset, localBytes)
            == std::tie(last.global, last.local, last.offset, kernel.localBytes)
        && !last.global.empty())
        return true;
    kernelpad::Range next{range.global, range.local, range.offset};
    RangeFacts facts{kernel.info, next, kernel.device.state().device.info()};
    if (localBytes > 0)
        facts.localArguments.emplace_back("the arguments", double(localBytes));
    if (const RangeProblem problem = checkRange(facts); !problem.message.empty())
        fail(Status::Refused, "{}: {}", kernel.info.name, problem.message);
    kernel.range = std::move(next);
    kernel.localBytes = localBytes;
    return true;
}

Range inferredRange(const KernelState &kernel, std::span<const Argument> arguments)
{
    struct Length
    {
        bool isWritable = false;
        std::uint64_t count = 0;
        std::string_view name;
    };
    std::optional<Length> chosen; // What may be written comes first.
    Length longest;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Argument &given = arguments[index];
        const ArgumentInfo &info = kernel.info.arguments[index];
        if (!info.isBuffer() || given.type.size == 0)
            continue;
        const std::size_t size = kernel.elements[index].size > 0 ? kernel.elements[index].size : given.type.size;
        const Length length{kernel.isWritable[index], given.count * given.type.size / size, info.name};
        if (!chosen || std::pair(length.isWritable, length.count) > std::pair(chosen->isWritable, chosen->count))
            chosen = length;
        longest = length.count > longest.count ? length : longest;
    }
    if (!chosen)
        fail(Status::BadInput, "{} has no container or array to take its global size from; give run() a range",
             kernel.info.name);
    // A histogram takes a work-item for each input, and a product with a matrix one for each output.
    if (longest.count > chosen->count && chosen->count > 0)
        fail(Status::BadInput,
             "{} could take its global size from the {} of '{}' or the {} of '{}'; give run() a range",
             kernel.info.name, formatCount(chosen->count, "element"), chosen->name, formatCount(longest.count),
             longest.name);
    const std::vector<std::uint64_t> &required = kernel.info.requiredGroupSize;
    return {{chosen->count}, required.empty() ? required : std::vector{required[0]}};
}

/// The containers of one call, while the device has them. One that is given twice is one buffer.
class Loans
{
public:
    Loans(KernelState &kernel, std::span<const Argument> arguments)
        : m_device(kernel.device)
    {
        for (cl_uint index = 0; index < arguments.size(); ++index) {
            if (const Argument &given = arguments[index]; given.kind == Kind::Host && given.count > 0)
                loanOf(given).isWritten |= kernel.isWritable[index];
        }
        for (Loan &loan : m_loans) {
            if (const cl_mem_flags access = loan.isWritten ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY; !loan.isShared)
                loan.buffer = cl::Buffer(m_device.context(), access | CL_MEM_COPY_HOST_PTR, loan.bytes, loan.data);
        }
        for (cl_uint index = 0; index < arguments.size(); ++index) {
            if (const Argument &given = arguments[index]; given.kind == Kind::Host)
                kernel.native.setArg(index, sizeof(cl_mem), given.count > 0 ? &loanOf(given).buffer() : nullptr);
        }
    }

    void lend()
    {
        for (const Loan &loan : m_loans) {
            if (loan.isShared)
                m_device.queue().enqueueUnmapMemObject(loan.buffer, loan.data);
        }
    }

    /// Waits for the queue. A blocking read is faster than another with a wait behind it.
    void takeBack(bool hasRun) const
    {
        for (const Loan &loan : m_loans) {
            if (loan.isShared)
                m_device.queue().enqueueMapBuffer(loan.buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                  loan.buffer.getInfo<CL_MEM_SIZE>());
        }
        bool hasWaited = false;
        for (const Loan &loan : m_loans) {
            if (!loan.isShared && loan.isWritten && hasRun) {
                m_device.queue().enqueueReadBuffer(loan.buffer, CL_TRUE, 0, loan.bytes, loan.data);
                hasWaited = true;
            }
        }
        if (!hasWaited)
            m_device.queue().finish();
    }

private:
    struct Loan // NOLINT(bugprone-exception-escape): moving a cl::Buffer releases the old one, which can throw
    {
        void *data = nullptr;
        std::size_t bytes = 0;
        cl::Buffer buffer;
        bool isShared = false;
        bool isWritten = false;
    };

    Loan &loanOf(const Argument &given)
    {
        const std::size_t bytes = given.count * given.type.size;
        const auto known = std::ranges::find_if(m_loans, [&](const Loan &other) {
            return other.data == given.data && (other.isShared || other.bytes == bytes);
        });
        if (known != m_loans.end())
            return *known;
        const std::scoped_lock lock(m_device.state().mutex);
        const auto shared = m_device.state().shared.find(given.data);
        const bool isShared = shared != m_device.state().shared.end();
        return m_loans.emplace_back(
            Loan{const_cast<void *>(given.data), bytes, isShared ? shared->second : cl::Buffer(), isShared});
    }

    const Device &m_device;
    std::vector<Loan> m_loans;
};

std::uint64_t timeOf(const cl::Event &event)
{
    return event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
}

} // namespace

std::uint64_t call(KernelState &kernel, const Range *range, std::initializer_list<Argument> arguments)
{
    return guarded([&]() -> std::uint64_t {
        const kernelpad::Device &device = kernel.device.state().device;
        const std::size_t localBytes = setArguments(kernel, arguments);
        if (!(range ? adoptRange(kernel, *range, localBytes)
                    : adoptRange(kernel, inferredRange(kernel, arguments), localBytes)))
            return 0;
        Loans loans(kernel, arguments);
        loans.lend();
        cl::Event event;
        std::uint64_t byHost = hostNanoseconds();
        try {
            enqueueRange(device, device.queue(), kernel.native, kernel.range, &event);
        } catch (...) {
            loans.takeBack(false);
            throw;
        }
        if (device.clock() == Clock::Host) {
            device.queue().finish();
            byHost = hostNanoseconds() - byHost;
        }
        loans.takeBack(true);
        checkStatus(event);
        return device.clock() == Clock::Host ? byHost : timeOf(event);
    });
}

cl::CommandQueue makeQueue(const Device &device)
{
    return guarded([&] { return cl::CommandQueue(device.context(), device.native(), CL_QUEUE_PROFILING_ENABLE); });
}

Event launch(const cl::CommandQueue &queue, KernelState &kernel, const Range &range,
             std::initializer_list<Argument> arguments)
{
    return guarded([&] {
        const std::size_t localBytes = setArguments(kernel, arguments);
        if (const auto *host = std::ranges::find(arguments, Kind::Host, &Argument::kind); host != arguments.end())
            refuseArgument(kernel.info, host - arguments.begin(), "a container in a queue; copy it to an array first");
        cl::Event event;
        if (adoptRange(kernel, range, localBytes))
            enqueueRange(kernel.device.state().device, queue, kernel.native, kernel.range, &event);
        return Event(std::move(event));
    });
}

Event copy(const cl::CommandQueue &queue, const Argument &from, const Argument &to)
{
    return guarded([&] {
        const auto holdsElements = [](const Argument &side) {
            return (side.kind == Kind::Host || side.kind == Kind::Memory) && side.type.size > 0;
        };
        const auto keyOf = [](const Type &type) { return std::tuple(type.kind, type.width, type.size); };
        if (!holdsElements(from) || !holdsElements(to) || (from.kind == Kind::Host && to.kind == Kind::Host)
            || !to.isMutable || keyOf(from.type) != keyOf(to.type))
            fail(Status::BadInput, "a queue cannot copy {} to {}", describe(from), describe(to));
        if (from.count > to.count)
            fail(Status::BadInput, "{} cannot be copied to {}", formatCount(from.count, "element"),
                 formatCount(to.count));
        const auto bufferOf = [](const Argument &side) {
            return cl::Buffer(*static_cast<const cl_mem *>(side.data), true);
        };
        const std::size_t bytes = from.count * from.type.size;
        cl::Event event;
        if (bytes > 0 && from.kind == Kind::Host)
            queue.enqueueWriteBuffer(bufferOf(to), CL_FALSE, 0, bytes, from.data, nullptr, &event);
        else if (bytes > 0 && to.kind == Kind::Host)
            queue.enqueueReadBuffer(bufferOf(from), CL_FALSE, 0, bytes, const_cast<void *>(to.data), nullptr, &event);
        else if (bytes > 0)
            queue.enqueueCopyBuffer(bufferOf(from), bufferOf(to), 0, 0, bytes, nullptr, &event);
        return Event(std::move(event));
    });
}

Event barrier(const cl::CommandQueue &queue, const std::vector<Event> &after)
{
    return guarded([&] {
        std::vector<cl::Event> events;
        for (const Event &other : after) {
            if (!other.isDone()) // That also submits it, without which it might never start.
                events.push_back(other.native());
        }
        cl::Event event;
        if (!events.empty())
            queue.enqueueBarrierWithWaitList(&events);
        queue.enqueueBarrierWithWaitList(nullptr, &event);
        return Event(std::move(event));
    });
}

void submit(const cl::CommandQueue &queue)
{
    guarded([&] { queue.flush(); });
}

void sync(const cl::CommandQueue &queue)
{
    guarded([&] { queue.finish(); });
}

} // namespace detail

// An event without a handle stands for a command that had nothing to do.

bool Event::isDone() const
{
    return !m_native() || detail::guarded([this] {
        if (const cl::CommandQueue queue = m_native.getInfo<CL_EVENT_COMMAND_QUEUE>(); queue())
            queue.flush();
        checkStatus(m_native);
        return m_native.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
    });
}

void Event::wait() const
{
    if (!isDone())
        detail::guarded([this] { m_native.wait(); });
}

std::uint64_t Event::nanoseconds() const
{
    wait();
    return m_native() ? detail::guarded([this] { return detail::timeOf(m_native); }) : 0;
}

std::future<std::uint64_t> Event::future() const
{
    return std::async(std::launch::async, [event = *this] { return event.nanoseconds(); });
}

} // namespace kernelpad::compute
