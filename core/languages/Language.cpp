#include "core/languages/Language.h"

#include "core/languages/opencl/OpenClLanguage.h"

namespace kernelpad {

namespace {

/// Null if no language has the ending.
const Language *languageWithEndingOf(const std::filesystem::path &path)
{
    for (const Language *language : {&openClLanguage()}) {
        if (path.native().ends_with(language->sourceEnding()))
            return language;
    }
    return nullptr;
}

} // namespace

const Language &defaultLanguage()
{
    return openClLanguage();
}

const Language &languageOf(const std::filesystem::path &source)
{
    const Language *language = languageWithEndingOf(source);
    return language ? *language : defaultLanguage();
}

bool isSourcePath(const std::filesystem::path &path)
{
    return languageWithEndingOf(path) != nullptr;
}

} // namespace kernelpad
