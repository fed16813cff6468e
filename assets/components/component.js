// A component's life in Streamlit or a report: made once, updated, resized and removed.

import { html } from "./dom.js";
import { Channel } from "./gestures.js";

// Streamlit calls the result again on every change of data or theme; the view is made only once.
export function component(ViewClass) {
  const views = new WeakMap();
  return (context) => {
    const parent = context.parentElement;
    if (!views.has(parent)) {
      const root = html("div", { class: "root" });
      parent.append(root);
      // Streamlit's own one-key shortcuts (r, c) must not fire from inside a component.
      root.addEventListener(
        "keydown",
        (event) => /^[rc]$/i.test(event.key) && event.stopPropagation(),
      );
      const view = new ViewClass(root, new Channel());
      let width = root.clientWidth;
      view.resizing = new ResizeObserver(() => {
        if (root.clientWidth !== width) view.draw?.();
        width = root.clientWidth;
      });
      view.resizing.observe(root);
      views.set(parent, view);
    }
    const view = views.get(parent);
    // A report has no server, and gives the view's data alone.
    const message = typeof context.data === "string" ? { view: context.data } : context.data;
    view.channel.receive(message, context.setStateValue, () =>
      view.update(JSON.parse(message.view)),
    );
    return () => {
      // Streamlit also calls this when new data overtakes a call, with the component still in place.
      if (parent.isConnected) return;
      view.channel.close();
      view.resizing.disconnect();
      view.stop?.();
      view.root.remove();
      views.delete(parent);
    };
  };
}

// What a component draws. Subclasses define `draw`, and `stop` if they have anything to release.
export class View {
  constructor(root, channel) {
    this.root = root;
    this.channel = channel;
  }
  update(data) {
    this.data = data;
    this.draw();
  }
}
