#include "core/formats/SimFile.h"

#include "core/base/Outcome.h"
#include "core/formats/NumberText.h"

#include <algorithm>
#include <charconv>

namespace kernelpad {

namespace {

using Form = SimFile::Argument::Form;

struct SimWord
{
    std::string_view text;
    int line = 0;
};

/// The angle brackets are words of their own.
std::vector<SimWord> wordsOfSim(std::string_view text)
{
    std::vector<SimWord> words;
    int number = 0;
    for (std::string_view line : splitLines(text)) {
        ++number;
        for (line = trimmed(line.substr(0, line.find('#'))); !line.empty();) {
            const std::size_t length = std::clamp<std::size_t>(line.find_first_of(" \t\f\v<>"), 1, line.size());
            words.push_back({line.substr(0, length), number});
            line = trimmed(line.substr(length));
        }
    }
    return words;
}

/// Oclgrind's other arguments choose its own checks and output, which Kernelpad does not use.
std::string buildOptionsIn(std::string_view text)
{
    constexpr std::string_view mark = "ARGS:";
    std::vector<std::string> options;
    for (std::string_view line : splitLines(text)) {
        line = trimmed(line).starts_with('#') ? trimmed(trimmed(line).substr(1)) : "";
        if (!line.starts_with(mark))
            continue;
        const std::vector<std::string> words = splitWords(line.substr(mark.size()));
        for (std::size_t index = 1; index < words.size(); ++index) {
            if (words[index - 1] == "--build-options")
                options.push_back(words[index]);
        }
    }
    return join(options, " ");
}

std::optional<std::uint64_t> unsignedIn(std::string_view text, int base)
{
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

class SimParser
{
public:
    SimParser(std::string_view text, const std::string &name)
        : m_words(wordsOfSim(text))
        , m_file{.name = name, .options = buildOptionsIn(text)}
    {}

    SimFile parse()
    {
        m_file.source = take(i18n("the source file's name"));
        m_file.kernel = take(i18n("the kernel's name"));
        if (!isName(m_file.kernel))
            reject(i18n("'{}' cannot be the kernel's name; the source file's name before it may have no spaces",
                        shortened(m_file.kernel)));
        for (const auto &[sizes, what] :
             {std::pair{&m_file.global, i18n("three global sizes")}, {&m_file.local, i18n("three local sizes")}}) {
            for (std::uint64_t &size : *sizes) {
                const std::string_view word = take(what);
                size = unsignedIn(word, 10).value_or(0);
                if (size == 0)
                    reject(i18n("{} of at least 1 are wanted, not '{}'", what, shortened(word)));
            }
        }
        while (m_next < m_words.size())
            m_file.arguments.push_back(argument());
        return std::move(m_file);
    }

private:
    [[noreturn]] void reject(const std::string &cause) const
    {
        const int line = m_next == 0 ? 1 : m_words[m_next - 1].line;
        throw Error({Status::BadInput,
                     format("{}:{}: {}", m_file.name, line, cause),
                     {{m_file.name, line, 0, Severity::Error, cause}}});
    }

    std::string_view take(std::string_view what)
    {
        if (m_next == m_words.size())
            reject(i18n("the file ends without {}", what));
        return m_words[m_next++].text;
    }

    SimFile::Argument argument()
    {
        if (const std::string_view word = take(i18n("an argument")); word != "<")
            reject(i18n("an argument starts with a header such as <size=16 float>, not with '{}'", shortened(word)));
        SimFile::Argument result{m_words[m_next - 1].line};
        bool hasSize = false;
        for (std::string_view word; (word = take(i18n("the '>' of a header"))) != ">";) {
            if (!word.starts_with("size=") || std::exchange(hasSize, true))
                setFlag(word, result);
            else if (const auto size = unsignedIn(word.substr(5), 10))
                result.size = *size;
            else
                reject(i18n("'{}' gives no size in bytes", shortened(word)));
        }
        if ((result.form == Form::Null) == hasSize)
            reject(!hasSize ? i18n("the header needs a size in bytes, as in size=16")
                            : i18n("a null argument has no size"));
        while (m_next < m_words.size() && m_words[m_next].text != "<") {
            const std::string_view value = take(i18n("a value"));
            if (result.form != Form::List)
                reject(i18n("'{}' follows a header that already gives the values", shortened(value)));
            result.values.emplace_back(value);
        }
        return result;
    }

    void setFlag(std::string_view word, SimFile::Argument &argument) const
    {
        const std::string_view key = word.substr(0, word.find('='));
        const std::string_view value = word.substr(std::min(key.size() + 1, word.size()));
        const auto setForm = [&](Form form, std::size_t parts) {
            if (std::exchange(argument.form, form) != Form::List)
                reject(i18n("a header takes only one of fill, range, noinit and null"));
            for (const std::string_view part : parts == 0 ? std::vector<std::string_view>() : split(value, ':'))
                argument.values.emplace_back(part);
            if (argument.values.size() != parts || std::ranges::count(argument.values, "") > 0)
                reject(i18n("'{}' is not of the form {}", shortened(word),
                            parts == 1 ? "fill=VALUE" : "range=START:STEP:END"));
        };
        if (key == "fill" || key == "range") {
            setForm(key == "fill" ? Form::Fill : Form::Range, key == "fill" ? 1 : 3);
        } else if (word == "noinit" || word == "null") {
            setForm(word == "null" ? Form::Null : Form::NoInit, 0);
        } else if ((word == "ro" || word == "wo") && argument.access == Access::None) {
            argument.access = word == "ro" ? Access::Read : Access::Write;
        } else if (word == "dump" || word == "hex") {
            (word == "hex" ? argument.isHex : argument.isDumped) = true;
        } else if (const auto type = scalarTypeNamed(word); type && !argument.type) {
            argument.type = type;
        } else {
            reject(i18n("'{}' is unknown here, or repeats a setting of the header. A header has size=, a type, "
                        "fill=, range=, noinit, null, dump, hex, ro and wo",
                        shortened(word)));
        }
    }

    std::vector<SimWord> m_words;
    std::size_t m_next = 0;
    SimFile m_file;
};

} // namespace

SimFile SimFile::parse(std::string_view text, const std::string &name)
{
    return SimParser(text, name).parse();
}

Number SimFile::Argument::valueAt(std::size_t index, ScalarType as) const
{
    std::string_view text = values.at(index);
    std::array<std::byte, sizeof(double)> stored{};
    if (isHex && !isFloating(as)) {
        const auto bits = unsignedIn(text.starts_with("0x") || text.starts_with("0X") ? text.substr(2) : text, 16);
        if (!bits || (sizeOf(as) < 8 && *bits >> 8 * sizeOf(as) != 0))
            fail(Status::BadInput, "'{}' is no {} in hex", shortened(text), nameOf(as));
        std::memcpy(stored.data(), &*bits, stored.size());
    } else if (contains(text, ",")) {
        fail(Status::BadInput, "'{}' is not a number: values are separated by spaces, and have a decimal point",
             shortened(text));
    } else {
        readNumberText(text, '.', as, stored.data());
    }
    return load(as, stored.data());
}

void SimFile::Argument::checkCount(ScalarType as) const
{
    if (size % sizeOf(as) != 0)
        fail(Status::BadInput, "size={} is not a whole number of {}s", size, nameOf(as));
    auto count = double(values.size());
    if (form == Form::Range)
        count = (toDouble(valueAt(2, as)) - toDouble(valueAt(0, as))) / toDouble(valueAt(1, as)) + 1;
    const std::uint64_t wanted = size / sizeOf(as);
    if (!(std::abs(count - double(wanted)) < 0.01) && (form == Form::List || form == Form::Range))
        fail(Status::BadInput, "size={} takes {}, but {:g} are given", size, formatCount(wanted, nameOf(as)), count);
}

std::vector<std::byte> SimFile::Argument::bytes(ScalarType as, std::uint64_t count) const
{
    std::vector<std::byte> all(count + sizeof(double));
    withType(as, [&]<typename T>(T) {
        const auto typed = [&](std::size_t index) {
            return std::visit([](auto value) { return static_cast<T>(value); }, valueAt(index, as));
        };
        T value = typed(0);
        const T step = form == Form::Range ? typed(1) : T();
        for (std::uint64_t index = 0; index * sizeof(T) < count; ++index) {
            value = form == Form::List ? typed(index) : value;
            std::memcpy(&all[index * sizeof(T)], &value, sizeof value);
            // As Oclgrind does, a range adds its step again and again.
            if constexpr (isReal<T>)
                value = form == Form::Range ? T(value + step) : value;
            else
                value = static_cast<T>(std::uint64_t(value) + std::uint64_t(step));
        }
    });
    all.resize(count);
    return all;
}

} // namespace kernelpad
