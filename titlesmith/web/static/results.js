// The ranked list.
import { explainedTitle, hideAttention } from "./attention.js";
import { byId, make } from "./elements.js";
import { phrase, say } from "./language.js";

const COPIED_MS = 1500;

function measure(name, ...value) {
  const element = make("div", name, say(make("dt"), name), make("dd", "", ...value));
  element.dataset.help = `${name}Help`;
  element.title = phrase(element.dataset.help);
  return element;
}

function gauge(name, share) {
  const bar = make("i");
  bar.style.setProperty("--share", share);
  return measure(name, `${Math.round(share * 100)}%`, bar);
}

function copyButton(title) {
  const button = say(make("button", "quiet copy"), "copy");
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(title.textContent);
    } catch {
      // Over plain HTTP from another machine there is no clipboard API.
      getSelection().selectAllChildren(title);
      if (!document.execCommand("copy")) return;
    }
    say(button, "copied");
    setTimeout(() => say(button, "copy"), COPIED_MS);
  });
  return button;
}

function entry(candidate, text) {
  const title = explainedTitle(candidate, text);
  const scores = make(
    "dl",
    "scores",
    measure("score", candidate.score?.toFixed(2) ?? "–"),
    gauge("faithfulness", candidate.faithfulness),
    gauge("attraction", candidate.attraction),
    gauge("likelihood", Math.exp(candidate.likelihood ?? -Infinity)),
    gauge("agreement", candidate.agreement),
  );
  const style = say(make("span", "origin"), `style.${candidate.style}`);
  return make("li", "rank" in candidate ? "yours" : "", title, copyButton(title), scores, style);
}

// With no answer, the list is emptied.
export function showTitles(answer = null, fileWarnings = []) {
  hideAttention();
  const own = answer?.comparison;
  const ranked = [...(answer?.candidates ?? [])];
  if (own) {
    ranked.splice(own.rank - 1, 0, own);
    say(byId("verdict"), own.wins ? "wins" : "places", { rank: own.rank, count: ranked.length });
  }
  const warnings = new Set([...fileWarnings, ...(answer?.warnings ?? [])]);
  byId("warnings").replaceChildren(...[...warnings].map((warning) => make("li", "", warning)));
  byId("titles").replaceChildren(...ranked.map((candidate) => entry(candidate, answer.text)));
  say(byId("status"), answer ? "ranked" : "", { model: answer?.model });
  byId("verdict").hidden = !own;
  byId("legend").hidden = !answer;
  byId("empty").hidden = Boolean(answer);
}
