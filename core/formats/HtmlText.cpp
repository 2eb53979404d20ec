#include "core/formats/HtmlText.h"

#include "core/base/Text.h"

#include <libxml/HTMLparser.h>

#include <memory>

namespace kernelpad {
namespace {

std::string_view viewOf(const xmlChar *text)
{
    return text ? reinterpret_cast<const char *>(text) : "";
}

void addText(const xmlNode *node, HtmlPart part, std::string &text)
{
    for (; node; node = node->next) {
        const std::string_view name = viewOf(node->name);
        if (node->type == XML_TEXT_NODE && part == HtmlPart::Whole)
            text += viewOf(node->content);
        if (node->type != XML_ELEMENT_NODE || isOneOf(name, "head h1 script style"))
            continue;
        addText(node->children, name == "pre" ? HtmlPart::Whole : part, text);
        if (name == "br" || (isOneOf(name, "p div pre li tr") && !text.ends_with('\n')))
            text += '\n';
    }
}

} // namespace

std::string textOfHtml(std::string_view html, HtmlPart part)
{
    [[maybe_unused]] static const bool isReady = (::xmlInitParser(), true);
    const std::unique_ptr<xmlDoc, void (*)(xmlDoc *)> page(
        ::htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                         HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC),
        ::xmlFreeDoc);
    std::string text;
    addText(page ? page->children : nullptr, part, text);
    return text;
}

} // namespace kernelpad
