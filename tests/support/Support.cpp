#include "tests/support/Support.h"

#include "core/base/Files.h"
#include "core/formats/DataFile.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>

namespace fs = std::filesystem;

namespace kernelpad::test {

Scratch::Scratch()
{
    std::string pattern = fs::temp_directory_path() / "kernelpad tést XXXXXX";
    if (!::mkdtemp(pattern.data()))
        fail(Status::IoError, "cannot make {}", pattern);
    m_path = fs::canonical(pattern);
}

Scratch::~Scratch()
{
    std::error_code error;
    fs::remove_all(m_path, error);
}

fs::path Scratch::write(const std::string &name, std::string_view contents) const
{
    fs::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << contents;
    return path(name);
}

std::string Scratch::read(const std::string &name) const
{
    return readFile(path(name), UINT32_MAX);
}

IsolatedHome::IsolatedHome()
{
    constexpr auto mark = "KERNELPAD_TEST_HOME";
    if (std::getenv(mark))
        return;
    const Scratch &folder = m_folder.emplace();
    for (const char *name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "RUSTICL_ENABLE"})
        ::unsetenv(name);
    folder.write("vendors/pocl.icd", readFile("/etc/OpenCL/vendors/pocl.icd", 4096));
    const std::map<std::string, std::string> variables{{mark, folder.path()},
                                                       {"OPENCL_VENDOR_PATH", folder.path("vendors")},
                                                       {"XDG_DATA_HOME", folder.path("data")},
                                                       {"XDG_CONFIG_HOME", folder.path("config")},
                                                       {"XDG_CACHE_HOME", CACHE_FOLDER},
                                                       {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
                                                       {"QT_QPA_PLATFORM", "offscreen"},
                                                       {"QTEST_DISABLE_STACK_DUMP", "1"}};
    for (const auto &[name, value] : variables)
        ::setenv(name.c_str(), value.c_str(), 1);
}

ScopedVariable::ScopedVariable(std::string name, const std::string &value)
    : m_name(std::move(name))
{
    if (const char *earlier = std::getenv(m_name.c_str()))
        m_earlier = earlier;
    ::setenv(m_name.c_str(), value.c_str(), 1);
}

ScopedVariable::~ScopedVariable()
{
    m_earlier ? ::setenv(m_name.c_str(), m_earlier->c_str(), 1) : ::unsetenv(m_name.c_str());
}

WithNumPy::WithNumPy()
{
    std::filesystem::create_directory(m_environment.path("bin"));
    std::filesystem::create_symlink("/usr/bin/python3", m_environment.path("bin/python"));
}

std::string errorOf(const std::function<void()> &work)
{
    return attempt(work).message;
}

std::string cellsOf(const Buffer &buffer)
{
    std::vector<std::string> cells;
    for (std::uint64_t element = 0; buffer.bytes && element < buffer.count(); ++element) {
        for (std::size_t lane = 0; lane < buffer.type.lanes.size(); ++lane)
            cells.push_back(buffer.text({element, lane}));
    }
    return join(cells, " ");
}

Buffer randomBuffer(const ElementType &type, const Shape &shape, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    const auto bytes = std::make_shared<Bytes>(productOf(shape) * type.size);
    std::generate_n(bytes->data(), bytes->size(), [&] { return static_cast<std::byte>(random()); });
    return {type, shape, bytes};
}

std::string describeFile(const fs::path &path, const ElementType &type, const Shape &shape)
{
    std::string result;
    const std::string error = errorOf([&] {
        const LoadedData data = readDataFile(path, {type, shape, [](std::uint64_t) {}});
        result = format("{}: {}{}{}", formatShape(data.buffer.shape), cellsOf(data.buffer),
                        data.notes.empty() ? "" : "; ", join(data.notes, "; "));
    });
    return result + error;
}

namespace {

/// The fields of a process's status that follow its name: the state, then the parent.
std::vector<std::string> statusOf(const std::string &process)
{
    std::string line;
    std::getline(std::ifstream("/proc/" + process + "/stat"), line);
    return splitWords(line.substr(line.rfind(')') + 1));
}

} // namespace

std::vector<int> childrenOf(int parent)
{
    std::vector<int> children;
    for (const auto &entry : fs::directory_iterator("/proc")) {
        const std::string name = entry.path().filename();
        if (const auto status = isDigit(name[0]) ? statusOf(name) : std::vector<std::string>();
            status.size() > 1 && status[1] == std::to_string(parent)) {
            children.push_back(std::stoi(name));
        }
    }
    return children;
}

bool isRunning(int process)
{
    const auto status = statusOf(std::to_string(process));
    constexpr std::size_t threadCount = 17;
    return status.size() > threadCount && (status[0] != "Z" || status[threadCount] != "1");
}

} // namespace kernelpad::test
