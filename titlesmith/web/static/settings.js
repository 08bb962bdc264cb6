import { byId } from "./elements.js";
import { Problem } from "./problems.js";

export const fields = byId("form").elements;

export function refuse(field, code) {
  field.focus();
  throw new Problem(code);
}

// The options that apply to one text and to a spreadsheet alike, as the API names them.
export function chosenSettings() {
  const phrases = fields.must_include.value.split(/[,，、]/).map((phrase) => phrase.trim());
  const settings = { kind: fields.kind.value, must_include: phrases.filter(Boolean) };
  if (fields.style.value === "like") {
    settings.like = fields.like.value.trim() || refuse(fields.like, "no_example");
  } else if (fields.style.value) {
    settings.style = fields.style.value;
  }
  if (!fields.limit.validity.valid) refuse(fields.limit, "bad_limit");
  if (fields.limit.value) settings[fields.unit.value] = fields.limit.valueAsNumber;
  return settings;
}
