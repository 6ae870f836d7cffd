"use strict";
// Plays, pauses and steps the chosen run, and draws its speed beside the readings.

let playing = null;

function goToFrame(index) {
  element("frame").value = index;
  showFrame();
}

function pause() {
  playing = null;
  element("play").textContent = "Play";
}

function play() {
  if (chosenFrame() === frames().length - 1) goToFrame(0);
  const mine = (playing = { time: frames()[chosenFrame()].time, wall: performance.now() });
  element("play").textContent = "Pause";
  const advance = () => {
    if (playing !== mine) return;
    const wall = performance.now();
    mine.time += ((wall - mine.wall) / 1000) * element("rate").value;
    mine.wall = wall;
    goToFrame(lastAtMost(frames(), mine.time, (frame) => frame.time));
    if (chosenFrame() === frames().length - 1) pause();
    else requestAnimationFrame(advance);
  };
  requestAnimationFrame(advance);
}

const togglePlay = () => (playing ? pause() : play());

function stepBy(count) {
  pause();
  goToFrame(chosenFrame() + count);
}

const strip = element("strip");
const stripPen = strip.getContext("2d", { willReadFrequently: true });
// Each run's curve is drawn once, since a long one takes far more time than a frame has.
const stripImages = [];

function speedCurve(run) {
  const [end, top] = [run.at(-1).time || 1, run.reduce((most, frame) => Math.max(most, frame.speed), 1)];
  const { width, height } = strip;
  Object.assign(stripPen, { strokeStyle: data.runs[chosenRun()].colour, lineWidth: 2.5, lineJoin: "bevel", fillStyle: "#39424e", font: "22px sans-serif" });
  stripPen.clearRect(0, 0, width, height);
  stripPen.beginPath();
  const stride = Math.ceil(run.length / (3 * width));
  for (let i = 0; i < run.length; i += stride) {
    stripPen.lineTo((run[i].time / end) * width, height - 4 - (run[i].speed / top) * (height - 34));
  }
  stripPen.stroke();
  stripPen.fillText(`speed, 0 to ${top.toFixed(0)}`, 10, 22);
  return stripPen.getImageData(0, 0, width, height);
}

function drawStrip() {
  stripPen.putImageData((stripImages[chosenRun()] ??= speedCurve(frames())), 0, 0);
  stripPen.fillRect((frames()[chosenFrame()].time / (frames().at(-1).time || 1)) * (strip.width - 3), 0, 3, strip.height);
}

// A press or a drag goes to the frame for which `valueOf` is what `valueAt` gives for the pointer.
function scrubWith(target, valueAt, valueOf) {
  for (const type of ["pointerdown", "pointermove"]) {
    target.addEventListener(type, (event) => {
      if (event.buttons !== 1) return;
      pause();
      goToFrame(nearestTo(frames(), valueAt(event), valueOf));
    });
  }
}

scrubWith(strip, (event) => (event.offsetX / strip.clientWidth) * frames().at(-1).time, (frame) => frame.time);
for (const [id, axes] of Object.entries(CHART_AXES)) {
  if (element(id)) scrubWith(element(id), (event) => panel(id).value(pointOf(event))[0], (frame) => axes(frame)[0]);
}
element("play").addEventListener("click", togglePlay);
element("back").addEventListener("click", () => stepBy(-1));
element("next").addEventListener("click", () => stepBy(1));
element("frame").addEventListener("input", pause);
element("run").addEventListener("change", pause);
onKeys({ Space: togglePlay, ArrowLeft: () => stepBy(-1), ArrowRight: () => stepBy(1) });
frameListeners.push(drawStrip);
showFrame();
