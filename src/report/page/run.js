"use strict";
// Shows a frame in the readings and on the plots, and turns a click on the map into a goal.

const picture = document.querySelector("svg");

function panel(id) {
  const rectangle = element(id);
  if (!rectangle) return null;
  const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => +rectangle.getAttribute(name));
  const [x0, x1, y0, y1] = rectangle.dataset.scale.split(" ").map(Number);
  return {
    pixel: (x, y) => [left + ((x - x0) / (x1 - x0)) * width, top + ((y1 - y) / (y1 - y0)) * height],
    value: (point) => [x0 + ((point.x - left) / width) * (x1 - x0), y1 - ((point.y - top) / height) * (y1 - y0)],
  };
}

function addShape(parent, tag, attributes) {
  const shape = parent.appendChild(document.createElementNS(picture.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

const pointOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
const distanceAlongBest = (frame) => runs[data.best][sameFrameIn(runs[data.best], frame)].distance;

const plan = panel("plan");
const DOT = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
const ARROW = "M11 0L-6 6L-3 0L-6-6z";
// The charts, and where each has a frame.
const CHART_AXES = {
  side: (frame) => [frame.distance, frame.z],
  speed: (frame) => [frame.clock, frame.speed],
  gap: (frame) => [Math.max(distanceAlongBest(frame), 0), frame.behind ?? 0],
};
const cursors = Object.entries({ plan: (frame) => [frame.x, frame.y], ...CHART_AXES })
  .filter(([id]) => element(id))
  .map(([id, axes]) => ({ panel: panel(id), axes, path: addShape(picture, "path", { class: "cursor", d: id === "plan" ? ARROW : DOT }) }));
const pin = addShape(picture, "path", { id: "pin" });

const coordinates = (x, y, z, digits) =>
  `[${(data.has_height ? [x, y, z] : [x, y]).map((value) => +value.toFixed(digits)).join(", ")}]`;

let shownFrame = null;

function showFrame() {
  const number = chosenFrame();
  const frame = (shownFrame = frames()[number]);
  const readings = {
    number: `${number} / ${frames().length - 1}`,
    time: `${frame.time.toFixed(3)} s`,
    keys: frame.keys || "none",
    yaw: `${frame.yaw.toFixed(2)}°`,
    state: frame.state,
    position: coordinates(frame.x, frame.y, frame.z, 2),
    speed: frame.speed.toFixed(2),
  };
  for (const [name, text] of Object.entries(readings)) element(`now-${name}`).textContent = text;
  for (const { panel, axes, path } of cursors) {
    const [x, y] = panel.pixel(...axes(frame));
    path.setAttribute("transform", `translate(${x} ${y}) rotate(${data.y_down ? frame.yaw : -frame.yaw})`);
  }
  for (const listener of frameListeners) listener();
}

// The other run is shown at the same point of the route.
function changeRun() {
  Object.assign(element("frame"), { max: frames().length - 1, value: shownFrame ? sameFrameIn(frames(), shownFrame) : 0 });
  for (const listener of runListeners) listener();
  showFrame();
}

// The topmost floor drawn there, or else a little under the nearest frame.
function groundAt(point, x, y) {
  const probe = Object.assign(picture.createSVGPoint(), { x: point.x, y: point.y });
  const floor = [...picture.querySelectorAll("[data-plane]")].reverse().find((path) => path.isPointInFill(probe));
  if (floor) {
    const [a, b, c] = floor.dataset.plane.split(" ").map(Number);
    return a * x + b * y + c;
  }
  const away = (frame) => Math.hypot(frame.x - x, frame.y - y);
  return frames().reduce((best, frame) => (away(frame) < away(best) ? frame : best)).z - 2 * data.goal_radius;
}

function offerGoal(event) {
  const point = pointOf(event);
  const [x, y] = plan.value(point);
  const z = groundAt(point, x, y);
  const r = data.goal_radius;
  const digits = r < 4 ? 2 : 0;
  element("goal").value =
    `reach = { min = ${coordinates(x - r, y - r, z, digits)}, max = ${coordinates(x + r, y + r, z + 4 * r, digits)} }`;
  element("goal").focus({ preventScroll: true });
  element("goal").select();
  const [left, bottom] = plan.pixel(x - r, y - r);
  const [right, top] = plan.pixel(x + r, y + r);
  pin.setAttribute("d", `M${left} ${top}H${right}V${bottom}H${left}z`);
}

data.runs.forEach((run, index) => element("run").add(new Option(run.name, index, false, index === data.best)));
element("run").addEventListener("change", changeRun);
element("frame").addEventListener("input", showFrame);
element("plan").addEventListener("click", offerGoal);
changeRun();
