#include "core/project/Draft.h"

#include "core/base/Files.h"
#include "core/project/SetupText.h"

#include <nlohmann/json.hpp>

namespace kernelpad {
namespace {

constexpr int draftFormat = 1;
constexpr std::uint64_t maxDraftBytes = std::uint64_t{1} << 30;

} // namespace

// CBOR, since a path may be any bytes, and a JSON string only UTF-8.
std::string draftText(const Project &project, const FileStates &files)
{
    // The launch is kept as it was typed. A project file takes it apart.
    Setup setup = project.setup;
    const LaunchText launch = setup.launch();
    setup.setLaunch({});
    std::string text;
    const std::map<std::string, std::string> headers(project.headers.begin(), project.headers.end());
    auto states = nlohmann::json::object();
    for (const auto &[file, state] : files)
        states[file.string()] = {{"edited", state.isEdited}, {"checksum", state.checksum}};
    nlohmann::json::to_cbor({{"format", draftFormat},
                             {"path", project.path.string()},
                             {"source_path", project.sourcePath.string()},
                             {"source", project.source.text},
                             {"script", setup.scriptText()},
                             {"headers", headers},
                             {"files", states},
                             {"project_text", project.fileText},
                             {"setup", writeSetup(setup, "source")},
                             {"launch", {launch.global, launch.local, launch.offset}},
                             {"grid", launch.grid},
                             {"shared", launch.shared}},
                            text);
    return text;
}

UnsavedWork readDraft(const std::filesystem::path &file)
{
    try {
        const auto draft = nlohmann::json::from_cbor(readFile(file, maxDraftBytes));
        if (draft.at("format") != draftFormat)
            fail(Status::BadInput, "{} is from a newer Kernelpad", file.string());
        Project project{draft.at("path").get<std::string>(),
                        draft.at("source_path").get<std::string>(),
                        {draft.at("source")},
                        readSetup(draft.at("setup").get<std::string>(), file).setup};
        const auto &launch = draft.at("launch");
        project.setup.setLaunch(
            {launch.at(0), launch.at(1), launch.at(2), draft.value("grid", ""), draft.value("shared", "")});
        project.setup.setScriptText(draft.at("script"));
        for (const auto &[path, text] : draft.at("headers").items())
            project.headers[path] = text;
        project.fileText = draft.value("project_text", "");
        FileStates files;
        const auto states = draft.value("files", nlohmann::json::object());
        for (const auto &[path, state] : states.items())
            files[path] = {state.at("edited"), state.at("checksum")};
        return {std::move(project), std::move(files)};
    } catch (const nlohmann::json::exception &) {
        fail(Status::BadInput, "{} is damaged", file.string());
    }
}

} // namespace kernelpad
