#include "core/features/labs/Authoring.h"

#include "core/base/Files.h"
#include "core/features/labs/LabWriter.h"
#include "core/features/labs/Lesson.h"
#include "core/formats/DataFile.h"
#include "core/languages/Comments.h"
#include "core/notation/Value.h"
#include "core/project/ProjectFile.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::uint64_t maxCopiedBytes = std::uint64_t{1} << 30;

/// Not fs::copy_file, which would keep an installed file read-only.
void copyIfMissing(const fs::path &from, const fs::path &to)
{
    if (std::error_code error; !fs::exists(to, error))
        writeFile(to, readFile(from, maxCopiedBytes));
}

/// Gives each data file that lies outside the lab a copy in it.
void adoptDataFiles(Setup &setup, const fs::path &from, const fs::path &labFolder)
{
    const auto adopt = [&](std::string &text) {
        BufferValue value;
        if (!attempt([&] { value = BufferValue::parse(text); }).ok() || value.form != BufferValue::Form::File)
            return;
        const fs::path file = from / value.body;
        const std::string contents = readFile(file, maxCopiedBytes);
        fs::path name = "data" / file.filename();
        for (int number = 2; fs::exists(labFolder / name) && readFile(labFolder / name, maxCopiedBytes) != contents;
             ++number)
            name.replace_filename(format("{}-{}{}", file.stem().string(), number, file.extension().string()));
        writeFile(labFolder / name, contents);
        value.body = name;
        text = value.text();
    };
    for (auto &[name, argument] : setup.arguments)
        adopt(argument.value);
    for (auto &[name, expectation] : setup.expectations)
        adopt(expectation.value);
}

/// The position after the brace that closes the one at `open`.
std::size_t endOfBlock(std::string_view code, std::size_t open)
{
    int depth = 0;
    for (std::size_t at = open; at < code.size(); ++at) {
        depth += (code[at] == '{') - (code[at] == '}');
        if (code[at] == '"' || code[at] == '\'')
            at += literalLength(code.substr(at)) - 1;
        else if (depth == 0)
            return at + 1;
    }
    return code.size();
}

std::string tidied(std::string_view text)
{
    std::string result;
    for (std::string_view line : splitLines(trimmed(text))) {
        line = line.substr(0, line.find_last_not_of(" \t") + 1);
        if (!line.empty() || !result.ends_with("\n\n"))
            result.append(line).push_back('\n');
    }
    return result;
}

} // namespace

Setup setupForCase(const Setup &setup, const Plan &plan)
{
    if (!plan.problem.outcome.ok())
        throw Error(plan.problem.outcome);
    Setup whole = plan.writtenOut(setup);
    for (const std::string &name : whole.arguments.names()) {
        const PlannedArgument *argument = plan.find(name);
        if (!argument) {
            whole.arguments.erase(name);
            whole.expectations.erase(name);
        } else if (comesFromPython(argument->text)) {
            fail(Status::BadInput, "a lab never runs Python, so save '{}' as a file, and fill it from there", name);
        } else if (const Expectation *expected = setup.expectations.find(name);
                   expected ? comesFromPython(expected->value)
                            : setup.expectations.empty() && argument->hasContents() && argument->info.isWritable()) {
            whole.expectations[name].value = solutionsOutput;
        }
    }
    if (whole.expectations.empty())
        fail(Status::BadInput, "the kernel writes no buffer, so there is no output to grade");
    return whole;
}

std::string starterFrom(std::string_view solution)
{
    const std::string code = withoutComments(solution);
    std::string starter;
    std::size_t start = 0; // Of the declaration under way.
    for (std::size_t at = 0; at < code.size();) {
        std::size_t end = at + 1;
        if (code[at] == '#') {
            while (end < code.size() && (code[end] != '\n' || code[end - 1] == '\\'))
                ++end;
        } else if (code[at] == '{') {
            end = endOfBlock(code, at);
        } else if (code[at] == '"' || code[at] == '\'') {
            end = at + literalLength(std::string_view(code).substr(at));
        }
        const std::string_view head = std::string_view(code).substr(start, at - start);
        const bool isFunction =
            code[at] == '{' && trimmed(head).ends_with(')') && !mentions(head, "typedef") && !contains(head, "=");
        if (isFunction && (mentions(head, "kernel") || mentions(head, "__kernel") || mentions(head, "__global__")))
            starter += format("{}{{\n    // TODO\n}}", head);
        else if (!isFunction && (code[at] == '#' || code[at] == ';'))
            starter += code.substr(start, end - start);
        start = isFunction || code[at] == '#' || code[at] == ';' ? end : start;
        at = end;
    }
    return tidied(starter);
}

void requireUnusedFolder(const fs::path &folder)
{
    if (std::error_code error;
        folder.empty()
        || (fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error))))
        fail(Status::BadInput, "'{}' must be a new or an empty folder, so that nothing is replaced", folder.string());
}

void fillUnusedFolder(const fs::path &folder, const std::function<void()> &fill)
{
    requireUnusedFolder(folder);
    const bool wasThere = fs::exists(folder);
    makeFolder(folder);
    if (const Outcome outcome = attempt(fill); !outcome.ok()) {
        std::error_code error;
        for (const auto &entry : fs::directory_iterator(folder, error))
            fs::remove_all(entry, error);
        if (!wasThere)
            fs::remove(folder, error);
        throw Error(outcome);
    }
}

std::vector<std::string> makeLab(const fs::path &folder, const Project &project, LabCase first)
{
    const std::string starterName = format("starter{}", project.language().sourceEnding());
    const std::string solutionName = format("solution{}", project.language().sourceEnding());
    // Headers get one folder, wherever they came from.
    BuildOptions options = project.buildOptions();
    options.includeFolders.insert(options.includeFolders.begin(), project.sourcePath.parent_path());
    const Sources solution =
        gatherSources(solutionName,
                      [&](const fs::path &path) -> std::optional<std::string> {
                          if (path == solutionName)
                              return project.source.text;
                          for (const fs::path &headers : options.includeFolders) {
                              if (auto text = headers.empty() ? std::nullopt : readerOf(headers)(path))
                                  return text;
                          }
                          return {};
                      },
                      {"."});

    Setup &setup = first.setup;
    setup.options = join(options.flags, " ");
    setup.includeFolders = {};
    setup.bench.against = {};
    for (const auto &[name, value] : options.defines)
        setup.defines[name] = value;
    fillUnusedFolder(folder, [&] {
        adoptDataFiles(setup, project.folder(), folder);
        for (const auto &[name, text] : solution.files)
            writeFile(folder / name, text);
        if (HostScript *script = setup.script()) {
            script->file = fs::path(script->file).filename();
            writeFile(folder / script->file, script->text);
        }
        writeFile(folder / starterName, starterFrom(project.source.text));
        writeFile(
            folder / instructionsName,
            format("{}\n\n## Your task\n\nComplete the kernel, and press **Check my work**.\n", setup.description));
        writeFile(folder / labFileName, labText({.cases = {first}}));
        readLab(folder);
    });

    std::vector<std::string> notes{i18n("write {}, and see that the macros and types left in {} give nothing away",
                                        instructionsName, starterName)};
    if (solution.files.size() > 1)
        notes.emplace_back(i18n("students get the headers that the starter includes"));
    return notes;
}

void addCase(const Lab &lab, LabCase labCase, const fs::path &valuesFolder)
{
    if (labCase.setup.host.index() != lab.setup.host.index())
        fail(Status::BadInput, "the lab and the project must both have a host script, or both have none");
    const BuildOptions options = Project{.setup = labCase.setup}.buildOptions();
    labCase.setup.options = join(options.flags, " ");
    for (const auto &[name, value] : options.defines)
        labCase.setup.defines[name] = value;
    adoptDataFiles(labCase.setup, valuesFolder, lab.folder);
    TextFile file = TextFile::read(lab.folder / labFileName, maxCopiedBytes);
    file.text += (file.text.ends_with('\n') ? "" : "\n") + caseText(labCase, lab.setup);
    readLab(lab.folder, file.text);
    writeFile(lab.folder / labFileName, file.encode());
}

Setup withoutSolution(Setup setup, const Plan *plan, const fs::path &folder, const std::string &stem)
{
    for (const std::string &name : setup.expectations.names()) {
        Expectation &expectation = setup.expectations[name];
        const PlannedArgument *argument = plan ? plan->find(name) : nullptr;
        if (needsSolution(expectation) && argument && argument->expected) {
            const fs::path file = format("{}-{}.npy", stem, name);
            makeFolder((folder / file).parent_path());
            writeDataFile(folder / file, *argument->expected);
            expectation.value = "@" + file.string();
        } else if (needsSolution(expectation)) {
            setup.expectations.erase(name);
        }
    }
    return setup;
}

void copyPublicFiles(const Lab &lab, const fs::path &folder)
{
    std::vector<fs::path> names;
    for (const LabSources &version : lab.versions) {
        for (const auto &[name, text] : version.starter.headers())
            names.push_back(name);
    }
    if (const HostScript *script = lab.setup.script())
        names.emplace_back(script->file);
    for (const LabCase &labCase : lab.cases)
        std::ranges::copy(labCase.isHidden ? std::vector<std::string>() : dataFilesOf(labCase.setup),
                          std::back_inserter(names));
    for (const fs::path &name : names)
        copyIfMissing(lab.folder / name, folder / name);
}

void writeHandout(const Lab &lab, const std::vector<std::shared_ptr<const Plan>> &plans, const fs::path &folder)
{
    fillUnusedFolder(folder, [&] {
        copyPublicFiles(lab, folder);
        Lab handout{.hints = lab.hints, .limits = lab.limits, .advice = lab.advice};
        for (std::size_t index = 0; index < lab.cases.size(); ++index) {
            if (LabCase labCase = lab.cases[index]; !labCase.isHidden) {
                labCase.setup = withoutSolution(labCase.setup, plans.at(index).get(), folder,
                                                format("expected/case-{}", handout.cases.size() + 1));
                labCase.setup.bench.against = {};
                handout.cases.push_back(std::move(labCase));
            }
        }
        for (const fs::path picture : lab.pictures()) {
            requireOwnPicture(lab, picture);
            copyIfMissing(lab.folder / picture, folder / picture);
        }
        writeFile(folder / instructionsName, lab.instructions);
        for (const LabSources &version : lab.versions)
            writeFile(folder / version.starter.main, version.starter.mainText());
        writeFile(folder / labFileName, labText(handout));
    });
}

} // namespace kernelpad
