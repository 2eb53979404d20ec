#include "core/languages/Language.h"

#include "core/languages/Comments.h"
#include "core/languages/cuda/CudaLanguage.h"
#include "core/languages/opencl/OpenClLanguage.h"

#include <array>

namespace kernelpad {

namespace {

std::array<const Language *, 2> allLanguages()
{
    return {&openClLanguage(), &cudaLanguage()};
}

/// Null if no language has the ending.
const Language *languageWithEndingOf(const std::filesystem::path &path)
{
    for (const Language *language : allLanguages()) {
        if (path.native().ends_with(language->sourceEnding()))
            return language;
    }
    return path.extension() == ".cuh" ? &cudaLanguage() : nullptr;
}

} // namespace

const Language &defaultLanguage()
{
    return openClLanguage();
}

const Language &languageOf(const std::filesystem::path &path, std::string_view text)
{
    const Language *named = languageWithEndingOf(path);
    named = named ? named : &defaultLanguage();
    for (const Language *other : allLanguages()) {
        // Taking the comments out costs far more than a search, and is seldom needed.
        if (other == named || !other->declaresKernel(text))
            continue;
        if (const std::string code = withoutComments(text); other->declaresKernel(code) && !named->declaresKernel(code))
            return *other;
    }
    return *named;
}

const Language &languageOf(const ProgramSource &program)
{
    return isCuda(program.options) ? cudaLanguage() : openClLanguage();
}

std::vector<std::string> sourceEndings()
{
    std::vector<std::string> endings;
    for (const Language *language : allLanguages())
        endings.emplace_back(language->sourceEnding());
    return endings;
}

bool isSourcePath(const std::filesystem::path &path)
{
    return languageWithEndingOf(path) != nullptr;
}

} // namespace kernelpad
