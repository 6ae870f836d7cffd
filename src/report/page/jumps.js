"use strict";
// The chosen run's jumps: their table, their numbers on the plan, and the ways to go to one.

const figure = (value, digits = 1) => (value === null ? "–" : (+value.toFixed(digits) + 0).toFixed(digits));
const JUMP_COLUMNS = {
  "#": (jump) => jump.number,
  kind: (jump) => jump.kind,
  time: (jump) => figure(jump.time, 2),
  distance: (jump) => figure(jump.distance),
  rise: (jump) => figure(jump.rise, 0),
  gap: (jump) => figure(jump.gap || null, 0),
  prestrafe: (jump) => figure(jump.prestrafe),
  "top speed": (jump) => figure(jump.max_speed),
  strafes: (jump) => jump.strafes,
  sync: (jump) => `${figure(jump.sync, 0)}%`,
  edge: (jump) => figure(jump.edge),
  margin: (jump) => figure(jump.margin),
};
if (runs.length > 1 && data.runs.filter((run) => run.gaps.length > 0).length > 1) {
  // Against the best run, from this take-off to the next.
  JUMP_COLUMNS["seconds lost"] = (jump) => {
    const [from, to] = [jump.frame - 1, (jumps()[jump.number]?.frame ?? frames().length) - 1].map((index) => frames()[index].behind);
    return from === null || chosenRun() === data.best ? "–" : signed(to - from, 2);
  };
}
// In pixels.
const NUMBER_SPACING = 19;

const jumps = () => data.runs[chosenRun()].jumps;
// The last to have taken off, which for this begins on the frame before.
const currentJump = () => (chosenFrame() + 1 >= jumps()[0]?.frame ? jumps()[lastAtMost(jumps(), chosenFrame() + 1, (jump) => jump.frame)] : null);

function describeJump(jump) {
  const cell = (name) => `${name} ${JUMP_COLUMNS[name](jump)}`;
  const lines = [["distance", "rise", "gap"], ["prestrafe", "top speed"], ["strafes", "sync"], ["edge", "margin"]];
  return [`${jump.number}: ${jump.kind}, at ${figure(jump.time, 2)} s`, ...lines.map((names) => names.map(cell).join(", "))].join("\n");
}

function visitFrame(index) {
  pause();
  goToFrame(index);
  for (const listener of visitListeners) listener();
}

const goToJump = (jump) => jump && visitFrame(jump.frame - 1);
const nextJump = () => goToJump(jumps().find((jump) => jump.frame - 1 > chosenFrame()));
const previousJump = () => goToJump(jumps().findLast((jump) => jump.frame - 1 < chosenFrame()));

const jumpRows = element("jumps").querySelector("tbody");
const planNumbers = addShape(picture, "g", { id: "plan-numbers" });

function numberThePlan() {
  planNumbers.replaceChildren();
  const taken = [];
  for (const jump of jumps()) {
    const [x, y] = plan.pixel(...jump.from);
    if (taken.some(([u, v]) => Math.hypot(u - x, v - y) < NUMBER_SPACING)) continue;
    taken.push([x, y]);
    const mark = addShape(planNumbers, "g", { transform: `translate(${x} ${y - 19})` });
    addShape(mark, "title", {}).textContent = describeJump(jump);
    addShape(mark, "circle", { r: 9, stroke: data.runs[chosenRun()].colour });
    addShape(mark, "text", { y: 3.5 }).textContent = jump.number;
    mark.addEventListener("click", () => goToJump(jump));
  }
}

function listJumps() {
  for (const id of ["jumps", "previous-jump", "next-jump"]) element(id).hidden = jumps().length === 0;
  element("jump-count").textContent = `${jumps().length} ${jumps().length === 1 ? "jump" : "jumps"} of ${data.runs[chosenRun()].name}`;
  jumpRows.replaceChildren();
  for (const jump of jumps()) {
    const row = jumpRows.appendChild(document.createElement("tr"));
    for (const cell of Object.values(JUMP_COLUMNS)) row.insertCell().textContent = cell(jump);
    row.addEventListener("click", () => goToJump(jump));
  }
  numberThePlan();
}

function markCurrentJump() {
  const [old, row] = [jumpRows.querySelector(".current"), jumpRows.children[currentJump()?.number - 1]];
  if (old === row) return;
  old?.classList.remove("current");
  if (!row) return;
  row.classList.add("current");
  // Only the table scrolls, and only if it must. A row's height is kept for the headings.
  const box = row.closest(".scrolls");
  box.scrollTop = Math.min(Math.max(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight), row.offsetTop - row.offsetHeight);
}

element("jumps").querySelector("thead").insertRow().append(...Object.keys(JUMP_COLUMNS).map((name) => make("th", name)));
element("next-jump").addEventListener("click", nextJump);
element("previous-jump").addEventListener("click", previousJump);
onKeys({ KeyN: nextJump, KeyP: previousJump });
for (const row of document.querySelectorAll("tr[data-frame]")) {
  row.addEventListener("click", () => {
    element("run").selectedIndex = +row.dataset.run;
    changeRun();
    visitFrame(+row.dataset.frame);
  });
}
runListeners.push(listJumps);
frameListeners.push(markCurrentJump);
listJumps();
