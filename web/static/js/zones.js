// The camera page's live picture, and dragging zones out on it.
import { post } from "./commands.js";

const ZONES = [["tray", "Tray"], ...[1, 2, 3, 4].map((n) => [`lane-${n}`, `Lane ${n}`])];
const LEAST_SIDE = 0.04;
const PICTURE_MS = 200;
const CHECK_MS = 1000;

const finder = document.getElementById("viewfinder");
const part = (selector) => finder.querySelector(selector);
let watched = [];
let hasPicture = false;
// While the GM is drawing: the finished rectangles, and the one under the finger.
let drawn, dragged;

async function every(milliseconds, work) {
  for (;;) {
    if (!document.hidden) await work().catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}

async function showPicture() {
  if (!hasPicture) return;
  const picture = part("img");
  const blob = await (await fetch("/gm/camera/live.jpg")).blob();
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(blob);
  await picture.decode();
  picture.hidden = false;
}

async function check() {
  const { zones, problems, has_picture } = await (await fetch("/api/camera/zones")).json();
  [watched, hasPicture] = [zones, has_picture];
  const lines = problems.length ? problems : [zones.length ? "The picture is good. Ready to play." : "Looking…"];
  const list = part(".problems");
  if (list.textContent !== lines.join("")) {
    const className = problems.length ? "" : "good";
    const item = (textContent) => Object.assign(document.createElement("li"), { textContent, className });
    list.replaceChildren(...lines.map(item));
  }
  outline();
}

function outline() {
  const cornersOf = ({ x, y, width: w, height: h }) => [[x, y], [x + w, y], [x + w, y + h], [x, y + h]];
  const zones = drawn
    ? [...drawn, dragged].filter(Boolean).map((region, n) => ({ title: ZONES[n][1], corners: cornersOf(region) }))
    : watched;
  const polygons = zones.map(({ corners }) => `<polygon points="${corners.join(" ")}"/>`);
  const titles = zones.map(({ title, corners }) => {
    const [left, top] = [0, 1].map((axis) => 100 * Math.min(...corners.map((corner) => corner[axis])));
    return `<b style="left: ${left}%; top: ${top}%">${title}</b>`;
  });
  part(".outlines").innerHTML =
    `<svg viewBox="0 0 1 1" preserveAspectRatio="none">${polygons.join("")}</svg>${titles.join("")}`;
}

function setDrawn(regions) {
  drawn = regions;
  dragged = null;
  part(".live").classList.toggle("is-drawing", Boolean(drawn));
  part(".drawing").hidden = !drawn;
  if (drawn) {
    const next = ZONES[drawn.length]?.[1];
    part(".drawing b").textContent = !drawn.length
      ? "Drag over the dice tray."
      : next ? `Drag over ${next}, or save.` : "That is all five.";
    part("[data-zones=save]").disabled = part("[data-zones=back]").disabled = !drawn.length;
  }
  outline();
}

function placeOf({ clientX, clientY }) {
  const { left, top, width, height } = part(".live").getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((each) => Math.min(1, Math.max(0, each)));
}

function drag(down) {
  if (!drawn || drawn.length === ZONES.length) return;
  const live = part(".live");
  const [startX, startY] = placeOf(down);
  live.setPointerCapture(down.pointerId);
  live.onpointermove = (event) => {
    const [x, y] = placeOf(event);
    dragged = { x: Math.min(x, startX), y: Math.min(y, startY), width: Math.abs(x - startX), height: Math.abs(y - startY) };
    outline();
  };
  live.onlostpointercapture = () => {
    live.onpointermove = null;
    const isBigEnough = dragged && Math.min(dragged.width, dragged.height) >= LEAST_SIDE;
    setDrawn(isBigEnough ? [...drawn, dragged] : drawn);
  };
}

const actions = {
  draw() {
    setDrawn([]);
    finder.scrollIntoView({ block: "nearest" });
  },
  back: () => setDrawn(drawn.slice(0, -1)),
  cancel: () => setDrawn(null),
  async save() {
    const regions = Object.fromEntries(drawn.map((region, n) => [ZONES[n][0], region]));
    if (await post("/api/camera/layout", { mode: "drawn", regions })) setDrawn(null);
  },
};

if (finder) {
  part(".live").addEventListener("pointerdown", drag);
  document.addEventListener("click", ({ target }) => actions[target.closest("[data-zones]")?.dataset.zones]?.());
  every(CHECK_MS, check);
  every(PICTURE_MS, showPicture);
}
