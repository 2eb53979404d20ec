// The built-in functions that the analyzer's modules call, and that Oclgrind lacks.

#include "core/helpers/simulator/BuiltIns.h"

#include <bit>

namespace kernelpad::tracer {
namespace {

template<typename Real, typename Word>
void addAtomically(const BuiltInCall &call)
{
    oclgrind::Memory &memory = call.memoryOf(0);
    const std::size_t address = call.operand(0).getPointer();
    const auto step = static_cast<Real>(call.real(1, 0));
    const bool isInside = memory.isAddressValid(address, sizeof(Word));
    // A good guess makes it one access, unless another group's thread comes between.
    Word seen = isInside ? *static_cast<const volatile Word *>(memory.getPointer(address)) : 0;
    for (Word expected = ~seen; std::exchange(expected, seen) != seen;) {
        seen = memory.atomicCmpxchg<Word>(address, expected, std::bit_cast<Word>(std::bit_cast<Real>(expected) + step));
        seen = isInside ? seen : expected;
    }
    call.result.setFloat(std::bit_cast<Real>(seen));
}

void convertBetweenReals(const BuiltInCall &call)
{
    const auto semanticsOf = [](const llvm::Value *value) -> const llvm::fltSemantics & {
        return value->getType()->getScalarType()->getFltSemantics();
    };
    const oclgrind::TypedValue from = call.operand(0);
    for (unsigned lane = 0; lane < call.result.num; ++lane) {
        llvm::APFloat value(semanticsOf(call.instruction.getArgOperand(0)),
                            llvm::APInt(8 * from.size, from.getUInt(lane)));
        bool isInexact = false;
        value.convert(semanticsOf(&call.instruction), llvm::APFloat::rmNearestTiesToEven, &isInexact);
        call.result.setUInt(value.bitcastToAPInt().getZExtValue(), lane);
    }
}

} // namespace

void addLaterFunctions()
{
    replaceBuiltIns("atomic_add", [](const BuiltInCall &call) {
        const llvm::Type *type = call.instruction.getType();
        type->isFloatTy()    ? addAtomically<float, std::uint32_t>(call)
        : type->isDoubleTy() ? addAtomically<double, std::uint64_t>(call)
                             : call.forward();
    });
    replaceBuiltIns("kernelpad_real", convertBetweenReals);
    replaceBuiltIns("ctz", [](const BuiltInCall &call) {
        for (unsigned lane = 0; lane < call.result.num; ++lane)
            call.setInteger(std::min<unsigned>(std::countr_zero(call.operand(0).getUInt(lane)), 8 * call.result.size),
                            lane);
    });
}

} // namespace kernelpad::tracer
