#include "core/base/Files.h"
#include "core/features/labs/Lab.h"
#include "core/languages/Expansion.h"
#include "core/project/ProjectFile.h"
#include "core/project/Toml.h"

#include <cmath>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::uint64_t maxLabBytes = std::uint64_t{64} << 20;
constexpr std::string_view overridableKeys =
    "kernel global local offset grid block shared options seed defines params args expect";

void overlay(std::string &text, const std::string &over)
{
    text = over.empty() ? text : over;
}

void overlay(ArgumentValue &argument, const ArgumentValue &over)
{
    if (over.hasValue())
        argument.assign(over.value);
    argument.edits = over.edits.empty() ? argument.edits : over.edits;
    for (const auto setting : {&ArgumentValue::format, &ArgumentValue::range, &ArgumentValue::view,
                               &ArgumentValue::access, &ArgumentValue::memory})
        overlay(argument.*setting, over.*setting);
}

void overlay(Expectation &expectation, const Expectation &over)
{
    expectation = {over.value, over.tolerance == Tolerance() ? expectation.tolerance : over.tolerance};
}

template<typename T>
void overlay(NamedList<T> &entries, const NamedList<T> &over)
{
    for (const auto &[name, value] : over)
        overlay(entries[name], value);
}

template<typename Words>
std::vector<std::string> namesIn(const Words &words)
{
    std::vector<std::string> names;
    names.reserve(words.size());
    for (const auto &each : words)
        names.emplace_back(each.name);
    return names;
}

class LabReader
{
public:
    explicit LabReader(const fs::path &folder)
        : m_path(folder / labFileName)
        , m_lab{folder}
    {}

    Lab run(const toml::table &root, const toml::table &hidden)
    {
        inHiddenFile([&] {
            setupIn(hidden, "secret case right wrong");
            m_lab.secret = value<std::string>(hidden, "secret", "");
        });
        if (const double version = number(root, "format", labFormat, 1, 1e9); version > labFormat)
            reject(*root.get("format"),
                   i18n("format {} needs a newer Kernelpad; this one reads up to {}", version, labFormat));
        m_hasScript = root.contains("host");
        m_lab.setup = setupIn(root, format("{} {} format title description host include hints timeout max_instructions "
                                           "memory advice case right wrong",
                                           overridableKeys, studyTables));
        overlay(m_lab.setup.title, m_lab.setup.title.empty() ? m_lab.id() : "");
        if (HostScript *script = m_lab.setup.script())
            script->text = TextFile::read(own(*root.get("host"), script->file), maxSourceBytes).text;

        LabLimits &limits = m_lab.limits;
        limits.seconds = number(root, "timeout", limits.seconds, 0.01, 3600);
        limits.instructions =
            static_cast<std::uint64_t>(number(root, "max_instructions", double(limits.instructions), 1e5, 1e11));
        limits.mebibytes = static_cast<std::uint64_t>(number(root, "memory", double(limits.mebibytes), 256, 1 << 20));
        for (const toml::node *hint : items(root, "hints", toml::node_type::string, i18n("a list of strings")))
            m_lab.hints.push_back(hint->as_string()->get());
        readAdvice(root);
        readLists(root, false);
        if (std::ranges::count(m_lab.cases, false, &LabCase::isHidden) == 0)
            reject(root, i18n("a lab needs a [[case]] that is not hidden"));
        inHiddenFile([&] { readLists(hidden, true); });
        readFiles();
        return std::move(m_lab);
    }

private:
    void inHiddenFile(const std::function<void()> &read)
    {
        const std::string mainPath = std::exchange(m_path, m_lab.folder / hiddenFileName);
        read();
        m_path = mainPath;
    }

    void readLists(const toml::table &file, bool isHidden)
    {
        const auto tables = [&](std::string_view key) {
            return items(file, key, toml::node_type::table, i18n("tables, each headed [[{}]]", key));
        };
        for (const toml::node *table : tables("case")) {
            m_lab.cases.push_back(caseIn(*table->as_table()));
            m_lab.cases.back().isHidden |= isHidden;
        }
        for (const toml::node *table : tables("right"))
            m_lab.sampleAnswers.push_back(rightAnswerIn(*table->as_table()));
        for (const toml::node *table : tables("wrong"))
            m_lab.sampleAnswers.push_back(wrongAnswerIn(*table->as_table()));
    }

    std::vector<TomlEntry> entries(const toml::table &table, std::string_view key, std::string_view example) const
    {
        const toml::node *given = table.get(key);
        if (given && !given->is_table())
            reject(*given, i18n("'{}' must be a table, as in {} = {{ {} }}", key, key, example));
        return given ? inFileOrder(*given->as_table()) : std::vector<TomlEntry>();
    }

    void readAdvice(const toml::table &root)
    {
        for (const auto &[name, node] : entries(root, "advice", R"(race = "Wait first")")) {
            if (std::ranges::count(countWords, name, &NameAndTitle::name)
                    + std::ranges::count(verdictWords, name, &NameAndTitle::name)
                == 0)
                reject(*node, i18n("'{}' is neither a verdict nor a count", name));
            m_lab.advice[name] = value<std::string>(*root.get("advice")->as_table(), name, "");
        }
    }

    /// A lab without a secret keeps the values that are written.
    void vary(const toml::table &table, LabCase &labCase) const
    {
        Setup &setup = labCase.setup;
        for (const auto &[name, node] : entries(table, "vary", "n = [900, 1100]")) {
            const toml::array *range = node->as_array();
            const bool isPair = range && range->size() == 2 && range->is_homogeneous(toml::node_type::integer);
            const std::int32_t least = isPair ? range->get(0)->value_or(1) : 1;
            const std::int32_t most = isPair ? range->get(1)->value_or(0) : 0;
            if (least > most)
                reject(*node, i18n("'{}' must be the least and the most of a whole number, as in [900, 1100]", name));
            if (!setup.arguments.find(name) && !setup.parameters.find(name) && !setup.defines.find(name))
                reject(*node, i18n("'{}' is no argument, parameter or define of the case", name));
            if (m_lab.secret.empty())
                continue;
            const std::uint64_t draw = drawFrom(m_lab.secret, format("{}\n{}", labCase.name, name));
            const std::string drawn = std::to_string(least + std::int64_t(draw % (std::int64_t{most} - least + 1)));
            if (setup.arguments.find(name))
                setup.arguments[name].assign(drawn);
            else
                (setup.parameters.find(name) ? setup.parameters : setup.defines)[name] = drawn;
        }
    }

    [[noreturn]] void reject(const toml::node &node, const std::string &message) const
    {
        failAt(m_path, node.source(), message);
    }

    /// The files of a lab are copied into handouts and students' folders, so they must be its own.
    fs::path own(const toml::node &node, const fs::path &name) const
    {
        if (name.is_absolute() || std::ranges::count(name, "..") > 0 || !isInside(m_lab.folder / name, m_lab.folder))
            reject(node, i18n("'{}' leads out of the lab's folder; put a copy into it", name.string()));
        return m_lab.folder / name;
    }

    double number(const toml::table &table, std::string_view key, double usual, double least, double most) const
    {
        const toml::node *node = table.get(key);
        const double value = !node ? usual : node->is_number() ? node->value_or(least - 1) : least - 1;
        if (!(value >= least && value <= most))
            reject(*node, i18n("'{}' must be a number from {} to {}", key, least, formatCount(std::llround(most))));
        return value;
    }

    template<typename T>
    T value(const toml::table &table, std::string_view key, T usual) const
    {
        const toml::node *node = table.get(key);
        if (node && !node->is<T>())
            reject(*node, i18n("'{}' must be {}", key,
                               std::is_same_v<T, bool> ? i18n("true or false") : i18n("a string in quotes")));
        return node ? node->value_or(usual) : usual;
    }

    std::vector<const toml::node *> items(const toml::table &table, std::string_view key, toml::node_type type,
                                          std::string_view kind) const
    {
        std::vector<const toml::node *> nodes;
        const toml::node *node = table.get(key);
        if (node && (!node->is_array() || !(node->as_array()->empty() || node->is_homogeneous(type))))
            reject(*node, i18n("'{}' must be {}", key, kind));
        for (std::size_t index = 0; node && index < node->as_array()->size(); ++index)
            nodes.push_back(node->as_array()->get(index));
        return nodes;
    }

    /// A project may hold keys that have no effect. Here a misspelt one would change marks, or publish a hidden case.
    Setup setupIn(const toml::table &table, const std::string &known) const
    {
        const ParsedSetup parsed = readSetupTable(table, m_path, known, m_hasScript);
        if (!parsed.warnings.empty()) {
            Diagnostic first = parsed.warnings.front();
            first.severity = Severity::Error;
            throw Error({Status::BadInput, i18n("{}, line {}: {}", m_path, first.line, first.message), {first}});
        }
        if (!pythonFilesOf({.setup = parsed.setup}).empty())
            reject(table, i18n("a lab never runs Python; take the values from a file or from the solution"));
        for (const std::string &file : dataFilesOf(parsed.setup))
            own(table, file);
        for (const fs::path &folder :
             within(m_path, [&] { return Project{.setup = parsed.setup}.buildOptions(); }).includeFolders)
            own(table, folder);
        for (const auto &[name, argument] : parsed.setup.arguments) {
            if (!argument.feed.empty())
                reject(table, i18n("'{}' is fed, but a case runs once; repeat a launch with a host script", name));
        }
        return parsed.setup;
    }

    LabCase caseIn(const toml::table &table) const
    {
        const Setup over = setupIn(table, format("{} name points hidden check budget vary", overridableKeys));
        LabCase labCase{std::string(trimmed(value<std::string>(table, "name", ""))),
                        number(table, "points", 1, 0, 1e6),
                        value(table, "hidden", false),
                        value(table, "check", true),
                        budgetsIn(table),
                        m_lab.setup};
        if (labCase.name.empty() || std::ranges::count(m_lab.cases, labCase.name, &LabCase::name) > 0)
            reject(table, i18n("each case needs a 'name' of its own"));

        Setup &setup = labCase.setup;
        overlay(setup.kernel, over.kernel);
        overlay(setup.options, over.options);
        if (auto *launch = std::get_if<LaunchText>(&setup.host)) {
            for (const auto size : launchFields)
                overlay(launch->*size, over.launch().*size);
        }
        setup.seed = table.contains("seed") ? over.seed : setup.seed;
        overlay(setup.defines, over.defines);
        overlay(setup.parameters, over.parameters);
        overlay(setup.arguments, over.arguments);
        overlay(setup.expectations, over.expectations);
        vary(table, labCase);
        if (setup.expectations.empty())
            reject(table, i18n("the case '{}' has no expectation, so any kernel would pass it", labCase.name));
        return labCase;
    }

    NamedList<std::string> budgetsIn(const toml::table &table) const
    {
        NamedList<std::string> budgets;
        for (const auto &[name, node] : entries(table, "budget", R"(global_loads = "2 * n")")) {
            if (std::ranges::count(countWords, name, &NameAndTitle::name) == 0)
                reject(*node,
                       i18n("'{}' is not counted; the available counts are {}", name, join(namesIn(countWords), ", ")));
            budgets[name] = plainText(*node).value_or("");
            if (budgets[name].empty())
                reject(*node, i18n("'{}' must be a number or an expression in quotes", name));
        }
        return budgets;
    }

    SampleAnswer rightAnswerIn(const toml::table &table) const
    {
        setupIn(table, "file");
        const auto file = value<std::string>(table, "file", "");
        if (file.empty())
            reject(table, i18n("a right answer needs a 'file'"));
        own(table, file);
        return {file, Verdict::Passed};
    }

    SampleAnswer wrongAnswerIn(const toml::table &table) const
    {
        setupIn(table, "file verdict says");
        const auto file = value<std::string>(table, "file", "");
        const auto *const words =
            std::ranges::find(verdictWords, value<std::string>(table, "verdict", ""), &NameAndTitle::name);
        if (file.empty() || words == verdictWords.end())
            reject(table,
                   i18n("a wrong answer needs a 'file', and a 'verdict' out of {}", join(namesIn(verdictWords), ", ")));
        own(table, file);
        return {file, static_cast<Verdict>(words - verdictWords.begin()), value<std::string>(table, "says", "")};
    }

    void readFiles()
    {
        const auto sourcesOf = [this](std::string_view name) {
            return within((m_lab.folder / name).string(),
                          [&] { return gatherSources(name, readerOf(m_lab.folder), m_lab.includeFolders()); });
        };
        std::error_code error;
        if (fs::exists(m_lab.folder / instructionsName, error))
            m_lab.instructions = TextFile::read(m_lab.folder / instructionsName, maxLabBytes).text;
        std::vector<std::string> endings = sourceEndings();
        std::erase_if(endings, [&](const std::string &ending) {
            return !fs::exists(m_lab.folder / ("starter" + ending), error);
        });
        if (endings.empty())
            endings.emplace_back(defaultLanguage().sourceEnding());
        for (const std::string &ending : endings) {
            LabSources &version = m_lab.versions.emplace_back(LabSources{sourcesOf("starter" + ending)});
            const std::string solutionName = version.solutionName();
            if (version.starter.files.contains(solutionName))
                fail(Status::BadInput, "{} includes {}, which would give it to every student",
                     version.starter.main.string(), solutionName);
            if (fs::exists(m_lab.folder / solutionName, error))
                version.solution = sourcesOf(solutionName);
        }
        m_lab.hasSeveralLanguages = endings.size() > 1;
    }

    std::string m_path;
    Lab m_lab;
    bool m_hasScript = false;
};

toml::table tableOf(std::string_view text, const fs::path &path)
{
    try {
        return toml::parse(validUtf8(text));
    } catch (const toml::parse_error &error) {
        failAt(path, error.source(), std::string(error.description()));
    }
}

} // namespace

LabPtr readLab(const fs::path &path)
{
    std::error_code error;
    const fs::path whole = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path), error);
    const fs::path folder = whole.filename() == labFileName || !whole.has_filename() ? whole.parent_path() : whole;
    if (!fs::exists(folder / labFileName, error))
        fail(Status::BadInput, "{} is not a lab: a lab is a folder with a {} in it", path.string(), labFileName);
    return readLab(folder, TextFile::read(folder / labFileName, maxLabBytes).text);
}

LabPtr readLab(const fs::path &folder, std::string_view text)
{
    const fs::path hiddenPath = folder / hiddenFileName;
    std::error_code error;
    const std::string hidden = fs::exists(hiddenPath, error) ? TextFile::read(hiddenPath, maxLabBytes).text : "";
    return std::make_shared<const Lab>(
        LabReader(folder).run(tableOf(text, folder / labFileName), tableOf(hidden, hiddenPath)));
}

} // namespace kernelpad
