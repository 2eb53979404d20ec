#include "core/base/Translation.h"
#include "core/helpers/worker/Server.h"

#include <unistd.h>

#include <cstdio>

int main(int argc, char **)
{
    if (argc > 1 || ::isatty(STDIN_FILENO)) {
        std::fputs("kernelpad-worker is started by kernelpad, and talks to it over its standard input and output.\n",
                   stderr);
        return 2;
    }
    kernelpad::inheritTranslation();
    kernelpad::serveRequests();
}
