"use strict";
// Why a run misses: where it stopped, how far its search got, and what bars the way there.

const OBSTACLE_COLOUR = "#f87171";

// What a note of the search names: its far place, and a break in the floor or an entity that is in the way.
function readNote(text, meshes) {
  const places = [...text.matchAll(/\[(-?\d+), (-?\d+), (-?\d+)\]/g)].map((match) => vector(match.slice(1).map(Number)));
  const floorBreak = text.match(/beyond it is an? ([^,]+),/)?.[1];
  const model = text.match(/beside it is .*?\(\*(\d+)\)/)?.[1];
  const group = model && meshes?.parts.find((part) => part.userData.model === +model);
  const note = { text, place: places[0], name: text.startsWith("the furthest") ? "furthest place" : "far place" };
  const refuted = text.match(/attempts failed at the jump .*?: an? ([^;]+)/)?.[1];
  if (refuted) return { ...note, name: "take-off", obstacle: refuted, ends: places.slice(0, 2) };
  if (floorBreak) return { ...note, obstacle: floorBreak, ends: places.slice(1, 3) };
  return group ? { ...note, obstacle: group.userData.kind, box: new THREE.Box3().setFromObject(group) } : note;
}

const obstacleCentre = ({ ends, box }) => (ends ? ends[0].clone().lerp(ends[1], 0.5) : box?.getCenter(new THREE.Vector3()));

function obstacleMesh(note) {
  const mesh = outlinedBox(note.ends ? [6, 6, note.ends[0].distanceTo(note.ends[1])] : note.box.getSize(new THREE.Vector3()).addScalar(2).toArray(), OBSTACLE_COLOUR, 0.6);
  mesh.position.copy(obstacleCentre(note));
  if (note.ends) mesh.lookAt(note.ends[1]);
  return mesh;
}

class Miss {
  // `meshes` is missing without WebGL.
  constructor(racer, world, meshes) {
    Object.assign(this, { racer, explored: floatsOf(world.explored), exploredCount: world.explored_count });
    this.notes = racer.miss ? world.notes.map((text) => readNote(text, meshes)) : [];
    // A stop button is often just behind the start's wall, and then the nearest approach says nothing.
    this.showsClosest = Boolean(racer.miss) && !racer.miss.is_walled_off && !this.notes.some((note) => note.place);
  }

  // `show` takes the camera to some places, if there is a camera.
  explain(show) {
    const { miss, frames: list } = this.racer;
    element("miss").hidden = !miss;
    if (!miss) return;
    const line = (text, ...places) => {
      const row = make("div", `${text[0].toUpperCase()}${text.slice(1)}. `);
      if (show && places[0]) row.append(make("button", "Show", { onclick: () => show(places.filter(Boolean)) }));
      return row;
    };
    const end = placeOf(list.at(-1));
    // A search's script always ends first, so its own notes take the place of that reason.
    const reasons = [miss.reason, ...this.notes.filter((note) => !note.place).map((note) => note.text)];
    if (reasons.length > 1 && miss.reason === "the inputs end first") reasons.shift();
    const rows = [line(`not reached: ${reasons.join("; ")}. ✖ The run stops at ${tomlPoint(end.toArray().map(Math.round))}`, end)];
    if (this.showsClosest) rows.push(line(`◆ Closest on frame ${miss.frame}, ${miss.distance.toFixed(0)} units away`, placeOf(list[miss.frame])));
    for (const note of this.notes) if (note.place) rows.push(line(note.text, note.place, ...(note.ends ?? [obstacleCentre(note)])));
    if (this.exploredCount > 0) rows.push(line(`the dots are ${this.exploredCount} places that the search reached`));
    element("miss").replaceChildren(...rows);
  }

  labels() {
    return this.notes.flatMap((note) => {
      const label = (place, text, colour) => (place ? [{ place, text, colour, describe: () => note.text }] : []);
      return [...label(obstacleCentre(note), note.obstacle, OBSTACLE_COLOUR), ...label(note.place, note.name, "#5eead4")];
    });
  }

  meshes() {
    const { miss, frames: list } = this.racer;
    if (!miss) return [];
    const cross = { colour: "#ef4444", outline: "M3 8L8 3L16 11L24 3L29 8L21 16L29 24L24 29L16 21L8 29L3 24L11 16z" };
    const diamond = { colour: "#facc15", outline: "M16 2L30 16L16 30L2 16z" };
    const meshes = [symbols([placeOf(list.at(-1))], cross, 18, false), ...this.notes.filter((note) => note.obstacle).map(obstacleMesh)];
    if (this.showsClosest) meshes.unshift(symbols([placeOf(list[miss.frame])], diamond, 24, false));
    const cloud = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(this.explored, 3));
    const dots = new THREE.PointsMaterial({ color: 0x2dd4bf, size: 3, sizeAttenuation: false });
    return this.explored.length > 0 ? [...meshes, new THREE.Points(cloud, dots)] : meshes;
  }
}
