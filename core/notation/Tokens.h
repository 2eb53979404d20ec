#pragma once

#include "core/model/Scalar.h"

namespace kernelpad {

/// Reads the tokens of a C expression, one at a time.
class Tokens
{
public:
    enum class Kind { Number, Name, Symbol, End };

    explicit Tokens(std::string_view text);

    Kind kind() const { return m_kind; }
    std::string_view text() const { return m_token; }
    const Number &number() const { return m_number; }
    /// The text from the current token on.
    std::string_view rest() const { return m_rest; }

    /// Moves on, and returns the token that was current.
    std::string_view take();
    /// Moves on if the current token is `symbol`.
    bool accept(std::string_view symbol);
    void expect(std::string_view symbol);
    [[noreturn]] void unexpected(std::string_view wanted) const;

private:
    void readNumber();
    void readCharacter();

    std::string_view m_rest;
    std::string_view m_token;
    Kind m_kind = Kind::End;
    Number m_number;
};

} // namespace kernelpad
