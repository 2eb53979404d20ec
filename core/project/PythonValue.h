#pragma once

#include "core/formats/DataFile.h"
#include "core/notation/Value.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// A value of the form `python:FILE:FUNCTION`, with its function's parameters matched to the project's names.
class PythonValue
{
public:
    /// `known` has the names that the project can give. Throws if the function needs any other.
    PythonValue(const BufferValue &value, const Project &project, PythonFunctions *python,
                std::vector<std::string> known);

    /// The project's names that the function takes.
    const std::set<std::string> &names() const { return m_names; }
    const std::string &version() const { return m_version; }
    /// Calls the function, and converts what it returns for the argument that is named `request.usualArray`.
    LoadedData load(Scope &scope, DataRequest request) const;

private:
    PythonFunction m_function;
    PythonFunctions *m_python;
    std::set<std::string> m_names;
    std::optional<std::int64_t> m_seed; ///< Set if the function takes the project's seed.
    std::string m_version;
    int m_line = 0;
};

} // namespace kernelpad
