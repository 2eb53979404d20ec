#pragma once

#include "core/base/Outcome.h"
#include "core/features/labs/Submission.h"
#include "core/project/Project.h"

namespace kernelpad {

constexpr int labFormat = 1;
constexpr std::string_view labFileName = "lab.toml";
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

/// A typical wrong answer, and the verdict that it must get.
struct WrongAnswer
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

/// A lab's folder, as it was read. Reading one runs nothing.
struct Lab
{
    std::filesystem::path folder;
    Setup setup; ///< What the cases start from. It has the title and the description.
    std::vector<LabCase> cases;
    std::vector<std::string> hints;
    std::vector<WrongAnswer> wrongAnswers;
    LabLimits limits;
    std::string instructions;
    Sources starter;                 ///< The starter's headers are available to every submission too.
    std::optional<Sources> solution; ///< A handout has none.

    std::string id() const { return folder.filename(); }
    /// "starter.cl", or "starter.cu" in a lab on CUDA.
    std::string starterName() const { return starter.main; }
    std::string solutionName() const { return "solution" + starter.main.extension().string(); }
    const Language &language() const { return languageOf(starter.main, starter.mainText()); }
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

/// Where the labs that come with Kernelpad are installed.
std::filesystem::path courseFolder();
/// The folders of the labs that come with Kernelpad, in teaching order.
std::vector<std::filesystem::path> courseLabs();

/// Whether the expected values come from a run of the solution.
bool needsSolution(const Expectation &expectation);

} // namespace kernelpad
