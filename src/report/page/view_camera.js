"use strict";
// The camera: round a point, in flight, behind the player, or in the player's eyes.

const FLIGHT_KEYS = { KeyW: [1, 0, 0], KeyS: [-1, 0, 0], KeyA: [0, 1, 0], KeyD: [0, -1, 0], KeyE: [0, 0, 1], KeyQ: [0, 0, -1] };
const FLIGHT_SPEED = 600;
const FOLLOW_DISTANCE = 260;

const directionOf = (yaw, pitch) =>
  new THREE.Vector3(Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch));

class CameraRig {
  constructor(canvas, onChange) {
    this.camera = new THREE.PerspectiveCamera();
    this.camera.up.set(0, 0, 1);
    this.orbit = new THREE.OrbitControls(this.camera, canvas);
    Object.assign(this.orbit, { enableKeys: false, screenSpacePanning: true, zoomSpeed: 2, minDistance: 8 });
    this.orbit.addEventListener("change", onChange);
    Object.assign(this, { mode: "orbit", held: new Set(), fast: false });
    const onKey = (event) => {
      this.fast = event.shiftKey;
      if (event.type === "keyup") this.held.delete(event.code);
      else if (this.mode === "fly" && event.code in FLIGHT_KEYS && claimKey(event)) this.held.add(event.code);
      if (this.held.size > 0) onChange();
    };
    document.addEventListener("keydown", onKey);
    document.addEventListener("keyup", onKey);
    window.addEventListener("blur", () => this.held.clear());
    canvas.addEventListener("pointermove", (event) => {
      if (this.mode !== "fly" || event.buttons === 0) return;
      const [yaw, pitch] = this.angles();
      this.look(yaw - event.movementX / 250, pitch + event.movementY / 250);
      onChange();
    });
  }

  angles() {
    const { x, y, z } = this.camera.getWorldDirection(new THREE.Vector3());
    return [Math.atan2(y, x), -Math.asin(z)];
  }

  look(yaw, pitch) {
    this.camera.lookAt(directionOf(yaw, THREE.Math.clamp(pitch, -1.56, 1.56)).add(this.camera.position));
  }

  circle(target, yaw, pitch, distance) {
    this.orbit.target.copy(target);
    this.camera.position.copy(target).addScaledVector(directionOf(yaw, pitch), -distance);
    this.orbit.update();
  }

  // Shows the whole box, from the first side that `rate` gives full marks, or else from its best. `rate` gives a
  // camera's place from 0 to 1. The first side tried is a corner, with the box's long side across the picture.
  frame(box, rate) {
    const size = box.getSize(new THREE.Vector3());
    const target = box.getCenter(new THREE.Vector3());
    // Perspective makes the near, low side the largest.
    target.z -= 0.1 * Math.min(size.x, size.y) + 0.1 * size.z;
    const { clientWidth, clientHeight } = this.orbit.domElement;
    const distance = (0.95 * size.length() + 200) * Math.max(1, (1.3 * clientHeight) / clientWidth || 1);
    const sides = [45, 72, 15].flatMap((pitch) => [0, 180, 90, 270].map((turn) => [turn + (size.x > size.y ? 70 : 20), pitch].map(radians)));
    let best = { marks: -1 };
    for (const side of sides) {
      const marks = rate(directionOf(...side).multiplyScalar(-distance).add(target));
      if (marks > best.marks + 0.1) best = { marks, side };
      if (marks > 0.9) break;
    }
    this.circle(target, ...best.side, distance);
    return best.marks;
  }

  get isFirstPerson() {
    return this.mode === "eyes" || this.mode === "aim";
  }

  centreOn(target) {
    this.circle(target, ...this.angles(), this.camera.position.distanceTo(target) / 2);
  }

  // `player` is a reading, with its place.
  setMode(mode, player) {
    const wasOrbiting = this.orbit.enabled;
    this.mode = mode;
    this.orbit.enabled = mode === "orbit" || mode === "follow";
    if (mode === "follow") this.circle(player.place, radians(player.gazeYaw), radians(22), FOLLOW_DISTANCE);
    if (mode !== "orbit" || wasOrbiting) return;
    const [yaw, pitch] = this.angles();
    this.circle(directionOf(yaw, pitch).multiplyScalar(FOLLOW_DISTANCE).add(this.camera.position), yaw, pitch, FOLLOW_DISTANCE);
  }

  fly(seconds) {
    const [yaw, pitch] = this.angles();
    const axes = [directionOf(yaw, pitch), directionOf(yaw + Math.PI / 2, 0), this.camera.up];
    const distance = FLIGHT_SPEED * seconds * (this.fast ? 4 : 1);
    for (const code of this.held) {
      FLIGHT_KEYS[code].forEach((sign, axis) => this.camera.position.addScaledVector(axes[axis], sign * distance));
    }
  }

  update(player, seconds, aspect) {
    const { camera, orbit } = this;
    if (this.mode === "fly") this.fly(seconds);
    if (this.mode === "follow") {
      camera.position.add(player.place).sub(orbit.target);
      orbit.target.copy(player.place);
    }
    if (this.isFirstPerson) {
      camera.position.copy(player.place).z += player.eye;
      this.look(...(this.mode === "aim" ? [player.yaw, player.pitch] : [player.gazeYaw, player.gazePitch]).map(radians));
    }
    // The depth buffer is spent on what is near the centre of interest.
    const near = orbit.enabled ? Math.max(4, camera.position.distanceTo(orbit.target) / 50) : 4;
    // The game's 90 degrees across a 4:3 screen.
    Object.assign(camera, { aspect, near, far: 20000 * near, fov: orbit.enabled ? 50 : 73.74 });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
