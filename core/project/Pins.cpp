#include "core/project/Pins.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"

namespace fs = std::filesystem;

namespace kernelpad {

fs::path pinFolderOf(const fs::path &projectFile)
{
    return fs::path(projectFile).replace_extension(".pinned");
}

void gatherPins(Project &project)
{
    const fs::path folder = pinFolderOf(project.path);
    for (auto &[name, expectation] : project.setup.expectations) {
        if (project.path.empty() || !expectation.value.starts_with('@'))
            continue;
        const fs::path file = project.folder() / expectation.value.substr(1);
        std::error_code error;
        if (file.parent_path().extension() != folder.extension() || !fs::exists(file, error)
            || fs::equivalent(file.parent_path(), folder, error))
            continue;
        const fs::path copy = unusedPath(folder / file.filename());
        fs::create_directory(folder, error);
        if (!error)
            fs::copy_file(file, copy, error);
        if (error)
            fail(Status::IoError, "cannot copy the pinned run of '{}' to {}: {}", name, folder.string(),
                 error.message());
        expectation.value = "@" + (folder.filename() / copy.filename()).string();
    }
}

} // namespace kernelpad
