#pragma once

#include "core/model/Buffer.h"

namespace kernelpad {

/// What a name stands for. A vector value is a Buffer with an empty shape.
using Symbol = std::variant<Number, Buffer>;

/// The names that an expression can use, beside a fill's own.
class Scope
{
public:
    virtual ~Scope() = default;

    /// Returns nothing if the name is unknown. Throws if the name's own value is faulty.
    virtual std::optional<Symbol> find(const std::string &name) = 0;
    /// The known names, for suggestions after a misspelling.
    virtual std::vector<std::string> names() const = 0;
    /// The type of a name that stands for one number, if it was declared with one.
    virtual std::optional<ScalarType> declaredTypeOf(const std::string & /*name*/) { return {}; }
    /// The expression that a name without a declared type stands for, or null.
    virtual const std::string *definitionOf(const std::string & /*name*/) { return nullptr; }
};

} // namespace kernelpad
