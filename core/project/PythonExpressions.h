#pragma once

#include <map>
#include <string>
#include <vector>

// T1 problems hold expressions in Python. These functions read the usual ones, and never run Python. They throw, with
// the cause, for any other.
namespace kernelpad {

/// Lists that an expression may index, or give to min() or max().
using PythonLists = std::map<std::string, std::vector<std::string>>;

/// The same expression in the value notation.
std::string notationOfPython(std::string_view expression, const PythonLists &lists = {});

/// The values of a list such as "[1] + [2 * i for i in range(1, 11)]".
std::vector<std::string> valuesOfPythonList(std::string_view list);

} // namespace kernelpad
