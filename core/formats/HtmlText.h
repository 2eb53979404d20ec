#pragma once

#include <string>
#include <string_view>

namespace kernelpad {

enum class HtmlPart { Whole, Preformatted };

/// The text of a page in UTF-8, with a line for each paragraph. Its main heading is left out.
std::string textOfHtml(std::string_view html, HtmlPart part);

} // namespace kernelpad
