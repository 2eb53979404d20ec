#include "core/helpers/analyzer/CallHints.h"

#include "core/helpers/analyzer/Calls.h"

#include <algorithm>

namespace kernelpad {
namespace {

using CodeTokens = std::vector<CodeToken>;
using enum ScalarType;

// Built-ins whose arguments all have one type.
constexpr std::string_view forAnyNumbers = "clamp max min";
constexpr std::string_view forIntegers = "abs_diff add_sat hadd mad24 mad_hi mad_sat mul24 mul_hi rhadd rotate sub_sat";
constexpr std::string_view forReals =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi cross degrees distance dot erf erfc exp "
    "exp10 "
    "exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot isfinite isinf isnan length lgamma log log10 log1p log2 mad "
    "maxmag minmag mix nextafter normalize pow powr radians remainder rint round rsqrt sign sin sinh sinpi smoothstep "
    "sqrt step tan tanh tgamma trunc";

CodeEdit renaming(const Call &call, std::string name)
{
    return {call.place, static_cast<int>(call.name.size()), std::move(name)};
}

CodeHint renamingHint(const Call &call, std::string message, const std::string &name)
{
    return {call.place, Severity::Error, std::move(message), i18n("Change it to {}", name),
            call.isWrittenOut ? std::vector{renaming(call, name)} : std::vector<CodeEdit>()};
}

/// The number that is all of the argument but for a sign, or null.
const CodeToken *literalOf(const CallArgument &argument)
{
    const auto tokens = argument.tokens;
    const bool isAlone = tokens.size() == 1 || (tokens.size() == 2 && isOneOf(tokens[0].text, "+ -"));
    return isAlone && tokens.back().kind == CXToken_Literal && tokens.back().text[0] != '\'' ? &tokens.back() : nullptr;
}

/// One that holds every argument's value, and is a double only where the author has asked for those.
ScalarType commonScalar(const Call &call, bool wantsDoubles)
{
    std::vector<ScalarType> types;
    bool isReal = isOneOf(call.name, forReals);
    for (const CallArgument &argument : call.arguments) {
        isReal = isReal || isFloating(*argument.scalar);
        const bool adapts =
            literalOf(argument)
            && (isFloating(*argument.scalar) || (argument.scalar == Int && argument.tokens.size() == 1));
        if (!adapts)
            types.push_back(*argument.scalar);
    }
    if (isReal)
        return wantsDoubles && std::ranges::count(types, Double) > 0 ? Double : Float;
    std::erase_if(types, [](ScalarType type) { return type == UChar || type == UShort; });
    const auto all = [&](auto test) { return std::ranges::all_of(types, test); };
    return all([](ScalarType type) { return type <= Int; })                     ? Int
           : all([](ScalarType type) { return type == UInt; })                  ? UInt
           : all([](ScalarType type) { return type == UInt || type == ULong; }) ? ULong
                                                                                : Long;
}

/// Adds the edits that give the argument the wanted type, and returns what it then reads as.
std::string convert(const CallArgument &argument, const CallArgument &wanted, std::vector<CodeEdit> &edits)
{
    const CodeToken *literal = literalOf(argument);
    const std::string digits = literal ? literal->text : "";
    const bool isWhole = std::ranges::all_of(digits, isDigit) && (digits == "0" || !digits.starts_with('0'));
    if (literal && wanted.typeName() == "float"
        && (isWhole || (argument.scalar == Double && !isNameStart(digits.back())))) {
        edits.push_back({literal->place, static_cast<int>(digits.size()), digits + (isWhole ? ".0f" : "f")});
        return edits.back().text;
    }
    const std::string cast = argument.width > 1 ? "convert_" + wanted.typeName() : format("({})", wanted.typeName());
    if (argument.tokens.empty())
        return cast + "(…)";
    const CodeToken &last = argument.tokens.back();
    edits.push_back({argument.tokens[0].place, 0, cast + "("});
    edits.push_back({{"", last.place.line, last.place.column + static_cast<int>(last.text.size())}, 0, ")"});
    return format("{}({})", cast, argument.tokens.size() == 1 ? last.text : "…");
}

std::optional<CodeHint> mixedTypesHint(const Call &call, bool wantsDoubles)
{
    const auto isNumber = [](const CallArgument &argument) { return argument.scalar && !argument.isPointer; };
    if (!std::ranges::all_of(call.arguments, isNumber))
        return {};
    const int width = std::ranges::max(call.arguments, {}, &CallArgument::width).width;
    CallArgument wanted{commonScalar(call, wantsDoubles), width};
    if (isOneOf(call.name, forIntegers) && isFloating(*wanted.scalar))
        return CodeHint{call.place, Severity::Error, i18n("{} takes only integers", call.name)};

    CodeHint hint{call.place, Severity::Error, "", i18n("Pass each as {}", wanted.typeName())};
    std::vector<std::string> causes;
    std::vector<std::string> fixes;
    for (std::size_t index = 0; index < call.arguments.size(); ++index) {
        const CallArgument &argument = call.arguments[index];
        if (argument.width != 1 && argument.width != width)
            return CodeHint{call.place, Severity::Error,
                            i18n("the vectors of one call of {} must be equally long", call.name)};
        if (argument.typeName() == wanted.typeName())
            continue;
        causes.push_back(i18n("{} is {} {}",
                              argument.tokens.size() == 1 ? argument.tokens[0].text : i18n("argument {}", index + 1),
                              argument.scalar == Int ? "an" : "a", argument.typeName()));
        fixes.push_back(convert(argument, wanted, hint.edits));
    }
    if (causes.empty())
        return {};
    const bool isAllIntegers =
        isOneOf(call.name, forReals) && std::ranges::none_of(call.arguments, [](const CallArgument &argument) {
            return isFloating(*argument.scalar);
        });
    hint.message = i18n("{}, and {} takes {}; write {}", join(causes, i18n(" and ")), call.name,
                        isAllIntegers ? i18n("floating-point numbers") : i18n("arguments of one type"),
                        join(fixes, i18n(" and ")));
    return hint;
}

/// A function that does it with a loop of atomic_cmpxchg. Its first guess is 0, since a plain read would be a race.
std::string floatAtomic(const std::string &name, std::string_view space, std::string_view result)
{
    return format("float {0}(volatile {1} float *target, float value)\n"
                  "{{\n"
                  "    uint seen = 0, expected;\n"
                  "    do {{\n"
                  "        expected = seen;\n"
                  "        float old = as_float(expected);\n"
                  "        seen = atomic_cmpxchg((volatile {1} uint *)target, expected, as_uint({2}));\n"
                  "    }} while (seen != expected);\n"
                  "    return as_float(seen);\n"
                  "}}\n\n",
                  name, space, result);
}

std::optional<CodeHint> atomicHint(const Call &call, const CodeTokens &tokens)
{
    const CallArgument &target = call.arguments[0];
    const std::string operation = call.name.substr(call.name.find('_') + 1);
    if (!target.isPointer || !target.scalar || (target.width == 1 && (target.scalar == Int || target.scalar == UInt)))
        return {};
    if (target.width == 1 && (target.scalar == Long || target.scalar == ULong)) {
        if (call.name.starts_with("atom_"))
            return {};
        return renamingHint(
            call, i18n("{} takes 32-bit integers; for {}, write atom_{}", call.name, target.typeName(), operation),
            "atom_" + operation);
    }
    const std::string cause = i18n("OpenCL C 1.2 has no {} for {}", call.name, target.typeName());
    if (target.typeName() != "float" || !isOneOf(operation, "add sub min max"))
        return CodeHint{call.place, Severity::Error,
                        cause + i18n("; keep the value in an int or a uint, or use a reduction")};
    const std::string name = format("atomic_{}_{}float", operation, target.isLocal ? "local_" : "");
    CodeHint hint = renamingHint(call, cause + i18n("; use a loop of atomic_cmpxchg, or a reduction"), name);
    hint.fix = i18n("Use a loop of atomic_cmpxchg");
    const std::string result = operation == "add"   ? "old + value"
                               : operation == "sub" ? "old - value"
                                                    : format("f{}(old, value)", operation);
    if (call.isWrittenOut && std::ranges::count(tokens, name, &CodeToken::text) == 0)
        hint.edits.insert(hint.edits.begin(), {.text = floatAtomic(name, target.isLocal ? "local" : "global", result)});
    return hint;
}

std::optional<CodeHint> overloadHint(const Call &call, const CodeTokens &tokens)
{
    const CallArgument &first = call.arguments[0];
    if (call.name.starts_with("atomic_") || call.name.starts_with("atom_"))
        return atomicHint(call, tokens);
    if (call.name == "abs" && first.scalar && isFloating(*first.scalar) && !first.isPointer)
        return renamingHint(call, i18n("abs takes only integers; for a {}, write fabs", first.typeName()), "fabs");
    if (!isOneOf(call.name, forAnyNumbers) && !isOneOf(call.name, forIntegers) && !isOneOf(call.name, forReals))
        return {};
    return mixedTypesHint(
        call, std::ranges::any_of(tokens, [](const CodeToken &token) { return token.text.starts_with("double"); }));
}

/// The part of a conversion after its precision that prints the argument, as near to `written` as can be.
std::string conversionFor(const CallArgument &argument, char written)
{
    const ScalarType scalar = *argument.scalar;
    const bool suits = contains(isFloating(scalar) ? "aAeEfFgG" : "diouxX", {&written, 1});
    const char letter = suits ? written : isFloating(scalar) ? 'f' : nameOf(scalar).starts_with('u') ? 'u' : 'd';
    const std::size_t size = sizeOf(scalar);
    if (argument.width == 1)
        return format("{}{}", size == 8 && !isFloating(scalar) ? "l" : "", letter);
    return format("v{}{}{}", argument.width, size == 1 ? "hh" : size == 2 ? "h" : size == 4 ? "hl" : "l", letter);
}

void addPrintfHints(const Call &call, std::vector<CodeHint> &hints)
{
    std::size_t next = 1;
    for (const CodeToken &token : call.arguments[0].tokens) {
        const std::string &text = token.text;
        if (token.kind != CXToken_Literal || contains(text, "\n"))
            return;
        for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos && next < call.arguments.size();) {
            const std::size_t start = text.find_first_not_of("-+ #0123456789.", at + 1);
            const std::size_t letter = text.find_first_not_of("v0123456789hl", start);
            if (letter == std::string::npos || text[start] == '*')
                return;
            const std::string lead = text.substr(at, start - at);
            const std::string written = text.substr(start, letter + 1 - start);
            at = letter + 1;
            if (written == "%")
                continue;
            const CallArgument &argument = call.arguments[next++];
            if (!argument.scalar || argument.isPointer || !isNameStart(text[letter])
                || (argument.width == 1 && written[0] != 'v'))
                continue;
            const std::string right = conversionFor(argument, text[letter]);
            const CodePlace place{"", token.place.line, token.place.column + static_cast<int>(start)};
            if (right != written)
                hints.push_back({place,
                                 Severity::Warning,
                                 i18n("printf cannot print {0} {1} with {2}{3}; write {2}{4}",
                                      argument.scalar == Int ? "an" : "a", argument.typeName(), lead, written, right),
                                 i18n("Change it to {}{}", lead, right),
                                 {{place, static_cast<int>(written.size()), right}},
                                 CodeHint::Kind::PrintfFormat});
        }
    }
}

} // namespace

std::vector<CodeHint> hintsForCalls(const ParsedSource &source, const CodeTokens &tokens)
{
    std::vector<CodeHint> hints;
    for (const Call &call : callsIn(source, tokens)) {
        const auto isRefusal = [&](const Diagnostic &error) {
            return error.line == call.place.line && error.column == call.place.column
                   && (contains(error.message, "is ambiguous") || contains(error.message, "no matching function"));
        };
        if (call.lacksBody) {
            hints.push_back(
                {.place = call.place,
                 .message = i18n("{} is declared but never defined; write its body, or include the file that has it",
                                 call.name),
                 .kind = CodeHint::Kind::UndefinedFunction,
                 .name = call.name});
        } else if (call.isResolved && call.name == "printf" && call.isWrittenOut) {
            addPrintfHints(call, hints);
        } else if (!call.isResolved && std::ranges::any_of(source.diagnostics(), isRefusal)) {
            if (auto hint = overloadHint(call, tokens))
                hints.push_back(std::move(*hint));
        }
    }
    return hints;
}

} // namespace kernelpad
