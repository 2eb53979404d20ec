#include "core/helpers/analyzer/headers/Headers.h"

// NOLINTBEGIN(modernize-avoid-c-arrays): the size of each text is the assembler's
#define EMBED(name, path)                                                                                              \
    asm(".pushsection .rodata\n" #name "HeaderText: .incbin \"" path "\"\n.byte 0\n.popsection");                      \
    extern "C" const char name##HeaderText[];                                                                          \
    std::string_view kernelpad::headers::name()                                                                        \
    {                                                                                                                  \
        return name##HeaderText;                                                                                       \
    }

EMBED(openClBase, CLANG_HEADER_FOLDER "/opencl-c-base.h")
EMBED(cuda, OWN_HEADER_FOLDER "/cuda.cuh")
EMBED(half, OWN_HEADER_FOLDER "/half.cuh")
EMBED(groups, OWN_HEADER_FOLDER "/groups.cuh")
EMBED(collectives, OWN_HEADER_FOLDER "/collectives.clh")
EMBED(atomics, OWN_HEADER_FOLDER "/atomics.clh")
EMBED(scheduler, OWN_HEADER_FOLDER "/scheduler.cl")
// NOLINTEND(modernize-avoid-c-arrays)
