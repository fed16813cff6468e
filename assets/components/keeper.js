// Keeps the latest drawings in this browser, so that they outlive a reload. Python hears of them once a visit.

const SLOT = "posetile.drawings";

class Keeper extends View {
  update({ ask, text }) {
    try {
      if (ask && !this.line.pending.length) this.line.send("restore", { text: localStorage.getItem(SLOT) });
      if (!ask && text) localStorage.setItem(SLOT, text);
    } catch {
      // Storage is switched off or full. The address and the JSON file still keep the drawing.
    }
  }
}

export default component(Keeper);
