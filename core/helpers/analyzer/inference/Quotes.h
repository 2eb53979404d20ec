#pragma once

#include "core/helpers/analyzer/inference/IdRanges.h"

namespace kernelpad::inference {

/// Says what a line does, in the source's own words.
class Quotes
{
public:
    /// `model` and `source` must outlive this object.
    Quotes(const KernelModel &model, std::string_view source);

    /// A remark such as "tests i < n" or "reads starts[r + 1]", followed by `rest`. Without evidence, its text is
    /// `otherwise`.
    Remark remarkOn(const Evidence &evidence, const std::string &rest = {}, const std::string &otherwise = {}) const;
    bool sizesLocalArray(const std::string &define) const;

private:
    std::string_view lineAt(std::uint32_t line) const { return line - 1 < m_lines.size() ? m_lines[line - 1] : ""; }
    std::string objectAt(Register site) const;
    std::string testAt(Place place) const;
    std::string elementAt(Place place, const std::string &name) const;

    const KernelModel &m_model;
    std::vector<std::string_view> m_lines;
};

} // namespace kernelpad::inference
