#include "core/helpers/analyzer/Hints.h"

#include "core/helpers/analyzer/CallHints.h"
#include "core/languages/cuda/CudaLanguage.h"

#include <algorithm>

namespace kernelpad {
namespace {

using CodeTokens = std::vector<CodeToken>;

/// Whether it is that scalar type or one of its vectors.
bool isOfFamily(std::string_view word, std::string_view scalar)
{
    return word == scalar || (word.starts_with(scalar) && isOneOf(word.substr(scalar.size()), "2 3 4 8 16"));
}

bool isDoubleLiteral(const CodeToken &token)
{
    const std::string text = lowercase(token.text);
    if (token.kind != CXToken_Literal || !(isDigit(text[0]) || text[0] == '.'))
        return false;
    const bool isReal = text.find_first_of(text.starts_with("0x") ? "p" : ".e") != std::string::npos;
    return isReal && (isDigit(text.back()) || text.back() == '.');
}

bool enables(const CodeTokens &tokens, std::string_view extension)
{
    for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
        if (tokens[at].text == "EXTENSION" && tokens[at + 1].text == extension && tokens[at + 3].text == "enable")
            return true;
    }
    return false;
}

CodeHint pragmaHint(const CodePlace &place, Severity severity, std::string message, std::string_view extension)
{
    return {place,
            severity,
            std::move(message),
            i18n("Add the pragma"),
            {{.text = format("#pragma OPENCL EXTENSION {} : enable\n", extension)}}};
}

/// Clang reports the mistake at the argument's name.
CodeHint addressSpaceHint(const CodeTokens &tokens, const CodePlace &place)
{
    CodeHint hint{place, Severity::Error, i18n("a kernel's pointer must be global (a buffer), constant or local")};
    const auto name = std::ranges::find(tokens, place, &CodeToken::place);
    if (name == tokens.end() || name + 1 == tokens.end())
        return hint;
    auto first = name;
    while (first != tokens.begin() && !isOneOf(first[-1].text, "( ,"))
        --first;
    // Otherwise a typedef or a macro has the pointer in it.
    if (std::ranges::count(first, name, "*", &CodeToken::text) != 1 && name[1].text != "[")
        return hint;
    const auto wrong = std::find_if(
        first, name, [](const CodeToken &token) { return isOneOf(token.text, "private __private generic __generic"); });
    hint.fix = i18n("Make '{}' global", name->text);
    hint.edits = {wrong == name ? CodeEdit{first->place, 0, "global "}
                                : CodeEdit{wrong->place, static_cast<int>(wrong->text.size()), "global"}};
    return hint;
}

void addHalfHint(std::vector<CodeHint> &hints, const ParsedSource &source, bool hasHalves)
{
    const auto error = std::ranges::find_if(source.diagnostics(), [](const Diagnostic &diagnostic) {
        const std::string &text = diagnostic.message;
        return diagnostic.severity == Severity::Error
               && (contains(text, "cl_khr_fp16") || (contains(text, "half") && contains(text, "is not allowed")));
    });
    if (error == source.diagnostics().end())
        return;
    const CodePlace place{"", error->line, error->column};
    if (hasHalves)
        hints.push_back(pragmaHint(place, Severity::Error,
                                   i18n("values of type half need the extension cl_khr_fp16 enabled"), "cl_khr_fp16"));
    else
        hints.push_back(
            {place, Severity::Error,
             i18n("this device cannot compute with half. Compute with float, and read and write half buffers "
                  "with vload_half and vstore_half. The simulator (--device sim) has half, with cl_khr_fp16 enabled")});
}

void addDoubleHints(std::vector<CodeHint> &hints, const CodeTokens &tokens, const protocol::AskAboutCode &request)
{
    CodeHint types{{}, Severity::Error, i18n("this device has no type double"), i18n("Use float")};
    CodeHint literals{{},
                      Severity::Warning,
                      i18n("a number such as 0.5 is a double, which this device lacks; 0.5f is a float"),
                      i18n("Add f to each")};
    for (const CodeToken &token : tokens) {
        const auto length = static_cast<int>(token.text.size());
        if (isOfFamily(token.text, "double"))
            types.edits.push_back({token.place, length, "float" + token.text.substr(6)});
        else if (isDoubleLiteral(token))
            literals.edits.push_back({token.place, length, token.text + 'f'});
    }
    if (contains(request.program.options, "-cl-single-precision-constant"))
        literals.edits.clear();
    if (!request.hasDoubles) {
        for (CodeHint *hint : {&types, &literals}) {
            if (!hint->edits.empty()) {
                hint->place = hint->edits[0].place;
                hints.push_back(*hint);
            }
        }
    } else if (!types.edits.empty() && !enables(tokens, "cl_khr_fp64")) {
        hints.push_back(pragmaHint(types.edits[0].place, Severity::Note,
                                   i18n("some drivers accept double only with the extension cl_khr_fp64 enabled"),
                                   "cl_khr_fp64"));
    }
}

/// C's sqrtf and its like are plain sqrt in OpenCL.
std::optional<CodeHint> suffixHint(const CodeTokens &tokens, const Diagnostic &error)
{
    const auto name = std::ranges::find(tokens, CodePlace{"", error.line, error.column}, &CodeToken::place);
    if (name == tokens.end() || !name->text.ends_with('f')
        || !(contains(error.message, "undeclared") || contains(error.message, "implicit declaration")))
        return {};
    const std::string plain = name->text.substr(0, name->text.size() - 1);
    if (!isOneOf(plain, "acos asin atan atan2 cbrt ceil copysign cos cosh erf exp exp2 expm1 fabs floor fma fmax fmin "
                        "fmod hypot log log10 log1p log2 pow rint round rsqrt sin sinh sqrt tan tanh trunc"))
        return {};
    return CodeHint{name->place,
                    Severity::Error,
                    i18n("OpenCL C has no {}: {} takes floats too", name->text, plain),
                    i18n("Change it to {}", plain),
                    {{name->place, static_cast<int>(name->text.size()), plain}}};
}

} // namespace

std::vector<CodeHint> hintsFor(const ParsedSource &source, const protocol::AskAboutCode &request)
{
    if (isCuda(request.program.options)) // The classic mistakes below are OpenCL C's.
        return source.remedies();
    const CodeTokens tokens = source.tokens();
    std::vector<CodeHint> hints = hintsForCalls(source, tokens);
    for (const Diagnostic &diagnostic : source.diagnostics()) {
        if (diagnostic.message.starts_with("pointer arguments to kernel functions must reside"))
            hints.push_back(addressSpaceHint(tokens, {"", diagnostic.line, diagnostic.column}));
        else if (const auto hint = suffixHint(tokens, diagnostic))
            hints.push_back(*hint);
    }

    if (!request.hasHalves || !enables(tokens, "cl_khr_fp16"))
        addHalfHint(hints, source, request.hasHalves);
    addDoubleHints(hints, tokens, request);
    for (const CodeHint &remedy : source.remedies()) {
        // Where the device lacks a type, clang takes its name for a misspelling.
        const auto covers = [&](const CodeHint &hint) {
            return hint.place == remedy.place || std::ranges::count(hint.edits, remedy.place, &CodeEdit::place) > 0;
        };
        if (std::ranges::none_of(hints, covers))
            hints.push_back(remedy);
    }
    return hints;
}

} // namespace kernelpad
