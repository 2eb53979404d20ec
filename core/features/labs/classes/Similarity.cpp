#include "core/features/labs/classes/Similarity.h"

#include "core/languages/Comments.h"
#include "core/languages/SourceTokens.h"

#include <numeric>
#include <set>
#include <unordered_map>

namespace kernelpad {
namespace {

/// Answers are compared by their phrases, which are all runs of so many tokens.
constexpr std::size_t phraseLength = 10;
/// With fewer phrases of their own, two students may well agree by chance.
constexpr std::size_t fewestPhrases = 30;
constexpr double leastSharedPart = 0.7;
constexpr std::size_t mostTokens = 20000;

constexpr std::string_view keptWords =
    "if else for while do return break continue switch case float int uint unsigned long double bool char size_t local "
    "__local __shared__ struct define threadIdx blockIdx blockDim gridDim barrier __syncthreads min max clamp";
constexpr std::array keptBeginnings{"get_", "atomic", "CLK_", "sub_group_", "__shfl"};
/// Adding or dropping these is no work.
constexpr std::string_view droppedWords =
    "const restrict __restrict__ global __global kernel __kernel inline static { }";

std::vector<std::size_t> shapeOf(const Sources &sources)
{
    std::vector<std::size_t> shape;
    for (const auto &[path, text] : sources.files) {
        const std::string code = withoutComments(text);
        for (const std::string_view token : tokenise(code)) {
            const bool isKept = !isName(token) || isOneOf(token, keptWords)
                                || std::ranges::any_of(
                                    keptBeginnings, [&](std::string_view start) { return token.starts_with(start); });
            if (!isOneOf(token, droppedWords) && shape.size() < mostTokens)
                shape.push_back(std::hash<std::string_view>()(token == "__local" ? "local" : isKept ? token : "name"));
        }
    }
    return shape;
}

std::set<std::size_t> phrasesOf(const std::vector<std::size_t> &shape)
{
    std::set<std::size_t> phrases;
    for (auto start = shape.begin(); shape.end() - start >= std::ptrdiff_t{phraseLength}; ++start)
        phrases.insert(std::accumulate(start, start + phraseLength, std::size_t{0},
                                       [](std::size_t sum, std::size_t token) { return sum * 0x100000001b3 + token; }));
    return phrases;
}

/// The answers that have one shape.
struct Kind
{
    std::vector<GradePtr> students;
    std::set<std::size_t> phrases;
    std::size_t group = 0;
};

std::vector<Kind> kindsOf(const Gradebook &gradebook)
{
    std::vector<Kind> kinds;
    std::map<std::vector<std::size_t>, std::size_t> byShape;
    std::set<std::string> groups; // The members of one share their work.
    for (const GradePtr &grade : gradebook.students) {
        if (const auto &group = grade->submission.student.group; group && !groups.insert(group->id).second)
            continue;
        const auto [entry, isNew] = byShape.emplace(shapeOf(grade->submission.sources), kinds.size());
        if (isNew)
            kinds.push_back({{}, phrasesOf(entry->first)});
        kinds[entry->second].students.push_back(grade);
    }
    return kinds;
}

void keepOwnPhrases(std::vector<Kind> &kinds, const Gradebook &gradebook)
{
    std::unordered_map<std::size_t, std::size_t> users;
    for (const Kind &kind : kinds) {
        for (const std::size_t phrase : kind.phrases)
            users[phrase] += kind.students.size();
    }
    for (const LabSources &version : gradebook.lab->versions) {
        for (const Sources &given : {version.starter, version.solution.value_or(Sources())}) {
            for (const std::size_t phrase : phrasesOf(shapeOf(given)))
                users[phrase] = SIZE_MAX;
        }
    }
    const std::size_t most = std::max<std::size_t>(8, gradebook.students.size() / 4);
    for (Kind &kind : kinds)
        std::erase_if(kind.phrases, [&](std::size_t phrase) { return users[phrase] > most; });
    std::erase_if(kinds, [](const Kind &kind) { return kind.phrases.size() < fewestPhrases; });
}

void joinGroups(std::vector<Kind> &kinds, const std::stop_token &stop)
{
    std::unordered_map<std::size_t, std::vector<std::size_t>> earlierUsers;
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        throwIfStopped(stop);
        kinds[index].group = index;
        std::vector<std::size_t> shared(index);
        for (const std::size_t phrase : kinds[index].phrases) {
            for (const std::size_t other : earlierUsers[phrase])
                ++shared[other];
            earlierUsers[phrase].push_back(index);
        }
        for (std::size_t other = 0; other < index; ++other) {
            const double average = double(kinds[index].phrases.size() + kinds[other].phrases.size()) / 2;
            const std::size_t joined = kinds[other].group;
            if (joined == index || shared[other] < fewestPhrases || double(shared[other]) < leastSharedPart * average)
                continue;
            for (Kind &kind : std::span(kinds).first(index))
                kind.group = kind.group == joined ? index : kind.group;
        }
    }
}

} // namespace

std::vector<SimilarAnswers> findSimilar(const Gradebook &gradebook, const std::stop_token &stop)
{
    std::vector<Kind> kinds = kindsOf(gradebook);
    keepOwnPhrases(kinds, gradebook);
    joinGroups(kinds, stop);
    std::map<std::size_t, SimilarAnswers> groups;
    for (const Kind &kind : kinds) {
        SimilarAnswers &group = groups[kind.group];
        group.areIdentical = group.students.empty();
        group.students.insert(group.students.end(), kind.students.begin(), kind.students.end());
    }
    std::vector<SimilarAnswers> found;
    for (auto &[number, group] : groups) {
        if (group.students.size() > 1)
            found.push_back(std::move(group));
    }
    return found;
}

} // namespace kernelpad
