// The words of a title, and the panel that shows where the model looked as it wrote each.
import { byId, languageOf, make, wrapSpans } from "./elements.js";
import { say } from "./language.js";

const MOSTLY_COPIED = 0.5;
const NAMED_SOURCES = 3;
// Long enough to cross the gap between two words without the panel flickering.
const LINGER_MS = 250;

const panel = byId("reading");
let shown = null;
let leaving = 0;

export function hideAttention() {
  clearTimeout(leaving);
  shown?.classList.remove("shown");
  shown?.removeAttribute("aria-describedby");
  shown = null;
  panel.hidden = true;
}

function hideSoon() {
  clearTimeout(leaving);
  leaving = setTimeout(() => document.activeElement === shown || hideAttention(), LINGER_MS);
}

function showAttention(element, word, text) {
  hideAttention();
  shown = element;
  element.classList.add("shown");
  element.setAttribute("aria-describedby", "reading-summary");

  const spans = word.attended.map(([start, end, weight]) => ({ start, end, weight }));
  const passage = byId("reading-text");
  passage.lang = languageOf(text);
  passage.replaceChildren(
    ...wrapSpans(text, spans, (source, span) => {
      span.mark = make("mark", "", source);
      span.mark.style.setProperty("--weight", span.weight / (spans[0].weight || 1));
      return span.mark;
    }),
  );

  const marked = spans.filter((span) => span.mark).slice(0, NAMED_SOURCES);
  const sources = marked.map(({ mark, weight }) =>
    make("span", "source", mark.textContent, make("small", "", ` ${Math.round(weight * 100)}%`)),
  );
  const origin = word.copied >= MOSTLY_COPIED ? "wordCopied" : "wordWritten";
  byId("reading-summary").replaceChildren(
    make("strong", "", element.textContent),
    say(make("span"), origin, { share: Math.round(word.copied * 100) }),
    make("span", "sources", ...(sources.length ? [say(make("span"), "lookedAt"), ...sources] : [])),
  );
  panel.hidden = false;
  passage.scrollTop = (marked[0]?.mark.offsetTop ?? 0) - passage.clientHeight / 2;
}

// A title is one stop for Tab; the arrow keys move within it.
function moveBetweenWords(event) {
  const words = [...event.currentTarget.querySelectorAll(".word")];
  const place = words.indexOf(event.target);
  const moves = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: words.length - 1 };
  const next = words[moves[event.key]];
  if (!next || event.altKey) return;
  event.preventDefault();
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}

export function explainedTitle(candidate, text) {
  const parts = wrapSpans(candidate.title, candidate.words, (spelling, word) => {
    const element = make("span", word.copied >= MOSTLY_COPIED ? "word" : "word written", spelling);
    const show = () => showAttention(element, word, text);
    element.tabIndex = -1;
    element.addEventListener("mouseenter", show);
    element.addEventListener("focus", () => {
      show();
      element.scrollIntoView({ block: "nearest" });
    });
    element.addEventListener("mouseleave", hideSoon);
    element.addEventListener("blur", () => panel.matches(":hover") || hideSoon());
    return element;
  });
  const title = make("p", "title", ...parts);
  title.lang = languageOf(candidate.title);
  title.querySelector(".word")?.setAttribute("tabindex", 0);
  title.addEventListener("keydown", moveBetweenWords);
  return title;
}

panel.addEventListener("mouseenter", () => clearTimeout(leaving));
panel.addEventListener("mouseleave", hideAttention);
document.addEventListener("keydown", (event) => event.key === "Escape" && hideAttention());
