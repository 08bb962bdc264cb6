export const byId = (id) => document.getElementById(id);

// Strings among `children` become text nodes. Nothing on the page is ever parsed as HTML.
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// `text`, with each {start, end} span wrapped. The server counts code points, not UTF-16 units.
export function wrapSpans(text, spans, wrap) {
  const points = Array.from(text);
  const between = (start, end) => points.slice(start, end).join("");
  const parts = [];
  let place = 0;
  for (const span of [...spans].sort((a, b) => a.start - b.start)) {
    if (span.start < place) continue;
    parts.push(between(place, span.start), wrap(between(span.start, span.end), span));
    place = span.end;
  }
  return [...parts, between(place)];
}

// The right font and voice for a user's text, whatever the language of the interface.
export const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh-Hans" : "en");
