#include "core/features/compiled/InstructionKinds.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>
#include <span>

namespace kernelpad {
namespace {

using enum InstructionKind;

/// A kind, and the starts of its mnemonics. The first that fits counts.
using KindByStart = std::pair<InstructionKind, std::string_view>;

constexpr auto sassKinds = std::to_array<KindByStart>({
    {Tensor, "HMMA IMMA DMMA BMMA HGMMA QGMMA IGMMA UTC"},
    {LocalMemory, "LDS STS ATOMS SHFL"},
    {Integer, "LDC ULDC REDUX FLO"},
    {Memory, "LD ST ATOM RED TEX TLD SULD SUST UBLK UTMA"},
    {Barrier, "BAR MEMBAR FENCE WARPSYNC WARPGROUP DEPBAR"},
    {Function, "MUFU F2F F2I I2F FRND"},
    {Control, "BRA BRX BSSY BSYNC BREAK CALL RET EXIT NOP YIELD"},
    {Float, "F D H"},
});

constexpr auto ptxKinds = std::to_array<KindByStart>({
    {Tensor, "mma wmma wgmma tcgen"},
    {Integer, "ld.param st.param cvta mov"},
    {LocalMemory, "ld.shared st.shared ld.volatile.shared st.volatile.shared atom.shared ldmatrix stmatrix shfl"},
    {Memory, "ld. ldu. st. atom red. tex suld sust cp."},
    {Barrier, "bar membar fence"},
    {Function, "div rem rcp sqrt rsqrt sin cos ex2 lg2 tanh"},
    {Control, "bra brx call ret exit trap"},
});

constexpr auto amdKinds = std::to_array<KindByStart>({
    {Tensor, "v_mfma v_wmma"},
    {LocalMemory, "ds_"},
    {Memory, "global_ buffer_ flat_ scratch_ image_ s_load s_buffer"},
    {Barrier, "s_barrier"},
    {Function, "v_exp v_log v_rcp v_rsq v_sqrt v_sin v_cos v_div"},
    {Control, "s_branch s_cbranch s_waitcnt s_endpgm s_swappc s_setpc s_nop s_delay s_clause s_sendmsg"},
});

constexpr auto processorKinds = std::to_array<KindByStart>({
    {Function, "vdiv div idiv vsqrt sqrt vrsqrt vrcp"},
    {Control, "j call ret nop"},
    {Memory, "vgather vpgather vscatter vmaskmov push pop lock prefetch"},
    {Float, "vfm vfnm vadd vsub vmul vmax vmin vcmp vhadd vround vcvt vucomi adds addp muls mulp subs subp"},
});

InstructionKind kindByStart(std::string_view mnemonic, std::span<const KindByStart> kinds)
{
    for (const auto &[kind, starts] : kinds) {
        if (std::ranges::any_of(split(starts, ' '),
                                [&](std::string_view start) { return mnemonic.starts_with(start); }))
            return kind;
    }
    return Integer;
}

std::uint32_t lanesOfX86(std::string_view mnemonic, std::string_view instruction)
{
    // Compilers also clear and copy whole registers in code that works on one value.
    const bool isCopy = contains(mnemonic, "xor") || contains(mnemonic, "broadcast")
                        || (contains(mnemonic, "mov") && !contains(instruction, "("));
    const bool isPacked = mnemonic.ends_with("ps") || mnemonic.ends_with("pd") || contains(mnemonic, "movdq")
                          || (mnemonic.starts_with("vp") && !contains(mnemonic, "insr") && !contains(mnemonic, "extr"));
    return isCopy || !isPacked ? 1 : contains(instruction, "%zmm") ? 16 : contains(instruction, "%ymm") ? 8 : 4;
}

} // namespace

CodeLine classified(std::string_view instruction, CodeLanguage language)
{
    CodeLine line{"    " + std::string(instruction)};
    std::ranges::replace(line.text, '\t', ' ');
    std::string_view rest = trimmed(line.text);
    if (rest.starts_with('@')) // A condition.
        rest = trimmed(rest.substr(std::min(rest.find(' '), rest.size())));
    const std::string_view mnemonic = rest.substr(0, rest.find(' '));
    switch (language) {
    case CodeLanguage::Sass: line.kind = kindByStart(mnemonic, sassKinds); break;
    case CodeLanguage::Processor:
        line.kind = kindByStart(mnemonic, processorKinds);
        line.kind = line.kind == Integer && contains(rest, "(") && !mnemonic.starts_with("lea") ? Memory : line.kind;
        line.lanes = lanesOfX86(mnemonic, rest);
        break;
    default:
        line.kind = language == CodeLanguage::Ptx ? kindByStart(mnemonic, ptxKinds) : kindByStart(mnemonic, amdKinds);
        if (line.kind == Integer && !contains(mnemonic, ".param") && !mnemonic.starts_with("mov")
            && (contains(mnemonic, "f32") || contains(mnemonic, "f64") || contains(mnemonic, "f16")))
            line.kind = Float;
    }
    return line;
}

} // namespace kernelpad
