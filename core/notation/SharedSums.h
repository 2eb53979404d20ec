#pragma once

#include "core/notation/Fill.h"

#include <map>

namespace kernelpad::notation {

/// Works out beforehand those sums of a matrix's fill whose work its elements share: a sum that is the same along each
/// row, and a product of two matrices. The values are exactly those that each element would compute for itself.
class SharedSums : public Scope
{
public:
    SharedSums(const Shape &shape, const FillContext &context)
        : m_shape(shape)
        , m_context(context)
    {}

    /// The expression with such sums replaced by names that this scope knows. It is unchanged if it has none.
    Expression withResults(Expression expression);

    std::optional<Symbol> find(const std::string &name) override;
    std::vector<std::string> names() const override { return m_context.scope.names(); }
    std::optional<ScalarType> declaredTypeOf(const std::string &name) override
    {
        return m_context.scope.declaredTypeOf(name);
    }
    const std::string *definitionOf(const std::string &name) override { return m_context.scope.definitionOf(name); }

private:
    /// Nothing if the sum is of neither kind.
    std::optional<Expression> resultOf(const Expression &sum);
    std::optional<Buffer> productOfMatrices(const Expression &sum);
    bool isReal(const Expression &expression) const;
    Buffer filled(const Expression &expression, const Shape &shape) const;

    const Shape &m_shape;
    const FillContext &m_context;
    std::map<std::string, Buffer> m_results;
};

} // namespace kernelpad::notation
