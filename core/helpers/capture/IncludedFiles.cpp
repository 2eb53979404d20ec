#include "core/helpers/capture/IncludedFiles.h"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <vector>

namespace fs = std::filesystem;

namespace kernelpad::capture {
namespace {

constexpr std::uintmax_t mostHeaderBytes = 16 << 20;
constexpr std::size_t mostHeaders = 1000;

std::vector<fs::path> includeFoldersIn(const std::string &options)
{
    std::vector<fs::path> folders{"."};
    std::istringstream words(options);
    for (std::string word; words >> std::ws && !words.eof();) {
        const bool isFolder = options.compare(static_cast<std::size_t>(words.tellg()), 2, "-I") == 0;
        if (words.ignore(isFolder ? 2 : 0) >> std::quoted(word) && isFolder)
            folders.emplace_back(word);
    }
    return folders;
}

std::vector<std::string> namesIncludedBy(const std::string &text)
{
    std::vector<std::string> names;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t directive = line.find("include", line.find('#'));
        const std::size_t open = line.find_first_of("\"<", directive);
        if (open != std::string::npos)
            names.push_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
    }
    return names;
}

} // namespace

std::map<fs::path, std::string> includedFiles(const std::string &source, const std::string &options)
{
    const std::vector<fs::path> folders = includeFoldersIn(options);
    std::map<fs::path, std::string> files;
    std::vector<std::pair<fs::path, const std::string *>> unread{{".", &source}};
    const auto add = [&](const fs::path &path) {
        std::error_code error;
        const fs::path file = fs::absolute(path, error).lexically_normal();
        // The size of a file that is missing, or is no plain file, is the largest number.
        if (files.size() == mostHeaders || files.contains(file) || fs::file_size(path, error) > mostHeaderBytes)
            return;
        std::ostringstream text;
        text << std::ifstream(path, std::ios::binary).rdbuf();
        unread.emplace_back(file.parent_path(), &(files[file] = std::move(text).str()));
    };
    while (!unread.empty()) {
        const auto [ownFolder, text] = std::move(unread.back());
        unread.pop_back();
        for (const std::string &name : namesIncludedBy(*text)) {
            add(ownFolder / name);
            for (const fs::path &folder : folders)
                add(folder / name);
        }
    }
    return files;
}

} // namespace kernelpad::capture
