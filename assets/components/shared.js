// What every component needs: elements, saving a picture, and its place in Streamlit.

const SVG = "http://www.w3.org/2000/svg";
const SAVED_MARGIN = 12;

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

function download(name, blob) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

// A copy whose frame is widened to take in every text and element that is partly in view.
function framedCopy(picture, paper) {
  const [width, height] = [picture.width.baseVal.value, picture.height.baseVal.value];
  const copy = fill(picture.cloneNode(true), { width, height }, []);
  const offstage = html("div", { style: "position:fixed;left:0;top:0;visibility:hidden" }, copy);
  document.body.append(offstage);
  const texts = [...copy.querySelectorAll("text")].map((text) => [text, text.getComputedTextLength()]);
  const boxes = [...copy.querySelectorAll("text, .node")].map((part) => part.getBoundingClientRect())
    .filter((box) => box.right > 0 && box.left < width && box.bottom > 0 && box.top < height);
  offstage.remove();

  // A reader's program may lack this font, and take a wider one.
  for (const [text, length] of texts) fill(text, { textLength: length.toFixed(1), lengthAdjust: "spacingAndGlyphs" }, []);
  const x = Math.floor(Math.min(0, ...boxes.map((box) => box.left - SAVED_MARGIN)));
  const y = Math.floor(Math.min(0, ...boxes.map((box) => box.top - SAVED_MARGIN)));
  const size = {
    width: Math.ceil(Math.max(width, ...boxes.map((box) => box.right + SAVED_MARGIN))) - x,
    height: Math.ceil(Math.max(height, ...boxes.map((box) => box.bottom + SAVED_MARGIN))) - y,
  };
  const content = svg("g", { transform: `translate(${-x} ${-y})` }, [...copy.childNodes]);
  return fill(copy, size, [svg("rect", { ...size, fill: paper }), content]);
}

async function savePicture(picture, paper, name, format) {
  const copy = framedCopy(picture, paper);
  const [width, height] = [copy.width.baseVal.value, copy.height.baseVal.value];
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
    // A report has no server, and gives the view's data alone.
    const message = typeof context.data === "string" ? { view: context.data } : context.data;
    view.line.receive(message, context.setStateValue, () => view.update(JSON.parse(message.view)));
    return () => {
      // Streamlit also calls this when new data overtakes a call, with the component still in place.
      if (parent.isConnected) return;
      view.line.close();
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
