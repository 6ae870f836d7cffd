"use strict";
// The runs, the frame that is shown and the keyboard, for the page's other scripts.

const element = (id) => document.getElementById(id);
const make = (tag, textContent, properties) => Object.assign(document.createElement(tag), { textContent, ...properties });
const signed = (seconds, digits) => `${+seconds.toFixed(digits) < 0 ? "−" : "+"}${Math.abs(seconds).toFixed(digits)}`;
const data = JSON.parse(element("data").textContent);

// A frame's `clock` and `distance` are 0 where the timer starts. It is `behind` the best run, whose clock read
// `progress` at the same point of the route.
const runs = data.runs.map((run) => {
  let distance = 0;
  const list = run.frames.map(([time, x, y, z, speed, yaw, keys, state, teleported], index) => {
    const [, lastX, lastY] = run.frames[Math.max(index - 1, 0)];
    if (!teleported) distance += Math.hypot(x - lastX, y - lastY);
    const [clock, behind] = [time - run.timer_start, run.gaps[index] ?? null];
    return { time, x, y, z, speed, yaw, keys, state, distance, teleported, clock, behind, progress: clock - behind };
  });
  const runUp = list[nearestTo(list, 0, (frame) => frame.clock)].distance;
  for (const frame of list) frame.distance -= runUp;
  return list;
});
const chosenRun = () => element("run")?.selectedIndex;
const chosenFrame = () => element("frame").valueAsNumber;
const frames = () => runs[chosenRun()];
// Called when another frame is shown, when another run is, and when the user asks to be taken to a frame's place.
const [frameListeners, runListeners, visitListeners] = [[], [], []];

// The last index whose value is at most `value`, or 0.
function lastAtMost(items, value, valueOf) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (valueOf(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

function nearestTo(items, value, valueOf) {
  const index = lastAtMost(items, value + 1e-6, valueOf);
  return index + 1 < items.length && valueOf(items[index + 1]) - value < value - valueOf(items[index]) ? index + 1 : index;
}

// The frame of `run` at the same point of the route as another run's frame or, where that is not known, the same time.
function sameFrameIn(run, frame) {
  const key = frame.behind === null || run[0].behind === null ? "clock" : "progress";
  return nearestTo(run, frame[key], (other) => other[key]);
}

// A control that was clicked does not keep the page's keys. One that was reached by Tab keeps those that work it.
let hasTabbed = false;
document.addEventListener("keydown", (event) => (hasTabbed ||= event.code === "Tab"), true);
document.addEventListener("pointerdown", () => (hasTabbed = false), true);

function claimKey(event) {
  const { target, code } = event;
  const isControl = target.matches?.("input, select, textarea, button, summary, a");
  const worksIt = hasTabbed ? !code.startsWith("Key") : code.startsWith("Arrow") && target.matches?.("[type=number]");
  if (event.ctrlKey || event.altKey || event.metaKey || (isControl && worksIt)) return false;
  if (isControl) target.blur();
  event.preventDefault();
  return true;
}

const onKeys = (actions) => document.addEventListener("keydown", (event) => event.code in actions && claimKey(event) && actions[event.code]());
