#include "core/helpers/analyzer/TranslationUnit.h"

#include "core/languages/cuda/CudaLanguage.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr auto headerName = "/kernelpad.h";

unsigned offsetOf(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getExpansionLocation(location, nullptr, nullptr, nullptr, &offset);
    return offset;
}

} // namespace

std::string textOf(CXString string)
{
    const char *characters = clang_getCString(string);
    std::string text = characters ? characters : "";
    clang_disposeString(string);
    return text;
}

std::vector<std::string> languageFlagsFor(const protocol::Analyze &request)
{
    if (isCuda(request.options)) {
        std::vector<std::string> flags = cudaDialectFlags();
        flags.insert(flags.end(), {"-xhip", "--offload=spirv64", "--cuda-device-only", "-nogpuinc", "-nogpulib",
                                   "-nostdinc", "-fsyntax-only", "-include", headerName});
        return flags;
    }
    return {"-xcl",
            standardFor(request),
            request.addressBits == 32 ? "--target=spir" : "--target=spir64",
            "-cl-no-stdinc",
            "-Xclang",
            "-fdeclare-opencl-builtins",
            "-include",
            headerName};
}

UnsavedFiles::UnsavedFiles(const protocol::Analyze &request, std::string text)
    : m_text(std::move(text))
    , m_header(builtInsFor(request))
{}

const char *UnsavedFiles::name()
{
    return "source";
}

std::array<CXUnsavedFile, 2> UnsavedFiles::list() const
{
    return {{{name(), m_text.data(), m_text.size()}, {headerName, m_header.data(), m_header.size()}}};
}

CXTranslationUnit UnsavedFiles::parse(CXIndex index, const std::vector<std::string> &flags, unsigned options) const
{
    std::vector<const char *> words(flags.size());
    std::ranges::transform(flags, words.begin(), [](const std::string &flag) { return flag.c_str(); });
    auto files = list();
    CXTranslationUnit unit = clang_parseTranslationUnit(index, name(), words.data(), static_cast<int>(words.size()),
                                                        files.data(), files.size(), options);
    if (!unit)
        fail(Status::Crashed, "libclang cannot parse the source");
    return unit;
}

TranslationUnit::TranslationUnit(const protocol::Analyze &request)
    : m_index(clang_createIndex(0, 0), clang_disposeIndex)
    , m_unit(nullptr, clang_disposeTranslationUnit)
{
    const std::string text =
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + macroLinesFor(request) + request.source;
    std::vector<std::string> flags = languageFlagsFor(request);
    flags.insert(flags.end(), {"-w", "-ferror-limit=0"});
    m_unit.reset(UnsavedFiles(request, text).parse(m_index.get(), flags, CXTranslationUnit_SkipFunctionBodies));

    clang_visitChildren(
        clang_getTranslationUnitCursor(m_unit.get()),
        [](CXCursor cursor, CXCursor, CXClientData found) {
            if (!clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
                static_cast<std::vector<CXCursor> *>(found)->push_back(cursor);
            return CXChildVisit_Continue;
        },
        &m_declarations);

    for (unsigned index = 0; index < clang_getNumDiagnostics(m_unit.get()); ++index) {
        const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> diagnostic(
            clang_getDiagnostic(m_unit.get(), index), clang_disposeDiagnostic);
        const CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic.get());
        if (severity == CXDiagnostic_Fatal
            || (severity == CXDiagnostic_Error
                && !isBesideTheTypes(clang_getDiagnosticLocation(diagnostic.get()), request.kernels)))
            fail(Status::BadInput, "clang does not accept the source: {}",
                 textOf(clang_getDiagnosticSpelling(diagnostic.get())));
    }
}

/// A driver may accept a constant or a helper function that clang does not.
bool TranslationUnit::isBesideTheTypes(CXSourceLocation location, const std::vector<std::string> &kernels) const
{
    const unsigned at = offsetOf(location);
    bool isBeside = false;
    for (const CXCursor &cursor : m_declarations) {
        const CXSourceRange extent = clang_getCursorExtent(cursor);
        if (at < offsetOf(clang_getRangeStart(extent)) || at > offsetOf(clang_getRangeEnd(extent)))
            continue;
        const bool isHelper = cursor.kind == CXCursor_FunctionDecl
                              && std::ranges::count(kernels, textOf(clang_getCursorSpelling(cursor))) == 0;
        if (cursor.kind != CXCursor_VarDecl && !isHelper)
            return false;
        isBeside = true;
    }
    return isBeside;
}

} // namespace kernelpad
