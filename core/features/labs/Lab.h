#pragma once

#include "core/base/Outcome.h"
#include "core/features/labs/Submission.h"
#include "core/project/Project.h"

namespace kernelpad {

constexpr int labFormat = 1;
constexpr std::string_view labFileName = "lab.toml";
/// The optional file for what only the instructor has: hidden cases, sample answers and the secret.
constexpr std::string_view hiddenFileName = "hidden.toml";
constexpr std::string_view instructionsName = "instructions.md";
/// The expectation that stands for what the solution computes.
constexpr std::string_view solutionsOutput = "solution";

struct LabCase
{
    std::string name;
    double points = 1;
    bool isHidden = false;
    bool needsCleanCheck = true;
    NamedList<std::string> budgets; ///< An expression for each limit, under a name from countWords.
    Setup setup;                    ///< The lab's setup, with the case's own settings applied.

    bool isCounted() const { return needsCleanCheck || !budgets.empty(); }
};

/// A typical right or wrong answer, and the verdict that it must get.
struct SampleAnswer
{
    std::string file;
    Verdict verdict = Verdict::Mismatch;
    std::string says;
};

struct LabLimits
{
    double seconds = 10;
    std::uint64_t instructions = 20'000'000;
    std::uint64_t mebibytes = 2048;
};

/// A lab's sources in one language.
struct LabSources
{
    Sources starter;
    std::optional<Sources> solution;

    const Language &language() const { return languageOf(starter.main, starter.mainText()); }
    std::string solutionName() const { return "solution" + starter.main.extension().string(); }
};

/// A lab's folder, as it was read. Reading one runs nothing.
struct Lab
{
    std::filesystem::path folder;
    Setup setup; ///< What the cases start from. It has the title and the description.
    std::vector<LabCase> cases;
    std::vector<std::string> hints;
    std::vector<SampleAnswer> sampleAnswers;
    LabLimits limits;
    std::string instructions;
    /// What to tell a student who fails, by the name of a verdict or of a count that is over its budget.
    NamedList<std::string> advice;
    std::string secret;
    /// The first is the language in use. The starters' headers are available to every submission too, and a handout has
    /// no solutions.
    std::vector<LabSources> versions;
    bool hasSeveralLanguages = false; ///< This stays set if `versions` is narrowed down.

    std::string id() const { return folder.filename(); }
    const Sources &starter() const { return versions.front().starter; }
    const std::optional<Sources> &solution() const { return versions.front().solution; }
    /// "starter.cl", or "starter.cu" in CUDA.
    std::string starterName() const { return starter().main; }
    std::string solutionName() const { return versions.front().solutionName(); }
    const Language &language() const { return versions.front().language(); }
    /// Null if the lab is not offered in the language of these sources.
    const LabSources *versionFor(const Sources &sources) const;
    /// A text of the lab, in the language in use.
    std::string worded(std::string_view text) const;
    double points() const;
    const LabCase &firstVisibleCase() const;
    /// The project that runs these sources on a case. Its includes can reach only these sources.
    Project projectOf(const Sources &sources, const LabCase &labCase) const;
    /// Where submissions' includes are looked for, beside the folder of the including file.
    std::vector<std::filesystem::path> includeFolders() const;
    /// The pictures that the instructions show, with their paths as written there.
    std::vector<std::string> pictures() const;
};

using LabPtr = std::shared_ptr<const Lab>;

/// `path` is the folder or its `lab.toml`. Throws, with the line of the fault.
LabPtr readLab(const std::filesystem::path &path);
/// Reads a lab as if `text` were the `lab.toml` in `folder`.
LabPtr readLab(const std::filesystem::path &folder, std::string_view text);

/// Reads the lab in that folder, or else the course's lab of that name.
LabPtr openLab(const std::filesystem::path &name);
/// The lab with that language in use. Its name may be cut short, as in "opencl". Throws if the lab lacks the language.
Lab inLanguage(Lab lab, std::string_view name);

/// Where the labs that come with Kernelpad are installed.
std::filesystem::path courseFolder();
/// The folders of the labs that come with Kernelpad, in teaching order.
std::vector<std::filesystem::path> courseLabs();

/// Whether the lab is one that comes with Kernelpad.
bool isOfCourse(const Lab &lab);
/// A number that only those who know the secret can foresee.
std::uint64_t drawFrom(std::string_view secret, std::string_view purpose);

/// Whether the expected values come from a run of the solution.
bool needsSolution(const Expectation &expectation);

} // namespace kernelpad
