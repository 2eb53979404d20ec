#include "core/base/PortableFolder.h"

#include "core/base/System.h"

namespace kernelpad {

std::filesystem::path portableFolder()
{
    return portableTools().parent_path().parent_path().parent_path();
}

std::filesystem::path portableTools()
{
    const std::filesystem::path tools = executablePath().replace_filename("portable-tools");
    std::error_code error;
    return std::filesystem::is_directory(tools, error) ? tools : std::filesystem::path();
}

} // namespace kernelpad
