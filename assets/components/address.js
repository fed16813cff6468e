// The address to share, with the step that a player in this browser has reached.

import { component, View } from "./component.js";
import { button, html } from "./dom.js";

class Address extends View {
  constructor(root, channel) {
    super(root, channel);
    this.code = html("code");
    this.button = button("Copy", "Copy the address", () => this.copy());
    root.append(html("div", { class: "frame bar" }, this.code, this.button));
    this.listener = () => this.draw();
    window.addEventListener("posetile:address", this.listener);
  }

  stop() {
    window.removeEventListener("posetile:address", this.listener);
  }

  draw() {
    const address = new URL(this.data.address);
    const step = new URL(location).searchParams.get("step");
    if (step === null) address.searchParams.delete("step");
    else address.searchParams.set("step", step);
    if (this.code.textContent === address.href) return;
    this.code.textContent = address.href;
    this.button.textContent = "Copy";
  }

  // Not `navigator.clipboard`, which a room's plain HTTP does not have.
  copy() {
    const field = html("textarea", { readonly: "" }, this.code.textContent);
    this.root.append(field);
    field.select();
    if (document.execCommand("copy")) this.button.textContent = "Copied";
    field.remove();
    this.button.focus();
  }
}

export default component(Address);
