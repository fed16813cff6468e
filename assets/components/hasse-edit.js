// Turns gestures on an editable diagram into requests. Python decides what each one does.

const NUDGE = 0.04;

class HasseEditor extends HasseView {
  linking = null; // {type, label}: an edge begun with a button or a key, waiting for its other end
  lastTap = { time: 0 };

  update(data) {
    super.update(data);
    this.drawTools();
  }

  drawTools() {
    const { data, line } = this;
    this.tools.hidden = !data.editable;
    if (!data.editable) return;
    if (!this.buttons) {
      const onDiagram = (action) => () => { action(); this.picture.focus(); };
      this.buttons = {
        add: button("+ Element", "Add an element (N, or double-click)", onDiagram(() => line.send("add"))),
        connect: button("Connect", "Add an edge from the selected element (E, or drag onto another)", onDiagram(() => this.link("connect"))),
        disconnect: button("Disconnect", "Remove an edge of the selected element (D)", onDiagram(() => this.link("disconnect"))),
        rename: button("Rename", "Rename the selected element (F2)", () => this.rename(this.current)),
        remove: button("Delete", "Delete the selected element (Delete)", onDiagram(() => this.remove())),
        undo: button("↶", "Undo (Ctrl+Z)", () => line.send("undo")),
        redo: button("↷", "Redo (Ctrl+Y)", () => line.send("redo")),
        tidy: button("Tidy", "Tidy the layout (T)", () => line.send("tidy")),
      };
      this.hint = html("span", { class: "quiet hint", role: "status" });
      this.tools.append(...Object.values(this.buttons), this.hint);
    }
    for (const name of ["connect", "disconnect", "rename", "remove"]) this.buttons[name].disabled = data.selected === null;
    for (const name of ["connect", "disconnect"]) this.buttons[name].setAttribute("aria-pressed", this.linking?.type === name);
    this.buttons.undo.disabled = !data.can_undo;
    this.buttons.redo.disabled = !data.can_redo;
    this.hint.textContent = this.linking ? "Now choose the other end." : "Drag one onto another to connect.";
  }

  place({ x, y }) {
    const axes = this.axes;
    return { x: clamp((x - axes.left) / axes.across, 0.02, 0.98), y: clamp((axes.base - y) / axes.up, 0, 1) };
  }

  link(type) {
    this.linking = this.current && this.linking?.type !== type ? { type, label: this.current.label } : null;
    this.drawTools();
  }

  remove() {
    if (this.current) this.line.send("remove", { label: this.current.label });
  }

  tap(node, at) {
    if (!this.data.editable) return super.tap(node);
    if (this.linking) {
      if (node && node.label !== this.linking.label) this.line.send(this.linking.type, { label: this.linking.label, other: node.label });
      this.linking = null;
      return this.drawTools();
    }
    // Counted here because touch screens send no dblclick, and a redraw in between loses it.
    const last = this.lastTap, time = performance.now();
    const double = at && time - last.time < 450 && Math.hypot(at.x - last.x, at.y - last.y) < 12;
    this.lastTap = double || !at ? { time: 0 } : { time, ...at };
    if (!double) super.tap(node);
    else if (node) setTimeout(() => this.rename(node));
    else this.line.send("add", this.place(at));
  }

  dragTo(at) {
    const { node } = this.drag;
    if (!this.data.editable || !node) return super.dragTo(at);
    const target = this.nodeAt(at), { ink } = themeOf(this.root);
    const joining = target && target.label !== node.label, to = joining ? target : at;
    this.ghost?.remove();
    this.ghost = svg("g", { fill: "none", stroke: joining ? this.data.palette.up : ink, "stroke-width": joining ? 3 : 1.5, "stroke-dasharray": joining ? null : "5 4" },
      svg("line", { x1: node.x, y1: node.y, x2: to.x, y2: to.y }),
      !joining && svg("rect", { x: at.x - node.w / 2, y: at.y - node.h / 2, width: node.w, height: node.h, rx: 11 }));
    this.picture.append(this.ghost);
  }

  drop({ node }, at) {
    if (!this.data.editable || !node) return;
    this.ghost?.remove();
    const target = this.nodeAt(at);
    if (target && target.label !== node.label) this.line.send("connect", { label: node.label, other: target.label });
    else this.line.send("move", { label: node.label, ...this.place(at) });
  }

  rename(node) {
    if (!node) return;
    const top = this.tools.offsetHeight + node.y;
    const field = html("input", { class: "rename", value: node.label, maxlength: 200, "aria-label": "New name", style: `left:${node.x}px;top:${top}px` });
    field.onblur = () => {
      if (field.value !== node.label) this.line.send("rename", { label: node.label, name: field.value });
      field.remove();
    };
    field.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === "Escape") field.value = node.label;
      if (!event.isComposing && (event.key === "Enter" || event.key === "Escape")) this.picture.focus();
    };
    this.root.append(field);
    field.focus();
    field.select();
  }

  key(event) {
    if (!this.data.editable) return super.key(event);
    const key = event.key.toLowerCase(), node = this.current;
    const nudge = event.shiftKey && { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] }[key];
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return false;
      this.line.send(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (nudge && node) this.line.send("nudge", { label: node.label, x: nudge[0] * NUDGE, y: nudge[1] * NUDGE });
    else if (key === "n") { this.cursor = null; this.line.send("add"); }
    else if (key === "t") this.line.send("tidy");
    else if (key === "e" || key === "d") this.link(key === "e" ? "connect" : "disconnect");
    else if (key === "f2") this.rename(node);
    else if (key === "delete" || key === "backspace") this.remove();
    else return super.key(event);
    return true;
  }
}

export default component(HasseEditor);
