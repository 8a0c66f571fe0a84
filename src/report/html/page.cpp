#include "report/html/page.h"

#include <algorithm>
#include <cmath>

#include "report/text_table.h"

namespace telltale {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --ink: #1b2330; --soft: #5a6577; --line: #dfe3ea; --page: #f5f6f8;
  --card: #fff; --good: 37 99 235; --bad: 217 62 38; --c0: #2563eb; --c1: #d97706; --c2: #059669;
  --c3: #c026d3; --c4: #dc2626; --c5: #0891b2; --c6: #7c3aed; --c7: #65a30d }
@media (prefers-color-scheme: dark) { :root { --ink: #e5e9f0; --soft: #9aa5b6; --line: #2d3643;
  --page: #12161c; --card: #1a2029; --good: 96 150 255; --bad: 255 112 88; --c0: #6096ff } }
* { box-sizing: border-box }
body { margin: 0 auto; padding: 2rem 1.25rem 3rem; max-width: 72rem; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.7rem } h2 { margin: 2.2rem 0 .2rem; font-size: 1.15rem }
p { margin: 0 0 .8rem } header p, section > p, small, footer { color: var(--soft) }
footer { margin-top: 2.5rem; font-size: .85rem }
.tiles, .figures, .charts, .multiples { display: grid; gap: .75rem; margin-bottom: .75rem }
.tiles { grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); margin-top: 1.2rem }
.figures { grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)) }
.charts { grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)) }
.multiples { grid-template-columns: repeat(auto-fill, minmax(min(12.5rem, 100%), 1fr)) }
figure, .tile, .sheet, .remarks li { margin: 0; padding: .8rem 1rem; background: var(--card);
  border: 1px solid var(--line); border-radius: 8px }
section > figure { margin-bottom: .75rem }
.multiples figure { padding: .5rem .6rem }
figcaption, .tile span { font-weight: 600; font-size: .9rem }
.tile b { display: block; font-size: 1.8rem; line-height: 1.25 }
.sheet { overflow: auto; max-height: 46rem; padding-top: 0 }
figure th, figure td { padding-inline: .2rem } td > small { display: inline-block; max-width: 26rem }
.right > small { max-width: 11rem }
figure .sheet { border: 0; padding: 0; margin-top: .6rem }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums;
  overflow-wrap: normal }
th { position: sticky; top: 0; padding-top: .8rem; background: var(--card); color: var(--soft);
  font-size: .85rem; text-align: left }
th, td { padding-inline: .5rem; padding-bottom: .2rem; border-bottom: 1px solid var(--line) }
td:first-child { white-space: nowrap }
td { padding-top: .2rem } tr:last-child td { border: 0 } .right { text-align: right }
.shaded { padding: .15rem .5rem; border-radius: 4px; white-space: nowrap }
.shaded small { color: inherit; opacity: .75 }
.remarks { display: grid; gap: .5rem; margin: 0; padding: 0; list-style: none }
.remarks li { border-left: 4px solid var(--c2) } .remarks .doubt { border-left-color: var(--c1) }
svg { display: block; width: 100%; height: auto; font-size: 11px } svg text { fill: var(--soft) }
svg .grid { stroke: var(--line) } svg polyline { fill: none; stroke-linejoin: round }
.heat .weight { fill: rgb(var(--bad)) } .heat [class^=s] { fill: rgb(var(--good)) }
.s0 { opacity: .06 } .s1 { opacity: .18 } .s2 { opacity: .36 } .s3 { opacity: .56 } .s4 { opacity: .78 }
.legend { display: flex; flex-wrap: wrap; gap: .1rem .9rem; font-size: .82rem }
.legend .dot { width: .5rem; height: .5rem; border-radius: 50% }
.legend i { display: inline-block; width: .9rem; height: 3px; margin-right: .35rem;
  vertical-align: middle }
summary { cursor: pointer; margin: .6rem 0; color: var(--soft) }
)css";

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const bool is_special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += is_special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

std::string html_page(std::string_view title, std::string_view subtitle, const Html& body) {
  return html(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{0}</title><style>{1}</style></head>
<body><header><h1>{0}</h1><p>{2}</p></header>
<main>{3}</main>
<footer>Made by Telltale.</footer></body></html>
)",
              title, Html{std::string(kStyle)}, subtitle, body)
      .markup;
}

Html section(std::string_view heading, std::string_view remark, const Html& content) {
  return html("\n<section><h2>{}</h2><p>{}</p>{}</section>", heading, remark, content);
}

Html row_of(std::string_view style, const Html& items) {
  return html(R"(<div class="{}">{}</div>)", style, items);
}

Html figure(std::string_view caption, const Html& content) {
  return html("\n<figure><figcaption>{}</figcaption>{}</figure>", caption, content);
}

Html tile(std::string_view name, std::string_view value, std::string_view remark) {
  return html(R"(<div class="tile"><span>{}</span><b>{}</b><small>{}</small></div>)", name, value,
              remark);
}

Html table(const std::vector<std::string>& headings, const std::vector<std::vector<Html>>& rows) {
  const auto alignment = [&](size_t column) {
    return Html{headings[column].starts_with('>') ? R"( class="right")" : ""};
  };
  Html head;
  for (size_t i = 0; i < headings.size(); ++i) {
    head += html("<th{}>{}</th>", alignment(i), headings[i].substr(headings[i].starts_with('>')));
  }
  Html body;
  for (const std::vector<Html>& row : rows) {
    Html cells;
    for (size_t i = 0; i < row.size(); ++i) cells += html("<td{}>{}</td>", alignment(i), row[i]);
    body += html("\n<tr>{}</tr>", cells);
  }
  return html(
      R"(<div class="sheet"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)",
      head, body);
}

Html shaded(const Html& content, double depth, bool is_bad) {
  return html(R"x(<div class="shaded" style="background: rgb(var(--{}) / {:.2f})">{}</div>)x",
              is_bad ? "bad" : "good", 0.5 * std::clamp(std::fmax(depth, 0), 0.0, 1.0), content);
}

}  // namespace telltale
