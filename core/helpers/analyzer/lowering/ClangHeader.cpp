#include "core/helpers/analyzer/lowering/ClangHeader.h"

asm(".pushsection .rodata\nopenClBaseText: .incbin \"" CLANG_HEADER_FOLDER "/opencl-c-base.h\"\n.byte 0\n.popsection");
extern "C" const char openClBaseText[]; // NOLINT(modernize-avoid-c-arrays): its size is the assembler's

namespace kernelpad::inference {

std::string_view openClBaseHeader()
{
    return openClBaseText;
}

} // namespace kernelpad::inference
