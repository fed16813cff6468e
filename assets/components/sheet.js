// One page of a table whose rows are linked to a diagram. Python sorts, pages and formats it.
// A reply changes the table in place, so that it takes away no click, caret or half-typed number.

import { component, View } from "./component.js";
import { button, fill, html } from "./dom.js";
import { clamp } from "./numbers.js";

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// A number that can be typed over. `send` takes the text, and returns a check for Python's reply.
class Field {
  typed = false;
  answered = () => true;

  constructor(send) {
    this.send = send;
    this.input = html("input", {
      class: "cell",
      inputmode: "decimal",
      autocomplete: "off",
      onclick: (event) => event.stopPropagation(),
      onfocus: () => this.input.select(),
      oninput: () => {
        this.typed = true;
      },
      onblur: () => this.commit(),
      onkeydown: (event) => this.key(event),
    });
  }

  show(text) {
    this.text = text;
    if (this.typed || !this.answered() || this.input.value === text) return;
    this.input.value = text;
    if (this.input.getRootNode().activeElement === this.input) this.input.select();
  }

  commit() {
    if (this.typed) this.answered = this.send(this.input.value);
    this.typed = false;
  }

  key(event) {
    const undo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (event.key === "Enter" && !event.isComposing) {
      this.commit();
      this.input.select();
    } else if (this.typed && (undo || event.key === "Escape")) {
      event.preventDefault();
      event.stopPropagation();
      this.typed = false;
      this.input.value = this.text;
      this.input.select();
    }
  }
}

class Row {
  constructor(columns, channel) {
    this.columns = columns;
    this.parts = columns.map(({ name, editable }, j) => {
      if (j === 0) return html("button");
      return editable
        ? new Field((text) => channel.send("edit", { label: this.label, column: name, text }))
        : html("span");
    });
    const cells = this.parts.map((part, j) =>
      j === 0
        ? html("th", { scope: "row" }, part)
        : html("td", { "data-column": columns[j].name }, part.input ?? part),
    );
    this.element = html(
      "tr",
      { onclick: () => channel.send("select", { label: this.label }) },
      cells,
    );
  }

  show({ label, cells, role }, palette) {
    this.label = this.parts[0].title = label;
    fill(
      this.element,
      {
        class: role ?? "",
        "data-label": label,
        style: palette[role] ? `--colour:${palette[role]}` : "",
      },
      [],
    );
    this.parts.forEach((part, j) => {
      if (!part.input) {
        setText(part, cells[j]);
        return;
      }
      part.input.setAttribute("aria-label", `${this.columns[j].title} of ${label}`);
      part.show(cells[j]);
    });
  }
}

class Sheet extends View {
  rows = [];

  constructor(root, channel) {
    super(root, channel);
    this.head = html("tr");
    this.body = html("tbody");
    this.table = html("table", {}, html("thead", {}, this.head), this.body);
    this.scroller = html("div", { class: "scroller", onscroll: () => this.draw() }, this.table);
    this.range = html("span", { class: "quiet gap" });
    this.earlier = button("‹", "Earlier rows", () => channel.send("turn", { by: -1 }));
    this.later = button("›", "Later rows", () => channel.send("turn", { by: 1 }));
    this.pager = html("div", { class: "bar" }, this.range, this.earlier, this.later);
    root.append(html("div", { class: "frame" }, this.scroller, this.pager));
  }

  update(data) {
    const before = this.data;
    this.data = data;
    if (JSON.stringify(data.columns) !== JSON.stringify(before?.columns)) {
      this.head.replaceChildren(...data.columns.map((column) => this.heading(column)));
      this.body.replaceChildren();
      this.rows = [];
    }
    this.table.setAttribute("aria-label", data.title);
    this.scroller.style.maxHeight = `${data.height - (data.total > data.rows.length ? 38 : 0)}px`;
    this.showOrder();
    this.showRows();
    this.showPager();
    this.draw();

    const selected = this.body.querySelector(".selected");
    const headHeight = this.head.offsetHeight;
    if (data.first !== before?.first || data.sort !== before?.sort) this.scroller.scrollTop = 0;
    if (selected && data.selected !== before?.selected) {
      const top = selected.offsetTop;
      this.scroller.scrollTop = clamp(
        this.scroller.scrollTop,
        top + selected.offsetHeight - this.scroller.clientHeight,
        top - headHeight,
      );
    }
  }

  // A column that is cut off fades out, so that half a number is not taken for a whole one.
  draw() {
    const { scrollLeft, clientWidth, clientHeight, scrollWidth } = this.scroller;
    this.root.style.setProperty("--height", `${clientHeight}px`);
    this.root.classList.toggle("more", scrollLeft + clientWidth < scrollWidth - 4);
  }

  heading({ name, help, colour }) {
    const sorter = html("button", {
      title: help,
      style: colour && `border-bottom-color:${colour}`,
      onclick: () => this.channel.send("sort", { column: name }),
    });
    return html("th", { scope: "col" }, sorter);
  }

  showOrder() {
    this.data.columns.forEach(({ name, title }, j) => {
      const heading = this.head.children[j];
      const ascending = this.data.sort === `+${name}`;
      const descending = this.data.sort === `-${name}`;
      heading.ariaSort = ascending ? "ascending" : descending ? "descending" : null;
      setText(heading.firstChild, title + (ascending ? " ▲" : descending ? " ▼" : ""));
    });
  }

  showRows() {
    const { rows, columns, palette } = this.data;
    const spare = new Set(this.rows);
    const kept = rows.map(({ label }) =>
      [...spare].find((row) => row.label === label && spare.delete(row)),
    );
    const renamed = spare.size === 1 && rows.length === this.rows.length ? [...spare][0] : null;
    spare.delete(renamed);
    for (const row of spare) row.element.remove();
    this.rows = kept.map((row) => row ?? renamed ?? new Row(columns, this.channel));
    for (const [i, row] of this.rows.entries()) row.show(rows[i], palette);

    // Moving a row would take the focus from it, so the others move around the one that has it.
    const elements = this.rows.map((row) => row.element);
    const active = this.root.getRootNode().activeElement;
    if (elements.every((element, i) => element === this.body.children[i])) return;
    const focused = elements.findIndex((element) => element.contains(active));
    if (focused < 0) return this.body.append(...elements);
    elements[focused].before(...elements.slice(0, focused));
    elements[focused].after(...elements.slice(focused + 1));
  }

  showPager() {
    const { first, rows, total } = this.data;
    const last = first + rows.length;
    this.pager.hidden = total <= rows.length;
    this.range.textContent = `Rows ${(first + 1).toLocaleString("en")}–${last.toLocaleString("en")} of ${total.toLocaleString("en")}`;
    this.earlier.setAttribute("aria-disabled", first === 0);
    this.later.setAttribute("aria-disabled", last >= total);
  }
}

export default component(Sheet);
