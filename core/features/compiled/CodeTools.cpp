#include "core/features/compiled/CodeTools.h"

#include "core/base/Files.h"
#include "core/base/PortableFolder.h"
#include "core/base/Work.h"
#include "core/ipc/WorkerProcess.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace kernelpad {
namespace {

constexpr std::uint64_t mostCubinBytes = 1 << 28;

/// For NVIDIA's targets, clang 15 cannot compile libclc's forms of these functions.
constexpr std::string_view nativeFunctions = R"(
#define KP_FUNCTION static __attribute__((overloadable, always_inline, nodebug))
#define KP_WIDER(name, type) KP_FUNCTION type name(type x) { return (type)(name(x.lo), name(x.hi)); }
#define KP_NATIVE(name, value) KP_FUNCTION float name(float x) { return value; } KP_WIDER(name, float2) \
    KP_FUNCTION float3 name(float3 x) { return (float3)(name(x.xy), name(x.z)); } \
    KP_WIDER(name, float4) KP_WIDER(name, float8) KP_WIDER(name, float16)
KP_NATIVE(kp_sin, __nvvm_sin_approx_ftz_f(x))
KP_NATIVE(kp_cos, __nvvm_cos_approx_ftz_f(x))
KP_NATIVE(kp_exp2, __nvvm_ex2_approx_ftz_f(x))
KP_NATIVE(kp_log2, __nvvm_lg2_approx_ftz_f(x))
KP_NATIVE(kp_tan, kp_sin(x) / kp_cos(x))
#define native_sin kp_sin
#define native_cos kp_cos
#define native_tan kp_tan
#define native_exp2 kp_exp2
#define native_log2 kp_log2
#define native_exp(x) kp_exp2(1.442695f * (x))
#define native_exp10(x) kp_exp2(3.321928f * (x))
#define native_log(x) (0.6931472f * kp_log2(x))
#define native_log10(x) (0.30103f * kp_log2(x))
#define native_powr(x, y) kp_exp2((y) * kp_log2(x))
#line 1
)";

/// Looks in the CUDA toolkits that are known as well as on the PATH.
QString pathOfProgram(const std::string &name)
{
    QStringList folders;
    if (!portableTools().empty())
        folders += QString::fromStdString(portableTools());
    for (const char *variable : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"}) {
        if (qEnvironmentVariableIsSet(variable))
            folders += qEnvironmentVariable(variable) + QStringLiteral("/bin");
    }
    folders += qEnvironmentVariable("PATH").split(u':', Qt::SkipEmptyParts);
    folders += {QStringLiteral("/usr/local/cuda/bin"), QStringLiteral("/opt/cuda/bin")};
    return QStandardPaths::findExecutable(QString::fromStdString(name), folders);
}

} // namespace

CodeTools::Output CodeTools::run(const std::string &program, const std::string &source,
                                 std::vector<std::string> arguments, std::string_view input) const
{
    const QString path = pathOfProgram(program);
    if (path.isEmpty())
        fail(Status::NoDevice, "{} is not installed; {}", program, source);
    const QTemporaryDir folder;
    if (!folder.isValid())
        fail(Status::IoError, "a temporary folder cannot be made: {}", folder.errorString().toStdString());
    writeFile(folder.filePath(QStringLiteral("source")).toStdString(), input);
    arguments.emplace_back("source");
    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), QString::fromStdString);

    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.start(path, words);
    const TimedStop limit(m_stop, protocol::deadlineIn(m_seconds));
    while (!process.waitForFinished(20) && process.state() != QProcess::NotRunning) {
        if (limit.token().stop_requested())
            process.kill();
    }
    throwIfStopped(m_stop);
    Output output{process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
    if (limit.token().stop_requested())
        fail(Status::Timeout, "{} took more than {:.3g} s", program, m_seconds);
    if (process.error() == QProcess::FailedToStart || process.exitStatus() != QProcess::NormalExit
        || process.exitCode() != 0)
        fail(Status::Refused, "{} failed: {}", program, shortened(trimmed(output.log), 300));
    if (const QString made = folder.filePath(QStringLiteral("output")); QFile::exists(made))
        output.text = readFile(made.toStdString(), mostCubinBytes);
    return output;
}

std::string CodeTools::compile(const ProgramSource &program, const GpuModel &gpu) const
{
    const std::string source = i18n("on Debian, run: sudo apt install clang-15 libclc-15");
    const std::string library = (portableFolder().empty() ? "/usr" : portableFolder()) / "lib/clc"
                                / (gpu.isNvidia() ? "nvptx64--nvidiacl.bc" : "amdgcn--amdhsa.bc");
    if (std::error_code error; !std::filesystem::exists(library, error))
        fail(Status::NoDevice, "{} is not installed; {}", "libclc", source);
    std::vector<std::string> arguments = splitWords(
        format("-x cl -O3 -S -w -o - {}",
               // Later GPUs take the PTX of an earlier one.
               gpu.isNvidia() ? "-target nvptx64--nvidiacl -march=sm_75 -gline-directives-only -fno-dwarf-directory-asm"
                              : format("-target amdgcn-amd-amdhsa -nogpulib -gline-tables-only -mcpu={}", gpu.target)));
    arguments.insert(arguments.end(), {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library});
    // Any other option could have clang read or write files.
    for (const std::string_view option : split(program.options, ' ')) {
        if (option.starts_with("-D") || (option.starts_with("-cl-") && !option.starts_with("-cl-nv")))
            arguments.emplace_back(option);
    }
    return run("clang-15", source, std::move(arguments),
               std::string(gpu.isNvidia() ? nativeFunctions : "") + program.text)
        .text;
}

CodeTools::Cubin CodeTools::assemble(std::string_view ptx, std::string_view target) const
{
    Output output = run("ptxas", i18n("it is in the CUDA Toolkit, and in the Python package nvidia-cuda-nvcc"),
                        {format("-arch={}", target), "-v", "-lineinfo", "-o", "output"}, ptx);
    return {std::move(output.text), std::move(output.log)};
}

std::string CodeTools::disassembleCubin(std::string_view cubin) const
{
    return run("nvdisasm", i18n("it is in the CUDA Toolkit, and in the Python package nvidia-cuda-nvdisasm"),
               {"--print-code", "--print-line-info-inline"}, cubin)
        .text;
}

std::string CodeTools::disassembleLibrary(std::string_view library) const
{
    return run("objdump", i18n("it is in the package binutils"),
               {"--disassemble", "--line-numbers", "--section=.text", "--no-show-raw-insn"}, library)
        .text;
}

} // namespace kernelpad
