#include "core/helpers/simulator/DebugTypes.h"

#include "core/base/Text.h"

namespace kernelpad::tracer {

namespace {

/// An element with more is shown in part.
constexpr std::size_t mostLanes = 256;

bool hasTag(const llvm::DIType *type, unsigned tag)
{
    return type && type->getTag() == tag;
}

/// A reference is shown as the pointer that it is.
bool isPointer(const llvm::DIType *type)
{
    return hasTag(type, llvm::dwarf::DW_TAG_pointer_type) || hasTag(type, llvm::dwarf::DW_TAG_reference_type)
           || hasTag(type, llvm::dwarf::DW_TAG_rvalue_reference_type);
}

/// Behind typedefs and qualifiers.
const llvm::DIType *plain(const llvm::DIType *type)
{
    while (llvm::isa_and_nonnull<llvm::DIDerivedType>(type) && !isPointer(type))
        type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
    return type;
}

Shape lengthsOf(const llvm::DICompositeType &array)
{
    Shape lengths;
    for (const llvm::DINode *element : array.getElements()) {
        const auto *range = llvm::dyn_cast<llvm::DISubrange>(element);
        const auto *count = range ? range->getCount().dyn_cast<llvm::ConstantInt *>() : nullptr;
        lengths.push_back(count && count->getSExtValue() > 0 ? count->getZExtValue() : 0);
    }
    return lengths;
}

std::optional<ScalarType> scalarOf(const llvm::DIType *type)
{
    const auto *basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type);
    if (!basic && !hasTag(type, llvm::dwarf::DW_TAG_enumeration_type) && !isPointer(type))
        return {};
    const bool isFloat = basic && basic->getEncoding() == llvm::dwarf::DW_ATE_float;
    const bool isSigned = basic ? basic->getSignedness() == llvm::DIBasicType::Signedness::Signed
                                : hasTag(type, llvm::dwarf::DW_TAG_enumeration_type);
    using enum ScalarType;
    for (const ScalarType scalar : isFloat    ? std::vector{ScalarType::Half, Float, Double}
                                   : isSigned ? std::vector{Char, Short, Int, Long}
                                              : std::vector{UChar, UShort, UInt, ULong}) {
        if (8 * sizeOf(scalar) == type->getSizeInBits())
            return scalar;
    }
    return {};
}

std::optional<ElementType> builtInOf(const llvm::DIType *type)
{
    if (type && isOneOf(type->getName().str(), "__half __half2")) // CUDA's are structs of integers.
        return ElementType::builtIn(type->getName().substr(2).str());
    const auto *vector = type && type->isVector() ? llvm::dyn_cast<llvm::DICompositeType>(type) : nullptr;
    const auto scalar = scalarOf(vector ? plain(vector->getBaseType()) : type);
    return scalar ? ElementType::builtIn(std::string(nameOf(*scalar)) + (vector ? formatShape(lengthsOf(*vector)) : ""))
                  : std::nullopt;
}

void addLanes(const llvm::DIType *type, const std::string &path, std::size_t offset, std::vector<Lane> &lanes)
{
    const auto inside = [&](std::string_view name) {
        return path.empty() || name.empty() ? path + std::string(name) : format("{}.{}", path, name);
    };
    const auto *composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
    if (const auto builtIn = builtInOf(type)) {
        for (const Lane &lane : builtIn->lanes)
            lanes.push_back({inside(lane.name), lane.type, offset + lane.offset});
    } else if (composite && hasTag(type, llvm::dwarf::DW_TAG_array_type)) {
        const Shape lengths = lengthsOf(*composite);
        for (std::uint64_t index = 0;
             index < std::min<std::uint64_t>(productOf(lengths), mostLanes) && lanes.size() < mostLanes; ++index) {
            std::string subscripts;
            for (std::uint64_t rest = index, d = lengths.size(); d-- > 0; rest /= lengths[d])
                subscripts.insert(0, format("[{}]", rest % lengths[d]));
            addLanes(plain(composite->getBaseType()), path + subscripts,
                     offset + index * (type->getSizeInBits() / 8 / productOf(lengths)), lanes);
        }
    } else if (composite) {
        for (const llvm::DINode *element : composite->getElements()) {
            if (const auto *member = llvm::dyn_cast<llvm::DIDerivedType>(element);
                member && !member->isStaticMember() && lanes.size() < mostLanes)
                addLanes(plain(member->getBaseType()), inside(member->getName()),
                         offset + member->getOffsetInBits() / 8, lanes);
        }
    }
}

/// As written, without qualifiers.
std::string nameOfType(const llvm::DIType *type)
{
    for (const auto *derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type); derived && type->getName().empty();
         derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
        if (isPointer(type))
            return nameOfType(derived->getBaseType()) + "*";
        type = derived->getBaseType();
    }
    if (const auto builtIn = llvm::isa_and_nonnull<llvm::DIBasicType>(type) && type->getName().contains(' ')
                                 ? builtInOf(type)
                                 : std::nullopt)
        return builtIn->name;
    return !type ? "void" : type->getName().empty() ? "struct" : type->getName().str();
}

} // namespace

TracedObject describe(const llvm::DIVariable *variable, AddressSpace space, std::uint64_t size)
{
    TracedObject object{variable ? variable->getName().str() : "", space, size};
    const llvm::DIType *written = variable ? variable->getType() : nullptr;
    while (hasTag(plain(written), llvm::dwarf::DW_TAG_array_type) && !plain(written)->isVector()) {
        const auto *array = llvm::cast<llvm::DICompositeType>(plain(written));
        std::ranges::copy(lengthsOf(*array), std::back_inserter(object.shape));
        written = array->getBaseType();
    }
    const llvm::DIType *type = plain(written);
    if (!type || productOf(object.shape) == 0)
        return {object.name, space, size};

    if (isPointer(type)) {
        const llvm::DIType *target = plain(llvm::cast<llvm::DIDerivedType>(type)->getBaseType());
        if (target && target->getName().startswith("opencl_"))
            return {object.name, space, size};
        object.isPointer = object.shape.empty() && size == sizeof(TracedPointer);
    }
    object.type = {nameOfType(written), size / productOf(object.shape), {}, !builtInOf(type)};
    addLanes(type, "", 0, object.type.lanes);
    std::erase_if(object.type.lanes,
                  [&](const Lane &lane) { return lane.offset + sizeOf(lane.type) > object.type.size; });
    return object;
}

} // namespace kernelpad::tracer
