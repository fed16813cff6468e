// Fitting a diagram's labels into the room that they have.

export const ruler = document.createElement("canvas").getContext("2d");

// Breaks a label after its commas, then shortens what still does not fit.
export function wrap(label, width, maxLines) {
  const fits = (text) => ruler.measureText(text).width <= width;
  const lines = [];
  for (const part of label.slice(0, 400).split(/(?<=,) /)) {
    if (lines.length && (lines.length >= maxLines || fits(`${lines.at(-1)} ${part}`)))
      lines[lines.length - 1] += ` ${part}`;
    else lines.push(part);
  }
  return lines.map((line) => {
    if (fits(line)) return line;
    const letters = [...line].slice(0, 60);
    while (letters.length > 1 && !fits(`${letters.join("")}…`)) letters.pop();
    return `${letters.join("")}…`;
  });
}

// Labels that were shortened to the same text show where they differ instead, or else a number.
export function tellApart(nodes) {
  const alike = () =>
    [...Map.groupBy(nodes, (node) => node.lines.slice(0, node.named).join(" ")).values()].filter(
      (group) => group.length > 1,
    );
  for (const group of alike()) {
    for (const node of group) {
      const letters = [...node.text];
      const firstDifference = (other) =>
        letters.findIndex((letter, at) => letter !== [...other.text][at]);
      const from = Math.max(0, ...group.filter((other) => other !== node).map(firstDifference));
      const part = (lead, end) => `…${letters.slice(Math.max(from - lead, 0), end).join("")}`;
      const lead =
        [12, 8, 4, 2].find((n) => ruler.measureText(`${part(n, from + 2)}…`).width < node.w - 10) ??
        0;
      node.lines[node.named - 1] = wrap(part(lead), node.w - 8, 1)[0];
    }
  }
  for (const group of alike())
    group.forEach((node) => {
      node.lines[node.named - 1] = `… #${node.i}`;
    });
}
