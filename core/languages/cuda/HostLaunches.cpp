#include "core/languages/cuda/HostLaunches.h"

#include "core/base/Text.h"

#include <algorithm>
#include <map>
#include <optional>

namespace kernelpad {
namespace {

constexpr std::string_view numberTypes =
    "bool char short int long unsigned signed float double size_t uint half __half auto dim3 int8_t uint8_t int16_t "
    "uint16_t int32_t uint32_t int64_t uint64_t";

/// Works out what an expression in one host function stands for.
class HostValues
{
public:
    /// `before` is the function up to the launch.
    HostValues(const Declarations &source, TokenSpan before)
        : m_source(source)
        , m_before(before)
    {}

    /// Empty if the text does not tell.
    std::string textOf(TokenSpan tokens)
    {
        std::string text;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const std::size_t first = at;
            const std::string part = --m_stepsLeft < 0 ? "" : textOfToken(tokens, at);
            if (part.empty())
                return "";
            const bool touches = first == 0 || tokens[first - 1].end() == tokens[first].begin();
            const bool isCompound =
                part != tokens[first] && tokens.size() > at - first + 1 && !std::ranges::all_of(part, isNamePart);
            text += format("{}{}", touches ? "" : " ", isCompound ? "(" + part + ")" : part);
        }
        return text;
    }

    /// The sizes of a `dim3`, or of a number that stands for one.
    std::vector<std::string> sizesOf(TokenSpan tokens)
    {
        if (const auto value = tokens.size() == 1 && --m_stepsLeft > 0 ? valueOf(tokens[0]) : std::nullopt)
            return sizesOf(*value);
        tokens = tokens.subspan(tokens.size() > 2 && tokens[0] == "dim3" ? 1 : 0);
        const bool isList =
            tokens.size() > 2 && isOneOf(tokens[0], "( {") && closingBracket(tokens, 0) + 1 == tokens.size();
        std::vector<std::string> sizes;
        for (const TokenSpan size : splitAtCommas(isList ? tokens.subspan(1, tokens.size() - 2) : tokens))
            sizes.push_back(textOf(size));
        while (sizes.size() > 1 && sizes.back() == "1")
            sizes.pop_back();
        return std::ranges::count(sizes, "") > 0 ? std::vector<std::string>() : sizes;
    }

private:
    /// Moves `at` to the last token that it has read.
    std::string textOfToken(TokenSpan tokens, std::size_t &at)
    {
        static const std::map<std::string_view, int> bytes{{"char", 1},     {"short", 2}, {"half", 2},  {"int", 4},
                                                           {"unsigned", 4}, {"float", 4}, {"double", 8}};
        const std::string_view token = tokens[at];
        if (token == "sizeof" && at + 3 < tokens.size() && tokens[at + 3] == ")" && bytes.contains(tokens[at + 2])) {
            at += 3;
            return std::to_string(bytes.at(tokens[at - 1]));
        }
        if (!isName(token) || m_source.hasMacro(token) || isOneOf(token, numberTypes)
            || isOneOf(token, "true false ceil") || isTypeName(token))
            return std::string(token);
        if (at + 2 < tokens.size() && tokens[at + 1] == "." && isOneOf(tokens[at + 2], "x y z")) {
            const std::vector<std::string> sizes = sizesOf(tokens.subspan(at, 1));
            const std::size_t dimension = tokens[at += 2][0] - 'x';
            return dimension < sizes.size() ? sizes[dimension] : sizes.empty() ? "" : "1";
        }
        const std::optional<TokenSpan> value = valueOf(token);
        return value ? textOf(*value) : "";
    }

    bool isTypeName(std::string_view name) const
    {
        return std::ranges::any_of(m_source.all(), [&](const Declaration &declaration) {
            return declaration.kind == Declaration::Kind::Type && std::ranges::count(declaration.names, name) > 0;
        });
    }

    /// The tokens that follow a variable's name where it is declared, without any `=`.
    std::optional<TokenSpan> valueOf(std::string_view name) const
    {
        std::optional<TokenSpan> value;
        if (findValue(m_before, name, value))
            return value;
        for (const Declaration &declaration : m_source.all()) {
            const bool isNumber =
                declaration.kind == Declaration::Kind::Constant || declaration.kind == Declaration::Kind::Variable;
            if (isNumber && std::ranges::count(declaration.names, name) > 0)
                findValue(declaration.tokens, name, value);
        }
        return value;
    }

    /// Returns whether the tokens declare or change the variable. `value` is set only for the first.
    static bool findValue(TokenSpan tokens, std::string_view name, std::optional<TokenSpan> &value)
    {
        for (std::size_t at = tokens.size(); at-- > 1;) {
            if (tokens[at] != name || at + 1 == tokens.size() || tokens[at - 1] == ".")
                continue;
            const std::string_view next =
                tokens[at + 1] == "." && at + 3 < tokens.size() ? tokens[at + 3] : tokens[at + 1];
            const bool isDeclared = isOneOf(tokens[at - 1], numberTypes) || tokens[at - 1] == "const"
                                    || (tokens[at - 1] == "," && isOneOf(next, "= ( {"));
            if (!isDeclared && !isOneOf(next, "= += -= *= /= ++ --") && !isOneOf(tokens[at - 1], "& * ++ --"))
                continue;
            if (!isDeclared && tokens[at - 1] == "*" && !isOneOf(next, "= ; ,"))
                continue; // A product.
            const std::size_t first = at + (next == "=" ? 2 : 1);
            std::size_t end = first;
            while (end < tokens.size() && !isOneOf(tokens[end], ", ; )"))
                end = (isOneOf(tokens[end], "( [ {") ? closingBracket(tokens, end) : end) + 1;
            if (isDeclared && end > first && end < tokens.size() && isOneOf(next, "= ( {"))
                value = tokens.subspan(first, end - first);
            return true;
        }
        return false;
    }

    const Declarations &m_source;
    TokenSpan m_before;
    int m_stepsLeft = 1000; ///< Values can name each other without end.
};

/// `at` is the position of the launch's `<<`.
std::optional<HostLaunch> launchAt(const Declarations &source, TokenSpan function, std::size_t at)
{
    std::size_t name = at - 1;
    for (int depth = 0; name > 0 && (depth += function[name] == ">" ? 1 : function[name] == ">>" ? 2 : 0) > 0; --name)
        depth -= function[name] == "<" ? 1 : 0;
    std::size_t close = at + 2;
    while (close + 2 < function.size() && !(function[close] == ">>" && function[close + 1] == ">"))
        ++close;
    if (!isName(function[name]) || close + 2 >= function.size() || function[close + 2] != "(")
        return {};

    HostValues values(source, function.first(name));
    HostLaunch launch{.kernel = std::string(function[name]), .line = source.lineOf(function[name])};
    for (const TokenSpan argument :
         splitAtCommas(name + 3 < at ? function.subspan(name + 2, at - name - 3) : TokenSpan()))
        launch.templateArguments.push_back(values.textOf(argument));
    std::vector<TokenSpan> sizes = splitAtCommas(function.subspan(at + 2, close - at - 2));
    sizes.resize(3);
    launch.grid = join(values.sizesOf(sizes[0]), ", ");
    launch.block = join(values.sizesOf(sizes[1]), ", ");
    launch.sharedBytes = values.textOf(sizes[2]);
    for (const TokenSpan argument :
         splitAtCommas(function.subspan(close + 3, closingBracket(function, close + 2) - close - 3)))
        launch.arguments.push_back(values.textOf(argument));
    return launch;
}

} // namespace

std::vector<HostLaunch> hostLaunchesIn(const Declarations &source)
{
    constexpr std::size_t mostLaunches = 256;
    std::vector<HostLaunch> launches;
    std::size_t seen = 0;
    for (const Declaration &declaration : source.all()) {
        const TokenSpan tokens = declaration.isForDevice ? TokenSpan() : declaration.tokens;
        for (std::size_t at = 1; at + 1 < tokens.size() && seen < mostLaunches; ++at) {
            if (tokens[at] != "<<" || tokens[at + 1] != "<")
                continue;
            ++seen;
            if (auto launch = launchAt(source, tokens, at);
                launch && std::ranges::count(launches, launch->kernel, &HostLaunch::kernel) == 0)
                launches.push_back(std::move(*launch));
        }
    }
    return launches;
}

} // namespace kernelpad
