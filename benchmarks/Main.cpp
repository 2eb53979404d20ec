// Times the real window beside its baselines, in the same run.
// Usage: window-benchmark [DEVICE [runs|editor|paste|scale|reference|cuda-edit]]

#include "benchmarks/Measuring.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int argc, char **argv)
{
    using namespace kernelpad;
    const QTemporaryDir home;
    for (const char *variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "CUDA_CACHE_PATH"})
        qputenv(variable, home.path().toLocal8Bit());
    const QApplication application(argc, argv);
    const std::string device = argc > 1 ? argv[1] : "pocl";
    const std::string part = argc > 2 ? argv[2] : "";
    const Outcome outcome = attempt([&] {
        if (!part.empty() && !isOneOf(part, "runs editor paste scale reference cuda-edit"))
            fail(Status::BadInput, "the parts are runs, editor, paste, scale, reference and cuda-edit, not '{}'", part);
        if (part.empty() || part == "runs") {
            measureRuns(device);
            measureLiveChart();
        }
        if (part.empty() || part == "editor")
            measureEditor(device);
        if (part.empty() || part == "paste")
            measurePastes(device);
        if (part.empty() || part == "scale")
            measureScale(device);
        if (part.empty() || part == "reference")
            measureReference(device);
        if (part == "cuda-edit")
            measureCudaEdits(device);
    });
    if (!outcome.ok())
        std::fprintf(stderr, "%s\n", outcome.message.c_str());
    return exitCode(outcome.status);
}
