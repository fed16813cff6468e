// The menu of posets: the examples, and the visitor's own drawings, which it stores as they change.

import { component, View } from "./component.js";
import { button, fill, html } from "./dom.js";
import { DrawingStore } from "./drawing-store.js";

const store = new DrawingStore(); // outlives the component, which a change of page removes
const FROM_LINK = "link";
let resumedSession = null;

const iconButton = (icon, title, onclick) =>
  fill(button(icon, title, onclick), { class: "icon" }, []);

class DrawingMenu extends View {
  listening = new AbortController();

  constructor(root, channel) {
    super(root, channel);
    this.menu = html("select", {
      "aria-label": "Poset",
      onchange: () => this.choose(this.menu.value),
    });
    this.deleter = iconButton("delete", "Delete this drawing", () => this.askToDelete());
    this.choosing = html(
      "div",
      { class: "bar" },
      this.menu,
      iconButton("edit", "Name this drawing", () => this.askForName()),
      this.deleter,
    );
    this.notice = html("p", { role: "status" });
    root.append(this.choosing, this.notice);
    const { signal } = this.listening;
    addEventListener("storage", () => this.draw(), { signal });
    addEventListener("keydown", (event) => this.undoKey(event), { signal });
    addEventListener("beforeunload", (event) => channel.busy && event.preventDefault(), { signal });
  }

  stop() {
    this.listening.abort();
  }

  // Undo works from anywhere on the page but a text field. The table's fields pass it on when they have nothing to undo.
  undoKey(event) {
    const key = event.key?.toLowerCase();
    const typing = event
      .composedPath()[0]
      .matches?.("textarea, input:not(.cell, [type=checkbox], [type=radio], [type=range])");
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y") || typing)
      return;
    event.preventDefault();
    this.channel.send(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  update(data) {
    if (data.current !== this.data?.current) this.copyName = null;
    for (const drawing of data.drawings) {
      if (!drawing.edited) store.recognise(drawing);
      if (drawing.keep) this.copyName = store.save(drawing) ?? this.copyName;
    }
    for (const id of data.deleted) store.remove(id);
    super.update(data);

    const latest = !data.chosen && resumedSession !== this.channel.session && store.latest();
    resumedSession = this.channel.session;
    if (latest) this.open("resume", latest);
  }

  open(type, entry) {
    this.choice = this.channel.send(type, {
      id: store.idFor(entry),
      name: entry.name,
      content: entry.content,
      stored: this.data.revision,
    });
  }

  choose(value) {
    const entry = store.read(value);
    if (entry) this.open("open", entry);
    else if (value in this.data.examples)
      this.choice = this.channel.send("example", { name: value, stored: this.data.revision });
    this.draw();
  }

  draw() {
    if (!this.data) return;
    const { current, example, examples, name, problem } = this.data;
    const entries = store.entries();
    const key = entries.find((entry) => entry.key === store.synced.get(current)?.key)?.key;
    if (key) store.markOpen(key);
    const own = entries.map((entry) => [
      entry.key,
      `${entry.name} (${entry.size.toLocaleString("en")} element${entry.size === 1 ? "" : "s"})`,
    ]);
    if (!key && !example) own.push([FROM_LINK, `${name} (not stored)`]);
    const awaited = this.choice && !this.choice();
    const value = awaited ? this.menu.value : (key ?? (example || FROM_LINK));
    this.list({ "Your drawings": own, Examples: Object.entries(examples) });
    if (this.menu.value !== value) this.menu.value = value;
    this.deleter.setAttribute("aria-disabled", !store.read(value));
    this.notice.textContent =
      problem ||
      (store.unstored.size
        ? "This browser's storage is full or switched off. To keep your work, save it as a file on the Draw page."
        : "") ||
      (this.copyName
        ? `Another tab changed this drawing, so yours goes on as “${this.copyName}”.`
        : "");
  }

  // Only on a change, which would disturb the menu if it is open.
  list(groups) {
    const listed = JSON.stringify(groups);
    if (listed === this.listed) return;
    this.listed = listed;
    this.menu.replaceChildren(
      ...Object.entries(groups)
        .filter(([, options]) => options.length)
        .map(([label, options]) =>
          html(
            "optgroup",
            { label },
            options.map(([value, text]) => html("option", { value }, text)),
          ),
        ),
    );
  }

  // Shows a question in the menu's place. Returns the function that takes it away again.
  ask(...parts) {
    const question = html("div", { class: "bar" }, parts);
    this.choosing.hidden = true;
    this.choosing.after(question);
    return () => {
      if (!this.choosing.hidden) return;
      const focused = question.matches(":focus-within");
      this.choosing.hidden = false;
      if (focused) this.menu.focus();
      question.remove();
    };
  }

  askForName() {
    const value = store.read(this.menu.value)?.name ?? "";
    const field = html("input", {
      value,
      maxlength: this.data.longest_name,
      placeholder: "A name for this drawing",
      "aria-label": "Name of this drawing",
    });
    const close = this.ask(field);
    field.addEventListener(
      "blur",
      () => {
        if (field.value.trim() && field.value !== value)
          this.channel.send("name", { name: field.value });
        close();
      },
      { once: true },
    );
    field.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      if (event.key === "Escape") field.value = value;
      close();
    });
    field.focus();
    field.select();
  }

  askToDelete() {
    const entry = store.read(this.menu.value);
    if (!entry) return;
    const confirm = html(
      "button",
      {
        type: "button",
        onclick: () => {
          this.channel.send("delete", { id });
          close();
        },
      },
      "Delete for good",
    );
    const keep = html("button", { type: "button", onclick: () => close() }, "Keep");
    const id = store.idFor(entry);
    const close = this.ask(
      html("span", { class: "gap name", title: entry.name }, entry.name),
      confirm,
      keep,
    );
    keep.focus();
  }
}

export default component(DrawingMenu);
