#include "core/project/SetupText.h"
#include "core/project/Toml.h"

namespace kernelpad {
namespace {

Diagnostic diagnosticAt(const std::string &path, const toml::source_region &where, Severity severity,
                        std::string message)
{
    return {path, static_cast<int>(where.begin.line), static_cast<int>(where.begin.column), severity,
            std::move(message)};
}

class Reader
{
public:
    explicit Reader(std::string path)
        : m_path(std::move(path))
    {}

    ParsedSetup run(const toml::table &root)
    {
        checkFormat(root);
        ParsedSetup parsed = readTable(root, format("{} {}", knownKeys, studyTables), !text(root, "host").empty());
        parsed.source = text(root, "source");
        if (parsed.source.empty())
            reject(root, i18n("'source' is missing: it names the kernel's file, as in source = \"saxpy.cl\""));
        return parsed;
    }

    ParsedSetup readTable(const toml::table &root, std::string_view known, bool hasScript)
    {
        warnOfUnknownKeys(root, format("{}{}", known, hasScript ? " buffers" : ""));
        for (const char *key : {"args", "global", "local", "offset", "grid", "block", "shared"}) {
            if (hasScript && root.contains(key))
                m_result.warnings.push_back(diagnosticAt(
                    m_path, root.get(key)->source(), Severity::Warning,
                    i18n("'{}' has no effect beside a host script, which takes [params] and [buffers]", key)));
        }
        Setup &setup = m_result.setup;
        setup.title = text(root, "title");
        setup.description = text(root, "description");
        setup.kernel = text(root, "kernel");
        setup.options = text(root, "options");
        if (hasScript) {
            setup.host = HostScript{text(root, "host")};
        } else {
            setup.host = LaunchText{
                join(list(root, "global"), ", "), join(list(root, root.contains("block") ? "block" : "local"), ", "),
                join(list(root, "offset"), ", "), join(list(root, "grid"), ", "), join(list(root, "shared"), ", ")};
            for (const auto &[key, other] : {std::pair{"grid", "global"}, {"block", "local"}}) {
                if (root.contains(key) && root.contains(other))
                    reject(*root.get(key),
                           i18n("'{}' and '{}' say the same thing, so give only one of them", key, other));
            }
        }
        setup.includeFolders = list(root, "include");
        if (const toml::node *seed = root.get("seed")) {
            if (!seed->is_integer())
                reject(*seed, i18n("'seed' must be a whole number"));
            setup.seed = seed->as_integer()->get();
        }
        for (const auto &[name, node] : entries(root, "defines"))
            setup.defines[name] = value(*node, name);
        for (const auto &[name, node] : entries(root, "params"))
            setup.parameters[name] = value(*node, name);
        for (const auto &[name, node] : entries(root, setup.argumentsKey()))
            setup.arguments[name] = argument(*node, name);
        for (const auto &[name, node] : entries(root, "expect"))
            setup.expectations[name] = expectation(*node, name);
        setup.bench = texts(root, "bench", benchKeys);
        setup.tune = texts(root, "tune", tuneKeys);
        setup.sweep = lenientEntries(root, "sweep");
        return std::move(m_result);
    }

private:
    [[noreturn]] void reject(const toml::node &node, const std::string &message) const
    {
        failAt(m_path, node.source(), message);
    }

    void checkFormat(const toml::table &root) const
    {
        const toml::node *node = root.get("format");
        const std::int64_t version = node ? node->value_exact<std::int64_t>().value_or(0) : projectFormat;
        if (version < 1)
            reject(*node, i18n("'format' must be a whole number from 1"));
        if (version > projectFormat)
            reject(*node, i18n("format {} needs a newer Kernelpad; this one reads up to {}", version, projectFormat));
    }

    void warnOfUnknownKeys(const toml::table &table, std::string_view known)
    {
        for (const auto &[key, node] : inFileOrder(table)) {
            if (!isOneOf(key, known)) {
                const std::string message =
                    i18n("unknown key '{}' has no effect{}", key, suggestion(key, splitWords(known)));
                m_result.warnings.push_back(diagnosticAt(m_path, node->source(), Severity::Warning, message));
            }
        }
    }

    std::string text(const toml::table &table, std::string_view key) const
    {
        const toml::node *node = table.get(key);
        if (node && !node->is_string())
            reject(*node, i18n("'{}' must be a string in quotes", key));
        return node ? node->as_string()->get() : std::string();
    }

    std::string value(const toml::node &node, std::string_view name) const
    {
        if (const auto text = plainText(node))
            return *text;
        reject(node, i18n("'{}' must be a number or a string{}", name,
                          node.is_array() ? i18n(", not an array: write a list as \"1, 2, 3\"") : ""));
    }

    std::vector<std::string> list(const toml::table &table, std::string_view key) const
    {
        std::vector<std::string> items;
        if (const toml::node *node = table.get(key); node && node->is_array()) {
            for (const toml::node &item : *node->as_array())
                items.push_back(value(item, key));
        } else if (node) {
            items.push_back(value(*node, key));
        }
        return items;
    }

    std::vector<TomlEntry> entries(const toml::table &table, std::string_view key) const
    {
        const toml::node *node = table.get(key);
        if (node && !node->is_table())
            reject(*node, i18n("'{}' must be a table", key));
        return node ? inFileOrder(*node->as_table()) : std::vector<TomlEntry>();
    }

    NamedList<std::string> lenientEntries(const toml::table &root, std::string_view key)
    {
        const auto warn = [&](const toml::node &node, std::string_view name, std::string_view kind) {
            m_result.warnings.push_back(diagnosticAt(m_path, node.source(), Severity::Warning,
                                                     i18n("'{}' has no effect unless it is {}", name, kind)));
        };
        NamedList<std::string> result;
        if (const toml::node *node = root.get(key); node && !node->is_table()) {
            warn(*node, key, i18n("a table"));
            return result;
        }
        for (const auto &[name, node] : entries(root, key)) {
            if (const auto given = plainOrListText(*node))
                result[name] = *given;
            else
                warn(*node, name, i18n("a number or a string"));
        }
        return result;
    }

    template<typename Text, std::size_t Count>
    Text texts(const toml::table &root, std::string_view key, const std::array<TextKey<Text>, Count> &keys)
    {
        NamedList<std::string> given = lenientEntries(root, key);
        Text result;
        std::string known;
        for (const auto &[name, member] : keys) {
            result.*member = given[name];
            known += format("{} ", name);
        }
        if (const toml::table *table = root[key].as_table())
            warnOfUnknownKeys(*table, trimmed(known));
        return result;
    }

    /// The text of a value in either its short or its long form.
    std::string valueOfEitherForm(const toml::node &node, const std::string &name, std::string_view knownInside)
    {
        const toml::table *longForm = node.as_table();
        if (!longForm)
            return value(node, name);
        const auto isSetting = [&](std::string_view key) {
            return isOneOf(key, knownInside) && longForm->contains(key);
        };
        if (!longForm->contains("value")
            && std::ranges::none_of(std::array{"format", "feed", "range", "view", "access", "memory"}, isSetting))
            reject(node, i18n("'{}' has no 'value'", name));
        warnOfUnknownKeys(*longForm, knownInside);
        return longForm->contains("value") ? value(*longForm->get("value"), name) : "";
    }

    ArgumentValue argument(const toml::node &node, const std::string &name)
    {
        ArgumentValue result{valueOfEitherForm(node, name, knownArgumentKeys)};
        if (!node.is_table())
            return result;
        // Only a warning, since format 1 lets a file hold anything under a key that a release does not know.
        const auto setting = [&](std::string_view key) {
            const toml::node *given = node.as_table()->get(key);
            if (given && !given->is_string())
                m_result.warnings.push_back(
                    diagnosticAt(m_path, given->source(), Severity::Warning,
                                 i18n("'{}' has no effect unless it is a string in quotes", key)));
            return given ? given->value_or(std::string()) : std::string();
        };
        result.format = setting("format");
        result.feed = setting("feed");
        result.range = setting("range");
        result.view = setting("view");
        result.access = setting("access");
        result.memory = setting("memory");
        for (const auto &[key, edit] : entries(*node.as_table(), "edits")) {
            const auto target = EditTarget::parse(key);
            if (!target)
                reject(*edit, i18n("'{}' names no cell: write an index, such as 3 or \"3.y\"", key));
            result.edits[*target] = value(*edit, key);
        }
        return result;
    }

    Expectation expectation(const toml::node &node, const std::string &name)
    {
        const auto bound = [&](std::string_view key) -> std::optional<double> {
            const toml::node *given = node.is_table() ? node.as_table()->get(key) : nullptr;
            if (!given)
                return {};
            const double number = given->is_number() ? given->value_or(-1.0) : -1;
            if (!std::isfinite(number) || number < 0)
                reject(*given, i18n("'{}' must be a number of at least 0", key));
            return number;
        };
        return {valueOfEitherForm(node, name, knownExpectationKeys), {bound("rtol"), bound("atol"), bound("ulp")}};
    }

    std::string m_path;
    ParsedSetup m_result;
};

} // namespace

void failAt(const std::string &path, const toml::source_region &where, const std::string &message)
{
    throw Error({Status::BadInput,
                 i18n("{}, line {}: {}", path, where.begin.line, message),
                 {diagnosticAt(path, where, Severity::Error, message)}});
}

ParsedSetup readSetupTable(const toml::table &table, const std::string &path, std::string_view known, bool hasScript)
{
    return Reader(path).readTable(table, known, hasScript);
}

ParsedSetup readSetup(std::string_view text, const std::string &path)
{
    try {
        return Reader(path).run(toml::parse(validUtf8(text)));
    } catch (const toml::parse_error &error) {
        failAt(path, error.source(), std::string(error.description()));
    }
}

} // namespace kernelpad
