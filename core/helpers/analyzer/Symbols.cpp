#include "core/helpers/analyzer/Symbols.h"
#include "core/languages/cuda/CudaLanguage.h"

#include <algorithm>
#include <optional>

namespace kernelpad {
namespace {

std::optional<SymbolKind> symbolKindOf(CXCursorKind kind)
{
    switch (kind) {
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_FieldDecl:
    case CXCursor_EnumConstantDecl: return SymbolKind::Variable;
    case CXCursor_FunctionTemplate:
    case CXCursor_CXXMethod:
    case CXCursor_FunctionDecl: return SymbolKind::Function;
    case CXCursor_ClassDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_TypeAliasDecl:
    case CXCursor_TypedefDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl: return SymbolKind::Type;
    case CXCursor_MacroDefinition: return SymbolKind::Macro;
    default: return {};
    }
}

/// As people write it: clang spells out that every variable is private.
std::string plainly(std::string text)
{
    for (const auto &[from, to] : {std::pair{"__private ", ""},
                                   {"__private", ""},
                                   {"__generic ", ""},
                                   {"__global", "global"},
                                   {"__local", "local"},
                                   {"__constant", "constant"},
                                   {"__read_", "read_"},
                                   {"__write_", "write_"}}) {
        for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from))
            text.replace(at, std::string_view(from).size(), to);
    }
    return std::string(trimmed(text));
}

std::string declared(const std::string &spelledType, const std::string &name)
{
    const std::string type = plainly(spelledType);
    const std::size_t bounds = type.ends_with(']') ? type.find('[') : type.size();
    const std::string_view element = trimmed(std::string_view(type).substr(0, bounds));
    return format("{}{}{}{}", element, element.ends_with('*') || element.empty() ? "" : " ", name, type.substr(bounds));
}

std::string declaredAs(CXType type, CXCursor cursor)
{
    return declared(textOf(clang_getTypeSpelling(type)), textOf(clang_getCursorSpelling(cursor)));
}

std::string macroText(const ParsedSource &source, CXCursor cursor)
{
    std::string text = "#define";
    CodePlace end;
    for (const CodeToken &token : source.tokensOf(cursor)) {
        text += (token.place == end && end.line > 0 ? "" : " ") + token.text;
        end = {"", token.place.line, token.place.column + static_cast<int>(token.text.size())};
    }
    return shortened(text, 200);
}

std::string declarationOf(const ParsedSource &source, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_FunctionTemplate: return textOf(clang_getCursorDisplayName(cursor));
    case CXCursor_CXXMethod:
    case CXCursor_FunctionDecl: {
        std::vector<std::string> parameters(std::max(0, clang_Cursor_getNumArguments(cursor)));
        for (unsigned index = 0; index < parameters.size(); ++index) {
            const CXCursor parameter = clang_Cursor_getArgument(cursor, index);
            parameters[index] = declaredAs(clang_getCursorType(parameter), parameter);
        }
        return format("{}({})", declaredAs(clang_getCursorResultType(cursor), cursor), join(parameters, ", "));
    }
    case CXCursor_TypedefDecl: return "typedef " + declaredAs(clang_getTypedefDeclUnderlyingType(cursor), cursor);
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl: return textOf(clang_getTypeSpelling(clang_getCursorType(cursor)));
    case CXCursor_EnumConstantDecl:
        return format("{} = {}", textOf(clang_getCursorSpelling(cursor)), clang_getEnumConstantDeclValue(cursor));
    case CXCursor_MacroDefinition: return macroText(source, cursor);
    default: return declaredAs(clang_getCursorType(cursor), cursor);
    }
}

bool hasChild(CXCursor cursor, CXCursorKind kind)
{
    const auto stopsAtKind = [](CXCursor child, CXCursor, CXClientData wanted) {
        return child.kind == *static_cast<CXCursorKind *>(wanted) ? CXChildVisit_Break : CXChildVisit_Continue;
    };
    return clang_visitChildren(cursor, stopsAtKind, &kind) != 0;
}

CodeSymbol symbolOf(const ParsedSource &source, CXCursor cursor, SymbolKind kind)
{
    CodeSymbol symbol{kind, textOf(clang_getCursorSpelling(cursor)), declarationOf(source, cursor),
                      source.placeOf(clang_getCursorLocation(cursor))};
    if (kind != SymbolKind::Function)
        return symbol;
    const std::vector<CodeToken> tokens = source.tokensOf(cursor);
    const auto name = std::ranges::find(tokens, symbol.name, &CodeToken::text);
    if (tokens.size() == 1 && name == tokens.begin()) { // Clang declares a built-in function where it is used.
        symbol.place = {};
    } else if (std::any_of(tokens.begin(), name,
                           [](const CodeToken &t) { return isOneOf(t.text, "kernel __kernel"); })) {
        symbol.kind = SymbolKind::Kernel;
        symbol.declaration.insert(0, "kernel ");
    } else if (hasChild(cursor, CXCursor_CUDAGlobalAttr)) {
        symbol.kind = SymbolKind::Kernel;
        symbol.declaration.insert(0, "__global__ ");
    }
    return symbol;
}

std::optional<CodeSymbol> completionOf(const CXCompletionResult &result)
{
    const std::optional<SymbolKind> kind = symbolKindOf(result.CursorKind);
    if (!kind)
        return {};
    std::string name;
    std::string type;
    std::string rest;
    for (unsigned chunk = 0; chunk < clang_getNumCompletionChunks(result.CompletionString); ++chunk) {
        const CXCompletionChunkKind part = clang_getCompletionChunkKind(result.CompletionString, chunk);
        (part == CXCompletionChunk_TypedText    ? name
         : part == CXCompletionChunk_ResultType ? type
                                                : rest) +=
            textOf(clang_getCompletionChunkText(result.CompletionString, chunk));
    }
    // CUDA's own functions start with two underscores, and the compiler's helpers with "__builtin".
    const bool isIntrinsic = kind == SymbolKind::Function && !name.starts_with("__builtin");
    if ((name.starts_with("__") && !isIntrinsic) || lowercase(name).starts_with("kernelpad_")
        || name.starts_with("operator") || !isName(name))
        return {};
    return CodeSymbol{*kind, name, declared(type, name + plainly(rest))};
}

/// Clang completes nothing after a vector, and libclang has no tree for a statement that is half typed. But clang names
/// the type when it complains of an arrow in the dot's place.
int lanesBefore(protocol::AskAboutCode request, std::size_t dot, const CodePlace &place)
{
    request.program.source.replace(dot, 1, "->x");
    const ParsedSource source(request);
    for (const Diagnostic &diagnostic : source.diagnostics()) {
        if (diagnostic.line != place.line || diagnostic.column != place.column + 1
            || !diagnostic.message.starts_with("member reference type"))
            continue;
        for (const int lanes : {2, 3, 4, 8, 16}) {
            if (contains(diagnostic.message, i18n("(vector of {} ", lanes))
                || contains(diagnostic.message, format("{}')", lanes)))
                return lanes;
        }
    }
    return 0;
}

/// Blanks what stands before the operand of that dot, back to the start of its statement or line.
void isolateOperand(std::string &source, std::size_t dot)
{
    std::size_t start = dot;
    for (int depth = 0; start > 0 && source[start - 1] != '\n'; --start) {
        const char c = source[start - 1];
        const bool isArrow = c == '>' ? start > 1 && source[start - 2] == '-' : c == '-' && source[start] == '>';
        if (depth == 0 && !isNamePart(c) && !isArrow && c != '.' && c != ')' && c != ']')
            break;
        depth += (c == ')' || c == ']') - (c == '(' || c == '[');
    }
    for (; start > 0 && !contains(";{}\n", {&source[start - 1], 1}); --start)
        source[start - 1] = ' ';
}

std::vector<CodeSymbol> swizzlesOf(int lanes)
{
    std::vector<CodeSymbol> swizzles;
    const auto add = [&](const std::string &name, std::string meaning) {
        swizzles.push_back({SymbolKind::Variable, name, std::move(meaning)});
    };
    const std::string letters = std::string("xyzw").substr(0, lanes <= 4 ? lanes : 0);
    for (std::size_t lane = 0; lane < letters.size(); ++lane)
        add(letters.substr(lane, 1), i18n("component {}", lane));
    for (std::size_t count = 2; count <= letters.size(); ++count)
        add(letters.substr(0, count), i18n("the first {} components", count));
    for (int lane = 0; lane < lanes; ++lane)
        add(format("s{:x}", lane), i18n("component {}", lane));
    if (lanes > 0) {
        add("lo", i18n("the lower half"));
        add("hi", i18n("the upper half"));
        add("even", i18n("components 0, 2, …"));
        add("odd", i18n("components 1, 3, …"));
    }
    return swizzles;
}

/// Blanks at the end of a line have been cut off, so they are put back as far as the place.
std::size_t makeRoomFor(const CodePlace &place, std::string &source)
{
    std::size_t start = 0;
    for (int line = 1; line < place.line && start < source.size(); ++line)
        start = std::min(source.find('\n', start), source.size() - 1) + 1;
    const std::size_t end = std::min(source.find('\n', start), source.size());
    const std::size_t offset = start + std::max(place.column, 1) - 1;
    if (offset > end)
        source.insert(end, offset - end, ' ');
    return offset;
}

} // namespace

std::vector<CodeSymbol> outlineOf(const ParsedSource &source)
{
    std::vector<CodeSymbol> symbols;
    for (const CXCursor &cursor : source.topLevel()) {
        const std::optional<SymbolKind> kind = symbolKindOf(cursor.kind);
        if (!kind || (kind == SymbolKind::Function && !clang_isCursorDefinition(cursor)))
            continue;
        if (CodeSymbol symbol = symbolOf(source, cursor, *kind);
            isName(symbol.name) && !lowercase(symbol.name).starts_with("kernelpad_"))
            symbols.push_back(std::move(symbol));
    }
    std::ranges::stable_sort(symbols, {}, [](const CodeSymbol &symbol) { return symbol.place.line; });
    return symbols;
}

std::vector<CodeSymbol> describeAt(const ParsedSource &source, const CodePlace &place)
{
    const CXCursor referenced = clang_getCursorReferenced(source.cursorAt(place));
    const CXCursor definition = clang_getCursorDefinition(referenced);
    const CXCursor cursor = clang_Cursor_isNull(definition) ? referenced : definition;
    if (const std::optional<SymbolKind> kind = symbolKindOf(cursor.kind))
        return {symbolOf(source, cursor, *kind)};
    return {};
}

std::vector<CodeSymbol> completionsFor(protocol::AskAboutCode request)
{
    const CodePlace place = request.question.place;
    const std::size_t offset = makeRoomFor(place, request.program.source);
    std::vector<CodeSymbol> symbols;
    ParsedSource(request).forEachCompletion(place, [&](const CXCompletionResult &result) {
        if (std::optional<CodeSymbol> symbol = completionOf(result))
            symbols.push_back(std::move(*symbol));
    });
    if (offset == 0 || request.program.source[offset - 1] != '.')
        return symbols;
    if (isCuda(request.program.options)) // Clang lists no properties, and those of threadIdx and its like are such.
        return symbols.empty() ? std::vector<CodeSymbol>{{SymbolKind::Variable, "x", "unsigned x"},
                                                         {SymbolKind::Variable, "y", "unsigned y"},
                                                         {SymbolKind::Variable, "z", "unsigned z"}}
                               : symbols;
    std::erase_if(symbols, [](const CodeSymbol &symbol) { return symbol.kind != SymbolKind::Variable; });
    if (!symbols.empty())
        return symbols;
    if (const int lanes = lanesBefore(request, offset - 1, place))
        return swizzlesOf(lanes);
    isolateOperand(request.program.source, offset - 1); // Clang passes over a macro's call that is still open.
    return swizzlesOf(lanesBefore(request, offset - 1, place));
}

} // namespace kernelpad
