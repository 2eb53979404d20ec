#include "core/formats/NpzReader.h"

#include "core/base/Outcome.h"
#include "core/formats/Zip.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::string_view npyEnding = ".npy";

std::vector<std::string> arraysIn(const ZipReader &archive)
{
    std::vector<std::string> names;
    for (const ZipReader::Entry &entry : archive.entries()) {
        if (entry.name.ends_with(npyEnding))
            names.push_back(entry.name.substr(0, entry.name.size() - npyEnding.size()));
    }
    return names;
}

} // namespace

bool isNpzPath(const std::filesystem::path &path)
{
    return lowercase(path.extension().string()) == ".npz";
}

std::vector<std::string> arraysInNpz(const std::filesystem::path &path)
{
    return arraysIn(ZipReader(path));
}

std::string npyInNpz(const std::filesystem::path &path, const std::string &array, const std::string &usual,
                     const std::stop_token &stop)
{
    const ZipReader archive(path);
    return within(path.string(), [&] {
        const std::vector<std::string> names = arraysIn(archive);
        if (names.empty())
            fail(Status::BadInput, "it holds no arrays");
        const std::string &name = !array.empty() ? array : names.size() == 1 ? names[0] : usual;
        const ZipReader::Entry *entry = archive.find(name + std::string(npyEnding));
        const std::string list = shortened(printable(join(names, ", ")), 200);
        if (!entry && array.empty())
            fail(Status::BadInput, "it holds the arrays {}; name one, as in @{}:{}", list, path.filename().string(),
                 printable(names[0]));
        if (!entry)
            fail(Status::BadInput, "it has no array '{}' among {}{}", array, list, suggestion(array, names));
        return archive.read(*entry, stop);
    });
}

} // namespace kernelpad
