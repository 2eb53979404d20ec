#include "core/project/T1Problem.h"

#include "core/base/UserJson.h"
#include "core/languages/Comments.h"
#include "core/languages/SourceTokens.h"
#include "core/project/ProjectFile.h"
#include "core/project/PythonExpressions.h"

#include <nlohmann/json.hpp>

namespace kernelpad {
namespace {

using T1Json = nlohmann::ordered_json;

constexpr std::uint64_t mostT1Bytes = 16 << 20;

/// A kernel's parameter, as far as its text tells.
struct T1Parameter
{
    std::string name;
    std::uint64_t width = 1; ///< That of a vector type. T1 gives a buffer's size in the units of its own type.
};

/// T1 gives arguments by their position, and its names need not be the kernel's.
std::vector<T1Parameter> parametersIn(const std::string &source, const std::string &kernel)
{
    const std::string bare = withoutComments(source);
    const std::vector<std::string_view> code = SourceTokens::of(bare).code;
    for (std::size_t at = 0; at + 1 < code.size(); ++at) {
        const std::size_t end = code[at] == kernel && code[at + 1] == "(" ? closingBracket(code, at + 1) : code.size();
        if (end + 1 >= code.size() || code[end + 1] != "{")
            continue;
        std::vector<T1Parameter> parameters;
        for (const TokenSpan tokens : splitAtCommas(TokenSpan(code).subspan(at + 2, end - at - 2))) {
            T1Parameter &parameter = parameters.emplace_back();
            for (const std::string_view token : TokenSpan(tokens.begin(), std::ranges::find(tokens, "["))) {
                parameter.name = isName(token) ? token : parameter.name;
                if (const auto type = ElementType::builtIn(token))
                    parameter.width = type->lanes.size();
            }
        }
        return parameters;
    }
    return {};
}

class T1Reader
{
public:
    T1Reader(const T1Json &root, const std::filesystem::path &path)
        : m_root(root)
        , m_kernel(root.at("KernelSpecification"))
        , m_folder(path.parent_path())
    {}

    Project read()
    {
        m_project.sourcePath = m_folder / m_kernel.at("KernelFile").get<std::string>();
        m_project.source = TextFile::read(m_project.sourcePath, maxSourceBytes);
        setup().kernel = m_kernel.at("KernelName");
        for (const std::string option : m_kernel.value("CompilerOptions", T1Json::array())) {
            if (!option.starts_with("-std=")) // Kernelpad's own headers need a recent C++.
                setup().options += (setup().options.empty() ? "" : " ") + option;
        }
        readSpace(m_root.at("ConfigurationSpace"));
        if (m_kernel.contains("ProblemSize")) // Kernel Tuner's kernels test for this before they define defaults.
            setup().defines["kernel_tuner"] = "1";
        readLaunch();
        readArguments();
        readBudget();
        return std::move(m_project);
    }

private:
    Setup &setup() { return m_project.setup; }

    std::string expressionOf(const T1Json &value) const
    {
        return notationOfPython(value.is_string()    ? value.get<std::string>()
                                : value.is_boolean() ? std::to_string(int(value.get<bool>()))
                                                     : value.dump(),
                                m_lists);
    }

    void readSpace(const T1Json &space)
    {
        for (const T1Json &parameter : space.at("TuningParameters")) {
            const std::string name = parameter.at("Name");
            const T1Json &list = parameter.at("Values");
            const std::vector<std::string> &values = m_lists[name] = within(
                name, [&] { return valuesOfPythonList(list.is_string() ? list.get<std::string>() : list.dump()); });
            if (values.empty() || !isName(name))
                fail(Status::BadInput, "the parameter '{}' needs a plain name and at least one value", shortened(name));
            const T1Json usual = parameter.value("Default", T1Json());
            const std::string text = usual.is_string()         ? usual.get<std::string>()
                                     : usual.is_number_float() ? format("{}", usual.get<double>())
                                                               : usual.dump();
            setup().defines[name] = std::ranges::count(values, text) > 0 ? text : values.front();
            setup().sweep[name] = join(values, ", ");
        }
        std::vector<std::string> conditions;
        for (const T1Json &condition : space.value("Conditions", T1Json::array()))
            conditions.push_back(expressionOf(condition.at("Expression")));
        setup().tune.constraints = join(conditions, ", ");
    }

    /// Kernel Tuner gives the problem's size and what divides it into a grid. KTT gives the launch itself.
    void readLaunch()
    {
        const T1Json problem = m_kernel.value("ProblemSize", T1Json::array());
        for (const T1Json &size : problem)
            m_lists["ProblemSize"].push_back(expressionOf(size));
        std::vector<std::string> outer;
        std::vector<std::string> local;
        for (const std::string axis : {"X", "Y", "Z"}) {
            local.push_back(expressionOf(m_kernel.at("LocalSize").value(axis, T1Json(1))));
            std::vector<std::string> divisors;
            for (const T1Json &divisor : m_kernel.value("GridDiv" + axis, T1Json::array()))
                divisors.push_back(expressionOf(divisor));
            if (problem.empty())
                outer.push_back(expressionOf(m_kernel.at("GlobalSize").value(axis, T1Json(1))));
            else
                outer.push_back(outer.size() >= problem.size()
                                    ? "1"
                                    : format("ceil_div({}, {})", m_lists["ProblemSize"][outer.size()],
                                             divisors.empty() ? local.back() : join(divisors, " * ")));
        }
        while (outer.size() > 1 && outer.back() == "1" && local.back() == "1") {
            outer.pop_back();
            local.pop_back();
        }
        const bool isGrid =
            !problem.empty() || m_kernel.value("GlobalSizeType", m_kernel.value("Language", "")) != "OpenCL";
        LaunchText launch{.local = join(local, ", ")};
        (isGrid ? launch.grid : launch.global) = join(outer, ", ");
        if (const T1Json shared = m_kernel.value("SharedMemory", T1Json()); !shared.is_null() && shared != 0)
            launch.shared = expressionOf(shared);
        setup().setLaunch(std::move(launch));
    }

    /// A buffer's contents, without its shape.
    std::string fillOf(const T1Json &argument, const std::string &type) const
    {
        const std::string kind = argument.value("FillType", "Constant");
        const std::string value = expressionOf(argument.value("FillValue", T1Json(kind == "Random" ? 1 : 0)));
        if (kind == "Constant")
            return value;
        if (kind == "Random")
            return contains(type, "int") || type == "bool" ? format("randint(0, {} + 1)", value)
                                                           : format("{} * rand()", value);
        if (kind == "Generator")
            return expressionOf(argument.at("DataSource"));
        if (kind != "BinaryRaw")
            fail(Status::BadInput, "Kernelpad cannot fill a buffer in the way '{}'", shortened(kind));
        return "@" + std::filesystem::absolute(m_folder / argument.at("DataSource").get<std::string>()).string();
    }

    void readArguments()
    {
        const std::vector<T1Parameter> parameters = parametersIn(m_project.source.text, setup().kernel);
        std::size_t position = 0;
        for (const T1Json &argument : m_kernel.value("Arguments", T1Json::array())) {
            const std::string memory = argument.at("MemoryType");
            const std::string own = argument.value("Name", "");
            const T1Parameter parameter =
                memory != "Symbol" && position < parameters.size() ? parameters[position++] : T1Parameter{own};
            if (parameter.name.empty())
                fail(Status::BadInput, "an argument has no name, and no parameter of {} was found for it",
                     setup().kernel);
            within(i18n("argument '{}'", parameter.name), [&] {
                const std::string type = argument.at("Type");
                const auto element = ElementType::builtIn(type);
                const bool isInScalars = parameter.width > 1 && (!element || element->lanes.size() == 1);
                const std::string size = memory == "Scalar" ? "" : expressionOf(argument.at("Size"));
                const std::string shape = size.empty()  ? ""
                                          : isInScalars ? format("[ceil_div({}, {})] ", size, parameter.width)
                                                        : format("[{}] ", size);
                setup().arguments[parameter.name].value =
                    trimmed(shape + (memory == "Local" ? "" : fillOf(argument, type)));
                if (!own.empty())
                    readExpectation(own, parameter.name, shape, type);
            });
        }
    }

    void readExpectation(const std::string &target, const std::string &name, const std::string &shape,
                         const std::string &type)
    {
        for (const T1Json &reference : m_kernel.value("ReferenceArguments", T1Json::array())) {
            if (reference.at("TargetName") != target)
                continue;
            Expectation &expectation = setup().expectations[name] = {shape + fillOf(reference, type)};
            if (reference.contains("ValidationThreshold"))
                (contains(reference.value("ValidationMethod", ""), "Relative") ? expectation.tolerance.relative
                                                                               : expectation.tolerance.absolute) =
                    reference.at("ValidationThreshold").get<double>();
        }
    }

    void readBudget()
    {
        double combinations = 1;
        for (const auto &[name, values] : setup().sweep)
            combinations *= double(m_lists.at(name).size());
        for (const T1Json &budget : m_root.value("Budget", T1Json::array())) {
            const double value = budget.at("BudgetValue");
            setup().tune.budget =
                budget.at("Type") == "TuningDuration"
                    ? format("{}s", value)
                    : format("{:.0f}",
                             std::max(1.0, value * (budget.at("Type") == "ConfigurationFraction" ? combinations : 1)));
        }
    }

    const T1Json &m_root;
    const T1Json &m_kernel;
    std::filesystem::path m_folder;
    PythonLists m_lists;
    Project m_project;
};

} // namespace

bool isT1Path(const std::filesystem::path &path)
{
    return lowercase(path.extension().string()) == ".json";
}

Project openT1(const std::filesystem::path &path)
{
    const std::string text = TextFile::read(path, mostT1Bytes).text;
    return within(path.string(), [&] {
        return explainingJsonErrors(i18n("it is no tuning problem in the T1 format"),
                                    [&] { return T1Reader(parseShallow(text), path).read(); });
    });
}

} // namespace kernelpad
