#include "core/helpers/analyzer/clang/CudaTypes.h"

#include "core/base/Outcome.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>

namespace kernelpad {
namespace {

constexpr int mostCudaMembers = 20000;

std::optional<ElementType> scalarLike(const clang::ASTContext &tree, clang::QualType type)
{
    const std::uint64_t bytes = tree.getTypeSize(type) / 8;
    if (type->isRealFloatingType())
        return ElementType::builtIn(bytes == 8 ? "double" : bytes == 4 ? "float" : "half");
    if (!type->isIntegralOrEnumerationType() && !type->isPointerType())
        return {};
    return ElementType::builtIn(format("{}{}", type->isSignedIntegerOrEnumerationType() ? "" : "u",
                                       bytes == 1   ? "char"
                                       : bytes == 2 ? "short"
                                       : bytes == 4 ? "int"
                                       : bytes == 8 ? "long"
                                                    : "?"));
}

std::optional<ElementType> vectorLike(const clang::ASTContext &tree, const clang::CXXRecordDecl &record)
{
    std::string name = record.getName().str();
    for (const auto &[from, to] : {std::pair{"__half", "half"}, {"longlong", "long"}, {"ulonglong", "ulong"}})
        name = name.starts_with(from) ? to + name.substr(std::string_view(from).size()) : name;
    const auto vector = ElementType::builtIn(name);
    const bool isOurs = !tree.getSourceManager().isInMainFile(record.getLocation());
    return isOurs && vector && 8 * vector->size == tree.getTypeSize(record.getTypeForDecl()) ? vector : std::nullopt;
}

class LayoutReader
{
public:
    explicit LayoutReader(const clang::ASTContext &tree)
        : m_tree(tree)
    {}

    TypeLayout read(clang::QualType written)
    {
        const clang::QualType type = written.getCanonicalType().getUnqualifiedType();
        TypeLayout layout{.typeName = written.getUnqualifiedType().getAsString(m_tree.getPrintingPolicy())};
        const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
        if (type->isVoidType())
            return {TypeLayout::Kind::Void, "void"};
        if (type->isIncompleteType() || type->isFunctionType() || (record && record->isInvalidDecl()))
            fail(Status::BadInput, "the source never defines the fields of {}", layout.typeName);
        if (--m_budget < 0)
            fail(Status::BadInput, "it has too many members, or they are nested too deeply");
        layout.size = m_tree.getTypeSize(type) / 8;
        layout.alignment = m_tree.getTypeAlign(type) / 8;

        if (const auto builtIn = record ? vectorLike(m_tree, *record) : scalarLike(m_tree, type)) {
            layout.plainName = builtIn->name;
            layout.typeName = type->isBooleanType() || type->isEnumeralType() ? layout.typeName : builtIn->name;
        } else if (const clang::ConstantArrayType *array = m_tree.getAsConstantArrayType(written)) {
            layout.kind = TypeLayout::Kind::Array;
            layout.members.push_back(read(array->getElementType()));
        } else if (record && record->isEmpty()) { // Such as a functor, which still takes a byte.
            layout.plainName = "uchar";
        } else if (record) {
            layout.kind = record->isUnion() ? TypeLayout::Kind::Union : TypeLayout::Kind::Struct;
            addMembers(*record, 0, layout);
        } else {
            fail(Status::BadInput, "{} is not made of scalars and vectors", layout.typeName);
        }
        if (layout.kind != TypeLayout::Kind::BuiltIn && ElementType::builtIn(layout.typeName))
            layout.typeName.insert(0, "struct "); // CUDA's float3 is smaller than OpenCL's.
        return layout;
    }

private:
    void addMembers(const clang::CXXRecordDecl &record, std::uint64_t start, TypeLayout &layout)
    {
        if (record.isDynamicClass())
            fail(Status::BadInput, "{} has virtual functions, so the host cannot make one", layout.typeName);
        const clang::ASTRecordLayout &places = m_tree.getASTRecordLayout(&record);
        for (const clang::CXXBaseSpecifier &base : record.bases()) {
            const clang::CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl();
            addMembers(*inherited, start + places.getBaseClassOffset(inherited).getQuantity(), layout);
        }
        for (const clang::FieldDecl *field : record.fields()) {
            if (field->isBitField())
                fail(Status::BadInput, "{} has a field that does not start at a byte", layout.typeName);
            TypeLayout &member = layout.members.emplace_back(read(field->getType()));
            member.name = field->getName().str();
            member.offset = start + places.getFieldOffset(field->getFieldIndex()) / 8;
        }
    }

    const clang::ASTContext &m_tree;
    int m_budget = mostCudaMembers;
};

} // namespace

TypeLayout layoutOfCudaType(const clang::ASTContext &tree, clang::QualType type)
{
    return LayoutReader(tree).read(type);
}

bool holdsPointer(const clang::ASTContext &tree, clang::QualType type)
{
    type = tree.getBaseElementType(type);
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition())
        return type->isPointerType() || type->isReferenceType();
    return llvm::any_of(record->fields(), [&](const auto *field) { return holdsPointer(tree, field->getType()); })
           || llvm::any_of(record->bases(), [&](const auto &base) { return holdsPointer(tree, base.getType()); });
}

std::string notationOf(const clang::APValue &value)
{
    std::vector<std::string> parts;
    if (value.isInt())
        return value.getInt().isSigned() ? std::to_string(value.getInt().getSExtValue())
                                         : std::to_string(value.getInt().getZExtValue());
    if (value.isFloat())
        return format("{}", value.getFloat().convertToDouble());
    for (unsigned index = 0; value.isArray() && index < value.getArraySize(); ++index)
        parts.push_back(notationOf(index < value.getArrayInitializedElts() ? value.getArrayInitializedElt(index)
                                                                           : value.getArrayFiller()));
    for (unsigned index = 0; value.isStruct() && index < value.getStructNumFields(); ++index) {
        const clang::APValue &field = value.getStructField(index);
        parts.push_back(field.isArray() ? format("{{{}}}", notationOf(field)) : notationOf(field));
    }
    return value.isStruct() ? format("{{{}}}", join(parts, ", ")) : join(parts, ", ");
}

} // namespace kernelpad
