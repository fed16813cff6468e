// The visitor's drawings in local storage: one item each, so that tabs do not overwrite each other.

const PREFIX = "posetile.drawing.";
const OLD_LIST = "posetile.drawings"; // Posetile 0.2 kept one list of unnamed drawings here
const LAST_OPEN = "posetile.last-open";

// Not crypto.randomUUID, which a room served over plain HTTP does not have.
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// For storage that is switched off or full, and for items that are damaged.
function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

// An entry is {key, name, size, changed, content}, where `content` is the text of a drawing's file.
export class DrawingStore {
  unstored = new Map(); // by key: the entries that the browser refused, which last as long as the tab
  synced = new Map(); // by the id of a drawing that is open in Python: its {key, name, content} when last read or written

  constructor() {
    attempt(() => this.migrate());
  }

  migrate() {
    const contents = JSON.parse(localStorage.getItem(OLD_LIST)) ?? [];
    contents.forEach((content, i) => {
      if (!this.withContent(content))
        this.write(
          newId(),
          this.freeName(`Drawing ${i + 1}`),
          content,
          Date.now() - contents.length + i,
        );
    });
    if (!this.unstored.size) localStorage.removeItem(OLD_LIST);
  }

  read(key) {
    const entry =
      this.unstored.get(key) ?? attempt(() => JSON.parse(localStorage.getItem(PREFIX + key)));
    return typeof entry?.name === "string" && typeof entry.content === "string"
      ? { ...entry, key }
      : null;
  }

  entries() {
    const stored = attempt(() => Object.keys(localStorage), []).filter((item) =>
      item.startsWith(PREFIX),
    );
    const keys = new Set([
      ...stored.map((item) => item.slice(PREFIX.length)),
      ...this.unstored.keys(),
    ]);
    return [...keys]
      .map((key) => this.read(key))
      .filter(Boolean)
      .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  }

  write(key, name, content, changed = Date.now()) {
    const entry = {
      name,
      size: attempt(() => JSON.parse(content).elements.length, 0),
      changed,
      content,
    };
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(entry));
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, entry);
    }
  }

  withContent(content) {
    return this.entries().find((entry) => entry.content === content);
  }

  freeName(name, ownKey) {
    const taken = new Set(
      this.entries()
        .filter((entry) => entry.key !== ownKey)
        .map((entry) => entry.name),
    );
    let free = name;
    for (let n = 2; taken.has(free); n++) free = `${name} ${n}`;
    return free;
  }

  // The entry of an open drawing, unless another tab has changed or deleted it since.
  ownEntry(id) {
    const synced = this.synced.get(id);
    const entry = synced && this.read(synced.key);
    return entry && entry.content === synced.content ? entry : null;
  }

  // The id under which Python is to open an entry. It keeps its id, and so its undo history, if it can.
  idFor({ key, name, content }) {
    const known = [...this.synced].find(
      ([, synced]) => synced.key === key && synced.content === content,
    );
    if (known) return known[0];
    const id = newId();
    this.synced.set(id, { key, name, content });
    return id;
  }

  // A link or a file may hold a drawing that is stored already. Then it is that drawing.
  recognise({ id, name, content }) {
    const entry = !this.synced.has(id) && this.withContent(content);
    if (entry) this.synced.set(id, { key: entry.key, name, content });
  }

  // Returns the name of the copy that it makes if another tab has changed the drawing meanwhile.
  save({ id, name, content }) {
    const synced = this.synced.get(id);
    if (synced?.name === name && synced.content === content) return null;
    const own = this.ownEntry(id);
    const stored = synced && this.read(synced.key);
    const key = own?.key ?? newId();
    const wanted = stored && name === synced.name ? stored.name : name;
    const given = this.freeName(wanted, key);
    this.write(key, given, content);
    this.synced.set(id, { key, name, content });
    return stored && !own ? given : null;
  }

  remove(id) {
    const own = this.ownEntry(id);
    this.synced.delete(id);
    if (!own) return;
    this.unstored.delete(own.key);
    attempt(() => localStorage.removeItem(PREFIX + own.key));
    for (const [key, { name, content }] of [...this.unstored]) this.write(key, name, content); // there may be room now
  }

  markOpen(key) {
    attempt(() => sessionStorage.setItem(LAST_OPEN, key));
  }

  // The drawing that this tab had open, or else the one that was changed last.
  latest() {
    return (
      this.read(attempt(() => sessionStorage.getItem(LAST_OPEN))) ??
      this.entries().sort((a, b) => b.changed - a.changed)[0]
    );
  }
}
