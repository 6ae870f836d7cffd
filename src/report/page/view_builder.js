"use strict";
// Builds a scenario from clicks on the world.

const STANDING_HALF_HEIGHT = 36;
// The gap that the game keeps between the player and a floor.
const FLOOR_GAP = 1 / 32;
const BOX_COLOURS = { reach: 0x22c55e, entities: 0x22c55e, waypoints: 0x06b6d4, keep_out: 0xef4444 };

// The standing player's hulls.
class Obstacles {
  constructor({ nodes, trees, teleports }) {
    Object.assign(this, { nodes: floatsOf(nodes), trees, teleports });
  }

  blocks(x, y, z, trees = this.trees) {
    const n = this.nodes;
    return trees.some(([head, origin, [a, b, c]]) => {
      const [dx, dy, dz] = [x - origin[0], y - origin[1], z - origin[2]];
      const [u, v, w] = [0, 1, 2].map((axis) => dx * a[axis] + dy * b[axis] + dz * c[axis]);
      let node = head;
      while (node >= 0) {
        const at = 6 * node;
        node = n[at + (u * n[at] + v * n[at + 1] + w * n[at + 2] < n[at + 3] ? 5 : 4)];
      }
      return node === -2;
    });
  }

  // The height of a player's centre who rests within a step of this floor.
  restingHeight(x, y, floor) {
    const lowest = Math.round(floor) + STANDING_HALF_HEIGHT - 20;
    for (let z = lowest; z < lowest + 44; z += 2) {
      if (!this.blocks(x, y, z) || this.blocks(x, y, z + 2)) continue;
      let free = z + 2;
      while (!this.blocks(x, y, free - FLOOR_GAP)) free -= FLOOR_GAP;
      if (!this.blocks(x, y, free + FLOOR_GAP)) return free + FLOOR_GAP;
    }
    return null;
  }

  // The nearest place to stand, a little clear of any wall, or null.
  standingPlace(point) {
    for (let radius = 0; radius <= 32; radius += 4) {
      for (const [dx, dy] of [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]]) {
        const [x, y] = [Math.round(point.x) + dx * radius, Math.round(point.y) + dy * radius];
        const z = this.restingHeight(x, y, point.z);
        if (z !== null && ![-1, 1].some((by) => this.blocks(x + by, y + by, z + 2))) return [x, y, z];
      }
    }
    return null;
  }
}

const tomlPoint = (xyz) => `[${xyz.join(", ")}]`;
const tomlBox = ({ min, max }) => `{ min = ${tomlPoint(min)}, max = ${tomlPoint(max)} }`;
const tomlBoxes = (key, boxes) => (boxes.length ? `${key} = [\n${boxes.map((box) => `  ${tomlBox(box)},\n`).join("")}]\n` : "");

const boxOf = ({ min, max }) => new THREE.Box3(vector(min), vector(max));

// Whether a keep-out box takes up a fifth or more of a box's floor.
function covers(keepOut, box) {
  const area = ({ min, max }) => (max.x - min.x) * (max.y - min.y);
  return boxOf(keepOut).intersectsBox(boxOf(box)) && area(boxOf(keepOut).intersect(boxOf(box))) >= area(boxOf(box)) / 5;
}

// The clicks so far, in the browser's storage. A page that is written anew from another scenario has its own.
class ClickStore {
  constructor(first) {
    const hash = [...JSON.stringify(first)].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 2147483647, 7);
    this.key = `strafeopt ${location.pathname} ${hash}`;
  }

  load() {
    try {
      return JSON.parse(localStorage.getItem(this.key)) ?? [];
    } catch {
      return [];
    }
  }

  save(states) {
    try {
      if (states.length > 0) localStorage.setItem(this.key, JSON.stringify(states));
      else localStorage.removeItem(this.key);
    } catch {
      // Storage is switched off or full, so the browser must ask before it leaves.
      window.onbeforeunload = states.length > 0 ? (event) => event.preventDefault() : null;
    }
  }
}

class ScenarioBuilder {
  constructor(world) {
    this.text = world.scenario;
    this.velocity = world.start_velocity;
    this.limits = boxOf(world.bounds).expandByScalar(64);
    this.obstacles = new Obstacles(world.obstacles);
    const { place, aim, rules } = world.scenario;
    const first = { rules: rules || "half-life", place, start: world.start, yaw: world.start_yaw, aim, ...world.goal, timerStart: null };
    this.store = new ClickStore(first);
    this.history = [first, ...this.store.load()];
    this.group = new THREE.Group();
  }

  get now() {
    return this.history.at(-1);
  }

  change(changes, message) {
    this.history.push({ ...this.now, timerStart: null, ...changes });
    this.store.save(this.history.slice(1));
    return message;
  }

  undo() {
    if (this.history.length > 1) this.history.pop();
    this.store.save(this.history.slice(1));
    return "";
  }

  startOver() {
    return this.change(this.history[0], "This is the page's own scenario. Undo brings your clicks back.");
  }

  // Returns what to tell the user. `size` is a box's width and height, and `yaw` the camera's in degrees.
  click(tool, hit, size, yaw) {
    if (!hit) return "There is nothing there.";
    if (hit.part.layer === "button" && (tool === "goal" || tool === "timer")) return this.clickButton(tool, hit);
    if (tool === "timer") return "That is not a button.";
    const boxAt = ([x, y], floor) => ({
      min: [x - size.width / 2, y - size.width / 2, Math.floor(floor)],
      max: [x + size.width / 2, y + size.width / 2, Math.floor(floor) + size.height],
    });
    if (tool === "keep_out") {
      const box = boxAt([hit.point.x, hit.point.y].map(Math.round), hit.point.z + 0.01 - (hit.normal.z > 0.1 ? 0 : size.height / 2));
      return this.keepOutOf(box);
    }
    if (hit.normal.z < (tool === "start" ? 0.7 : 0.1)) return "That is too steep. Click a floor.";
    const place = this.obstacles.standingPlace(hit.point);
    if (!place) return "A player cannot stand there.";
    if (tool === "start") return this.startAt(place, yaw);
    const box = boxAt(place, place[2] - STANDING_HALF_HEIGHT);
    if (this.now.keep_out.some((keepOut) => covers(keepOut, box))) return "That is in a keep-out box.";
    if (tool === "goal") return this.change({ aim: "", reach: box, entities: [] }, "The goal is to reach this box.");
    return this.change({ waypoints: [...this.now.waypoints, box] }, `Added waypoint ${this.now.waypoints.length + 1}.`);
  }

  keepOutOf(box) {
    const { start, reach, entities, waypoints, keep_out } = this.now;
    if (boxOf(box).containsPoint(vector(start))) return "That box would hold the start.";
    if ([reach ?? [], entities].flat().some((goal) => covers(box, goal))) return "That box would cover the goal.";
    if (waypoints.some((waypoint) => covers(box, waypoint))) return "That box would cover a waypoint.";
    return this.change({ keep_out: [...keep_out, box] }, "Added a keep-out box.");
  }

  startAt(start, yaw) {
    if (this.now.keep_out.some((box) => boxOf(box).containsPoint(vector(start)))) return "That is in a keep-out box.";
    if (this.obstacles.blocks(...start, this.obstacles.teleports)) return "That is in a teleport.";
    const velocity = this.velocity.some(Boolean) ? tomlPoint(this.velocity) : "";
    const place = `position = ${tomlPoint(start)}\nyaw = ${yaw}\n${velocity && `velocity = ${velocity}\n`}`;
    return this.change({ start, yaw, place }, `Moved the start.${velocity && ` It keeps its velocity, ${velocity}.`}`);
  }

  clickButton(tool, { part, group }) {
    if (/^moving = false$/m.test(this.text.world)) return "A button cannot be pressed in a world with moving = false.";
    if (!part.label) return `The use key does not press this ${part.kind}, so it cannot be a goal.`;
    const { min, max } = new THREE.Box3().setFromObject(group).expandByScalar(2);
    const button = { label: part.label, min: min.toArray(), max: max.toArray() };
    const aimAt = (aim, entities, message) => this.change({ aim: `${aim}\n`, reach: null, entities }, message);
    if (tool === "goal") return aimAt(`press = ${button.label}`, [button], `The goal is to press ${button.label}.`);
    const start = this.now.timerStart;
    if (!start) return this.change({ timerStart: button }, "Now click the button that stops the timer.");
    if (start.label === button.label) return "That button starts the timer. Click another.";
    return aimAt(`timer = { start = ${start.label}, stop = ${button.label} }`, [start, button], "The goal is to race this timer.");
  }

  // A scenario must have a goal if it has waypoints, so until there is one the last of them stands in.
  goalLines() {
    const { aim, reach, waypoints, keep_out } = this.now;
    const rest = (passed) => tomlBoxes("waypoints", passed) + tomlBoxes("keep_out", keep_out) + this.text.rest_of_goal;
    if (reach || aim) return (reach ? `reach = ${tomlBox(reach)}\n` : aim) + rest(waypoints);
    if (waypoints.length === 0) return "";
    return `# No goal yet, so the run ends at the last waypoint.\nreach = ${tomlBox(waypoints.at(-1))}\n${rest(waypoints.slice(0, -1))}`;
  }

  toml() {
    const { rules, place, keep_out } = this.now;
    const tables = {
      game: (rules === "half-life" ? "" : `rules = "${rules}"\n`) + this.text.game,
      world: this.text.world,
      start: place + this.text.rest_of_start,
      goal: this.goalLines(),
    };
    const filled = Object.entries(tables).filter(([, lines]) => lines);
    const waiting = tomlBoxes("keep_out", keep_out).replace(/^(?=.)/gm, "# ");
    const hint = tables.goal ? "" : `\n# No goal yet: choose Goal, and click a floor or a button.\n${waiting}`;
    return `format = 1\n${filled.map(([name, lines]) => `\n[${name}]\n${lines}`).join("")}${hint}`;
  }

  redraw(showStart) {
    this.group.traverse((object) => object.geometry?.dispose());
    this.group.remove(...this.group.children);
    for (const [key, colour] of Object.entries(BOX_COLOURS)) {
      for (const { min, max } of [this.now[key] ?? []].flat()) {
        // A goal may be half of all space.
        const [low, high] = [min, max].map((corner) => this.limits.clampPoint(vector(corner), new THREE.Vector3()));
        const mesh = outlinedBox(high.clone().sub(low).addScalar(0.5).toArray(), colour, 0.22);
        mesh.position.copy(low).lerp(high, 0.5);
        this.group.add(mesh);
      }
    }
    if (!showStart && this.now.place === this.text.place) return;
    const figure = playerFigure(0xffffff);
    figure.position.set(...this.now.start);
    figure.children[1].rotation.z = radians(this.now.yaw);
    this.group.add(figure);
  }
}
