#include "app/Commands.h"
namespace kernelpad { int windowCommand(const Flags &, char *) { return 0; } }
