#include "core/helpers/simulator/BuiltIns.h"

#include "core/base/Text.h"
#include "core/helpers/simulator/Warps.h"

#include <deque>
#include <mutex>

namespace kernelpad::tracer {
namespace {

// As in Hooks.cpp, an explicit instantiation reaches what Oclgrind 21.10 keeps private.
oclgrind::Memory *memoryIn(const oclgrind::WorkItem &item, unsigned space);

template<auto GetMemory>
struct MemoryMember
{
    friend oclgrind::Memory *memoryIn(const oclgrind::WorkItem &item, unsigned space)
    {
        return (item.*GetMemory)(space);
    }
};
template struct MemoryMember<&oclgrind::WorkItem::getMemory>;

struct Replacement
{
    BuiltIn function;
    oclgrind::BuiltinFunction original{nullptr, nullptr};
};

void callReplacement(oclgrind::WorkItem *item, const llvm::CallInst *instruction, const std::string &name,
                     const std::string &overload, oclgrind::TypedValue &result, void *replacement)
{
    const auto &own = *static_cast<const Replacement *>(replacement);
    own.function({*item, *instruction, name, overload, result, own.original});
}

/// With no addressing mode, a linear filter reads the wrong pixels. Inside the image, clamping makes no difference.
void readWithLinearFilter(const BuiltInCall &call)
{
    constexpr std::uint64_t normalized = 0x1;
    constexpr std::uint64_t clampToEdge = 0x2;
    constexpr std::uint64_t linear = 0x20;
    // A sampler is a pointer to a constant.
    static auto &constants = *new llvm::LLVMContext();
    static const std::array clamped{
        llvm::ConstantInt::get(constants, llvm::APInt(32, linear | clampToEdge)),
        llvm::ConstantInt::get(constants, llvm::APInt(32, linear | clampToEdge | normalized))};
    if (call.instruction.arg_size() < 3)
        return call.forward();
    const oclgrind::TypedValue sampler = call.operand(1);
    auto &constant = *reinterpret_cast<llvm::ConstantInt **>(sampler.data);
    if ((constant->getZExtValue() & ~normalized) != linear)
        return call.forward();
    llvm::ConstantInt *given = std::exchange(constant, clamped.at(constant->getZExtValue() & normalized));
    call.forward();
    constant = given;
}

void mendOthers()
{
    replaceBuiltIns(
        "get_global_size get_local_size get_enqueued_local_size get_num_groups",
        [](const BuiltInCall &call) { call.operand(0).getUInt() < 3 ? call.forward() : call.setInteger(1, 0); });
    replaceBuiltIns("read_imagef", readWithLinearFilter);
    replaceBuiltIns("llvm.dbg.label llvm.assume", [](const BuiltInCall &) {});
}

} // namespace

oclgrind::Memory &BuiltInCall::memoryOf(unsigned index) const
{
    return *memoryIn(item, instruction.getArgOperand(index)->getType()->getPointerAddressSpace());
}

double BuiltInCall::real(unsigned index, unsigned lane) const
{
    const oclgrind::TypedValue value = operand(index);
    return value.getFloat(value.num > 1 ? lane : 0);
}

BuiltInCall::Integer BuiltInCall::integer(unsigned index, unsigned lane, bool hasSign) const
{
    const oclgrind::TypedValue value = operand(index);
    const unsigned at = value.num > 1 ? lane : 0;
    return hasSign ? Integer(value.getSInt(at)) : Integer(value.getUInt(at));
}

BuiltInCall::Integer BuiltInCall::saturated(Integer value, bool hasSign) const
{
    const Integer end = Integer(1) << (8 * result.size - (hasSign ? 1 : 0));
    return std::clamp<Integer>(value, hasSign ? -end : 0, end - 1);
}

void replaceBuiltIns(std::string_view names, const BuiltIn &function)
{
    static auto &replacements = *new std::deque<Replacement>(); // Oclgrind's tables point to them until the very end.
    for (const std::string_view name : split(names, ' ')) {
        Replacement &added = replacements.emplace_back(Replacement{function});
        const oclgrind::BuiltinFunction entry(callReplacement, &added);
        if (name.ends_with('*'))
            oclgrind::workItemPrefixBuiltins.emplace_front(name.substr(0, name.size() - 1), entry);
        else if (const auto [place, isNew] = oclgrind::workItemBuiltins.try_emplace(std::string(name), entry); !isNew)
            added.original = std::exchange(place->second, entry);
    }
}

} // namespace kernelpad::tracer

extern "C" __attribute__((visibility("default"))) void kernelpadMendBuiltIns()
{
    using namespace kernelpad::tracer;
    static std::once_flag once;
    std::call_once(once, [] {
        mendIntegerFunctions();
        mendRealFunctions();
        mendConversions();
        mendOthers();
        addLaterFunctions();
        addWarpFunctions();
    });
}
