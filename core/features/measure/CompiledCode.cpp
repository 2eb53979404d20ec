#include "core/engine/LaunchPreparer.h"
#include "core/engine/PlanExecutor.h"
#include "core/features/measure/MeasureRequests.h"
#include "core/languages/ResourceUse.h"

#include <QProcess>
#include <QTemporaryFile>

namespace kernelpad {
namespace {

/// From objdump's listing: PoCL's entry point and what that calls. The library holds two more copies of the kernel.
std::string functionsIn(std::string_view listing)
{
    std::string text;
    bool isKept = false;
    for (std::string_view line : splitLines(listing)) {
        if (line.ends_with(">:")) {
            const std::string_view name = line.substr(line.find('<'), line.size() - line.find('<') - 2);
            isKept = name.ends_with("_workgroup") || contains(listing, format("{}>\n", name))
                     || contains(listing, format("{}@plt>\n", name));
        }
        if (isKept)
            text.append(line.substr(0, line.find("  # "))).push_back('\n');
    }
    return text;
}

std::string disassembled(const Bytes &library, double seconds, const std::stop_token &stop)
{
    QTemporaryFile file;
    if (!file.open()
        || file.write(reinterpret_cast<const char *>(library.data()), static_cast<qint64>(library.size())) < 0
        || !file.flush())
        fail(Status::IoError, "a temporary file cannot be written: {}", file.errorString().toStdString());
    QProcess objdump;
    objdump.start(QStringLiteral("objdump"),
                  {"--disassemble", "--section=.text", "--no-show-raw-insn", file.fileName()});
    if (!objdump.waitForStarted())
        fail(Status::IoError, "objdump cannot be started; it is in the package binutils");
    const TimedStop limit(stop, protocol::deadlineIn(seconds));
    while (!objdump.waitForFinished(20) && objdump.state() != QProcess::NotRunning) {
        if (limit.token().stop_requested())
            objdump.kill();
    }
    if (objdump.exitStatus() != QProcess::NormalExit || objdump.exitCode() != 0)
        fail(Status::IoError, "objdump failed: {}",
             shortened(trimmed(objdump.readAllStandardError().toStdString()), 200));
    return functionsIn(objdump.readAllStandardOutput().toStdString());
}

} // namespace

void execute(const JobScope<CompiledCodeRequest> &context)
{
    const LaunchRequest &request = context.request;
    const JobContext silent = context.job.silenced();
    context.job.report(WorkProgress{i18n("asking the driver for the compiled code")});

    WorkerPool fresh(context.preparer.workerCommand(), false); // It has loaded no other form of the kernel.
    const LaunchPreparer::Built built = context.preparer.build(request, fresh, silent);
    CompiledCode code{built.result->program.choose(request.project.setup.kernel)};
    const Outcome outcome = attempt([&] {
        std::string groups;
        if (request.device.type == DeviceType::Cpu) {
            const PlanPtr plan = context.preparer.plan(request, built.result->program, silent);
            within(i18n("a CPU device compiles a kernel when it is launched"),
                   [&] { PlanExecutor(built.worker, request.limits.run, silent).once(*plan, true); });
            groups = plan->range.local.empty() ? i18n("the driver's local size")
                                               : i18n("local ") + formatShape(plan->range.local);
        }
        const protocol::Inspected told = built.worker.inspect(code.kernel.name, request.limits.build, silent);
        code.resources = parseResourceUse(told.log, code.kernel.name);
        code.text = told.library ? disassembled(*told.library, request.limits.build, silent.stop) : told.text;
        code.language = code.text.empty() ? "" : told.library ? "assembly" : "PTX";
        code.note = code.text.empty() ? i18n("this driver does not give its code in a form that can be read")
                    : told.library    ? i18n("one group's machine code, for {}", groups)
                                      : i18n("the PTX of the whole program");
    });
    throwIfStopped(context.job.stop);
    if (!outcome.ok())
        code.note = i18n("there is no code to show: ") + outcome.message;
    context.job.publish(std::make_shared<const CompiledCode>(std::move(code)));
}

} // namespace kernelpad
