#pragma once

#include "core/features/export/HostProgram.h"

// How exported code spells the types of a kernel's arguments.
namespace kernelpad {

struct CppTypes
{
    bool isCuda = false;

    std::string scalarOf(ScalarType type) const;
    std::string nameOf(const HostProgram::Type &type) const;
    static std::string memberOf(const HostProgram::Type &type, const HostProgram::Field &field);
    /// The definition of a struct.
    std::string declarationOf(const HostProgram::Type &type) const;
};

struct PythonTypes
{
    static std::string scalarOf(ScalarType type);
    static std::string numbersOf(ScalarType type, std::size_t count);
    static std::string nameOf(const HostProgram::Type &type);
    /// The definition of a struct.
    static std::string declarationOf(const HostProgram::Type &type);
};

} // namespace kernelpad
