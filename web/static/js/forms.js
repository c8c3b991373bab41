// A form's fields as JSON. "a.b" nests, "a.0" indexes a list, and "a[]" gathers into one.

export function fieldsOf(form) {
  const fields = {};
  for (const field of form.elements) {
    if (!field.name || field.disabled || field.matches("button, fieldset")) continue;
    const isList = field.name.endsWith("[]");
    const path = field.name.replace(/\[\]$/, "").split(".");
    const value = valueOf(field, isList);
    if (value === undefined && !isList) continue;
    const last = path.pop();
    let parent = fields;
    path.forEach((key, depth) => {
      parent = parent[key] ??= /^\d+$/.test(path[depth + 1] ?? last) ? [] : {};
    });
    if (!isList) parent[last] = value;
    else (parent[last] ??= []).push(...(value === undefined ? [] : [value]));
  }
  return fields;
}

// An empty field is left out, so that the command's own default holds.
function valueOf(field, isList) {
  if (field.type === "checkbox" && !isList) return field.checked;
  if ((field.type === "checkbox" || field.type === "radio") && !field.checked) return undefined;
  if (field.value === "") return undefined;
  if ("json" in field.dataset) return JSON.parse(field.value);
  return field.type === "number" ? field.valueAsNumber : field.value;
}

export function merged(...layers) {
  const isObject = (value) => value?.constructor === Object;
  const result = {};
  for (const [key, value] of layers.flatMap(Object.entries)) {
    result[key] = isObject(value) && isObject(result[key]) ? merged(result[key], value) : value;
  }
  return result;
}

document.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-step]");
  if (!step) return;
  const field = step.parentElement.querySelector("input");
  field.stepUp(Number(step.dataset.step));
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
});

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-submit]")) target.form.requestSubmit();
});
