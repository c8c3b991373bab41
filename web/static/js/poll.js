// Redraws a part of the page that changes too often to be announced, such as a blinking LED.
import { morph } from "./morph.js";

const EVERY_MS = 250;

async function poll(element) {
  if (!document.hidden && document.getElementById("offline").hidden) {
    const response = await fetch(element.dataset.poll).catch(() => null);
    if (response?.ok) morph(element, await response.text());
  }
  setTimeout(poll, EVERY_MS, element);
}

document.querySelectorAll("[data-poll]").forEach(poll);
