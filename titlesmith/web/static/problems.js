import { byId, make } from "./elements.js";
import { say } from "./language.js";

export class Problem extends Error {
  constructor(code, cause = "") {
    super(cause);
    this.code = code;
  }
}

export function clearProblem() {
  byId("problem").replaceChildren();
}

export function showProblem(problem, { aboutFile = false } = {}) {
  if (problem.name === "AbortError") return;
  if (!(problem instanceof Problem)) throw problem;
  const code = aboutFile && problem.code === "bad_input" ? "bad_file" : problem.code;
  const cause = Object.assign(make("span", "", problem.message), { lang: "en" });
  byId("problem").replaceChildren(say(make("strong"), `problem.${code}`), cause);
  byId("problem").scrollIntoView({ block: "nearest" });
}
