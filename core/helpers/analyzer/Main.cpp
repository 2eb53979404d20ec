#include "core/base/Translation.h"
#include "core/helpers/analyzer/AnalyzerServer.h"

#include <unistd.h>

#include <cstdio>

int main(int argc, char **)
{
    kernelpad::inheritTranslation();
    if (argc == 1 && !::isatty(STDIN_FILENO))
        return kernelpad::serveAnalyses();
    std::fputs("kernelpad-analyzer is started by kernelpad, to find a source's types, symbols and mistakes.\n", stderr);
    return 2;
}
