#include "core/notation/Fill.h"
#include "core/notation/Formula.h"
#include "core/notation/Value.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class Names : public Scope
{
public:
    std::optional<Symbol> find(const std::string &name) override
    {
        return symbols.contains(name) ? std::optional(symbols.at(name)) : std::nullopt;
    }
    std::vector<std::string> names() const override { return {"size", "u", "x"}; }

    std::map<std::string, Symbol> symbols{{"size", Number(std::int64_t{10})}, {"u", Number(std::uint64_t{3})}};
};

class Notation : public testing::Test
{
protected:
    std::string valueOf(const std::string &text)
    {
        std::string value;
        const std::string error = errorOf([&] { value = formatNumber(evaluate(text, {scope})); });
        return value + error;
    }

    Buffer filled(const std::string &type, const Shape &shape, const std::string &text, const std::string &name = "x",
                  std::uint64_t seed = 0)
    {
        const ElementType element = ElementType::builtIn(type).value();
        const auto bytes = std::make_shared<Bytes>(productOf(shape) * element.size);
        fill(Expression::parse(text), element, shape, {scope, name, seed}, bytes->data());
        return {element, shape, bytes};
    }

    Names scope;
};

TEST_F(Notation, FillsFieldsByName)
{
    const ElementType body{"Body",
                           16,
                           {{"p.x", ScalarType::Float, 0},
                            {"p.y", ScalarType::Float, 4},
                            {"k[0]", ScalarType::UChar, 8},
                            {"k[1]", ScalarType::UChar, 9},
                            {"s0", ScalarType::Int, 12}},
                           true};
    const auto cells = [&](const std::string &text) {
        const auto bytes = std::make_shared<Bytes>(2 * body.size);
        const std::string error = errorOf([&] { fill(Formula::parse(text), body, {2}, {scope}, bytes->data()); });
        scope.symbols["last"] = Buffer{body, {2}, bytes};
        return error.empty() ? cellsOf({body, {2}, bytes}) : error;
    };
    EXPECT_EQ(cells("{{1, 2}, {3, 4}, i}"), "1 2 3 4 0 1 2 3 4 1");
    EXPECT_EQ(cells("{.p = last[i].p * 10, .k = last[1].k, .k[1] = last[0].k[0], .s0 = count(last) + rows(last),}"),
              "10 20 3 3 3 10 20 3 3 3");
    EXPECT_EQ(cells("{.s0 = last[0].s0, .k = {7, 8}}"), "0 0 7 8 3 0 0 7 8 3");
    EXPECT_EQ(cells("{.k = 255 + i}"), "at i = 1: .k[0]: 256 does not fit in uchar (0 to 255)");
    EXPECT_THAT(cells("{.q = 1}"), HasSubstr("Body has no part named 'q'"));
    EXPECT_THAT(cells("{.p = {1, 2, 3}}"), HasSubstr(".p takes 2 values, or one for all, not 3"));
    EXPECT_THAT(errorOf([] { Formula::parse("{1, 2, 3}").forLanes(ElementType::of(ScalarType::Float)); }),
                HasSubstr("A buffer's list needs none"));
    EXPECT_THAT(cells("{.p = 1, 2}"), HasSubstr("each is written .name = value"));
    EXPECT_THAT(cells("{.s0 = last[0].p}"), HasSubstr(".p has several numbers: name one, such as .p.x"));
    EXPECT_THAT(cells("{1, 2"), HasSubstr("'}' is missing"));
    EXPECT_THAT(cells("cols(size)"), HasSubstr("cols() takes the name of a buffer"));
}

TEST_F(Notation, LargeFillsAreWholeAndNameTheirFirstFault)
{
    const Buffer large = filled("float", {300000}, "rand()");
    const Buffer small = filled("float", {100}, "rand(0, 1)");
    EXPECT_TRUE(std::ranges::equal(small.bytes->span(), large.bytes->span().first(400)));
    EXPECT_EQ(cellsOf(filled("double", {3}, "i * 2147483648 - 2147483648")), "-2147483648 0 2147483648");
    scope.symbols["large"] = large;
    EXPECT_EQ(cellsOf(filled("int", {1}, "sum(k, 0, 300000, large[k] == 0) < 3")), "1");
    EXPECT_THAT(errorOf([&] { filled("float", {300000}, "i % 100000 == 99999 ? 1e39 : inf"); }),
                HasSubstr("at i = 99999: 1e+39 does not fit"));
}

TEST_F(Notation, MeansWhatCMeans)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"7 / 2", "3"},
        {"-7 / 2", "-3"},
        {"-7 % 3", "-1"},
        {"7 / 2.0", "3.5"},
        {"5 ^ 1", "4"},
        {"1 + 2 * 3 << 1", "14"},
        {"1 | 2 == 2", "1"},
        {"2 - 3 - 4", "-5"},
        {"0 ? 1 : 0 ? 2 : 3", "3"},
        {"1 ? 1 : 2.5", "1"},
        {"!0 + ~0", "0"},
        {"010 + 0x10 + 0b10", "26"},
        {"0x1p-1", "0.5"},
        {".5e1", "5"},
        {"0.1f", "0.10000000149011612"},
        {"'a' + '\\n'", "107"},
        {"-1 < 1u", "0"},
        {"u - 4", "18446744073709551615"},
        {"-8 >> 1", "-4"},
        {"(uchar)257", "1"},
        {"(int)-2.9", "-2"},
        {"-9223372036854775808", "-9223372036854775808"},
        {"9007199254740993 + 0", "9007199254740993"},
        {"0 && 1 / 0", "0"},
        {"2 || 1 / 0", "1"},
        {"nan != nan", "1"},
        {"nan >= nan", "0"},
        {"-0.0", "-0.0"},
        {"ceil_div(size, 3)", "4"},
        {"ceil_div(-7, 2)", "-3"},
        {"round_up(1000, 64)", "1024"},
        {"max(7, 2) / 2", "3"},
        {"abs(-3)", "3"},
        {"3 / (isinf(inf) + 1)", "1"},
        {"ldexp(0x1p-1000, 1500) == 0x1p500", "1"},
        {"clamp(5, 0, 2.5)", "2.5"},
        {"pow(2, 10)", "1024"},
        {"sum(k, 0, size, k)", "45"},
        {"sum(k, 3, 3, 1)", "0"},
        {"sum(k, 0, 4, sum(j, 0, k, j))", "4"},
    };
    for (const auto &[text, value] : cases)
        EXPECT_EQ(valueOf(text), value) << text;
}

TEST_F(Notation, NamesTheCauseOfAnError)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"1 / 0", "division by zero"},
        {"1.0 / 0", "division by zero"},
        {"1 % 0", "division by zero"},
        {"LONG_MAX + 1", "signed overflow"},
        {"LONG_MIN / -1", "signed overflow"},
        {"1 << 63", "signed overflow"},
        {"1 << 64", "0 to 63"},
        {"1.5 % 2", "fmod"},
        {"2 ** 3", "pow(a, b)"},
        {"sise", "did you mean 'size'?"},
        {"sqr(2)", "did you mean 'sqrt'?"},
        {"pow(2)", "takes 2 arguments, not 1"},
        {"(1", "')' is missing"},
        {"1,5", "the decimal mark is a point"},
        {"1 2", "before '2'"},
        {"09", "octal"},
        {"1x", "not a number"},
        {"99999999999999999999", "out of range"},
        {"i", "only in a fill"},
        {"size[0]", "not a buffer"},
        {"", "missing"},
        {std::string(5000, '('), "nested"},
        {std::string(5000, '-'), "nested"},
        {"(int)1e30", "does not fit"},
    };
    for (const auto &[text, cause] : cases)
        EXPECT_THAT(valueOf(text), HasSubstr(cause)) << shortened(text);
}

TEST_F(Notation, FillsKnowTheirCoordinates)
{
    EXPECT_EQ(cellsOf(filled("int", {2, 3}, "row * 10 + col")), "0 1 2 10 11 12");
    EXPECT_EQ(cellsOf(filled("int", {2, 2, 2}, "slice * 100 + row * 10 + col")), "0 1 10 11 100 101 110 111");
    EXPECT_EQ(cellsOf(filled("short3", {2}, "i * 10 + lane")), "0 1 2 10 11 12");
    EXPECT_EQ(filled("long", {2000}, "sum(k, 0, i, 2)").text({1999}), "3998");
    EXPECT_EQ(errorOf([&] { filled("uchar", {2000}, "i"); }), "at i = 256: 256 does not fit in uchar (0 to 255)");
}

TEST_F(Notation, FillsIndexOtherBuffers)
{
    scope.symbols["x"] = filled("int2", {3}, "i * 10 + lane");
    EXPECT_EQ(cellsOf(filled("int2", {3}, "i > 0 ? x[i - 1] : -1")), "-1 -1 0 1 10 11");
    EXPECT_EQ(cellsOf(filled("int", {3}, "x[i].y")), "1 11 21");
    EXPECT_EQ(errorOf([&] { filled("int", {3}, "x[i + 1].x"); }), "at i = 2: x[3] is outside its 3 elements");
    EXPECT_THAT(errorOf([&] { filled("int", {3}, "x[i]"); }), HasSubstr("name a part"));
}

/// Saved projects depend on these very values. They were worked out apart from this code, from SplitMix64.
TEST_F(Notation, RandomValuesNeverChange)
{
    EXPECT_EQ(cellsOf(filled("int", {6}, "randint(0, 1000)", "x", 1)), "412 127 970 635 665 144");
    EXPECT_EQ(cellsOf(filled("double", {2}, "rand()")), "0.17952326183364176 0.15825318599632865");
    EXPECT_NEAR(toDouble(filled("double", {1}, "normal(0, 1)").at({})), 1.6526158354650162, 1e-14);
}

TEST_F(Notation, RandomValuesDifferByNameSeedAndCall)
{
    const std::string values = cellsOf(filled("float", {4}, "rand()"));
    EXPECT_NE(cellsOf(filled("float", {4}, "rand()", "y")), values);
    EXPECT_NE(cellsOf(filled("float", {4}, "rand()", "x", 1)), values);
    EXPECT_EQ(cellsOf(filled("int", {4}, "rand() == rand()")), "0 0 0 0");
}

TEST_F(Notation, RandomValuesHaveTheirDistributions)
{
    scope.symbols = {{"h", filled("half", {50000}, "rand()")},
                     {"d", filled("int", {50000}, "randint(-2, 3)")},
                     {"g", filled("double", {50000}, "normal(5, 2)")}};
    const auto meanOf = [&](const std::string &term) {
        return toDouble(evaluate("sum(k, 0, 50000, " + term + ") / 50000.0", {scope}));
    };
    EXPECT_EQ(meanOf("h[k] >= 0 && h[k] < 1"), 1);
    EXPECT_NEAR(meanOf("h[k]"), 0.5, 0.01);
    EXPECT_EQ(meanOf("d[k] >= -2 && d[k] < 3"), 1);
    EXPECT_NEAR(meanOf("d[k] == 2"), 0.2, 0.01);
    EXPECT_NEAR(meanOf("g[k]"), 5, 0.05);
    EXPECT_NEAR(meanOf("pow(g[k] - 5, 2)"), 4, 0.1);
}

TEST_F(Notation, ShownNumbersReadBackBitForBit)
{
    std::mt19937_64 random(2);
    for (int round = 0; round < 5000; ++round) {
        const ElementType type = ElementType::of(static_cast<ScalarType>(round % 11));
        const std::uint64_t bits = random();
        const Buffer original{type, {}, std::make_shared<Bytes>(std::as_bytes(std::span(&bits, 1)))};
        const auto bytes = std::make_shared<Bytes>(sizeof bits);
        fillElement(original.text({}), type, {scope}, bytes->data());
        ASSERT_TRUE(original.text({}) == "nan" || original.sameAt({}, {type, {}, bytes}))
            << type.name << " " << original.text({});
    }
}

TEST_F(Notation, AnyTextGivesAValueOrAnInputError)
{
    const auto parts =
        splitWords("1 0 -1 2.5 0x 1e9 u size i [ ] ( ) , . + - * / % << ? : ! && min rand randint float @ & x");
    std::mt19937 random(3);
    for (int round = 0; round < 20000; ++round) {
        std::string text = round % 2 ? "[3] " : "";
        for (auto count = random() % 8; count > 0; --count)
            text += parts[random() % parts.size()];
        const Outcome outcome = attempt([&] { filled("int2", {3}, BufferValue::parse(text).body); });
        ASSERT_TRUE(outcome.ok() || outcome.status == Status::BadInput) << text << ": " << outcome.message;
    }
}

TEST(BufferValues, TakeEveryForm)
{
    using Form = BufferValue::Form;
    const std::vector<std::pair<std::string, Form>> cases{
        {"1, 2, 3", Form::List},           {"5", Form::List},
        {"[2, 2] 1, 2, 3, 4", Form::List}, {"[min(a, b), x[0]]", Form::Zeros},
        {"[n] max(i, 3)", Form::Fill},     {"float4[n, n] rand()", Form::Fill},
        {"@my data, v2.csv", Form::File},  {"[h, w] @a.bin", Form::File},
        {"[n] noinit", Form::NoInit},      {"null", Form::Null},
        {"&other", Form::Alias},
    };
    for (const auto &[text, form] : cases) {
        EXPECT_EQ(BufferValue::parse(text).form, form) << text;
        EXPECT_EQ(BufferValue::parse(text).text(), text);
    }
    EXPECT_THAT(errorOf([] { BufferValue::parse("[1, 2, 3, 4]"); }), HasSubstr("a list of values has no brackets"));
    EXPECT_THAT(errorOf([] { BufferValue::parse("noinit"); }), HasSubstr("a shape is missing"));
    EXPECT_THAT(BufferValue::parse("[n] sum(k, 0, m, a[k] * i)").namesInBody(), testing::ElementsAre("a", "m"));
}

TEST_F(Notation, SharedSumsHaveTheBitsOfPlainOnes)
{
    scope.symbols["a"] = filled("float", {70, 150}, "rand() - 0.5", "a");
    scope.symbols["b"] = filled("float", {150, 130}, "rand() - 0.5", "b");
    for (const std::string term :
         {"a[row * 150 + k] * b[k * 130 + col]", "b[col * 150 + k] * a[row * 150 + k]", "exp(a[row * 150 + k])"}) {
        // A bound that names the element keeps a sum from being shared.
        const Buffer plain = filled("double", {70, 130}, format("col + sum(k, 0, 150 + 0 * i, {})", term));
        EXPECT_EQ(changedCells(plain, filled("double", {70, 130}, format("col + sum(k, 0, 150, {})", term))).count, 0U)
            << term;
    }
    EXPECT_NE(errorOf([&] { filled("float", {70, 130}, "sum(k, 0, 151, a[row * 150 + k] * b[k * 130 + col])"); }), "");
}

} // namespace
} // namespace kernelpad::test
