#include "core/features/labs/Html.h"

#include "core/base/Text.h"

namespace kernelpad::html {
namespace {

constexpr auto pageStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 54em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #d0d7de; margin-top: 1.6em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .35em .7em; border-bottom: 1px solid #e6e9ed }
.number { text-align: right; white-space: nowrap }
.passed { color: #1a7f37; white-space: nowrap } .failed { color: #cf222e; white-space: nowrap }
pre { font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; margin: 0 }
.source { background: #f6f8fa; padding: .7em } .source i { color: #6e7781; font-style: normal; user-select: none }
mark { background: #ffebe9 } img, svg { max-width: 100% } figure { margin: 1em 0 }
)";

} // namespace

std::string escaped(std::string_view text)
{
    std::string html;
    for (const char c : printable(text))
        html += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : std::string(1, c);
    return html;
}

std::string pageStart(std::string_view title, std::string_view heading)
{
    return format(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{}</title><style>{}</style>
<h1>{}</h1>
)",
                  escaped(title), pageStyle, escaped(heading));
}

std::string factTable(const std::vector<std::pair<std::string, std::string>> &facts)
{
    std::string html = "<table>\n";
    for (const auto &[label, value] : facts)
        html += format("<tr><th>{}<td>{}\n", escaped(label), escaped(value));
    return html + "</table>\n";
}

std::string titledList(std::string_view title, const std::vector<std::string> &items)
{
    std::string html = format("<h3>{}</h3>\n<ul>\n", escaped(title));
    for (const std::string &item : items)
        html += format("<li>{}\n", escaped(item));
    return html + "</ul>\n";
}

std::string listing(std::string_view name, std::string_view text, const std::set<int> &markedLines)
{
    std::string html = format("<h3>{}</h3>\n<pre class=source>", escaped(name));
    for (int number = 1; const std::string_view line : splitLines(text)) {
        const bool isMarked = markedLines.contains(number);
        html += format("<i>{:4}{} </i>{}{}{}\n", number, isMarked ? "!" : " ", isMarked ? "<mark>" : "", escaped(line),
                       isMarked ? "</mark>" : "");
        ++number;
    }
    return html + "</pre>\n";
}

} // namespace kernelpad::html
