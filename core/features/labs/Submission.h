#pragma once

#include "core/features/labs/Verdict.h"
#include "core/languages/BuildOptions.h"

namespace kernelpad {

struct Lab;
struct Project;

constexpr std::string_view submittedEnding = ".kpsub";

/// A source with the headers that it includes, in UTF-8 and by their relative paths.
struct Sources
{
    std::filesystem::path main;
    std::map<std::filesystem::path, std::string> files;

    std::string mainText() const { return files.contains(main) ? files.at(main) : ""; }
    std::map<std::filesystem::path, std::string> headers() const;
    bool operator==(const Sources &) const = default;
};

/// Returns a reader for the files in the folder. It follows no link that leads out of the folder.
SourceReader readerOf(const std::filesystem::path &folder);
/// Throws if `main` is missing or is not text, or if the files together are too large.
Sources gatherSources(const std::filesystem::path &main, const SourceReader &reader,
                      const std::vector<std::filesystem::path> &includeFolders);

/// What a student has handed in. Nothing but sources is taken from it.
struct Submission
{
    std::string name;
    Sources sources;
    std::optional<Verdict> rejection; ///< Set if the submission cannot be built at all.
    std::string note;                 ///< The reason for a rejection, or anything else that the student should know.
};

/// One entry of a folder of submissions.
struct Enrolment
{
    std::string name; ///< Unique in the class, and fit to name a folder.
    std::filesystem::path path;
};

struct Roster
{
    std::vector<Enrolment> students; ///< Sorted by name, ignoring case.
    std::vector<std::string> notes;
};

/// Lists each NAME.cl, NAME.cu, NAME.kpsub and NAME/ in the folder, except those that contain one of the `excluded`
/// paths. Throws if there is none.
Roster listSubmissions(const std::filesystem::path &folder, const std::vector<std::filesystem::path> &excluded);
/// Never throws: any problem with the submission is recorded in the result.
Submission readSubmission(const Enrolment &student, const Lab &lab);
/// Makes a submission of the student's work as it is in the editor. Headers are read from the source's folder.
Submission submissionOf(const Project &project, const Lab &lab);
/// A warning if the work is still the starter, or never names the lab's kernel; otherwise empty.
std::string doubtAbout(const Submission &work, const Lab &lab);
/// Writes the file that a student hands in. Throws if the work could not be graded.
void writeSubmitted(const std::filesystem::path &path, const Submission &work, const Lab &lab);

} // namespace kernelpad
