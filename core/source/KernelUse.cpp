#include "core/source/KernelUse.h"

#include "core/base/Text.h"

#include <algorithm>
#include <set>

namespace kernelpad {
namespace {

/// How many variables or macros to follow from an index.
constexpr int maxHops = 3;
/// A larger factor in an index is the length of a row.
constexpr int maxStride = 16;

/// Safe beyond both ends.
std::string_view tokenAt(TokenSpan tokens, std::size_t at)
{
    return at < tokens.size() ? tokens[at] : std::string_view();
}

/// The dimension that the call of `function` at `at` asks for, or -1.
int dimensionAsked(TokenSpan tokens, std::size_t at, std::string_view functions)
{
    const std::string_view digit = tokenAt(tokens, at + 2);
    return tokenAt(tokens, at + 1) == "(" && isOneOf(tokens[at], functions) && isOneOf(digit, "0 1 2") ? digit[0] - '0'
                                                                                                       : -1;
}

class Scanner
{
public:
    Scanner(const Outline &outline, const KernelInfo &kernel, const std::map<std::string, std::string> &defines)
        : m_outline(outline)
        , m_kernel(kernel)
        , m_defines(defines)
        , m_body(outline.body(kernel.name))
    {}

    KernelUse run()
    {
        KernelUse use;
        for (const TokenSpan tokens : m_outline.reachableFrom(m_kernel.name)) {
            for (std::size_t at = 0; at < tokens.size(); ++at) {
                const int asked = dimensionAsked(tokens, at, "get_global_id get_local_id get_group_id");
                use.dimensions = std::max<std::size_t>(use.dimensions, asked + 1);
            }
        }
        for (std::size_t at = 0; at < m_body.size(); ++at) {
            noteVariable(at);
            if (use.localArray.empty() && (m_body[at] == "local" || m_body[at] == "__local"))
                use.localArray = arraySizes(at);
        }
        for (const auto &[variable, bound] : m_bounds) {
            if (const int dimension = globalIdIn(variable); dimension >= 0)
                use.idBounds.at(dimension) = bound;
        }
        for (const ArgumentInfo &argument : m_kernel.arguments) {
            if (argument.isBuffer())
                use.buffers[argument.name] = bufferUse(argument.name);
            else if (argument.isImage())
                use.buffers[argument.name] = imageUse(argument);
        }
        return use;
    }

private:
    bool isIntegerArgument(std::string_view name) const
    {
        const ArgumentInfo *argument = m_kernel.find(name);
        const auto type = argument && !argument->isPointer() ? argument->element() : std::nullopt;
        return type && type->lanes.size() == 1 && !isFloating(type->lanes[0].type);
    }

    /// The token as a size, or nothing.
    std::string sizeOf(std::string_view token, int hops = 0) const
    {
        if (isIntegerArgument(token) || m_defines.contains(std::string(token)))
            return std::string(token);
        if (!token.empty() && token[0] != '0' && token.size() < 10 && std::ranges::all_of(token, isDigit))
            return std::string(token);
        TokenSpan meaning = m_values.contains(token) ? m_values.at(token) : m_outline.macro(token);
        if (meaning.size() == 3 && meaning[0] == "(")
            meaning = meaning.subspan(1, 1);
        return meaning.size() == 1 && hops < maxHops ? sizeOf(meaning[0], hops + 1) : std::string();
    }

    /// The product of sizes that starts at `at`: the `w * h` of `w * h - 1`.
    std::string productAt(std::size_t at) const
    {
        at += tokenAt(m_body, at) == "(" ? 1 : 0;
        std::string product = sizeOf(tokenAt(m_body, at));
        for (; !product.empty() && tokenAt(m_body, at + 1) == "*"; at += 2) {
            const std::string factor = sizeOf(tokenAt(m_body, at + 2));
            product = factor.empty() ? factor : format("{} * {}", product, factor);
        }
        return product;
    }

    void noteVariable(std::size_t at)
    {
        const std::string_view next = tokenAt(m_body, at + 1);
        if (!isName(m_body[at]))
            return;
        if (next == "=") {
            std::size_t end = at + 2;
            while (end < m_body.size() && !isOneOf(m_body[end], "; , )"))
                end = closingBracket(m_body, end) + 1;
            m_values.try_emplace(m_body[at], m_body.subspan(at + 2, std::min(end, m_body.size()) - at - 2));
        } else if (next == "<" || next == ">=") {
            // A comparison with a plain number is more often a special case than a bound.
            if (std::string bound = productAt(at + 2); !bound.empty() && !isDigit(tokenAt(m_body, at + 2)[0]))
                m_bounds.try_emplace(m_body[at], std::move(bound));
        }
    }

    std::vector<std::string> arraySizes(std::size_t at) const
    {
        while (isName(tokenAt(m_body, at)))
            ++at;
        std::vector<std::string> sizes;
        for (; tokenAt(m_body, at) == "["; at = closingBracket(m_body, at) + 1)
            sizes.push_back(productAt(at + 1));
        return std::ranges::count(sizes, "") ? std::vector<std::string>() : sizes;
    }

    /// The dimension whose global id the variable holds, or -1.
    int globalIdIn(std::string_view variable) const
    {
        const TokenSpan value = m_values.contains(variable) ? m_values.at(variable) : TokenSpan();
        if (value.size() == 4 || (value.size() == 7 && value[0] == "("))
            return dimensionAsked(value, value.size() - 4, "get_global_id");
        // Or spelt out, as in `get_group_id(0) * TILE + x`.
        for (std::size_t at = 0; at < value.size() && std::ranges::count(value, "+") == 1; ++at) {
            if (const int dimension = dimensionAsked(value, at, "get_group_id"); dimension >= 0)
                return dimension;
        }
        return -1;
    }

    bool dependsOnGlobalId(std::string_view token, int hops = 0) const
    {
        return token == "get_global_id"
               || (hops < maxHops && m_values.contains(token)
                   && std::ranges::any_of(m_values.at(token),
                                          [&](std::string_view part) { return dependsOnGlobalId(part, hops + 1); }));
    }

    std::string boundOf(std::string_view variable) const
    {
        return m_bounds.contains(variable) ? m_bounds.at(variable) : std::string();
    }

    void noteProduct(std::string_view row, std::string_view length, std::string_view column, BufferUse &use) const
    {
        const std::string size = sizeOf(length);
        if (size.empty())
            return;
        if (const int factor = size.size() <= 2 ? std::atoi(size.c_str()) : 0; factor > 0 && factor <= maxStride) {
            if (row == ")" || row == "(" || dependsOnGlobalId(row))
                use.stride = std::max(use.stride, factor);
            return;
        }
        // A constant factor is a tile's size, unless it multiplies the global id or is a loop's own bound.
        const bool plausible = isIntegerArgument(size) || globalIdIn(row) >= 0 || boundOf(row) == size;
        const bool varies = sizeOf(row).empty() || m_bounds.contains(row);
        if (plausible && varies && !isIntegerArgument(use.rowLength)) {
            use.rowLength = size;
            use.rowCount = boundOf(row);
            use.rowDimension = globalIdIn(row);
            use.columnDimension = globalIdIn(column);
        }
    }

    void noteIndex(TokenSpan index, int hops, BufferUse &use) const
    {
        const auto token = [&](std::size_t at) { return tokenAt(index, at); };
        for (std::size_t at = 0; at < index.size(); ++at) {
            if (token(at + 1) == "[") {
                at = closingBracket(index, at + 1); // Another buffer's index.
            } else if (index[at] == "*" && token(at - 4) != "get_group_id") {
                const std::string_view column = token(at + 2) == "+"   ? token(at + 3)
                                                : token(at - 2) == "+" ? token(at - 3)
                                                                       : "";
                noteProduct(token(at - 1), token(at + 1), column, use);
                noteProduct(token(at + 1), token(at - 1), column, use);
            } else if (index[at] == "mad24" || index[at] == "mul24") {
                noteProduct(token(at + 2), token(at + 4), token(at + 6), use);
            } else if (hops < maxHops && m_values.contains(index[at])) {
                noteIndex(m_values.at(index[at]), hops + 1, use);
            }
        }
    }

    /// The function that the token at `at` is in the brackets of.
    std::string_view calleeAround(std::size_t at) const
    {
        for (int depth = 0; at > 0 && m_body[at] != ";"; --at) {
            depth += (m_body[at] == ")") - (m_body[at] == "(");
            if (depth < 0)
                return m_body[at - 1];
        }
        return {};
    }

    /// A call that names the image decides. Otherwise a helper function has it, and all calls must agree.
    BufferUse imageUse(const ArgumentInfo &image) const
    {
        const std::string_view verb = image.isWritable() ? "write_image" : "read_image";
        BufferUse use{image.access != Access::Write, image.isWritable()};
        std::set<PixelFamily> families;
        for (const TokenSpan tokens : m_outline.reachableFrom(m_kernel.name)) {
            for (std::size_t at = 0; at < tokens.size() && !use.family; ++at) {
                if (!tokens[at].starts_with(verb))
                    continue;
                const std::string_view suffix = tokens[at].substr(verb.size());
                const PixelFamily family = suffix == "ui"  ? PixelFamily::Unsigned
                                           : suffix == "i" ? PixelFamily::Signed
                                                           : PixelFamily::Float;
                families.insert(family);
                if (tokenAt(tokens, at + 2) == image.name)
                    use.family = family;
            }
        }
        if (!use.family && families.size() == 1)
            use.family = *families.begin();
        return use;
    }

    BufferUse bufferUse(const std::string &name) const
    {
        BufferUse use;
        std::vector<std::string> lengths;
        for (std::size_t at = 0; at < m_body.size(); ++at) {
            if (m_body[at] != name)
                continue;
            std::size_t after = at + 1;
            lengths.emplace_back();
            if (tokenAt(m_body, after) == "[") {
                const TokenSpan index = m_body.subspan(after + 1, closingBracket(m_body, after) - after - 1);
                noteIndex(index, 0, use);
                lengths.back() = index.size() == 1 ? boundOf(index[0]) : "";
                after += index.size() + 2;
            }
            after += tokenAt(m_body, after) == "." ? 2 : 0;
            const bool passed = after == at + 1 || tokenAt(m_body, at - 1) == "&";
            const std::string_view callee = passed ? calleeAround(at) : "";
            const bool stores = callee.starts_with("atom") || callee.starts_with("vstore");
            if (callee.starts_with("vload") || callee.starts_with("vstore")) {
                const std::string width(callee.substr(callee.find_last_not_of("0123456789") + 1));
                use.stride = std::clamp(std::atoi(width.c_str()), use.stride, maxStride);
            }
            const std::string_view next = tokenAt(m_body, after);
            use.isWritten = use.isWritten || stores || isOneOf(next, "= += -= *= /= |= &= ^= ++ --");
            use.isRead = use.isRead || (!stores && next != "=");
        }
        if (!lengths.empty() && std::cmp_equal(std::ranges::count(lengths, lengths[0]), lengths.size()))
            use.length = lengths[0];
        return use;
    }

    const Outline &m_outline;
    const KernelInfo &m_kernel;
    const std::map<std::string, std::string> &m_defines;
    TokenSpan m_body;
    std::map<std::string_view, TokenSpan> m_values;   ///< What each variable is first set to.
    std::map<std::string_view, std::string> m_bounds; ///< What each variable is first compared with.
};

} // namespace

KernelUse scanKernel(const Outline &outline, const KernelInfo &kernel,
                     const std::map<std::string, std::string> &defines)
{
    return Scanner(outline, kernel, defines).run();
}

} // namespace kernelpad
