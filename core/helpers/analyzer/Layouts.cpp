#include "core/helpers/analyzer/Layouts.h"

#include <algorithm>

namespace kernelpad {
namespace {

using Kind = TypeLayout::Kind;

constexpr int maxNesting = 32;
/// Structs of structs multiply.
constexpr int maxMembers = 20000;

/// Without address spaces and qualifiers, or the position that stands for the name of an unnamed struct.
std::string nameOf(CXType type)
{
    const std::string spelling = textOf(clang_getTypeSpelling(type));
    if (contains(spelling, "(unnamed") || contains(spelling, "(anonymous"))
        return contains(spelling, "union ") ? "union" : contains(spelling, "enum ") ? "enum" : "struct";
    std::vector<std::string> words;
    for (const std::string_view word : split(spelling, ' ')) {
        if (!isOneOf(
                word,
                "const volatile __global __constant __local __private __generic __read_only __write_only __read_write"))
            words.emplace_back(word);
    }
    const std::string name = join(words, " ");
    const auto builtIn = ElementType::builtIn(name);
    return builtIn ? builtIn->name : name;
}

std::optional<ScalarType> storedScalarOf(CXType type)
{
    switch (type.kind) {
    case CXType_Char_S:
    case CXType_SChar: return ScalarType::Char;
    case CXType_Bool:
    case CXType_Char_U:
    case CXType_UChar: return ScalarType::UChar;
    case CXType_Short: return ScalarType::Short;
    case CXType_UShort: return ScalarType::UShort;
    case CXType_Int: return ScalarType::Int;
    case CXType_UInt: return ScalarType::UInt;
    case CXType_Long: return ScalarType::Long;
    case CXType_ULong: return ScalarType::ULong;
    case CXType_Half:
    case CXType_Float16: return ScalarType::Half;
    case CXType_Float: return ScalarType::Float;
    case CXType_Double: return ScalarType::Double;
    case CXType_Pointer: return clang_Type_getSizeOf(type) == 4 ? ScalarType::UInt : ScalarType::ULong;
    case CXType_Enum:
        return storedScalarOf(clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))));
    case CXType_Atomic: return storedScalarOf(clang_getCanonicalType(clang_Type_getValueType(type)));
    default: return {};
    }
}

std::optional<ElementType> builtInOf(CXType type)
{
    const bool isVector = type.kind == CXType_ExtVector || type.kind == CXType_Vector;
    const auto scalar = storedScalarOf(isVector ? clang_getCanonicalType(clang_getElementType(type)) : type);
    if (!scalar)
        return {};
    return ElementType::builtIn(
        format("{}{}", kernelpad::nameOf(*scalar), isVector ? std::to_string(clang_getNumElements(type)) : ""));
}

std::vector<CXCursor> fieldsOf(CXType record)
{
    std::vector<CXCursor> fields;
    clang_Type_visitFields(
        record,
        [](CXCursor field, CXClientData found) {
            static_cast<std::vector<CXCursor> *>(found)->push_back(field);
            return CXVisit_Continue;
        },
        &fields);
    return fields;
}

TypeLayout layoutOf(CXType written, int depth, int &budget)
{
    if (depth > maxNesting || --budget < 0)
        fail(Status::BadInput, "it has too many members, or they are nested too deeply");
    const CXType type = clang_getCanonicalType(written);
    if (type.kind == CXType_Pipe || (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLReserveID))
        return {Kind::Opaque, nameOf(written), type.kind == CXType_Pipe ? "pipe" : nameOf(type)};
    const long long size = clang_Type_getSizeOf(written);
    if (size < 0)
        fail(Status::BadInput, "the source never defines the fields of {}", nameOf(written));

    TypeLayout layout{Kind::BuiltIn, nameOf(written), "", std::uint64_t(size),
                      std::uint64_t(clang_Type_getAlignOf(written))};
    if (const auto builtIn = builtInOf(type)) {
        layout.plainName = builtIn->name;
    } else if (type.kind == CXType_ConstantArray) {
        layout.kind = Kind::Array;
        layout.members.push_back(
            layoutOf(clang_getArrayElementType(written.kind == type.kind ? written : type), depth + 1, budget));
    } else if (type.kind == CXType_Record) {
        layout.kind = clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl ? Kind::Union : Kind::Struct;
        for (const CXCursor &field : fieldsOf(type)) {
            const long long bits = clang_Cursor_getOffsetOfField(field);
            if (bits < 0 || clang_Cursor_isBitField(field))
                fail(Status::BadInput, "{} has a field that does not start at a byte", layout.typeName);
            TypeLayout &member = layout.members.emplace_back(layoutOf(clang_getCursorType(field), depth + 1, budget));
            member.name = textOf(clang_getCursorSpelling(field));
            member.offset = bits / 8;
        }
    } else {
        fail(Status::BadInput, "{} is not made of OpenCL's scalars and vectors", layout.typeName);
    }
    return layout;
}

/// What a `void *` may be said to point to.
TypeLayout recordsOf(const TranslationUnit &unit)
{
    TypeLayout records{Kind::Void, "void"};
    int budget = maxMembers;
    for (const CXCursor &cursor : unit.declarations()) {
        const std::string name = textOf(clang_getCursorSpelling(cursor));
        const CXType type = clang_getCursorType(cursor);
        const bool isType = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_StructDecl
                            || cursor.kind == CXCursor_UnionDecl;
        if (!isType || !isName(name) || clang_getCanonicalType(type).kind != CXType_Record
            || std::ranges::count(records.members, name, &TypeLayout::name) > 0)
            continue;
        attempt([&] { records.members.emplace_back(layoutOf(type, 0, budget)).name = name; });
    }
    return records;
}

TypeLayout layoutOfArgument(CXCursor argument, const TranslationUnit &unit)
{
    CXType type = clang_getCursorType(argument);
    const CXType plain = clang_getCanonicalType(type);
    if (plain.kind == CXType_Pointer)
        type = clang_getPointeeType(type.kind == plain.kind ? type : plain);
    else if (plain.kind == CXType_ConstantArray || plain.kind == CXType_IncompleteArray) // As in `global real x[]`.
        type = clang_getArrayElementType(plain);
    int budget = maxMembers;
    return clang_getCanonicalType(type).kind == CXType_Void ? recordsOf(unit) : layoutOf(type, 0, budget);
}

} // namespace

protocol::Analysis layoutsOfArguments(const TranslationUnit &unit, const std::vector<std::string> &kernels)
{
    protocol::Analysis analysis;
    for (const CXCursor &cursor : unit.declarations()) {
        const std::string name = textOf(clang_getCursorSpelling(cursor));
        if (cursor.kind != CXCursor_FunctionDecl || std::ranges::count(kernels, name) == 0)
            continue;
        auto &arguments = analysis.kernels[name] = {};
        for (int index = 0; index < clang_Cursor_getNumArguments(cursor); ++index) {
            protocol::AnalyzedArgument &argument = arguments.emplace_back();
            argument.problem = attempt([&] {
                                   argument.layout = layoutOfArgument(clang_Cursor_getArgument(cursor, index), unit);
                               }).message;
        }
    }
    return analysis;
}

} // namespace kernelpad
