// From what the user does to what the server is asked.
import { postFile, postJson } from "./api.js";
import { byId } from "./elements.js";
import { phrase, say, switchLanguage, translate } from "./language.js";
import { Problem, clearProblem, showProblem } from "./problems.js";
import { showTitles } from "./results.js";
import { chosenSettings, fields, refuse } from "./settings.js";
import { titleSheet } from "./sheet.js";

const form = byId("form");
let pending = null;
// What a file told beside its text. It holds for as long as the text is left as it came.
let opened = null;

// One request at a time: a newer one drops the older, so a late answer is never shown.
async function attempt(work, { aboutFile = false } = {}) {
  pending?.abort();
  const mine = (pending = new AbortController());
  clearProblem();
  byId("titles").ariaBusy = "true";
  try {
    await work(mine.signal);
  } catch (problem) {
    if (mine !== pending) return;
    showTitles();
    showProblem(problem, { aboutFile });
  } finally {
    if (mine === pending) byId("titles").ariaBusy = "false";
  }
}

function suggest({ reveal = true } = {}) {
  return attempt(async (signal) => {
    const text = fields.text.value;
    if (!text.trim()) refuse(fields.text, "empty");
    const file = opened?.text === text ? opened : null;
    const request = { ...chosenSettings(), text, n: Number(fields.n.value), explain: true };
    request.compare = fields.own.value.trim() || null;
    request.keywords = file?.keywords.slice(0, 50);
    if (request.kind === "auto" && file?.kind) request.kind = file.kind;
    say(byId("status"), "working");
    showTitles(await postJson("titles", request, signal), file?.warnings);
    const below = byId("answers").offsetTop > form.offsetTop;
    if (reveal && below) byId("answers").scrollIntoView();
  });
}

function fill(contents) {
  fields.text.value = contents.text;
  // A title that the last file brought goes with it; one that the user typed stays.
  if (contents.title || fields.own.value === opened?.title) {
    fields.own.value = contents.title?.slice(0, fields.own.maxLength) ?? "";
  }
  opened = { ...contents, text: fields.text.value, title: contents.title && fields.own.value };
  suggest();
}

function openFiles(files) {
  const [file, another] = files;
  if (!file) return;
  const read = async (signal) => {
    if (another) throw new Problem("many_files");
    say(byId("status"), "reading", { name: file.name });
    const contents = await postFile("documents", file, {}, signal);
    if (!contents.collection) return fill(contents);
    showTitles();
    titleSheet(file);
  };
  attempt(read, { aboutFile: true });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  suggest();
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
  event.preventDefault();
  suggest();
});

form.addEventListener("change", ({ target }) => {
  const byExample = fields.style.value === "like";
  byId("like-field").hidden = !byExample;
  const ready = byId("titles").children.length && !(byExample && !fields.like.value.trim());
  if (ready && target.matches("select, [type=radio]")) suggest({ reveal: false });
});

byId("example").addEventListener("click", () => fill({ text: phrase("exampleText"), keywords: [] }));
byId("open").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  openFiles(target.files);
  target.value = "";
});

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").hidden = type !== "dragover";
    if (type === "drop") openFiles(event.dataTransfer.files);
  });
}

say(byId("language"), "otherLanguage").addEventListener("click", switchLanguage);
translate();
if (document.documentElement.lang !== "en") fields.unit.value = "max_chars";
