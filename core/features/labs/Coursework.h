#pragma once

#include "core/features/labs/Lab.h"

namespace kernelpad {

constexpr std::string_view progressFileName = "progress.json";

/// A student's folder for one lab: an ordinary project, and a record of how far it has come.
struct Coursework
{
    std::filesystem::path folder;
    std::filesystem::path labFolder;
    std::string title;
    std::string projectName;
    std::optional<double> score; ///< The score of the latest check.
    double points = 0;
    std::size_t hintsShown = 0;
    std::string language; ///< Empty for the lab's first language.

    std::filesystem::path projectPath() const { return folder / projectName; }
    /// Where the instructions of a lab with several languages lie, in the one of this work.
    std::filesystem::path lessonFolder() const { return folder / "lesson"; }
    /// Writes the record.
    void save() const;

    /// Where work goes unless the student says otherwise.
    static std::filesystem::path usualHome();
    /// The work that lies in that folder, if there is any.
    static std::optional<Coursework> in(const std::filesystem::path &folder);
    /// The coursework in each of the folders under `home`.
    static std::vector<Coursework> allIn(const std::filesystem::path &home);
    /// Goes on with the lab's folder in `home`, or makes one from the starter. It replaces no file but the lesson, and
    /// never writes to the lab.
    static Coursework start(const Lab &lab, const std::filesystem::path &home);
    bool isFor(const Lab &lab) const;
    /// Reads the lab that this work is for. It finds a lab of the course even if Kernelpad has been moved. Throws if
    /// the lab cannot be read.
    LabPtr readItsLab() const;
};

} // namespace kernelpad
