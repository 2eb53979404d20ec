#include "core/engine/LaunchPreparer.h"
#include "core/engine/PlanExecutor.h"
#include "core/features/compiled/CodeTools.h"
#include "core/features/compiled/CompiledCode.h"
#include "core/languages/BuildLog.h"
#include "core/languages/ResourceUse.h"

namespace kernelpad {
namespace {

std::string_view textOf(const BytesPtr &bytes)
{
    return bytes ? std::string_view(reinterpret_cast<const char *>(bytes->data()), bytes->size()) : "";
}

/// "sm_90" for PTX that has the line ".target sm_90, texmode_independent".
std::string_view targetOfPtx(std::string_view ptx)
{
    constexpr std::string_view directive = "\n.target ";
    const std::size_t at = ptx.find(directive);
    return at == std::string_view::npos ? "" : leadingName(ptx.substr(at + directive.size()));
}

class CodeFetcher
{
public:
    explicit CodeFetcher(const JobScope<CompiledCodeRequest> &context)
        : m_context(context)
        , m_request(context.request)
        , m_silent(context.job.silenced())
        , m_tools(m_request.limits.build, m_silent.stop)
    {
        m_request.project.setup.expectations = {};
    }

    CompiledCode fetch()
    {
        m_context.job.report(WorkProgress{i18n("asking for the compiled code")});
        if (m_request.target.empty())
            askDriver();
        else
            compileFor(GpuModel::named(m_request.target));
        return std::move(m_code);
    }

private:
    void adopt(const Signatures &program)
    {
        m_code.kernel = program.choose(m_request.project.setup.kernel);
        m_code.lines = program.lines;
        m_code.sourcePath = program.sourcePath;
    }

    /// Without a launch, the code can still be shown.
    void noteLaunch(const Signatures &program)
    {
        m_code.groupSize = m_code.kernel.requiredGroupSize.empty() ? 0 : productOf(m_code.kernel.requiredGroupSize);
        attempt([&] {
            const PlanPtr plan = m_context.preparer.plan(m_request, program, m_silent);
            m_code.groupSize = plan->range.local.empty() ? m_code.groupSize : productOf(plan->range.local);
            for (const PlannedArgument &argument : plan->arguments)
                m_code.localArgumentBytes +=
                    argument.binding == Binding::Local ? argument.data.count() * argument.data.type.size : 0;
        });
        throwIfStopped(m_silent.stop);
    }

    void askDriver()
    {
        const bool isCpu = m_request.device.type == DeviceType::Cpu;
        if (isCpu && m_request.device.takesSpir)
            m_request.project.setup.options += " -g";
        WorkerPool fresh(m_context.preparer.workerCommand(), false); // It has loaded no other form of the kernel.
        const LaunchPreparer::Built built = m_context.preparer.build(m_request, fresh, m_silent);
        adopt(built.result->program);
        m_code.note = i18n("this driver does not give its code in a form that can be read");
        const Outcome outcome = attempt([&] {
            if (isCpu) {
                readProcessorCode(built);
                return;
            }
            const protocol::Inspected told = built.worker.inspect(m_code.kernel.name, m_request.limits.build, m_silent);
            if (told.text.empty())
                return;
            if (const GpuModel gpu = GpuModel::of(m_request.device, targetOfPtx(told.text)); !gpu.target.empty())
                m_code.gpu = gpu;
            readNvidiaCode(told, targetOfPtx(told.text));
            noteLaunch(built.result->program);
        });
        throwIfStopped(m_silent.stop);
        if (!outcome.ok())
            m_code.note = i18n("there is no code to show: ") + outcome.message;
    }

    void readProcessorCode(const LaunchPreparer::Built &built)
    {
        const PlanPtr plan = m_context.preparer.plan(m_request, built.result->program, m_silent);
        within(i18n("a CPU device compiles a kernel when it is launched"),
               [&] { PlanExecutor(built.worker, m_request.limits.run, m_silent).once(*plan, true); });
        const protocol::Inspected told = built.worker.inspect(m_code.kernel.name, m_request.limits.build, m_silent);
        if (!told.library)
            return;
        take(m_tools.disassembleLibrary(textOf(told.library)), CodeLanguage::Processor, {});
        m_code.note = i18n("one group's machine code, for {}", plan->range.local.empty()
                                                                   ? i18n("the driver's local size")
                                                                   : i18n("local ") + formatShape(plan->range.local));
    }

    /// Goes from PTX as far towards SASS as the installed tools allow.
    void readNvidiaCode(const protocol::Inspected &told, std::string_view target)
    {
        const std::string symbol = told.symbol.empty() ? m_code.kernel.name : told.symbol;
        take(told.text, CodeLanguage::Ptx, symbol);
        m_code.resources = parseResourceUse(told.log, symbol);
        const Outcome outcome = attempt([&] {
            std::string cubin(textOf(told.library));
            if (cubin.empty()) {
                CodeTools::Cubin assembled = m_tools.assemble(told.text, target);
                m_code.resources =
                    m_code.resources.registers ? m_code.resources : parseResourceUse(assembled.log, symbol);
                cubin = std::move(assembled.bytes);
            }
            take(m_tools.disassembleCubin(cubin), CodeLanguage::Sass, symbol);
        });
        throwIfStopped(m_silent.stop);
        m_code.note = outcome.ok() ? i18n("the machine code for {}", target)
                                   : i18n("PTX, which is not yet machine code, since {}", outcome.message);
    }

    void take(std::string_view text, CodeLanguage language, std::string_view symbol)
    {
        m_code.listing = listingOf(text, language, symbol);
        m_code.language = m_code.listing.empty() ? CodeLanguage::None : language;
    }

    void compileFor(const GpuModel &gpu)
    {
        m_code.gpu = gpu;
        m_code.isForTarget = true;
        if (m_request.project.language().launchesGrids()) {
            compileCuda(gpu);
            return;
        }
        const LaunchPreparer::Built built = m_context.preparer.build(m_request, m_context.workers, m_silent);
        adopt(built.result->program);
        const std::string text = m_tools.compile(built.source, gpu);
        if (gpu.isNvidia()) {
            readNvidiaCode({.text = text}, gpu.target);
        } else {
            take(text, CodeLanguage::Amd, m_code.kernel.name);
            m_code.resources = parseAmdResourceUse(text, m_code.kernel.name);
            m_code.note = i18n("the machine code for {}", gpu.target);
        }
        m_code.note += i18n(". It is clang's code, so the card's own driver may differ from it");
        noteLaunch(built.result->program);
    }

    void compileCuda(const GpuModel &gpu)
    {
        if (!gpu.isNvidia())
            fail(Status::Refused, "CUDA compiles only for NVIDIA's targets, such as sm_90, and not for {}", gpu.target);
        const Signatures program = m_context.preparer.cudaSignatures(m_request, gpu.architecture(), m_silent);
        adopt(program);
        protocol::WorkerProcess worker(m_context.preparer.workerCommand());
        worker.send(
            protocol::CompileCuda{program.expandedSource, program.options, gpu.architecture(), m_code.kernel.symbol});
        const auto answer = worker.receive(protocol::deadlineIn(m_request.limits.build), m_silent.stop);
        const auto *reply = std::get_if<protocol::Message>(&answer);
        if (const auto *failed = std::get_if<protocol::Failed>(reply))
            throw Error(failed->outcome());
        const auto *told = std::get_if<protocol::Inspected>(reply);
        if (!told)
            fail(Status::Crashed, "NVRTC has crashed on this source");
        if (told->text.empty())
            throw Error({Status::BuildFailed, i18n("the source does not build for {}", gpu.target),
                         parseBuildLog(told->log, program.lines)});
        readNvidiaCode(*told, gpu.target);
        noteLaunch(program);
    }

    const JobScope<CompiledCodeRequest> &m_context;
    CompiledCodeRequest m_request;
    const JobContext m_silent;
    CodeTools m_tools;
    CompiledCode m_code;
};

} // namespace

void execute(const JobScope<CompiledCodeRequest> &context)
{
    context.job.publish(std::make_shared<const CompiledCode>(CodeFetcher(context).fetch()));
}

} // namespace kernelpad
