// The one dialog. Its contents come from the server, and follow the game while it is open.
import { morph } from "./morph.js";
import { toast } from "./toast.js";

const dialog = document.getElementById("panel");
const body = document.getElementById("panel-body");
let shownUrl;

export async function openPanel(url) {
  const response = await fetch(url);
  if (!response.ok) return toast((await response.json()).error, "bad");
  shownUrl = url;
  body.innerHTML = await response.text();
  if (!dialog.open) dialog.showModal();
}

export function closePanel() {
  dialog.close();
  body.replaceChildren();
}

export async function refreshPanel() {
  if (!dialog.open || "closing" in dialog.dataset) return;
  const url = shownUrl;
  const response = await fetch(url).catch(() => null);
  const html = await response?.text();
  if (!response || url !== shownUrl || !dialog.open) return;
  if (response.ok) morph(body, html);
  else closePanel();
}

dialog.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("[data-close]")) closePanel();
});
