#include "core/features/labs/Lesson.h"

#include "core/base/Files.h"

namespace kernelpad {
namespace {

constexpr std::uint64_t maxPictureBytes = std::uint64_t{64} << 20;

/// Messages need only the language's own terms, but a lesson quotes code too.
constexpr auto cudaCode = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"get_global_id(0)", "blockIdx.x * blockDim.x + threadIdx.x"},
    {"get_global_id(1)", "blockIdx.y * blockDim.y + threadIdx.y"},
    {"get_local_id(0)", "threadIdx.x"},
    {"get_local_id(1)", "threadIdx.y"},
    {"get_group_id(0)", "blockIdx.x"},
    {"get_group_id(1)", "blockIdx.y"},
    {"get_local_size(0)", "blockDim.x"},
    {"get_global_size(0)", "gridDim.x * blockDim.x"},
    {"barrier(CLK_LOCAL_MEM_FENCE)", "__syncthreads()"},
    {"local float", "__shared__ float"},
    {"local int", "__shared__ int"},
});

/// The target of a link or a picture is a file's name, and stays.
std::string rewordedForCuda(std::string_view text, const Language &cuda)
{
    std::string reworded;
    while (!text.empty()) {
        const std::size_t link = std::min(text.find("]("), text.size());
        const std::size_t end = std::min(text.find(')', link), text.size());
        reworded += inTerms(inTerms(text.substr(0, link), cudaCode), cuda.terms());
        reworded += text.substr(link, end - link);
        text.remove_prefix(end);
    }
    return reworded;
}

} // namespace

std::string lessonIn(const Language &language, std::string_view text)
{
    const bool isCuda = &language != &defaultLanguage();
    std::string lesson;
    for (;;) {
        const std::size_t open = text.find("{{");
        const std::size_t middle = text.find("||", open);
        const std::size_t close = text.find("}}", middle);
        const std::string_view shared = text.substr(0, close == std::string_view::npos ? close : open);
        lesson += isCuda ? rewordedForCuda(shared, language) : std::string(shared);
        if (close == std::string_view::npos)
            return lesson;
        lesson += isCuda ? text.substr(middle + 2, close - middle - 2) : text.substr(open + 2, middle - open - 2);
        text.remove_prefix(close + 2);
    }
}

void writeLesson(const Lab &lab, const std::filesystem::path &folder)
{
    writeFile(folder / instructionsName, lab.worded(lab.instructions));
    for (const std::filesystem::path picture : lab.pictures()) {
        requireOwnPicture(lab, picture);
        const std::string contents = readFile(lab.folder / picture, maxPictureBytes);
        writeFile(folder / picture, picture.extension() == ".svg" ? lab.worded(contents) : contents);
    }
}

void requireOwnPicture(const Lab &lab, const std::filesystem::path &picture)
{
    if (picture.is_absolute() || std::ranges::count(picture, "..") > 0 || !isInside(lab.folder / picture, lab.folder))
        fail(Status::BadInput, "{} shows {}, which is not in the lab's folder", instructionsName, picture.string());
}

} // namespace kernelpad
