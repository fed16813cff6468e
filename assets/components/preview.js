// A file's first rows, with each column's role and type above them. Python makes the plan.
// A reply changes the controls in place, so that it takes away no focus or half-typed text.

import { component, View } from "./component.js";
import { button, html } from "./dom.js";

// A menu or a text field that shows Python's value, except while a change is on its way.
class Control {
  answered = () => true;
  typed = false;

  constructor(element, send) {
    this.element = element;
    element.addEventListener("input", () => {
      this.typed = element.tagName === "INPUT";
    });
    element.addEventListener("change", () => {
      this.typed = false;
      this.answered = send(element.value);
    });
  }

  show(value) {
    this.element.hidden = value === null;
    if (!this.typed && this.answered()) this.element.value = value ?? "";
  }
}

function menu(label, choices) {
  const unset = html("option", { value: "", hidden: true }, "…");
  const options = choices.map((choice) => html("option", { value: choice }, choice));
  return html("select", { "aria-label": label }, unset, options);
}

class Heading {
  constructor({ name }, { roles, types }, channel) {
    const field = (label, title) =>
      html("input", { "aria-label": `${label} of ${name}`, title, autocomplete: "off" });
    const elements = {
      role: menu(`Role of ${name}`, roles),
      type: menu(`Type of ${name}`, types),
      cuts: field("Cut points", "Cut points such as 30; 60, or a number such as 4 bins"),
      levels: field("Levels", "The levels, lowest first, such as low < high"),
    };
    this.controls = Object.entries(elements).map(([kind, element]) => [
      kind,
      new Control(element, (value) => channel.send(kind, { column: name, value })),
    ]);
    this.evidence = html("div", { class: "evidence quiet" });
    const title = html("div", { class: "name", title: name }, name);
    this.cell = html("th", { scope: "col" }, title, Object.values(elements), this.evidence);
  }

  show(column) {
    for (const [kind, control] of this.controls) control.show(column.fixed ? null : column[kind]);
    this.evidence.textContent = column.evidence;
    this.cell.dataset.role = column.role;
  }
}

class Preview extends View {
  draw() {
    const { columns, roles, rows, summary, page } = this.data;
    const shape = JSON.stringify([columns.map(({ name }) => name), roles]);
    if (!this.table) this.build();
    if (shape !== this.shape) {
      this.shape = shape;
      this.headings = columns.map((column) => new Heading(column, this.data, this.channel));
      this.head.replaceChildren(html("td"), ...this.headings.map(({ cell }) => cell));
    }
    for (const [j, column] of columns.entries()) this.headings[j].show(column);
    const line = ({ number, read, cells }) =>
      html(
        "tr",
        { class: read ? "read" : "skipped", title: !read && "This row is not data" },
        html("th", { scope: "row" }, number.toLocaleString("en")),
        columns.map(({ role }, j) => html("td", { "data-role": role }, cells[j])),
      );
    this.body.replaceChildren(...rows.map(line));
    this.summary.textContent = summary;
    this.page.textContent = page;
    this.paging.hidden = !page;
  }

  build() {
    const turn = (text, title, by) => button(text, title, () => this.channel.send("turn", { by }));
    this.head = html("tr");
    this.body = html("tbody");
    this.summary = html("strong", { role: "status" });
    this.page = html("span");
    this.paging = html(
      "span",
      {},
      turn("‹", "Earlier columns", -1),
      this.page,
      turn("›", "Later columns", 1),
    );
    this.table = html(
      "table",
      { "aria-label": "Preview" },
      html("thead", {}, this.head),
      this.body,
    );
    this.root.append(
      html(
        "div",
        { class: "frame" },
        html("div", { class: "bar" }, this.summary, html("span", { class: "gap" }), this.paging),
        html("div", { class: "scroller" }, this.table),
      ),
    );
  }
}

export default component(Preview);
