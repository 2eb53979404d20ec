#pragma once

#include "core/features/labs/HandedFiles.h"
#include "core/features/labs/Verdict.h"
#include "core/languages/BuildOptions.h"

namespace kernelpad {

struct Lab;
struct Project;

constexpr std::string_view submittedEnding = ".kpsub";
constexpr int submittedFormat = 1;
constexpr std::uint64_t maxSubmissionBytes = std::uint64_t{1} << 20;
/// What a page that a student has typed into is called among the files, without its ending.
constexpr std::string_view onlineTextName = "onlinetext";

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

struct Student
{
    struct Group
    {
        std::string name;
        std::string id;
    };

    std::string name;
    std::string id; ///< The learning platform's number for the student, if there is one.
    bool isLate = false;
    std::optional<Group> group; ///< Set if the work is that of a group in Moodle.
    bool isStranger = false;    ///< The platform's roster lacks this student, so `id` may be another's.

    /// The name with any id, which is unique in a class.
    std::string label() const;
};

/// What a student has handed in. Nothing but sources is taken from it.
struct Submission
{
    Student student;
    Sources sources;
    std::optional<Verdict> rejection; ///< Set if the submission cannot be built at all.
    std::string note;                 ///< The reason for a rejection, or anything else that the student should know.
    bool mayHaveProse = false;        ///< The code is from a web page or a text file, and not from a source file.
};

/// Picks the answer out of the files. Never throws: any problem with the submission is recorded in the result.
Submission readSubmission(const Student &student, const std::function<HandedFiles()> &list, const Lab &lab);
/// The same for a file, a zip archive or a folder.
Submission readSubmission(const Student &student, const std::filesystem::path &path, const Lab &lab);
/// Makes a submission of the student's work as it is in the editor. Headers are read from the source's folder.
Submission submissionOf(const Project &project, const Lab &lab);
/// A warning if the work is still the starter, or never names the lab's kernel; otherwise empty.
std::string doubtAbout(const Submission &work, const Lab &lab);
/// Writes the file that a student hands in. Throws if the work could not be graded.
void writeSubmitted(const std::filesystem::path &path, const Submission &work, const Lab &lab);

} // namespace kernelpad
