// Carries gestures to Python (ui/gestures.py): each once, and in the order in which they were made.

const CONNECTION = "data-test-connection-state"; // Streamlit's only sign of a reconnection

// One for the whole tab, so that the order holds between components and across a change of page.
class GestureQueue {
  session = null;
  serial = 0;
  confirmed = 0;
  unconfirmed = []; // sent, and repeated with every request until Python confirms them
  waiting = []; // {channel, action, needsReply}: those from the first that needs Python's reply on
  carrier = null; // the channel whose state holds `unconfirmed`
  running = false;

  // Requests made while the network is down are dropped, and Streamlit does not make them again.
  constructor() {
    const app = document.querySelector(`[${CONNECTION}]`);
    const resend = () =>
      app.getAttribute(CONNECTION) === "CONNECTED" && this.carrier && this.transmit(this.carrier);
    if (app) new MutationObserver(resend).observe(app, { attributeFilter: [CONNECTION] });
  }

  confirm({ session, confirmed }) {
    this.unconfirmed = this.unconfirmed.filter(
      (gesture) => gesture.session === session && gesture.serial > confirmed,
    );
    Object.assign(this, { session, confirmed, serial: Math.max(this.serial, confirmed) });
  }

  // As state, which Streamlit repeats. A trigger is lost when another request overtakes it.
  transmit(channel) {
    if (!channel.setState || !this.unconfirmed.length) return;
    this.carrier = channel;
    channel.setState("gestures", [...this.unconfirmed]);
  }

  schedule(entry) {
    this.waiting.push(entry);
    this.run();
  }

  isReady({ channel, needsReply }) {
    return !needsReply || (!this.unconfirmed.length && channel.confirmed === this.confirmed);
  }

  // A component that is gone draws no reply. Read against its old picture, its gestures could hit the wrong element.
  abandon(channel) {
    const first = this.waiting.findIndex((entry) => entry.channel === channel && entry.needsReply);
    if (first >= 0)
      this.waiting = this.waiting.filter((entry, i) => i < first || entry.channel !== channel);
    this.run();
  }

  run() {
    if (this.running) return;
    while (this.waiting.length && this.isReady(this.waiting[0])) {
      const [next, ...later] = this.waiting.splice(0);
      this.running = true;
      try {
        next.action();
      } finally {
        this.running = false;
        this.waiting.push(...later); // after whatever the action itself has scheduled
      }
    }
  }
}

// Each component loads its own copy of this module, so the queue is kept on the window.
globalThis.posetileGestures ??= new GestureQueue();
const queue = globalThis.posetileGestures;

// One component's use of the queue.
export class Channel {
  closed = false;

  // This component's gestures that Python has been sent, and has not confirmed.
  get pending() {
    return queue.unconfirmed.filter((gesture) => gesture.component === this.key);
  }

  // Whether any gesture, of any component, has yet to take effect.
  get busy() {
    return queue.unconfirmed.length + queue.waiting.length > 0;
  }

  // Takes a message from Python. `show` draws it, before the gestures that waited for it go on.
  receive({ key, session, confirmed }, setState, show) {
    Object.assign(this, { key, session, confirmed, setState });
    if (session) queue.confirm({ session, confirmed });
    show();
    if (queue.carrier?.closed) queue.transmit(this);
    queue.run();
  }

  close() {
    this.closed = true;
    this.setState = null;
    queue.abandon(this);
  }

  // Returns a function that says whether the gesture has been dealt with. The gesture's `seen` is
  // the last earlier one whose effect was in view.
  send(type, details = {}) {
    const seen = this.confirmed;
    let gesture;
    this.inTurn(() => {
      gesture = {
        seen,
        ...details,
        type,
        component: this.key,
        session: this.session,
        serial: ++queue.serial,
      };
      queue.unconfirmed.push(gesture);
      queue.transmit(this);
    });
    return () => Boolean(gesture) && !queue.unconfirmed.includes(gesture);
  }

  // Runs `action` after all earlier gestures have been sent, which is usually at once.
  inTurn(action) {
    queue.schedule({ channel: this, action, needsReply: false });
  }

  // Runs `action` once this component shows the effect of all earlier gestures.
  afterReply(action) {
    queue.schedule({ channel: this, action, needsReply: true });
  }
}
