#pragma once

#include <set>
#include <string>
#include <vector>

// The parts that all reports share.
namespace kernelpad::html {

std::string escaped(std::string_view text);
/// Everything up to the heading. The page can load nothing and run nothing.
std::string pageStart(std::string_view title, std::string_view heading);
/// A table with a label and a value in each row.
std::string factTable(const std::vector<std::pair<std::string, std::string>> &facts);
std::string titledList(std::string_view title, const std::vector<std::string> &items);
/// A file's text with line numbers, under its name.
std::string listing(std::string_view name, std::string_view text, const std::set<int> &markedLines);

} // namespace kernelpad::html
