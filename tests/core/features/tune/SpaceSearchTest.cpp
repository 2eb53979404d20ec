#include "core/features/tune/SpaceSearch.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

SpaceChoice search(const std::string &values, const std::string &constraints, const std::string &budget = {},
                   double seconds = 60)
{
    Setup setup;
    for (const char *name : {"A", "B", "C"})
        setup.sweep[name] = values;
    setup.parameters["total"] = "A + B + C";
    setup.tune.constraints = constraints;
    setup.tune.budget = budget;
    return searchSpace(Space::of(setup), setup, nullptr, seconds, {});
}

TEST(SpaceSearch, FindsTheFewAmongAThousandMillion)
{
    for (const char *budget : {"", "100", "60s"}) {
        const SpaceChoice choice = search("1..1000+1", "total <= 7", budget);
        EXPECT_EQ(std::set(choice.configurations.begin(), choice.configurations.end()).size(), 35U);
        EXPECT_TRUE(choice.notes.empty());
    }
    EXPECT_EQ(search("1..1000+1", "A * B * C == 64, C % 2 == 0", "5").configurations.size(), 5U);
    EXPECT_EQ(errorOf([] { search("1..1000+1", "A + B > 2000", "5"); }), "no configuration meets the constraints");
    EXPECT_THAT(errorOf([] { search("1..1000+1", "totl > 1, A < 0", "5"); }), HasSubstr("did you mean 'total'"));
}

TEST(SpaceSearch, SaysWhenItCouldNotLookAtAll)
{
    EXPECT_THAT(errorOf([] { search("1..1000+1", "sin(total) > 2", "5", 0.2); }),
                HasSubstr("of the 1,000,000,000 combinations could be looked at"));
    const SpaceChoice choice = search("1..1000+1", "log(total) < 1.2", "5", 1);
    EXPECT_EQ(choice.configurations.size(), 1U);
    EXPECT_THAT(choice.notes, testing::ElementsAre(HasSubstr("more than these 1 may meet the constraints")));
}

TEST(SpaceSearch, RulesOutNothingThatMeetsAConstraint)
{
    std::mt19937 random(7);
    const auto any = [&](const std::vector<std::string> &choices) { return choices[random() % choices.size()]; };
    const std::function<std::string(int)> term = [&](int depth) -> std::string {
        if (depth == 0)
            return any({"A", "B", "C", "total", "2", "5", "-3", "3u"});
        const std::string a = term(depth - 1);
        const std::string b = term(depth - 1);
        return any({format("({} {} {})", a, any({"+", "-", "*", "&", "<", ">=", "==", "!=", "&&", "||"}), b),
                    format("({} {} (1 + abs({})))", a, any({"/", "%"}), b),
                    format("{}({}, {})", any({"min", "max"}), a, b), format("(A > 0 ? {} : -{})", a, "(" + b + ")"),
                    format("({} {} 2)", a, any({"<<", ">>"}))});
    };
    for (int round = 0; round < 150; ++round) {
        const std::string constraint =
            format("{} / {} {} {}", term(2), any({"1", "2", "2.0"}), any({"<", "==", ">="}), term(1));
        const auto found = [](const std::string &text) {
            std::vector<Configuration> all;
            errorOf([&] { all = search("-4, 0, 1, 3, 7", text).configurations; });
            return all;
        };
        // The bounds cannot see through a cast.
        ASSERT_EQ(found(constraint), found(format("(int)({})", constraint))) << constraint;
    }
}

} // namespace
} // namespace kernelpad::test
