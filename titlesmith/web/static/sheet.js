// A spreadsheet's way from upload to download.
import { call, postFile } from "./api.js";
import { byId } from "./elements.js";
import { say } from "./language.js";
import { Problem, clearProblem, showProblem } from "./problems.js";
import { chosenSettings } from "./settings.js";

const POLL_MS = 400;

const card = byId("sheet");
let current = null;

function showProgress({ state, total = null, done = 0, failed = 0 }) {
  const bar = byId("sheet-progress");
  if (total === null) bar.removeAttribute("value");
  else Object.assign(bar, { max: total || 1, value: done });
  let stage = state;
  if (state === "running" && total === null) stage = "counting";
  if (state === "done" && failed) stage = "partly";
  say(byId("sheet-state"), `job.${stage}`, { total, done, titled: done - failed });

  const finished = state === "done" || state === "failed";
  say(byId("dismiss"), finished ? "close" : "cancel");
  bar.hidden = state === "failed";
  byId("again").hidden = !finished;
  byId("download").hidden = state !== "done";
  byId("column-field").hidden = state !== "failed" && !card.elements.column.value;
}

function remove(job) {
  // If this fails, the job expires by itself.
  if (job?.id) call(`jobs/${job.id}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

async function follow(job) {
  const column = card.elements.column.value.trim();
  const settings = { ...chosenSettings(), ...(column && { text_column: column }) };
  let progress = await postFile("jobs", job.file, settings);
  job.id = progress.id;
  while (job === current) {
    showProgress(progress);
    if (progress.state === "failed") throw new Problem(progress.problem.code, progress.problem.error);
    if (progress.state === "done") {
      job.finished = true;
      byId("download").href = `api/jobs/${job.id}/file`;
      if (!document.activeElement.matches("input, textarea")) byId("download").focus();
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    progress = await call(`jobs/${job.id}`);
  }
  remove(job);
}

export async function titleSheet(file) {
  remove(current);
  if (file !== current?.file) card.reset();
  const job = (current = { file });
  clearProblem();
  byId("sheet-name").textContent = file.name;
  showProgress({ state: "waiting" });
  card.hidden = false;
  card.scrollIntoView({ block: "nearest" });
  try {
    await follow(job);
  } catch (problem) {
    if (job !== current) return;
    job.finished = true;
    showProgress({ state: "failed" });
    showProblem(problem, { aboutFile: true });
  }
}

card.addEventListener("submit", (event) => {
  event.preventDefault();
  titleSheet(current.file);
});

byId("dismiss").addEventListener("click", () => {
  remove(current);
  current = null;
  card.hidden = true;
  clearProblem();
  byId("open").focus();
});

// Only this page knows the job's id, so work that it leaves behind could never be collected.
addEventListener("beforeunload", (event) => current && !current.finished && event.preventDefault());
addEventListener("pagehide", () => current?.finished || remove(current));
