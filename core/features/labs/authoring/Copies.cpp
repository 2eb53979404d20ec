#include "core/features/labs/authoring/Copies.h"

#include "core/features/labs/Authoring.h"
#include "core/formats/Zip.h"

#include <QRandomGenerator>
#include <QRegularExpression>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::uint64_t maxCopiedBytes = std::uint64_t{1} << 30;

constexpr std::string_view setupScript = R"sh(#!/bin/sh
# Gradescope runs this once, when it builds the autograder.
set -eu
cd "$(dirname "$0")"
if [ -f kernelpad.tar.xz ]; then
    command -v xz >/dev/null || { apt-get update && apt-get install -y xz-utils; }
    mkdir -p program
    tar -xf kernelpad.tar.xz -C program --strip-components=1
fi
PATH="$PWD/program/bin:$PATH"
kernelpad --version || {
    echo "Kernelpad does not start here. Choose a base image with glibc 2.36 or later, and make the autograder with Kernelpad's archive in it." >&2
    exit 1
}
kernelpad lab validate lab
)sh";

constexpr std::string_view runScript = R"sh(#!/bin/sh
# Gradescope runs this for each submission, in a container of its own, which allows no further sandbox.
set -eu
cd "$(dirname "$0")"
[ -d source ] || cd ..
PATH="$PWD/source/program/bin:$PATH"
# With new inputs each time, the feedback on one attempt gives away nothing about the next.
seed=$(cat /proc/sys/kernel/random/uuid)
exec kernelpad grade source/lab submission --out results --one-student --no-sandbox --seed "$seed"
)sh";

void requireOutside(const fs::path &path, const Lab &lab)
{
    if (isInside(path, lab.folder))
        fail(Status::BadInput, "{} lies inside the lab's folder; choose another place", path.string());
}

} // namespace

void writeVariant(const Lab &lab, const fs::path &folder)
{
    requireInstructorsPart(lab);
    requireOutside(folder, lab);
    fillUnusedFolder(folder, [&] {
        for (const HandedFile &file : filesAt(lab.folder))
            writeFile(folder / file.path, readFile(lab.folder / file.path, maxCopiedBytes));
        static const QRegularExpression oldSecret(QStringLiteral(R"(^\s*secret\s*=.*\n*)"),
                                                  QRegularExpression::MultilineOption);
        const fs::path path = folder / hiddenFileName;
        const std::string hidden = fs::exists(path) ? TextFile::read(path, maxCopiedBytes).text : "";
        QRandomGenerator &random = *QRandomGenerator::system();
        writeFile(path, format("secret = \"{:016x}{:016x}\"\n\n{}", random.generate64(), random.generate64(),
                               QString::fromStdString(hidden).remove(oldSecret).toStdString()));
        readLab(folder);
    });
}

void writeAutograder(const Lab &lab, const fs::path &program, const fs::path &path, const std::stop_token &stop)
{
    requireInstructorsPart(lab);
    requireOutside(path, lab);
    if (!lab.solution())
        fail(Status::BadInput, "the lab has no {}; an autograder needs the whole lab, and not a handout",
             lab.solutionName());
    if (std::error_code error; path.extension() != ".zip" || fs::exists(path, error))
        fail(Status::BadInput, "the autograder needs a new file whose name ends in .zip, and not '{}'", path.string());
    std::vector<ZipMember> members{{"setup.sh", std::string(setupScript)}, {"run_autograder", std::string(runScript)}};
    for (const HandedFile &file : filesAt(lab.folder))
        members.push_back({"lab" / file.path, lab.folder / file.path});
    if (!program.empty()) {
        if (!program.string().ends_with(".tar.xz") || InputFile(program).size() == 0)
            fail(Status::BadInput, "{} is not Kernelpad's archive, whose name ends in -linux-x86_64.tar.xz",
                 program.string());
        members.push_back({"kernelpad.tar.xz", program});
    }
    writeZip(path, members, stop);
}

void requireInstructorsPart(const Lab &lab)
{
    if (isOfCourse(lab) && !lab.solution())
        fail(Status::BadInput, "the course's solutions and hidden cases are not installed; they are in the package "
                               "kernelpad-instructor");
}

} // namespace kernelpad
