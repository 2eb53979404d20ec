#include "core/helpers/analyzer/TranslationUnit.h"

#include "core/helpers/analyzer/lowering/ClangHeader.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr auto fileName = "source.cl";
constexpr auto headerName = "/opencl-c-base.h";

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

std::map<std::string, std::string> definesOf(const protocol::Analyze &request)
{
    std::map<std::string, std::string> defines;
    for (const std::string_view option : split(request.options, ' ')) {
        if (const std::size_t equals = option.find('='); option.starts_with("-D") && equals != std::string_view::npos)
            defines[std::string(option.substr(2, equals - 2))] = option.substr(equals + 1);
    }
    return defines;
}

std::string macroLinesFor(const protocol::Analyze &request)
{
    std::string text;
    // Of the options, only the defines matter here. What the others define is among the device's macros.
    for (const auto &[name, value] : definesOf(request))
        text += format("#define {} {}\n", name, value);
    for (const protocol::Macro &macro : request.macros) {
        text += format("#undef {}\n", macro.name);
        if (macro.isDefined)
            text += format("#define {} {}\n", macro.name, macro.value);
    }
    return text;
}

std::string standardFor(const protocol::Analyze &request)
{
    const auto version = std::ranges::find(request.macros, "__OPENCL_C_VERSION__", &protocol::Macro::name);
    const std::string digits =
        version != request.macros.end() && isOneOf(version->value, "200 300") ? version->value : "120";
    return format("-cl-std=CL{}.{}", digits[0], digits[1]);
}

std::vector<std::string> languageFlagsFor(const protocol::Analyze &request)
{
    return {"-xcl",
            standardFor(request),
            request.addressBits == 32 ? "--target=spir" : "--target=spir64",
            "-cl-no-stdinc",
            "-Xclang",
            "-fdeclare-opencl-builtins",
            "-include",
            headerName};
}

std::array<CXUnsavedFile, 2> filesFor(const char *name, const std::string &text)
{
    static const std::string header = "#pragma clang system_header\n" + std::string(inference::openClBaseHeader());
    return {{{name, text.data(), text.size()}, {headerName, header.data(), header.size()}}};
}

CXTranslationUnit parseText(CXIndex index, const char *name, const std::string &text,
                            const std::vector<std::string> &flags, unsigned options)
{
    std::vector<const char *> words(flags.size());
    std::ranges::transform(flags, words.begin(), [](const std::string &flag) { return flag.c_str(); });
    auto files = filesFor(name, text);
    CXTranslationUnit unit = clang_parseTranslationUnit(index, name, words.data(), static_cast<int>(words.size()),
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
    m_unit.reset(parseText(m_index.get(), fileName, text, flags, CXTranslationUnit_SkipFunctionBodies));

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
