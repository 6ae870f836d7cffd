"use strict";
// Words and numbers over the view, which keep apart and can be pointed at.

const LABEL_HEIGHT = 17;
// From a label's middle down to its place.
const LABEL_STALK = 22;

class Labels {
  constructor(canvas) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d"), shown: [] });
  }

  // Each label has a place, a text and a colour. An earlier one hides a later one.
  draw(labels, camera) {
    const { pen, canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "bold 11px Helvetica, Arial, sans-serif", textAlign: "center", textBaseline: "middle" });
    this.shown = [];
    for (const label of labels) {
      const point = label.place.clone().project(camera);
      if (Math.max(...point.toArray().map(Math.abs)) > 1) continue;
      const [x, y] = [((point.x + 1) / 2) * width, ((1 - point.y) / 2) * height - LABEL_STALK];
      const half = Math.max(pen.measureText(label.text).width + 8, LABEL_HEIGHT) / 2;
      if (this.at(x, y, half + 1, LABEL_HEIGHT / 2 + 1)) continue;
      this.shown.push({ ...label, x, y, half });
    }
    for (const { x, y, colour } of this.shown) Object.assign(pen, { fillStyle: colour }).fillRect(x - 0.5, y, 1, LABEL_STALK);
    for (const { x, y, half, text, colour } of this.shown) {
      pen.beginPath();
      pen.roundRect(x - half, y - LABEL_HEIGHT / 2, 2 * half, LABEL_HEIGHT, LABEL_HEIGHT / 2);
      Object.assign(pen, { fillStyle: colour }).fill();
      Object.assign(pen, { fillStyle: "#111" }).fillText(text, x, y + 1);
    }
  }

  at(x, y, across = 0, down = 0) {
    return this.shown.find((label) => Math.abs(label.x - x) <= label.half + across && Math.abs(label.y - y) <= LABEL_HEIGHT / 2 + down);
  }

  under({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.at(clientX - left, clientY - top);
  }
}

// The current jump comes first, and then those that cross a gap. From inside the map only the next few are
// labelled, since a label shows through walls.
function jumpLabels(isInside, isHere) {
  const current = currentJump();
  const near = (jump) => jump.number >= (current?.number ?? 0) && jump.number <= (current?.number ?? 0) + 4;
  const rank = (jump) => (jump === current ? 0 : jump.gap > 0 ? 1 : 2);
  const list = jumps().filter((jump) => isHere(jump) && (!isInside || near(jump))).sort((a, b) => rank(a) - rank(b));
  return list.map((jump) => ({
    place: vector(jump.from),
    text: String(jump.number),
    colour: jump === current ? "#fde047" : "#ffffff",
    describe: () => describeJump(jump),
    visit: () => goToJump(jump),
  }));
}
