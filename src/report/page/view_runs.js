"use strict";
// The runs in three dimensions: their lines and footprints, and the players.

const SPEED_COLOURS = data.speed_colours;
const DUCK_LOOK = { colour: "#22d3ee", outline: "M16 31L22 21H10z" };
const FOOTPRINT_COLOURS = { from: 0xffffff, to: 0x4ade80 };

function speedColour(share) {
  const at = Math.min(Math.max(share, 0), 0.9999) * (SPEED_COLOURS.length - 1);
  return new THREE.Color(SPEED_COLOURS[Math.floor(at)]).lerp(new THREE.Color(SPEED_COLOURS[Math.floor(at) + 1]), at % 1);
}

function symbols(places, { colour, outline }, size, depthTest = true) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: colour, strokeStyle: "#111", lineWidth: 1.5 });
  pen.fill(new Path2D(outline));
  pen.stroke(new Path2D(outline));
  const map = new THREE.CanvasTexture(canvas);
  return new THREE.Points(
    new THREE.BufferGeometry().setFromPoints(places),
    new THREE.PointsMaterial({ map, size, sizeAttenuation: false, alphaTest: 0.5, depthTest, transparent: !depthTest }),
  );
}

function outlinedBox(size, colour, opacity) {
  const geometry = new THREE.BoxBufferGeometry(...size);
  const fill = new THREE.MeshBasicMaterial({ color: colour, transparent: true, opacity, depthWrite: false });
  const edges = new THREE.LineBasicMaterial({ color: colour, transparent: true, depthTest: false });
  return new THREE.Mesh(geometry, fill).add(new THREE.LineSegments(new THREE.EdgesGeometry(geometry), edges));
}

// The player's box, with a nose along its yaw.
function playerFigure(colour) {
  const nose = new THREE.Mesh(new THREE.ConeBufferGeometry(7, 22, 4), new THREE.MeshBasicMaterial({ color: colour }));
  nose.geometry.rotateZ(-Math.PI / 2).translate(24, 0, 20);
  return outlinedBox([32, 32, 72], colour, 0.55).add(nose);
}

const placeOf = (frame) => new THREE.Vector3(frame.x, frame.y, frame.z);

// The player's box where each jump takes off or lands, a little above the floor.
function footprints(jumps, end) {
  const corners = [[-16, -16], [16, -16], [16, 16], [-16, 16]];
  const sides = corners.flatMap((corner, index) => [corner, corners[(index + 1) % 4]]);
  const places = jumps.filter((jump) => end === "from" || jump.ends_in === "ground").map((jump) => jump[end]);
  const points = places.flatMap(([x, y, z]) => sides.flatMap(([dx, dy]) => [x + dx, y + dy, z + 1]));
  return new THREE.LineSegments(
    new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(points, 3)),
    new THREE.LineBasicMaterial({ color: FOOTPRINT_COLOURS[end] }),
  );
}

// One run, with what only the view needs of it.
class Racer {
  constructor(index, details) {
    Object.assign(this, data.runs[index], details, { frames: runs[index] });
  }

  reading(index) {
    const { yaw } = this.frames[index];
    const [pitch = 0, eye = 28, stamina = null, health = null, timer = null, gazePitch = 0, gazeYaw = yaw] = this.readings[index] ?? [];
    return { pitch, yaw, eye, stamina, health, timer, gazePitch, gazeYaw };
  }

  // By the timers, so that runs with different run-ups race fairly.
  frameAt(clock) {
    return lastAtMost(this.frames, clock + 1e-6, (frame) => frame.clock);
  }

  // Empty for the scenario's own.
  mapAt(index) {
    return this.arrivals.findLast(([frame]) => frame <= index)?.[1] ?? "";
  }

  // Each brush model that moves in this run, as it is on a frame.
  posesAt(index) {
    const poses = new Map();
    for (const { model, keys } of this.motions) {
      if (keys[0][0] > index) continue;
      const at = lastAtMost(keys, index, ([frame]) => frame);
      const [from, to] = [keys[at], keys[at + 1] ?? keys[at]];
      const [start, end, now] = [from[0], to[0], index].map((frame) => this.frames[frame].time);
      const share = end > start ? (now - start) / (end - start) : 0;
      const between = (field) => from[field].map((value, axis) => value + share * (to[field][axis] - value));
      poses.set(model, { origin: between(1), angles: between(2), solid: from[3] });
    }
    return poses;
  }
}

// The part of a run that lies in one map.
class RacerMeshes {
  constructor(racer, map = "") {
    this.racer = racer;
    const isHere = (index) => racer.mapAt(index) === map;
    const jumps = racer.jumps.filter((jump) => isHere(jump.frame));
    const [positions, colours] = [[], []];
    const [slowest, fastest] = racer.speeds;
    racer.frames.forEach((frame, index) => {
      if (index === 0 || frame.teleported || !isHere(index) || !isHere(index - 1)) return;
      const last = racer.frames[index - 1];
      if (last.x === frame.x && last.y === frame.y && last.z === frame.z) return;
      const { r, g, b } = speedColour((frame.speed - slowest) / (fastest - slowest || 1));
      positions.push(last.x, last.y, last.z, frame.x, frame.y, frame.z);
      colours.push(r, g, b, r, g, b);
    });
    this.wide = new THREE.LineMaterial({ linewidth: 3.5, vertexColors: THREE.VertexColors, transparent: true });
    this.chosen = new THREE.Group();
    if (positions.length > 0) {
      const geometry = new THREE.LineSegmentsGeometry().setPositions(positions).setColors(colours);
      // After the thin line, which would otherwise show through it.
      this.chosen.add(Object.assign(new THREE.LineSegments2(geometry, this.wide), { renderOrder: 1 }));
    }
    const ducks = symbols(racer.ducks.filter(isHere).map((index) => placeOf(racer.frames[index])), DUCK_LOOK, 30);
    this.marks = new THREE.Group().add(footprints(jumps, "from"), footprints(jumps, "to"));
    this.chosen.add(ducks);
    // Also drawn through walls, so that no part of the route is lost.
    this.thin = new THREE.LineSegments(
      new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(positions, 3)),
      new THREE.LineBasicMaterial({ color: racer.colour, transparent: true }),
    );
    this.figure = playerFigure(racer.colour);
    this.group = new THREE.Group().add(this.chosen, this.marks, this.thin, this.figure);
  }

  colourBySpeed(isBySpeed) {
    if (this.isBySpeed === isBySpeed) return;
    this.isBySpeed = isBySpeed;
    Object.assign(this.wide, { vertexColors: isBySpeed ? THREE.VertexColors : THREE.NoColors, needsUpdate: true });
    this.wide.color.set(isBySpeed ? "white" : this.racer.colour);
  }

  show(index, isChosen, isFirstPerson) {
    const frame = this.racer.frames[index];
    this.chosen.visible = isChosen && !isFirstPerson;
    this.marks.visible = isChosen && element("show-jumps").checked;
    this.colourBySpeed(element("by-speed").checked);
    this.thin.visible = this.figure.visible = !(isChosen && isFirstPerson);
    Object.assign(this.thin.material, {
      opacity: isChosen ? 0.5 : 1,
      depthFunc: isChosen ? THREE.GreaterDepth : THREE.AlwaysDepth,
      depthWrite: false,
    });
    this.figure.position.copy(placeOf(frame));
    this.figure.scale.z = frame.state.endsWith("ducked") ? 0.5 : 1;
    this.figure.children[1].rotation.z = radians(frame.yaw);
  }
}
