const element = document.getElementById("toast");
let timer;

/** Shows a line for long enough to read it. `tone` is "good" or "bad". */
export function toast(text, tone = "good") {
  // A modal dialog covers all that is outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  Object.assign(element, { textContent: text, className: tone, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(clearToast, (tone === "bad" ? 6000 : 2000) + text.length * 50);
}

export function clearToast() {
  element.hidden = true;
}
