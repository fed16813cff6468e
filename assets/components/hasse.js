// Turns gestures on an editable diagram into requests. Python decides what each one does.
// A gesture with no label means the selected element.
// Hands are faster than the network: a gesture that depends on what an earlier one did waits for
// that to be drawn (`channel.afterReply`), and later ones wait behind it (`channel.inTurn`).

import { component } from "./component.js";
import { button, html, svg, themeOf } from "./dom.js";
import { HasseView } from "./hasse-view.js";
import { clamp } from "./numbers.js";

const NUDGES = {
  arrowleft: [-0.04, 0],
  arrowright: [0.04, 0],
  arrowup: [0, 0.04],
  arrowdown: [0, -0.04],
};
const MARGIN = 32; // above and below the drawing
const DOUBLE_TAP = { time: 450, distance: 12 };
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

class HasseEditor extends HasseView {
  linking = null; // {type, from}: an edge begun with a button or a key, waiting for its other end
  lastTap = null;
  expected = []; // the points at which Python has yet to put an element

  constructor(root, channel) {
    super(root, channel);
    const dropCursor = this.picture.onblur;
    this.picture.onblur = () => {
      this.lastTap = null;
      channel.inTurn(dropCursor);
    };
  }

  update(data) {
    if (!this.channel.busy) this.expected = [];
    super.update(data);
    this.drawTools();
    if (!this.channel.busy) this.placeRenameField?.();
  }

  // A fixed margin, so that a point stands for the same place before and after an edit.
  get axes() {
    const axes = super.axes;
    const { height } = this.size;
    if (!this.data.editable) return axes;
    return {
      ...axes,
      base: (height - MARGIN) * axes.rise + this.zoom.y,
      up: (height - 2 * MARGIN) * axes.rise,
    };
  }

  // A dragged element stays where it was dropped, and outlines mark those that are still to come.
  draw() {
    const { data } = this;
    for (const { type, label, x, y } of this.channel.pending) {
      const i = type === "move" ? data.labels.indexOf(label) : -1;
      if (i >= 0) [data.x[i], data.y[i]] = [x, y];
    }
    super.draw();
    for (const at of this.expected)
      if (!this.nodeAt(at)) this.picture.append(this.outline(at, { w: 34, h: 28 }));
  }

  outline(at, { w, h }) {
    return svg("rect", {
      x: at.x - w / 2,
      y: at.y - h / 2,
      width: w,
      height: h,
      rx: 11,
      fill: "none",
      stroke: themeOf(this.root).ink,
      "stroke-width": 1.5,
      "stroke-dasharray": "5 4",
    });
  }

  // A drawn element may stand at the very side. Its name moves inwards, and pushes its neighbours along.
  label(nodes, theme) {
    super.label(nodes, theme);
    if (this.zoom.scale > 1) return;
    for (const [inwards, side] of [
      [1, 0],
      [-1, this.size.width],
    ]) {
      const pushed = [];
      const depth = (node) => inwards * (node.x - side);
      for (const node of [...nodes].sort((a, b) => depth(a) - depth(b))) {
        const beside = pushed.filter(
          (other) => Math.abs(other.y - node.y) < (other.h + node.h) / 2,
        );
        const least =
          Math.max(0, ...beside.map((other) => depth(other) + other.w / 2)) + node.w / 2 + 2;
        if (!node.lines || depth(node) >= least) continue;
        node.x = side + inwards * least;
        pushed.push(node);
      }
    }
  }

  drawTools() {
    const { data, channel } = this;
    this.tools.hidden = !data.editable;
    if (!data.editable) return;
    if (!this.buttons) {
      const onDiagram = (action) => () => {
        action();
        this.picture.focus({ preventScroll: true });
      };
      this.buttons = {
        add: button(
          "+ Element",
          "Add an element (N, or double-click)",
          onDiagram(() => channel.send("add")),
        ),
        bottom: button(
          "Add ⊥",
          "Add ⊥ below everything",
          onDiagram(() => channel.send("bottom")),
        ),
        connect: button(
          "Connect",
          "Add an edge from the selected element (E, or drag onto another)",
          onDiagram(() => this.link("connect")),
        ),
        disconnect: button(
          "Disconnect",
          "Remove an edge of the selected element (D)",
          onDiagram(() => this.link("disconnect")),
        ),
        rename: button("Rename", "Rename the selected element (F2)", () => this.rename()),
        remove: button(
          "Delete",
          "Delete the selected element (Delete)",
          onDiagram(() => this.remove()),
        ),
        undo: button("↶", "Undo (Ctrl+Z)", () => channel.send("undo")),
        redo: button("↷", "Redo (Ctrl+Y)", () => channel.send("redo")),
        tidy: button("Tidy", "Tidy the layout (T)", () => channel.send("tidy")),
      };
      this.hint = html("span", { class: "hint", role: "status" });
      this.tools.append(...Object.values(this.buttons), this.hint);
    }
    // They only look disabled, since a gesture that is on its way may give them something to do.
    const selected = data.selected !== null;
    const useful = {
      bottom: data.needs_bottom,
      connect: selected,
      disconnect: selected,
      rename: selected,
      remove: selected,
      undo: data.can_undo,
      redo: data.can_redo,
    };
    for (const [name, yes] of Object.entries(useful))
      this.buttons[name].setAttribute("aria-disabled", !yes);
    for (const name of ["connect", "disconnect"])
      this.buttons[name].setAttribute("aria-pressed", this.linking?.type === name);
    this.buttons.bottom.classList.toggle("primary", data.needs_bottom);
    this.hint.textContent = this.linking ? "Now choose the other end." : "";
  }

  place({ x, y }) {
    const axes = this.axes;
    return {
      x: clamp((x - axes.left) / axes.across, 0.02, 0.98),
      y: clamp((axes.base - y) / axes.up, 0, 1),
    };
  }

  // What a gesture hit: the element that was in view there, or else one that was on its way.
  hit(node, at) {
    const hit = { node, seen: this.channel.confirmed };
    if (!node && at)
      this.channel.afterReply(() =>
        Object.assign(hit, { node: this.nodeAt(at), seen: this.channel.confirmed }),
      );
    return hit;
  }

  sendEdge(type, one, other) {
    this.channel.send(type, {
      label: one.node.label,
      seen: one.seen,
      other: other.node.label,
      other_seen: other.seen,
    });
  }

  expect(at) {
    this.expected.push(at);
    this.draw();
  }

  link(type) {
    this.channel.afterReply(() => {
      this.linking =
        this.current && this.linking?.type !== type ? { type, from: this.hit(this.current) } : null;
      this.drawTools();
    });
  }

  remove() {
    this.channel.inTurn(() => {
      this.channel.send("remove", { label: this.cursor });
      this.cursor = null;
    });
  }

  press(event) {
    this.touching = event.pointerType !== "mouse";
    super.press(event);
  }

  tap(node, at) {
    if (!this.data.editable) return super.tap(node);
    // Counted here because touch screens send no dblclick, and a redraw in between loses it.
    const last = this.lastTap;
    const time = performance.now();
    this.lastTap = null;
    if (
      at &&
      last &&
      time - last.time < DOUBLE_TAP.time &&
      distance(at, last.at) < DOUBLE_TAP.distance
    )
      return this.doubleTap(last.hit, at);
    const hit = this.hit(node, at);
    if (at && !this.linking) this.lastTap = { time, at, hit };
    this.channel.inTurn(() => {
      const { linking } = this;
      if (at) this.cursor = null;
      if (!linking)
        return this.channel.send("select", { label: hit.node?.label ?? null, seen: hit.seen });
      if (hit.node && hit.node.label !== linking.from.node.label)
        this.sendEdge(linking.type, linking.from, hit);
      this.linking = null;
      this.drawTools();
    });
  }

  doubleTap(hit, at) {
    if (hit.node || this.expected.some((point) => distance(point, at) < DOUBLE_TAP.distance)) {
      const rename = () => this.rename(hit.node ?? at); // the first tap selected it
      return this.touching ? setTimeout(rename) : rename(); // after the click that follows a touch, and takes the focus
    }
    this.channel.inTurn(() => hit.node || this.channel.send("add", this.place(at)));
    this.expect(at);
  }

  dragTo(at) {
    const { node } = this.drag;
    if (!this.data.editable || !node) return super.dragTo(at);
    const target = this.nodeAt(at);
    const { ink } = themeOf(this.root);
    const joining = target && target.label !== node.label;
    const to = joining ? target : at;
    this.ghost?.remove();
    this.ghost = svg(
      "g",
      {
        stroke: joining ? this.data.palette.up : ink,
        "stroke-width": joining ? 3 : 1.5,
        "stroke-dasharray": joining ? null : "5 4",
      },
      svg("line", { x1: node.x, y1: node.y, x2: to.x, y2: to.y }),
      !joining && this.outline(at, node),
    );
    this.picture.append(this.ghost);
  }

  drop({ node, from }, at) {
    if (!this.data.editable || (!node && this.zoom.scale > 1)) return; // that drag panned
    this.lastTap = null;
    this.ghost?.remove();
    const start = this.hit(node, from);
    const end = this.hit(this.nodeAt(at), at);
    const awaited = this.channel.busy;
    this.channel.inTurn(() => {
      if (!start.node) return;
      if (end.node && end.node.label !== start.node.label) this.sendEdge("connect", start, end);
      else
        this.channel.send("move", { label: start.node.label, seen: start.seen, ...this.place(at) });
    });
    if ((node || awaited) && !end.node) this.expect(at);
  }

  // Renames the current element. The field opens at once, to catch the keys that follow, even if
  // it takes a reply to know which element that is.
  rename(near = this.current) {
    if (!near && !this.channel.busy) return;
    let label;
    let typed = false;
    this.channel.inTurn(() => {
      label = this.cursor;
    });
    const field = html("input", {
      class: "rename",
      maxlength: 200,
      "aria-label": "New name",
      oninput: () => {
        typed = true;
      },
    });
    const showAt = (node) => {
      field.style.left = `clamp(4.5rem, ${node.x}px, 100% - 4.5rem)`;
      field.style.top = `${this.tools.offsetHeight + node.y}px`;
      if (typed || field.value === node.label) return;
      field.value = node.label ?? "";
      field.select();
    };
    this.placeRenameField = () => {
      const node = this.nodes.find((other) => other.label === label) ?? this.current;
      if (node) showAt(node);
    };
    field.addEventListener(
      "blur",
      () => {
        const name = field.value;
        if (typed) this.channel.inTurn(() => this.channel.send("rename", { label, name }));
        this.placeRenameField = null;
        field.remove();
      },
      { once: true },
    );
    field.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.key === "Escape") typed = false;
      if (!event.isComposing && (event.key === "Enter" || event.key === "Escape"))
        this.picture.focus({ preventScroll: true });
    });
    this.root.append(field);
    showAt(near ?? { x: this.size.width / 2, y: this.size.height / 2 });
    field.focus({ preventScroll: true });
  }

  key(event) {
    if (!this.data.editable) return super.key(event);
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const key = event.key.toLowerCase();
    const { channel } = this;
    this.lastTap = null;
    if (event.shiftKey && key in NUDGES)
      channel.inTurn(() =>
        channel.send("nudge", { label: this.cursor, x: NUDGES[key][0], y: NUDGES[key][1] }),
      );
    else if (key in NUDGES || key === "enter" || key === " ")
      channel.afterReply(() => super.key(event));
    else if (key === "n")
      channel.inTurn(() => {
        this.cursor = null;
        channel.send("add");
      });
    else if (key === "t") channel.send("tidy");
    else if (key === "e" || key === "d") this.link(key === "e" ? "connect" : "disconnect");
    else if (key === "f2") this.rename();
    else if (key === "delete" || key === "backspace") this.remove();
    else return super.key(event);
    return true;
  }
}

export default component(HasseEditor);
