// Watches the browser's tab for ui/tab.py: the keys of a lecture, the Back button, and uploads.

import { component, View } from "./component.js";
import { ScreenFiller } from "./fill.js";

const UPLOADS = "posetile.uploads";
const OPEN_MENU = "[role=listbox], [role=menu], [role=dialog], [data-testid=stPopoverBody]";
const TAKES_LETTERS = "input:not([type=range], [type=radio], [type=checkbox]), select, textarea";
const USES_ARROWS =
  "input, select, textarea, [role=slider], [role=radio], [role=listbox], [role=menu], [role=application]";

// Streamlit adds an entry to the history whenever a setting changes the address, but going back
// to one undoes nothing. With one entry a page, Back leaves the page.
function keepOneEntryAPage() {
  if (Object.hasOwn(history, "pushState")) return;
  let path = location.pathname;
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location).pathname === location.pathname;
    History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, address);
    path = location.pathname;
    window.dispatchEvent(new Event("posetile:address"));
  };
  // The first page may have gained an entry before this script was loaded.
  window.addEventListener("popstate", () => {
    if (location.pathname === path && !location.hash) history.back();
    path = location.pathname;
  });
}

class Tab extends View {
  constructor(root, channel) {
    super(root, channel);
    keepOneEntryAPage();
    this.listeners = new AbortController();
    const { signal } = this.listeners;
    this.filler = new ScreenFiller(signal);
    // Before any control sees the key: a slider would take Page Down, and a menu close on Esc.
    window.addEventListener("keydown", (event) => this.lectureKey(event), {
      capture: true,
      signal,
    });
    window.addEventListener("keydown", (event) => this.arrowKey(event), { signal });
    window.addEventListener("click", (event) => this.removeClick(event), { capture: true, signal });
    window.addEventListener(
      "beforeunload",
      (event) => this.data.uploads.length && event.preventDefault(),
      { signal },
    );
  }

  stop() {
    this.listeners.abort();
  }

  update(data) {
    // On a phone the card is above the page, so a new step would begin out of sight.
    if (data.lesson && data.lesson !== this.data?.lesson)
      document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
    this.data = data;
    if (data.held && !this.channel.pending.length) this.channel.send("arrived");
    this.noteUploads(data);
    this.filler.setPresenting(data.presenting);
  }

  // The names of the uploads are kept in the tab, so that a later session can say what was lost.
  noteUploads(data) {
    try {
      const earlier = JSON.parse(sessionStorage.getItem(UPLOADS));
      if (earlier?.uploads.length && earlier.session !== data.session)
        this.channel.send("lost", { uploads: earlier.uploads });
      sessionStorage.setItem(
        UPLOADS,
        JSON.stringify({ session: data.session, uploads: data.uploads }),
      );
    } catch {
      // Storage is switched off. The browser still asks before a reload.
    }
  }

  // A click on the × of an uploader of ui/data/sources.py.
  removeClick({ target }) {
    const cross = target.closest("[data-testid=stFileChipDeleteBtn]")?.querySelector("button");
    const title = cross?.getAttribute("aria-label").match(/^Remove (.*)/s)?.[1];
    const kind = cross?.closest("[class*=st-key-]")?.className.match(/st-key-(\w+)-file-/)?.[1];
    if (title && kind) this.channel.send("remove", { kind, title });
  }

  lectureKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { lesson, presenting } = this.data;
    const steps = { PageUp: -1, PageDown: 1 }[event.key];
    if (event.key === "Escape" && presenting && !event.repeat && !escapeIsTaken(event)) {
      if (this.filler.figure) this.filler.fill(null);
      else this.channel.send("leave");
    }
    if (event.key === "f" && presenting && !event.composedPath()[0].closest(TAKES_LETTERS))
      this.filler.next();
    if (!steps || !(lesson || presenting)) return;
    event.preventDefault();
    event.stopPropagation();
    if (lesson) this.channel.send("turn", { steps });
    else stepOrScroll(steps);
  }

  // A player keeps the arrows for its own steps, so they do not get here.
  arrowKey(event) {
    const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (
      steps &&
      this.data.lesson &&
      !modified &&
      !event.defaultPrevented &&
      !event.composedPath()[0].closest(USES_ARROWS)
    )
      this.channel.send("turn", { steps });
  }
}

// Esc first closes a menu, or cancels typing in a diagram or table.
function escapeIsTaken(event) {
  const target = event.composedPath()[0];
  const inComponent = target !== event.target;
  const typing = inComponent && target.matches("input:not([type=range]), textarea, option");
  return (
    typing || [...document.querySelectorAll(OPEN_MENU)].some((menu) => menu.getClientRects().length)
  );
}

// Outside a lesson, a clicker steps the page's player as the arrows do, or else scrolls.
function stepOrScroll(steps) {
  const arrow = new KeyboardEvent("keydown", {
    key: steps > 0 ? "ArrowRight" : "ArrowLeft",
    bubbles: true,
    cancelable: true,
  });
  const unused = document.body.dispatchEvent(arrow);
  if (unused) document.querySelector("[data-testid=stMain]").scrollBy(0, steps * 0.8 * innerHeight);
}

export default component(Tab);
