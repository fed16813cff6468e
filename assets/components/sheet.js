// One page of a table whose rows are linked to a diagram. Python sorts, pages and formats it.

class Sheet extends View {
  constructor(root, line) {
    super(root, line);
    this.scroller = html("div", { class: "scroller", onscroll: () => this.draw() });
    this.pager = html("div", { class: "bar" });
    root.append(html("div", { class: "frame" }, this.scroller, this.pager));
  }

  update(data) {
    const before = this.data, active = this.root.getRootNode().activeElement;
    if (JSON.stringify(data) === JSON.stringify(before)) return;
    this.data = data;
    const typing = active?.matches("input") && active.value !== active.defaultValue ? active.value : null;
    const head = html("thead", {}, html("tr", {}, data.columns.map((column) => this.heading(column))));
    const body = html("tbody", {}, data.rows.map((row) => this.row(row)));
    this.scroller.style.maxHeight = `${data.height - (data.total > data.rows.length ? 38 : 0)}px`;
    this.redrawing = true; // removing a focused field must not count as finishing it
    this.scroller.replaceChildren(html("table", { "aria-label": data.title }, head, body));
    this.redrawing = false;
    this.drawPager();
    this.draw();

    const again = active && [...this.scroller.querySelectorAll("[data-spot]")].find((element) => element.dataset.spot === active.dataset.spot);
    again?.focus({ preventScroll: true });
    if (again && typing !== null) again.value = typing;
    else again?.select?.();
    const selected = body.querySelector(".selected");
    if (data.first !== before?.first || data.sort !== before?.sort) this.scroller.scrollTop = 0;
    if (selected && data.selected !== before?.selected) {
      const top = selected.offsetTop - head.offsetHeight;
      this.scroller.scrollTop = clamp(this.scroller.scrollTop, top + head.offsetHeight + selected.offsetHeight - this.scroller.clientHeight, top);
    }
  }

  // A column that is cut off fades out, so that half a number is not taken for a whole one.
  draw() {
    const { scrollLeft, clientWidth, clientHeight, scrollWidth } = this.scroller;
    this.root.style.setProperty("--height", `${clientHeight}px`);
    this.root.classList.toggle("more", scrollLeft + clientWidth < scrollWidth - 4);
  }

  heading({ name, title, help, colour }) {
    const sorted = this.data.sort?.slice(1) === name && (this.data.sort[0] === "+" ? "ascending" : "descending");
    const sorter = html("button", { title: help, "data-spot": `sort ${name}`, style: colour && `border-bottom-color:${colour}`, onclick: () => this.line.send("sort", { column: name }) },
      title, sorted && (sorted === "ascending" ? " ▲" : " ▼"));
    return html("th", { scope: "col", "aria-sort": sorted }, sorter);
  }

  row({ label, cells, role }) {
    const select = () => this.line.send("select", { label });
    const contents = cells.map((text, j) => {
      const column = this.data.columns[j], spot = `${j} ${label}`;
      if (j === 0) return html("th", { scope: "row" }, html("button", { title: text, "data-spot": spot }, text));
      if (!column.editable) return html("td", { "data-column": column.name }, text);
      const field = html("input", { value: text, inputmode: "decimal", "data-spot": spot, "aria-label": `${column.title} of ${label}` });
      field.onclick = (event) => event.stopPropagation();
      field.onfocus = () => field.select();
      field.onblur = () => {
        if (this.redrawing || field.value === field.defaultValue) return;
        field.defaultValue = field.value;
        this.line.send("edit", { label, column: column.name, text: field.value });
      };
      field.addEventListener("keydown", (event) => event.key === "Enter" && field.onblur());
      return html("td", { "data-column": column.name }, field);
    });
    const colour = this.data.palette[role];
    return html("tr", { class: role, "data-label": label, style: colour && `--colour:${colour}`, onclick: select }, contents);
  }

  drawPager() {
    const { first, rows, total } = this.data, last = first + rows.length;
    const turn = (text, title, by, possible) => fill(button(text, title, () => this.line.send("turn", { by })), { disabled: !possible }, []);
    this.pager.hidden = total <= rows.length;
    this.pager.replaceChildren(
      html("span", { class: "quiet gap" }, `Rows ${(first + 1).toLocaleString("en")}–${last.toLocaleString("en")} of ${total.toLocaleString("en")}`),
      turn("‹", "Earlier rows", -1, first > 0), turn("›", "Later rows", 1, last < total));
  }
}

export default component(Sheet);
