"use strict";
// Joins the world, the runs, the camera and the builder to the page's controls. Draws only after a change.

const CAMERA_HELP = {
  orbit: "Drag to turn, right-drag to pan, scroll to zoom, double-click to close in.",
  fly: "Drag to look. W, A, S, D, Q and E move; Shift is faster.",
  follow: "Drag to turn, scroll to zoom. Space plays; the arrow keys step.",
  eyes: "Looking along the route. Space plays; the arrow keys step.",
  aim: "The view of the inputs themselves, which may flash.",
};
// Further than this from the chosen run's place, another run is on another route.
const SAME_ROUTE = 256;

// How many places of a route are tried for whether the camera sees them.
const SIGHTED_PLACES = 8;

function describePart({ kind, name, model, fires, layer }) {
  const title = [kind, name, model > 0 ? `*${model}` : ""].filter(Boolean).join(" ");
  return title + (fires.length > 0 ? `\nfires ${fires.join(", ")}` : model > 0 && layer === "button" ? "\nfires nothing" : "");
}

class View {
  constructor(world, racers, renderer) {
    Object.assign(this, { racers, renderer, canvas: renderer.domElement, pending: false, lastDrawn: 0, map: "" });
    this.meshes = new WorldMeshes(world);
    this.builder = new ScenarioBuilder(world);
    this.figures = racers.map((racer) => new RacerMeshes(racer));
    this.missMeshes = new THREE.Group();
    this.scene = new THREE.Scene().add(...Object.values(this.meshes.layers), this.builder.group, this.missMeshes);
    for (const figure of this.figures) this.scene.add(figure.group);
    this.scene.background = new THREE.Color(0x1b2430);
    this.rig = new CameraRig(this.canvas, () => this.invalidate());
    this.labels = new Labels(element("labels"));
    this.bindToolbar(world);
    this.bindPointer();
    this.panel = new BuilderPanel(world, this);
    this.showOverview(world);
    new ResizeObserver(() => this.invalidate()).observe(this.canvas);
  }

  // The runs; or else the way to a goal that is a box; or else all that is solid.
  showOverview(world) {
    const start = vector(world.start);
    const goal = world.goal.reach && start.clone().clamp(vector(world.goal.reach.min), vector(world.goal.reach.max));
    const route = this.racers[chosenRun()]?.frames.map(placeOf) ?? [start];
    const sighted = route.filter((place, index) => index % Math.ceil(route.length / SIGHTED_PLACES) === 0);
    const box = new THREE.Box3().expandByPoint(start);
    for (const racer of this.racers) for (const frame of racer.frames) box.expandByPoint(placeOf(frame));
    if (goal && this.racers.length === 0) sighted.push(goal);
    if (goal) box.expandByPoint(goal);
    if (this.racers.length === 0) goal ? box.expandByScalar(128) : box.expandByObject(this.meshes.layers.solid);
    this.frame(box, sighted);
  }

  // Where no side shows the places, whatever is above them is cut away.
  frame(box, places, subject) {
    this.setCamera("orbit");
    this.meshes.seeThrough(box.min, null);
    this.scene.updateMatrixWorld();
    const lookUnder = (height) => {
      element("ceiling").value = height;
      this.applyCeiling();
      return this.rig.frame(box, (eye) => this.meshes.sightOf(places, eye, subject));
    };
    const open = lookUnder(element("ceiling").max);
    if (open < 0.6 && lookUnder(Math.max(...places.map(({ z }) => z)) + 48) <= open) lookUnder(element("ceiling").max);
  }

  showPlaces(places, subject) {
    this.frame(new THREE.Box3().setFromPoints(places).expandByScalar(64), places.map((place) => place.clone().setZ(place.z + 4)), subject);
    this.canvas.scrollIntoView({ block: "nearest" });
  }

  // A camera that follows the player is there already.
  showPlayer() {
    if (this.rig.mode !== "orbit" && this.rig.mode !== "fly") return;
    const [jump, { place }] = [currentJump(), this.player()];
    this.showPlaces(jump?.landing_frame > chosenFrame() ? [place, vector(jump.to)] : [place]);
  }

  setCamera(mode) {
    element("camera").value = mode;
    this.rig.setMode(mode, this.player());
    this.invalidate();
  }

  applyCeiling() {
    this.meshes.shared.ceiling.value = element("ceiling").value === element("ceiling").max ? 1e9 : +element("ceiling").value;
  }

  bindToolbar(world) {
    element("camera").addEventListener("change", () => this.setCamera(element("camera").value));
    element("overview").addEventListener("click", () => this.showOverview(world));
    for (const part of document.querySelectorAll(".of-runs")) part.hidden = this.racers.length === 0;
    // As in the plots, one run is coloured by its speed, and each of several has a colour of its own.
    element("by-speed").checked = this.racers.length === 1;
    for (const option of element("camera").options) option.disabled = option.index >= 2 && this.racers.length === 0;
    for (const name of Object.keys(LAYER_LOOKS)) {
      element(`show-${name}`).disabled = this.meshes.layers[name].children.length === 0;
      element(`show-${name}`).parentNode.style.borderColor = `#${new THREE.Color(LAYER_LOOKS[name].colour).getHexString()}`;
    }
    const top = Math.ceil(world.bounds.max[2]) + 1;
    Object.assign(element("ceiling"), { min: Math.floor(world.bounds.min[2]), max: top, value: top });
    element("toolbar").addEventListener("input", () => this.invalidate());
  }

  bindPointer() {
    let down = null;
    this.canvas.addEventListener("pointerdown", (event) => (down = event));
    this.canvas.addEventListener("pointerleave", () => (element("pointed").hidden = true));
    this.canvas.addEventListener("pointermove", (event) => event.buttons === 0 && this.point(event));
    this.canvas.addEventListener("click", (event) => {
      const dragged = down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 4;
      // The second click of a double click is not another place.
      if (dragged || event.detail > 1) return;
      if (this.panel.tool === "look") this.labels.under(event)?.visit?.();
      else this.panel.build(this.panel.tool, this.surfaceUnder(event));
    });
    this.canvas.addEventListener("dblclick", (event) => {
      const hit = this.surfaceUnder(event);
      if (hit && this.rig.mode === "orbit" && this.panel.tool === "look") this.rig.centreOn(hit.point);
    });
  }

  hitsUnder({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera({ x: (2 * (clientX - left)) / width - 1, y: 1 - (2 * (clientY - top)) / height }, this.rig.camera);
    return this.meshes.along(raycaster);
  }

  surfaceUnder(event) {
    const canBeClicked = ({ part }) => ["solid", "button", "clip"].includes(part.layer) && part.kind !== "func_illusionary";
    const hits = this.hitsUnder(event);
    return hits.find(canBeClicked) ?? hits.at(-1);
  }

  point(event) {
    const label = this.labels.under(event);
    this.canvas.style.cursor = label?.visit ? "pointer" : "";
    if (label) return Object.assign(element("pointed"), { hidden: false, textContent: label.describe() });
    const hits = this.hitsUnder(event);
    const names = [...new Set(hits.filter(({ part }) => part.kind).map(({ part }) => describePart(part)))].slice(0, 4);
    const place = hits.at(-1)?.point.toArray().map((value) => Math.round(value) + 0);
    element("pointed").hidden = !place;
    if (place) element("pointed").textContent = [...names, tomlPoint(place)].join("\n");
  }

  chooseRun(miss) {
    this.miss = miss;
    this.missMeshes.remove(...this.missMeshes.children);
    for (const mesh of miss.meshes()) this.missMeshes.add(mesh);
    [element("slowest").textContent, element("fastest").textContent] = miss.racer.speeds.map(Math.round);
    this.invalidate();
  }

  player() {
    const racer = this.racers[chosenRun()];
    if (!racer) return null;
    return { ...racer.reading(chosenFrame()), place: placeOf(racer.frames[chosenFrame()]) };
  }

  invalidate() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      this.draw();
    });
  }

  // Maps overlap, so only the one that the chosen run is in is drawn.
  showMap(map) {
    if (map === this.map) return;
    this.map = map;
    this.builder.group.visible = map === "";
    this.scene.remove(...this.figures.map((figure) => figure.group));
    this.figures = this.racers.map((racer) => new RacerMeshes(racer, map));
    this.scene.add(...this.figures.map((figure) => figure.group));
  }

  moveEverything() {
    const chosen = this.racers[chosenRun()];
    if (!chosen) return;
    this.showMap(chosen.mapAt(chosenFrame()));
    this.figures.forEach((figure) => {
      const isChosen = figure.racer === chosen;
      const index = isChosen ? chosenFrame() : figure.racer.frameAt(chosen.frames[chosenFrame()].clock);
      figure.show(index, isChosen, this.rig.isFirstPerson);
      figure.figure.visible &&= figure.racer.mapAt(index) === this.map;
      figure.wide.resolution.set(this.canvas.clientWidth, this.canvas.clientHeight);
    });
    const poses = chosen.posesAt(chosenFrame());
    for (const group of this.meshes.parts) {
      const { origin, angles, solid } = poses.get(group.userData.model) ?? group.userData;
      placeAt(group, origin, angles);
      group.visible = solid && group.userData.map === this.map;
    }
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    const size = this.renderer.getSize(new THREE.Vector2());
    if (size.x !== width || size.y !== height) this.renderer.setSize(width, height, false);
    for (const name of Object.keys(LAYER_LOOKS)) this.meshes.layers[name].visible = element(`show-${name}`).checked;
    this.applyCeiling();
    this.moveEverything();
    const player = this.player();
    this.rig.update(player, Math.min((performance.now() - this.lastDrawn) / 1000, 0.1), width / height);
    this.meshes.seeThrough(this.rig.camera.position, this.rig.mode === "follow" ? player.place : null);
    this.renderer.render(this.scene, this.rig.camera);
    const isHere = (jump) => this.racers[chosenRun()].mapAt(jump.frame) === this.map;
    const isInside = this.rig.mode === "follow" || this.rig.isFirstPerson;
    const numbers = player && element("show-jumps").checked ? jumpLabels(isInside, isHere) : [];
    this.labels.draw([...(this.miss?.labels() ?? []), ...numbers], this.rig.camera);
    element("speed-scale").hidden = !element("by-speed").checked;
    this.lastDrawn = performance.now();
    element("camera-help").textContent = CAMERA_HELP[this.rig.mode];
    if (this.rig.held.size > 0) this.invalidate();
  }
}

// How much later another run is at this frame's point of the route, as the gap plot has it.
function gapText(racer, frame) {
  const other = racer.frames[sameFrameIn(racer.frames, frame)];
  if (frame.behind === null || other.behind === null || frame.clock < 0) return "";
  if (racer.miss && frame.progress > racer.frames.at(-1).progress + 0.1) return "never gets here, ";
  return `${signed(other.behind - frame.behind, 2)} s ${placeOf(other).distanceTo(placeOf(frame)) > SAME_ROUTE ? "by another way" : "here"}, `;
}

// The readings and the race, which need no WebGL.
function showRace(racers) {
  const chosen = racers[chosenRun()];
  const { stamina, health, timer } = chosen.reading(chosenFrame());
  for (const vital of document.querySelectorAll(".vital")) vital.hidden = chosen.readings.length === 0;
  element("now-stamina").textContent = stamina?.toFixed(0) ?? "–";
  element("now-health").textContent = health?.toFixed(0) ?? "–";
  element("now-timer").textContent = timer === null ? "–" : `${timer.toFixed(3)} s`;
  const rows = (racers.length > 1 ? racers : []).map((racer) => {
    const outcome = racer.miss ? "misses" : `ends at ${racer.frames.at(-1).clock.toFixed(3)} s`;
    const row = make("li", `${racer.name}: ${racer === chosen ? "" : gapText(racer, chosen.frames[chosenFrame()])}${outcome}`);
    row.style.borderColor = racer.colour;
    return row;
  });
  element("race").replaceChildren(...rows);
}

function startView() {
  const world = JSON.parse(element("world").textContent);
  const racers = world.runs.map((details, index) => new Racer(index, details));
  const canvas = element("canvas");
  const context = canvas.getContext("webgl2", { antialias: true });
  element("view").hidden = element("builder").hidden = !context;
  element("no-webgl").hidden = Boolean(context);
  const started = context && new View(world, racers, new THREE.WebGLRenderer({ canvas, context }));
  started?.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  if (racers.length === 0) return started;
  const onRun = () => {
    const miss = new Miss(racers[chosenRun()], world, started?.meshes);
    miss.explain(started && ((places) => started.showPlaces(places)));
    started?.chooseRun(miss);
  };
  runListeners.push(onRun);
  frameListeners.push(() => showRace(racers), () => started?.invalidate());
  visitListeners.push(() => started?.showPlayer());
  onRun();
  // A search's miss opens where it got to.
  if (world.notes.length > 0 && racers[chosenRun()].miss) goToFrame(frames().length - 1);
  showFrame();
  return started;
}

const view = startView();
