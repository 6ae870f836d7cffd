"use strict";
// The builder's controls: its tools, the list of buttons, and the scenario's text.

class BuilderPanel {
  constructor(world, view) {
    Object.assign(this, { view, builder: view.builder });
    // Each of these keys belongs to one game.
    element("rules").disabled = /^(build|weapon_speed|long_jump) /m.test(world.scenario.game);
    element("rules").addEventListener("change", () => this.show(this.builder.change({ rules: element("rules").value }, "")));
    element("undo").addEventListener("click", () => this.show(this.builder.undo()));
    element("start-over").addEventListener("click", () => this.show(this.builder.startOver()));
    element("copy").addEventListener("click", () => {
      element("toml").select();
      navigator.clipboard.writeText(element("toml").value).then(() => this.show("Copied."), () => this.show("Press Ctrl+C to copy."));
    });
    element("save").download = `${document.title}-route.toml`;
    this.listButtons();
    element("scenario").open = this.builder.history.length > 1;
    this.show(element("scenario").open ? "Your earlier clicks are kept." : "");
  }

  get tool() {
    return document.querySelector("[name=tool]:checked").value;
  }

  listButtons() {
    const groups = this.view.meshes.layers.button.children;
    element("buttons").hidden = groups.length === 0;
    element("buttons").querySelector("summary").textContent = `${groups.length} ${groups.length === 1 ? "button" : "buttons"}`;
    for (const group of groups) {
      const part = group.userData;
      const row = element("buttons").querySelector("tbody").insertRow();
      row.insertCell().textContent = describePart(part).replace("\n", " ");
      const show = () => this.view.showPlaces([new THREE.Box3().setFromObject(group).getCenter(new THREE.Vector3())], group);
      const use = (tool) => () => this.build(tool, { part, group });
      const actions = { Show: show, Goal: use("goal"), Timer: use("timer") };
      row.insertCell().append(...Object.entries(actions).map(([name, onclick]) => make("button", name, { onclick })));
    }
  }

  build(tool, hit) {
    const [width, height] = ["box-width", "box-height"].map((id) =>
      THREE.Math.clamp(element(id).valueAsNumber || 0, +element(id).min, +element(id).max),
    );
    const yaw = Math.round((this.view.rig.angles()[0] * 180) / Math.PI + 360) % 360;
    element("scenario").open = true;
    this.show(this.builder.click(tool, hit, { width, height }, yaw));
  }

  show(advice) {
    const text = this.builder.toml();
    element("advice").textContent = advice;
    element("rules").value = this.builder.now.rules;
    element("toml").value = text;
    element("save").href = `data:application/toml;charset=utf-8,${encodeURIComponent(text)}`;
    this.builder.redraw(runs.length === 0);
    this.view.invalidate();
  }
}
