// A saved program is lines of text, an empty line, and the driver's binary. The lines are the format, the device, a
// checksum of what follows it, and the signatures, which a driver need not tell of a binary.

#include "core/base/Files.h"
#include "core/library/State.h"

#include <algorithm>
#include <sstream>

namespace kernelpad::compute::detail {
namespace {

constexpr std::string_view firstLine = "kernelpad program 1";

std::string identityOf(const DeviceInfo &device)
{
    return format("{}, {}, driver {}", device.name, device.platform, device.driverVersion);
}

/// FNV-1a. A driver may crash on a binary that is damaged.
std::string checksumOf(std::string_view bytes)
{
    std::uint64_t sum = 0xCBF29CE484222325;
    for (const char byte : bytes)
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    return format("{:016x}", sum);
}

std::string_view takeLine(std::string_view &text)
{
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

} // namespace

void save(const ProgramState &program, const std::filesystem::path &path)
{
    guarded([&] {
        std::string body;
        for (const auto &[name, type] : program.types) {
            body += format("type {} {} {}\n", type.isRecord ? "struct" : type.name, type.size, name);
            for (const unsigned byte : type.sample)
                body += format("sample {} {}\n", byte, name);
        }
        for (const KernelInfo &kernel : program.program.kernels) {
            if (!kernel.obstacle.empty())
                continue;
            const auto &names = program.program.driversNames;
            body += format("kernel {} {}\n", kernel.name,
                           names.contains(kernel.name) ? names.at(kernel.name) : kernel.name);
            for (const ArgumentInfo &argument : kernel.arguments)
                body += format("argument {} {} {} {} {}\n", argument.name, int(argument.space), int(argument.access),
                               int(argument.isConst), argument.typeName);
        }
        const auto devices = program.program.handle.getInfo<CL_PROGRAM_DEVICES>();
        const auto binary = program.program.handle.getInfo<CL_PROGRAM_BINARIES>().at(
            std::ranges::find(devices, program.device.native()) - devices.begin());
        body.append("\n").append(binary.begin(), binary.end());
        StagedFile(path,
                   format("{}\n{}\n{}\n", firstLine, identityOf(program.device.state().device.info()), checksumOf(body))
                       + body)
            .commit();
    });
}

std::shared_ptr<ProgramState> load(const Device &device, const std::filesystem::path &path)
{
    return guarded([&] {
        const kernelpad::Device &core = device.state().device;
        const std::string contents = readFile(path, std::uint64_t{1} << 31);
        std::string_view text = contents;
        if (takeLine(text) != firstLine)
            fail(Status::BadInput, "{} is no program that this version has saved", path.string());
        if (const std::string_view saved = takeLine(text); saved != identityOf(core.info()))
            fail(Status::BadInput, "{} was compiled for {}, not for {}; build it from its source", path.string(),
                 shortened(saved, 200), identityOf(core.info()));
        if (const std::string_view sum = takeLine(text); sum != checksumOf(text))
            fail(Status::BadInput, "{} is damaged", path.string());

        kernelpad::Program program;
        NamedTypes types;
        for (std::string_view line = takeLine(text); !line.empty(); line = takeLine(text)) {
            std::istringstream words{std::string(line)};
            std::string kind;
            std::string name;
            words >> kind >> name;
            if (kind == "type") {
                ElementType record{.isRecord = true};
                std::getline(words >> record.size >> std::ws, record.name);
                types[record.name] = {ElementType::builtIn(name).value_or(record)};
                continue;
            }
            if (std::string type; kind == "sample" && std::getline(words >> std::ws, type)) {
                types[type].sample.push_back(static_cast<unsigned char>(std::strtoul(name.c_str(), nullptr, 10)));
                continue;
            }
            if (kind == "kernel" || program.kernels.empty()) {
                words >> program.driversNames[program.kernels.emplace_back(KernelInfo{name}).name];
                continue;
            }
            ArgumentInfo &argument = program.kernels.back().arguments.emplace_back(ArgumentInfo{name});
            std::array<unsigned, 2> numbers{};
            std::getline(words >> numbers[0] >> numbers[1] >> argument.isConst >> std::ws, argument.typeName);
            std::tie(argument.space, argument.access) = std::pair(AddressSpace(numbers[0] % 4), Access(numbers[1] % 4));
        }
        program.handle =
            cl::Program(device.context(), {device.native()}, cl::Program::Binaries{{text.begin(), text.end()}});
        program.handle.build({device.native()});
        for (KernelInfo &kernel : program.kernels)
            addLimits(core, program.createKernel(kernel.name), kernel);
        return std::make_shared<ProgramState>(ProgramState{device, std::move(program), types});
    });
}

} // namespace kernelpad::compute::detail
