"use strict";
// Turns the world's faces, textures and lightmaps into meshes.

const bytesOf = (base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
};
const floatsOf = (base64) => new Float32Array(bytesOf(base64).buffer);
const vector = (xyz) => new THREE.Vector3(...xyz);
const radians = (degrees) => (degrees * Math.PI) / 180;

const LAYER_LOOKS = {
  trigger: { colour: 0x8b5cf6, opacity: 0.2 },
  ladder: { colour: 0xd97706, opacity: 0.5 },
  water: { colour: 0x3b9ee5, opacity: 0.45 },
  clip: { colour: 0xec4899, opacity: 0.25 },
  button: { colour: 0xfacc15, opacity: 0.6 },
};
const TEXELS_PER_LIGHT = 16;
const LIGHT_ATLAS_WIDTH = 2048;
// The radius of the hole in whatever stands between the camera and the player, as a share of their distance.
const PEEPHOLE = 0.3;

const SURFACE_VERTEX_SHADER = `
attribute vec3 light;
varying vec2 vUv;
varying vec3 vLight, vPlace, vNormal;
void main() {
  vUv = uv;
  vLight = light;
  vPlace = (modelMatrix * vec4(position, 1.0)).xyz;
  vNormal = mat3(modelMatrix) * normal;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const SURFACE_FRAGMENT_SHADER = `
uniform sampler2D picture, lights;
uniform vec3 colour, glow, eye;
uniform vec4 focus;
uniform float opacity, ceiling;
varying vec2 vUv;
varying vec3 vLight, vPlace, vNormal;
void main() {
  #ifdef TEXTURED
    vec4 base = texture2D(picture, vUv);
    if (base.a < 0.5) discard;
  #else
    // Squares of 64 units give a plain face a scale.
    vec3 cell = floor((vPlace - 0.25 * vNormal + 0.1) / 64.0);
    vec4 base = vec4(colour * (0.95 + 0.05 * mod(cell.x + cell.y + cell.z, 2.0)), 1.0);
  #endif
  if (vPlace.z > ceiling) discard;
  vec3 toFocus = focus.xyz - vPlace;
  if (dot(toFocus, vNormal) < 0.0 && length(cross(toFocus, normalize(focus.xyz - eye))) < focus.w) discard;
  float slant = 0.72 + dot(vNormal, vec3(0.07, 0.13, 0.25));
  // Brighter than the game in the dark, where a route must still be seen.
  vec3 lit = vLight.z > 0.5 ? 0.35 * slant + 0.8 * sqrt(texture2D(lights, vLight.xy).rgb) : vec3(slant);
  gl_FragColor = vec4(pow(base.rgb, vec3(0.75)) * lit + glow, opacity);
}`;

// Shelves of lightmaps in one texture.
class LightAtlas {
  constructor(samples) {
    Object.assign(this, { samples, placed: [], read: 0, x: 0, y: 0, shelf: 1 });
  }

  // Faces must come in the order of their samples.
  place(width, height) {
    if (this.x + width > LIGHT_ATLAS_WIDTH) [this.x, this.y, this.shelf] = [0, this.y + this.shelf, 1];
    const spot = { x: this.x, y: this.y, width, height, from: this.read };
    this.placed.push(spot);
    this.read += 3 * width * height;
    this.x += width;
    this.shelf = Math.max(this.shelf, height);
    return spot;
  }

  get height() {
    return THREE.Math.ceilPowerOfTwo(this.y + this.shelf);
  }

  texture() {
    const pixels = new Uint8Array(3 * LIGHT_ATLAS_WIDTH * this.height);
    for (const { x, y, width, height, from } of this.placed) {
      for (let row = 0; row < height; ++row) {
        const line = this.samples.subarray(from + 3 * width * row, from + 3 * width * (row + 1));
        pixels.set(line, 3 * (x + (y + row) * LIGHT_ATLAS_WIDTH));
      }
    }
    const texture = new THREE.DataTexture(pixels, LIGHT_ATLAS_WIDTH, this.height, THREE.RGBFormat);
    return Object.assign(texture, { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter });
  }
}

function pictureOf({ name, width, height, texels, palette }) {
  const [indices, colours] = [bytesOf(texels), bytesOf(palette)];
  const pixels = new Uint8Array(4 * indices.length);
  // The last colour of a texture whose name begins with a brace is a hole.
  const hole = name.startsWith("{") ? 255 : -1;
  indices.forEach((index, at) => {
    if (index === hole) return;
    for (let channel = 0; channel < 3; ++channel) pixels[4 * at + channel] = colours[3 * index + channel];
    pixels[4 * at + 3] = 255;
  });
  return Object.assign(new THREE.DataTexture(pixels, width, height, THREE.RGBAFormat), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
  });
}

// A muted colour of its own for each texture that the map does not hold.
function plainColour(name) {
  if (!name) return new THREE.Color(0xc4ccd6);
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 7);
  return new THREE.Color().setHSL((hash % 97) / 97, 0.14, 0.55 + (hash % 5) * 0.04);
}

// A face is its mapping, its lightmap's corner and size, the number of its corners, and the corners.
function facesOf(part, atlas) {
  const stream = floatsOf(part.faces);
  const faces = [];
  for (let at = 0; at < stream.length; ) {
    const [mapping, firstS, firstT, width, height, count] = stream.subarray(at, (at += 6));
    const corners = Array.from({ length: count }, () => vector(stream.subarray(at, (at += 3))));
    faces.push({ mapping, firstS, firstT, corners, light: width > 0 ? atlas.place(width, height) : null });
  }
  return faces;
}

function normalOf([first, ...rest]) {
  const sum = new THREE.Vector3();
  for (let i = 1; i < rest.length; ++i) sum.add(rest[i - 1].clone().sub(first).cross(rest[i].clone().sub(first)));
  return sum.normalize();
}

function placeAt(object, origin, [pitch, yaw, roll]) {
  object.position.set(...origin);
  object.rotation.set(radians(roll), radians(pitch), radians(yaw), "ZYX");
}

class WorldMeshes {
  constructor(world) {
    const atlas = new LightAtlas(bytesOf(world.light));
    const faces = world.parts.map((part) => facesOf(part, atlas));
    this.textures = world.textures;
    this.mappings = floatsOf(world.mappings);
    this.atlasHeight = atlas.height;
    this.materials = new Map();
    this.pictures = new Map();
    this.shared = {
      lights: { value: atlas.texture() },
      eye: { value: new THREE.Vector3() },
      focus: { value: new THREE.Vector4(0, 0, 0, 0) },
      ceiling: { value: 1e9 },
    };
    this.layers = {};
    for (const name of ["solid", ...Object.keys(LAYER_LOOKS)]) this.layers[name] = new THREE.Group();
    this.parts = world.parts.map((part, index) => this.addPart(part, faces[index]));
  }

  addPart(part, faces) {
    const byTexture = new Map();
    for (const face of faces) {
      const texture = face.mapping < 0 ? -1 : this.mappings[9 * face.mapping + 8];
      if (!byTexture.has(texture)) byTexture.set(texture, []);
      byTexture.get(texture).push(face);
    }
    const group = new THREE.Group();
    for (const [texture, list] of byTexture) {
      group.add(new THREE.Mesh(this.geometry(list, this.textures[texture]), this.material(part, texture)));
    }
    group.userData = part;
    group.visible = part.solid && !part.map;
    placeAt(group, part.origin, part.angles);
    this.layers[part.layer].add(group);
    return group;
  }

  geometry(faces, texture) {
    const [position, normal, uv, light, index] = [[], [], [], [], []];
    for (const face of faces) {
      const first = position.length / 3;
      const n = normalOf(face.corners);
      const m = this.mappings.subarray(9 * Math.max(face.mapping, 0));
      face.corners.forEach(({ x, y, z }, corner) => {
        const [s, t] = [0, 4].map((at) => x * m[at] + y * m[at + 1] + z * m[at + 2] + m[at + 3] || 0);
        position.push(x, y, z);
        normal.push(n.x, n.y, n.z);
        uv.push(s / (texture?.width || 1), t / (texture?.height || 1));
        if (!face.light) light.push(0, 0, 0);
        else {
          const across = face.light.x + s / TEXELS_PER_LIGHT - face.firstS + 0.5;
          const down = face.light.y + t / TEXELS_PER_LIGHT - face.firstT + 0.5;
          light.push(across / LIGHT_ATLAS_WIDTH, down / this.atlasHeight, 1);
        }
        if (corner >= 2) index.push(first, first + corner - 1, first + corner);
      });
    }
    const geometry = new THREE.BufferGeometry();
    geometry.setIndex(index);
    for (const [name, values] of Object.entries({ position, normal, uv, light })) {
      geometry.setAttribute(name, new THREE.Float32BufferAttribute(values, name === "uv" ? 2 : 3));
    }
    return geometry;
  }

  material(part, index) {
    const key = `${part.layer} ${part.opacity} ${index}`;
    if (!this.materials.has(key)) this.materials.set(key, this.newMaterial(part, this.textures[index]));
    return this.materials.get(key);
  }

  newMaterial(part, texture) {
    const look = LAYER_LOOKS[part.layer];
    const isSeenButton = part.layer === "button" && part.opacity > 0;
    const textured = Boolean(texture?.texels);
    // A fence whose holes are not known must not hide what is behind it.
    const most = !textured && texture?.name.startsWith("{") ? 0.35 : 1;
    const opacity = look && !isSeenButton ? look.opacity : Math.min(part.opacity, most);
    if (textured && !this.pictures.has(texture)) this.pictures.set(texture, pictureOf(texture));
    return new THREE.ShaderMaterial({
      vertexShader: SURFACE_VERTEX_SHADER,
      fragmentShader: SURFACE_FRAGMENT_SHADER,
      defines: textured ? { TEXTURED: 1 } : {},
      transparent: opacity < 1,
      depthWrite: opacity === 1,
      // Triggers and water often share a plane with a wall.
      polygonOffset: opacity < 1,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -1,
      uniforms: {
        ...this.shared,
        picture: { value: this.pictures.get(texture) ?? null },
        colour: { value: look ? new THREE.Color(look.colour) : plainColour(texture?.name) },
        glow: { value: new THREE.Color(isSeenButton ? 0x403000 : 0) },
        opacity: { value: opacity },
      },
    });
  }

  // `player` may be null, for no hole.
  seeThrough(eye, player) {
    this.shared.eye.value.copy(eye);
    if (player) this.shared.focus.value.set(player.x, player.y, player.z, PEEPHOLE * eye.distanceTo(player));
    else this.shared.focus.value.w = 0;
  }

  // The shader's own tests, so that a click goes where the eye does.
  isCutAway(point, normal) {
    const { eye, focus, ceiling } = this.shared;
    const player = new THREE.Vector3().copy(focus.value);
    const toFocus = player.clone().sub(point);
    const hides = toFocus.dot(normal) < 0 && toFocus.cross(player.sub(eye.value).normalize()).length() < focus.value.w;
    return hides || point.z > ceiling.value;
  }

  // From 0 to 1: whether places can be seen from the eye, and then whether there is any world behind them, as
  // there is not from the back of a ramp. `subject` is a part that hides nothing.
  sightOf(places, eye, subject) {
    const marks = places.map((place) => {
      const hit = this.along(new THREE.Raycaster(eye, place.clone().sub(eye).normalize())).findLast(({ part }) => part.opacity === 1);
      if (!hit) return 0.6;
      return hit.group === subject || hit.point.distanceTo(eye) > place.distanceTo(eye) - 8 ? 1 : 0;
    });
    return marks.reduce((sum, mark) => sum + mark) / marks.length;
  }

  // What a ray meets, nearest first, up to the first thing that cannot be seen through.
  along(raycaster) {
    const shown = Object.values(this.layers).filter((layer) => layer.visible);
    const hits = [];
    for (const { object, point, face } of raycaster.intersectObjects(shown, true)) {
      const normal = face.normal.clone().transformDirection(object.matrixWorld);
      if (this.isCutAway(point, normal)) continue;
      hits.push({ group: object.parent, part: object.parent.userData, point, normal });
      if (!object.material.transparent) break;
    }
    return hits;
  }
}
