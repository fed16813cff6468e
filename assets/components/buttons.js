// A row of buttons, each of which sends one type of gesture.

import { component, View } from "./component.js";
import { html } from "./dom.js";

class Buttons extends View {
  update({ buttons }) {
    if (!this.bar) {
      this.bar = html(
        "div",
        { class: "bar" },
        buttons.map(({ type, title }) =>
          html("button", { type: "button", onclick: () => this.channel.send(type) }, title),
        ),
      );
      this.root.append(this.bar);
    }
    buttons.forEach(({ idle, primary }, i) => {
      this.bar.children[i].setAttribute("aria-disabled", idle);
      this.bar.children[i].classList.toggle("primary", primary && !idle);
    });
  }
}

export default component(Buttons);
