#include "core/features/export/Export.h"

#include "core/base/Files.h"
#include "core/features/export/HostFunction.h"
#include "core/languages/cuda/NvidiaSource.h"
#include "core/project/OutputGuard.h"

#include <list>

namespace kernelpad {
namespace fs = std::filesystem;

namespace {

std::vector<std::string> filesOf(ExportOptions::Language language, bool isCuda)
{
    const std::string kernel = isCuda ? "kernel.cu" : "kernel.cl";
    if (language == ExportOptions::Language::Python)
        return {kernel, "main.py"};
    if (isCuda)
        return {kernel, "main.cu"};
    return {kernel, "main.cpp", "CMakeLists.txt"};
}

void writeAllOrNone(std::map<fs::path, std::string_view> files, const ExportOptions &options, const OutputGuard &guard)
{
    std::error_code error;
    std::erase_if(files, [&](const auto &file) {
        const auto &[path, contents] = file;
        return fs::file_size(path, error) == contents.size() && readFile(path, contents.size()) == contents;
    });
    for (const auto &[path, contents] : files)
        guard.check(path);
    for (const auto &[path, contents] : files) {
        if (!options.replaces && fs::exists(path, error))
            fail(Status::IoError,
                 "{} is there already, with other contents; choose another folder, or let it be replaced "
                 "(--force, on the command line)",
                 path.string());
    }
    makeFolder(options.isFunction ? options.folder : options.folder / "data");
    std::list<StagedFile> staged;
    for (const auto &[path, contents] : files)
        staged.emplace_back(path, contents);
    for (StagedFile &file : staged)
        file.commit();
}

} // namespace

std::vector<std::string> ExportOptions::programFiles(const Project &project) const
{
    return filesOf(language, project.language().launchesGrids());
}

std::string ExportOptions::command(const Project &project) const
{
    return language == Language::Cpp ? cppCommand(project.language().launchesGrids(), project.setup.options)
                                     : "python3 main.py";
}

std::vector<std::string> writeHostProgram(const Plan &plan, const ExportedKernel &kernel, const ScriptLog &log,
                                          const ExportOptions &options, const OutputGuard &guard)
{
    const ProgramSource &source = kernel.source;
    HostProgram program(plan, source.options, log);
    if (!kernel.moduleForPocl.empty())
        program.files[HostProgram::moduleFile] = std::make_shared<Bytes>(kernel.moduleForPocl);
    const bool isCpp = options.language == ExportOptions::Language::Cpp;
    // Not two lists in a conditional: if an element throws, GCC 12 destroys the earlier ones after their scope.
    std::vector texts{source.text};
    if (program.isCuda)
        texts[0] = isCpp ? sourceForNvcc(source.text, source.options) + cppLinksOf(program)
                         : sourceForCuPy(source.text, source.options);
    texts.push_back(isCpp ? cppOf(program) : pythonOf(program));
    if (isCpp && !program.isCuda)
        texts.push_back(cmakeListsOf(program));
    std::map<fs::path, std::string_view> files;
    for (std::size_t index = 0; index < texts.size(); ++index)
        files[options.folder / filesOf(options.language, program.isCuda).at(index)] = texts[index];
    for (const auto &[name, bytes] : program.files)
        files[options.folder / "data" / name] = {reinterpret_cast<const char *>(bytes->data()), bytes->size()};

    writeAllOrNone(std::move(files), options, guard);
    return program.notes;
}

std::string writeHostFunction(const Plan &plan, const Setup &setup, const ProgramSource &source,
                              const ExportOptions &options, const OutputGuard &guard)
{
    const HostFunction function(plan, setup, source, options.language);
    const bool isCpp = options.language == ExportOptions::Language::Cpp;
    const std::string text = isCpp ? cppOf(function) : pythonOf(function);
    std::string name = function.id + (!isCpp ? ".py" : function.program.isCuda ? ".cuh" : ".hpp");
    writeAllOrNone({{options.folder / name, text}}, options, guard);
    return name;
}

} // namespace kernelpad
