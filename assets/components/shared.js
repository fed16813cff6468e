// What every component needs: elements, a reliable line to Python, and saving a picture.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    // Not `element.onkeydown = …`: such a handler cancels the event whenever it returns false.
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const button = (text, title, onclick) => html("button", { type: "button", title, "aria-label": title, onclick }, text);

// Colours go into attributes, not style sheets, so that a saved picture keeps them.
function themeOf(element) {
  const style = getComputedStyle(element);
  const value = (name) => style.getPropertyValue(`--st-${name}`).trim();
  const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  return { ink: value("text-color"), paper: value("background-color"), font: value("font"), zoom };
}

// Streamlit keeps only the latest event of a busy rerun, so each is sent until Python confirms it.
class Line {
  pending = [];
  serial = 0;
  connect(data, setTriggerValue) {
    this.trigger = setTriggerValue;
    this.serial = Math.max(this.serial, data.confirmed);
    this.pending = this.pending.filter((gesture) => gesture.serial > data.confirmed);
  }
  send(type, details = {}) {
    this.pending.push({ serial: ++this.serial, type, ...details });
    this.trigger("gestures", [...this.pending]);
  }
}

function download(name, blob) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

async function savePicture(picture, paper, name, format) {
  const [width, height] = [picture.width.baseVal.value, picture.height.baseVal.value];
  const copy = fill(picture.cloneNode(true), { width, height }, []);
  copy.prepend(svg("rect", { x: "-100%", y: "-100%", width: "300%", height: "300%", fill: paper }));
  const text = new XMLSerializer().serializeToString(copy).replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, "");
  if (format === "svg") return download(`${name}.svg`, new Blob([text], { type: "image/svg+xml" }));
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = html("canvas", { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, 2 * width, 2 * height);
  canvas.toBlob((blob) => download(`${name}.png`, blob));
}
const saveButtons = (picture, name) =>
  ["svg", "png"].map((format) => button(format.toUpperCase(), `Save as ${format.toUpperCase()}`, (event) => savePicture(picture(), themeOf(event.target).paper, name, format)));

// Streamlit calls the result again on every change of data or theme; the view is made only once.
function component(View) {
  const views = new WeakMap();
  return (context) => {
    const parent = context.parentElement;
    if (!views.has(parent)) {
      const root = html("div", { class: "root" });
      parent.append(root);
      // Streamlit's own one-key shortcuts (r, c) must not fire from inside a component.
      root.addEventListener("keydown", (event) => /^[rc]$/i.test(event.key) && event.stopPropagation());
      const view = new View(root, new Line());
      let width = root.clientWidth;
      view.resizing = new ResizeObserver(() => {
        if (root.clientWidth !== width) view.draw?.();
        width = root.clientWidth;
      });
      view.resizing.observe(root);
      views.set(parent, view);
    }
    const view = views.get(parent);
    const data = JSON.parse(context.data);
    view.line.connect(data, context.setTriggerValue);
    view.update(data);
    return () => {
      view.resizing.disconnect();
      view.stop?.();
      view.root.remove();
      views.delete(parent);
    };
  };
}

class View {
  constructor(root, line) {
    this.root = root;
    this.line = line;
  }
  update(data) {
    this.data = data;
    this.draw();
  }
}
