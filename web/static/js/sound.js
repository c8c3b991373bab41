// An optional chime when new pieces are scored. It follows the page, so it tells no secret.
import { onUpdate } from "./live.js";

let audio, lastCue;

const isOn = () => localStorage.getItem("sound") === "on";

function showSwitch() {
  document.querySelector("[data-sound]")?.setAttribute("aria-pressed", isOn());
}

function chime() {
  audio ??= new AudioContext();
  audio.resume();
  for (const [delay, frequency] of [[0, 660], [0.09, 990]]) {
    const start = audio.currentTime + delay;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0.2 });
    volume.gain.setTargetAtTime(0, start, 0.07);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-sound]")) return;
  localStorage.setItem("sound", isOn() ? "off" : "on");
  showSwitch();
  if (isOn()) chime();
});

showSwitch();
onUpdate(() => {
  const cue = document.querySelector("[data-cue]")?.dataset.cue ?? "0";
  if (isOn() && lastCue !== undefined && cue !== lastCue && cue !== "0") chime();
  lastCue = cue;
  showSwitch();
});
