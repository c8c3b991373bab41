// Sends what buttons and forms describe in their data- attributes.
import { fieldsOf, merged } from "./forms.js";
import { shows } from "./live.js";
import { closePanel, openPanel } from "./panel.js";
import { clearToast, toast } from "./toast.js";

const DOUBLE_TAP_MS = 300;
const UNREACHABLE = "Tableside did not answer. Check the screen before you try again.";

const sending = new Set();

/** Posts JSON or FormData, and resolves to the reply once the page shows it; null if refused. */
export async function post(url, body = {}) {
  const isJson = !(body instanceof FormData);
  clearToast();
  return whileBusy({}, async () => {
    const response = await fetch(url, {
      method: "POST",
      headers: isJson ? { "Content-Type": "application/json" } : {},
      body: isJson ? JSON.stringify(body) : body,
    });
    const reply = await response.json().catch(() => ({ error: response.statusText }));
    if (!response.ok) return toast(reply.error, "bad");
    await shows(Number(response.headers.get("Tableside-Version")));
    return reply;
  });
}

async function whileBusy(source, work) {
  if (sending.has(source)) return null;
  sending.add(source);
  document.body.ariaBusy = "true";
  try {
    return (await work()) ?? null;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    toast(UNREACHABLE, "bad");
    return null;
  } finally {
    sending.delete(source);
    if (!sending.size) document.body.ariaBusy = null;
  }
}

/** Posts for a button or a form, then tidies up after it. */
export function send(source, body, options = source.dataset) {
  if (options.confirm && !confirm(options.confirm)) return null;
  const closesPanel = source.closest("#panel") && !source.closest("[data-stay]");
  return whileBusy(source, async () => {
    if (closesPanel) document.getElementById("panel").dataset.closing = "";
    const reply = await post(options.post ?? "/api/commands", body);
    delete document.getElementById("panel").dataset.closing;
    if (!reply) return null;
    if (source instanceof HTMLFormElement) HTMLFormElement.prototype.reset.call(source);
    if (closesPanel) closePanel();
    if (reply.notice) toast(reply.notice);
    if (options.then && options.then !== location.pathname) {
      location.assign(options.then);
      await new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
    }
    return reply;
  });
}

const commandOf = (element) => JSON.parse(element?.dataset.command ?? "{}");

// The first tap puts the next player's prompt under the finger, and the second must not answer it.
let lastTouch = -Infinity;
let isSecondTouch = false;
document.addEventListener("touchend", ({ timeStamp }) => {
  isSecondTouch = timeStamp - lastTouch < DOUBLE_TAP_MS;
  lastTouch = timeStamp;
});

export function isDoubleTap(event) {
  return event.detail > 1 || (isSecondTouch && event.timeStamp - lastTouch < DOUBLE_TAP_MS);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || (button.form && button.type === "submit")) return;
  const { panel, command, post: url } = button.dataset;
  if (panel) whileBusy(button, () => openPanel(panel));
  else if (commandOf(button).do === "answer" && isDoubleTap(event)) return;
  else if (command || url) send(button, commandOf(button));
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const options = { ...form.dataset, ...submitter?.dataset };
  if (!options.command && !options.post) return;
  event.preventDefault();
  const file = form.querySelector("[type=file]");
  const fields = () => merged(commandOf(form), fieldsOf(form), commandOf(submitter));
  await send(form, file ? new FormData(form) : fields(), options);
  // So that the same file, once mended, can be chosen again.
  if (file) file.value = "";
});
