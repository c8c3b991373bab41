// Shows the rendered table. The server answers each request when its picture next changes.
const RETRY_MS = 1000;
const STILL_MS = 400;

let number = 0;
let drawnOn, stillness;

async function draw() {
  const canvas = document.getElementById("demo-picture");
  if (!canvas || document.hidden) throw new Error("There is nowhere to draw");
  const response = await fetch(`/demo/picture.jpg?after=${canvas === drawnOn ? number : 0}`);
  const latest = response.headers.get("Picture-Number");
  const jpeg = await response.blob();
  if (latest === number && canvas === drawnOn) return;
  const picture = await createImageBitmap(jpeg);
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  // What the reader saw is shown only while the table is still.
  canvas.classList.add("is-moving");
  clearTimeout(stillness);
  stillness = setTimeout(() => canvas.classList.remove("is-moving"), STILL_MS);
  [number, drawnOn] = [latest, canvas];
}

(async () => {
  for (;;) await draw().catch(() => new Promise((resolve) => setTimeout(resolve, RETRY_MS)));
})();
