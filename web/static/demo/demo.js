// Shows the rendered table. The server answers each request when its picture next changes.
const RETRY_MS = 1000;

let number = 0;
let drawnOn;

async function draw() {
  const canvas = document.getElementById("demo-picture");
  if (!canvas || document.hidden) throw new Error("There is nowhere to draw");
  const response = await fetch(`/demo/picture.jpg?after=${canvas === drawnOn ? number : 0}`);
  const picture = await createImageBitmap(await response.blob());
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  [number, drawnOn] = [response.headers.get("Picture-Number"), canvas];
}

(async () => {
  for (;;) await draw().catch(() => new Promise((resolve) => setTimeout(resolve, RETRY_MS)));
})();
