#include <unistd.h>

#include <cstdlib>

namespace {

[[gnu::constructor]] void misbehave()
{
    if (DRIVER_HANGS)
        ::sleep(600);
    std::abort();
}

} // namespace
