// One way to draw a frame, on a canvas for playing or as SVG for saving.
// A style is {fill, stroke, width, alpha, dash}; text also takes {size, align, bold}.

class CanvasPen {
  constructor(context, theme) {
    this.context = context;
    this.theme = theme;
  }
  within(x, y, draw) {
    this.context.save();
    this.context.translate(x, y);
    draw();
    this.context.restore();
  }
  paint(trace, { fill, stroke, width = 1, alpha = 1, dash = [] }) {
    const { context } = this;
    context.globalAlpha = alpha;
    context.beginPath();
    trace(context);
    if (fill) { context.fillStyle = fill; context.fill(); }
    if (stroke) { Object.assign(context, { strokeStyle: stroke, lineWidth: width }).setLineDash(dash); context.stroke(); }
  }
  rect(x, y, w, h, style) {
    this.paint((context) => context.rect(x, y, w, h), style);
  }
  circle(x, y, r, style) {
    this.paint((context) => context.arc(x, y, r, 0, 2 * Math.PI), style);
  }
  lines(runs, style) {
    this.paint((context) => runs.forEach((run) => run.forEach(([x, y], i) => (i ? context.lineTo(x, y) : context.moveTo(x, y)))), style);
  }
  text(x, y, words, { size = 17, align = "center", bold = false, fill = this.theme.ink, alpha = 1 } = {}) {
    Object.assign(this.context, { font: `${bold ? 700 : 400} ${size}px ${this.theme.font}`, textAlign: align, fillStyle: fill, globalAlpha: alpha });
    this.context.fillText(words, x, y + size * 0.34);
  }
}

class SvgPen {
  constructor(group, theme) {
    this.group = group;
    this.theme = theme;
  }
  within(x, y, draw) {
    const outer = this.group;
    outer.append((this.group = svg("g", { transform: `translate(${x} ${y})` })));
    draw();
    this.group = outer;
  }
  paint(tag, shape, { fill = "none", stroke, width, alpha, dash }) {
    this.group.append(svg(tag, { ...shape, fill, stroke, "stroke-width": width, opacity: alpha, "stroke-dasharray": dash?.join(" ") }));
  }
  rect(x, y, width, height, style) {
    this.paint("rect", { x, y, width, height }, style);
  }
  circle(cx, cy, r, style) {
    this.paint("circle", { cx, cy, r }, style);
  }
  lines(runs, style) {
    this.paint("path", { d: runs.map((run) => `M${run.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`).join("") }, style);
  }
  text(x, y, words, { size = 17, align = "center", bold = false, fill = this.theme.ink, alpha } = {}) {
    const anchor = { left: "start", center: "middle", right: "end" }[align];
    this.group.append(svg("text", { x, y: y + size * 0.34, fill, opacity: alpha, "font-size": size, "font-weight": bold ? 700 : 400, "font-family": this.theme.font, "text-anchor": anchor }, words));
  }
}

const between = (a, b, share) => a + (b - a) * share;
const eased = (share) => { const s = clamp(share, 0, 1); return s * s * (3 - 2 * s); };
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : share < 1 && share > 0.995 ? ">99%" : `${Math.round(share * 100)}%`);
const cut = (words, most) => (words.length > most ? `${words.slice(0, most - 1)}…` : words);

// A stage has `panels` ({width, draw(pen, step, share)}, all PANEL_HEIGHT high) and `caption(step)`.
// `step` events have happened, and the next is `share` of the way there.
const STAGES = {};
const PANEL_HEIGHT = 400;

// Past the palette, hues a golden angle apart.
const colourOf = (palette, k) => palette[k] ?? `hsl(${(k * 137.5) % 360} 50% ${[45, 70, 58][k % 3]}%)`;
