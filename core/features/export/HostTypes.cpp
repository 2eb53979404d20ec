#include "core/features/export/HostTypes.h"

namespace kernelpad {

std::string CppTypes::scalarOf(ScalarType type) const
{
    const std::string_view name = kernelpad::nameOf(type);
    if (!isCuda)
        return format("cl_{}", name);
    if (type == ScalarType::Half)
        return "std::uint16_t";
    return isFloating(type) ? std::string(name) : format("std::{}int{}_t", name[0] == 'u' ? "u" : "", 8 * sizeOf(type));
}

std::string CppTypes::nameOf(const HostProgram::Type &type) const
{
    const HostProgram::Field &field = type.fields[0];
    if (!type.id.empty() || field.count == 1)
        return type.id.empty() ? scalarOf(field.type) : type.id;
    return isCuda ? format("std::array<{}, {}>", scalarOf(field.type), type.width())
                  : format("{}{}", scalarOf(field.type), field.count);
}

std::string CppTypes::memberOf(const HostProgram::Type &type, const HostProgram::Field &field)
{
    return field.id == type.id ? field.id + "_" : field.id;
}

std::string CppTypes::declarationOf(const HostProgram::Type &type) const
{
    std::string text =
        format("\n// As the device lays it out, with its padding spelled out.\n#pragma pack(push, 1)\nstruct {}\n{{\n",
               type.id);
    std::size_t end = 0;
    const auto padTo = [&](std::size_t offset) {
        if (offset > end)
            text += format("    char padding_at_{}_[{}];\n", end, offset - end);
    };
    for (const HostProgram::Field &field : type.fields) {
        padTo(field.offset);
        text += format("    {} {}{};\n", scalarOf(field.type), memberOf(type, field),
                       field.count > 1 ? format("[{}]", field.count) : "");
        end = field.offset + field.count * sizeOf(field.type);
    }
    padTo(type.element.size);
    return text + format("}};\n#pragma pack(pop)\nstatic_assert(sizeof({}) == {});\n", type.id, type.element.size);
}

std::string PythonTypes::scalarOf(ScalarType type)
{
    return format("np.{}{}",
                  isFloating(type)                    ? "float"
                  : kernelpad::nameOf(type)[0] == 'u' ? "uint"
                                                      : "int",
                  8 * sizeOf(type));
}

std::string PythonTypes::numbersOf(ScalarType type, std::size_t count)
{
    return count > 1 ? format("({}, {})", scalarOf(type), count) : scalarOf(type);
}
std::string PythonTypes::nameOf(const HostProgram::Type &type)
{
    return !type.id.empty() ? type.id : numbersOf(type.fields[0].type, type.width());
}
std::string PythonTypes::declarationOf(const HostProgram::Type &type)
{
    std::array<std::vector<std::string>, 3> lists;
    for (const HostProgram::Field &field : type.fields) {
        lists[0].push_back(literalOf(field.id));
        lists[1].push_back(numbersOf(field.type, field.count));
        lists[2].push_back(std::to_string(field.offset));
    }
    return format("\n# As the device lays it out. What lies between the fields is padding.\n{} = np.dtype({{\n    "
                  "\"names\": [{}],\n    \"formats\": [{}],\n    \"offsets\": [{}],\n    \"itemsize\": {},\n}})\n",
                  type.id, join(lists[0], ", "), join(lists[1], ", "), join(lists[2], ", "), type.element.size);
}

} // namespace kernelpad
