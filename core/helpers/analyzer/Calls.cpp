#include "core/helpers/analyzer/Calls.h"

#include <algorithm>
#include <set>

namespace kernelpad {
namespace {

std::vector<CXCursor> cursorsBelow(CXCursor parent, CXChildVisitResult how)
{
    std::pair<std::vector<CXCursor>, CXChildVisitResult> state{{}, how};
    clang_visitChildren(
        parent,
        [](CXCursor cursor, CXCursor, CXClientData data) {
            auto &[found, next] = *static_cast<decltype(state) *>(data);
            found.push_back(cursor);
            return next;
        },
        &state);
    return std::move(state.first);
}

std::optional<ScalarType> operandScalarOf(CXType type)
{
    switch (type.kind) {
    case CXType_Char_S:
    case CXType_SChar: return ScalarType::Char;
    case CXType_UChar: return ScalarType::UChar;
    case CXType_Short: return ScalarType::Short;
    case CXType_UShort: return ScalarType::UShort;
    case CXType_Enum:
    case CXType_Int: return ScalarType::Int;
    case CXType_UInt: return ScalarType::UInt;
    case CXType_Long: return ScalarType::Long;
    case CXType_ULong: return ScalarType::ULong;
    case CXType_Half: return ScalarType::Half;
    case CXType_Float: return ScalarType::Float;
    case CXType_Double: return ScalarType::Double;
    default: return {};
    }
}

CallArgument argumentOf(CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    CallArgument argument{.isPointer = type.kind == CXType_Pointer || type.kind == CXType_ConstantArray};
    argument.isLocal = mentions(textOf(clang_getTypeSpelling(type)), "__local");
    if (argument.isPointer)
        type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    if (type.kind == CXType_ExtVector) {
        argument.width = static_cast<int>(clang_getNumElements(type));
        type = clang_getCanonicalType(clang_getElementType(type));
    }
    argument.scalar = operandScalarOf(type);
    return argument;
}

/// Gives the arguments their tokens, if the call stands in the text as clang has seen it.
void findTokens(Call &call, const std::vector<CodeToken> &tokens)
{
    const auto position = [](const CodePlace &place) { return std::pair(place.line, place.column); };
    const auto name = std::ranges::lower_bound(tokens, position(call.place), {},
                                               [&](const CodeToken &token) { return position(token.place); });
    if (tokens.end() - name < 3 || name->text != call.name || name[1].text != "(")
        return;
    std::vector<std::span<const CodeToken>> parts;
    int depth = 0;
    for (auto start = name + 2, at = start; at != tokens.end() && depth >= 0; ++at) {
        depth += isOneOf(at->text, "( [ {") - isOneOf(at->text, ") ] }");
        if (depth < 0 || (depth == 0 && at->text == ",")) {
            parts.emplace_back(start, at);
            start = at + 1;
        }
    }
    call.isWrittenOut =
        parts.size() == call.arguments.size() && std::ranges::none_of(parts, &std::span<const CodeToken>::empty);
    for (std::size_t index = 0; index < parts.size() && call.isWrittenOut; ++index)
        call.arguments[index].tokens = parts[index];
}

/// Clang keeps a call that fits no overload as an unexposed expression, of the name and then the arguments.
std::string unresolvedName(const std::vector<CXCursor> &parts)
{
    if (parts.size() < 2 || parts[0].kind != CXCursor_DeclRefExpr)
        return {};
    const std::vector<CXCursor> inner = cursorsBelow(parts[0], CXChildVisit_Continue);
    return !inner.empty() && inner[0].kind == CXCursor_OverloadedDeclRef ? textOf(clang_getCursorSpelling(inner[0]))
                                                                         : "";
}

} // namespace

std::string CallArgument::typeName() const
{
    return format("{}{}", nameOf(scalar.value_or(ScalarType::Int)), width > 1 ? std::to_string(width) : "");
}

std::vector<Call> callsIn(const ParsedSource &source, const std::vector<CodeToken> &tokens)
{
    std::set<std::string> declared;
    std::vector<CXCursor> cursors;
    for (const CXCursor &function : source.topLevel()) {
        if (function.kind != CXCursor_FunctionDecl)
            continue;
        declared.insert(textOf(clang_getCursorSpelling(function)));
        std::ranges::copy(cursorsBelow(function, CXChildVisit_Recurse), std::back_inserter(cursors));
    }
    std::vector<Call> calls;
    for (const CXCursor &cursor : cursors) {
        if (cursor.kind != CXCursor_CallExpr && cursor.kind != CXCursor_UnexposedExpr)
            continue;
        const std::vector<CXCursor> parts = cursorsBelow(cursor, CXChildVisit_Continue);
        const bool isResolved = cursor.kind == CXCursor_CallExpr;
        Call call{isResolved ? textOf(clang_getCursorSpelling(cursor)) : unresolvedName(parts), {}, isResolved};
        if (call.name.empty() || parts.empty())
            continue;
        call.place = source.placeOf(clang_getCursorLocation(parts[0]));
        const CXCursor callee = clang_getCursorReferenced(cursor);
        call.lacksBody = isResolved && declared.contains(call.name) && !call.name.starts_with("__")
                         && call.name != "printf" && clang_Cursor_isNull(clang_getCursorDefinition(callee));
        for (const CXCursor &part : std::span(parts).subspan(1))
            call.arguments.push_back(argumentOf(part));
        findTokens(call, tokens);
        calls.push_back(std::move(call));
    }
    return calls;
}

} // namespace kernelpad
