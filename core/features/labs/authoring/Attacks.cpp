#include "core/features/labs/authoring/Attacks.h"

#include "core/languages/Comments.h"
#include "core/languages/SourceTokens.h"

namespace kernelpad {
namespace {

constexpr std::size_t mostMutants = 16;

using Replacements = std::map<std::string_view, std::string_view>;

const Replacements &slips()
{
    static const Replacements all{{"<", "<="},
                                  {"<=", "<"},
                                  {">=", ">"},
                                  {"&&", "||"},
                                  {"||", "&&"},
                                  {"+=", "="},
                                  {"+", "-"},
                                  {"min", "max"},
                                  {"get_global_id", "get_local_id"},
                                  {"blockIdx", "threadIdx"}};
    return all;
}

/// Put around a kernel's body, these run it for each work-item in turn.
constexpr std::string_view serialOpenCl =
    "if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return; size_t kp_id[3];"
    "for (kp_id[2] = 0; kp_id[2] < get_global_size(2); ++kp_id[2])"
    "for (kp_id[1] = 0; kp_id[1] < get_global_size(1); ++kp_id[1])"
    "for (kp_id[0] = 0; kp_id[0] < get_global_size(0); ++kp_id[0]) {{";
constexpr std::string_view serialMacros = "#define kp_global(d) kp_id[d]\n"
                                          "#define kp_local(d) (kp_id[d] % get_local_size(d))\n"
                                          "#define kp_group(d) (kp_id[d] / get_local_size(d))\n";
constexpr std::string_view serialCuda =
    "if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z > 0) return; dim3 kp_b, kp_t;"
    "for (kp_b.z = 0; kp_b.z < gridDim.z; ++kp_b.z) for (kp_t.z = 0; kp_t.z < blockDim.z; ++kp_t.z)"
    "for (kp_b.y = 0; kp_b.y < gridDim.y; ++kp_b.y) for (kp_t.y = 0; kp_t.y < blockDim.y; ++kp_t.y)"
    "for (kp_b.x = 0; kp_b.x < gridDim.x; ++kp_b.x) for (kp_t.x = 0; kp_t.x < blockDim.x; ++kp_t.x) {{";

class Attacker
{
public:
    explicit Attacker(const Sources &solution)
        : m_solution(solution)
        , m_code(withoutComments(solution.mainText()))
        , m_tokens(SourceTokens::of(m_code).code)
        , m_functions(functionsIn(m_tokens))
    {}

    std::vector<Attack> run()
    {
        std::vector<Attack> attacks = mutants();
        if (const std::vector<Edit> edits = serialEdits(); !edits.empty())
            attacks.push_back(
                {Attack::Kind::Serial, i18n("an answer in which one work-item does all the work"), edited(edits)});
        if (const std::vector<Edit> edits = exactEdits(); !edits.empty())
            attacks.push_back({Attack::Kind::Exact, i18n("the solution with its float variables in double precision"),
                               edited(edits)});
        return attacks;
    }

private:
    struct Edit
    {
        std::string_view old; ///< Points into the code.
        std::string text;
    };

    static std::string_view spanOf(std::string_view first, std::string_view last)
    {
        return {first.data(), last.data() + last.size()};
    }
    std::size_t offsetOf(std::string_view part) const { return part.data() - m_code.data(); }

    /// The edits must be in the order of the code.
    Sources edited(const std::vector<Edit> &edits) const
    {
        Sources sources = m_solution;
        std::string &code = sources.files[sources.main] = m_code;
        for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
            code.replace(offsetOf(edit->old), edit->old.size(), edit->text);
        return sources;
    }

    /// The first list has the mistakes that the cases are most likely to miss.
    std::array<std::vector<Edit>, 2> slipsIn(TokenSpan body) const
    {
        std::array<std::vector<Edit>, 2> edits;
        for (std::size_t at = 0; at < body.size(); ++at) {
            const std::size_t close =
                at + 1 < body.size() && body[at + 1] == "(" ? closingBracket(body, at + 1) : body.size();
            if (close + 1 < body.size() && body[at] == "if")
                edits[0].push_back({spanOf(body[at], body[close]), body[close + 1] == "return" ? "if (0)" : "if (1)"});
            else if (close < body.size() && isOneOf(body[at], "barrier __syncthreads __syncwarp"))
                edits[0].push_back({spanOf(body[at], body[close]), "{}"});
            else if (slips().contains(body[at]))
                edits[1].push_back({body[at], std::string(slips().at(body[at]))});
        }
        return edits;
    }

    std::vector<Attack> mutants() const
    {
        std::array<std::vector<Edit>, 2> edits;
        for (const auto &[name, body] : m_functions) {
            for (std::size_t rank = 0; const std::vector<Edit> &more : slipsIn(body))
                std::ranges::copy(more, std::back_inserter(edits.at(rank++)));
        }
        std::vector<Attack> attacks;
        for (const std::vector<Edit> &ranked : edits) {
            const std::size_t count = std::min(ranked.size(), mostMutants - attacks.size());
            for (std::size_t index = 0; index < count; ++index) {
                const Edit &edit = ranked[index * ranked.size() / count];
                const auto line = 1 + std::ranges::count(std::string_view(m_code).substr(0, offsetOf(edit.old)), '\n');
                attacks.push_back(
                    {Attack::Kind::Mutant,
                     i18n("the solution with '{}' in place of '{}' on line {}", edit.text, shortened(edit.old), line),
                     edited({edit})});
            }
        }
        return attacks;
    }

    bool isKernel(std::string_view name) const
    {
        auto token = std::ranges::find(m_tokens, name.data(), [](std::string_view each) { return each.data(); });
        while (token != m_tokens.begin() && !isOneOf(*token, "; } kernel __kernel __global__"))
            --token;
        return token != m_tokens.end() && isOneOf(*token, "kernel __kernel __global__");
    }

    std::vector<Edit> serialEdits() const
    {
        static const Replacements ids{{"get_global_id", "kp_global"}, {"get_local_id", "kp_local"},
                                      {"get_group_id", "kp_group"},   {"threadIdx", "kp_t"},
                                      {"blockIdx", "kp_b"},           {"return", "goto kp_next"}};
        const auto waits = [](std::string_view token) {
            return contains(token, "barrier") || contains(token, "sync") || contains(token, "b_group")
                   || token.starts_with("work_group");
        };
        if (std::ranges::any_of(m_tokens, waits))
            return {};
        const bool isCuda = &languageOf(m_solution.main, m_code) != &defaultLanguage();
        std::vector<Edit> edits;
        for (const auto &[name, body] : m_functions) { // A body has its opening brace, but not its closing one.
            if (body.empty() || name.empty() || !isKernel(name))
                continue;
            if (edits.empty())
                edits.push_back({std::string_view(m_code).substr(0, 0), std::string(serialMacros)});
            edits.push_back({body.front().substr(1), std::string(isCuda ? serialCuda : serialOpenCl)});
            for (const std::string_view token : body) {
                if (ids.contains(token))
                    edits.push_back({token, std::string(ids.at(token))});
            }
            edits.push_back({body.back().substr(body.back().size()), "} kp_next:; }"});
        }
        return edits;
    }

    std::vector<Edit> exactEdits() const
    {
        std::vector<Edit> edits;
        for (const auto &[name, body] : m_functions) {
            for (std::size_t at = 0; at + 2 < body.size(); ++at) {
                if (body[at] == "float" && isName(body[at + 1]) && isOneOf(body[at + 2], "= ; , ["))
                    edits.push_back({body[at], "double"});
            }
        }
        return edits;
    }

    const Sources &m_solution;
    std::string m_code;
    std::vector<std::string_view> m_tokens;
    std::vector<std::pair<std::string_view, TokenSpan>> m_functions;
};

} // namespace

std::vector<Attack> attacksOn(const Sources &solution)
{
    return Attacker(solution).run();
}

} // namespace kernelpad
