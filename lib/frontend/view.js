// Paints an app's markup, and reports pointer and keys to it. app.py lists the events.
/* exported View */

class View {
  static FINGER = 22; // pixels within which a touch takes a handle. A mouse must be twice as near
  static FLEETING = ["drag", "hover", "set"]; // of a run of these, only the last matters

  // `ask(events, progress)` carries events to Python, and resolves to the reply.
  constructor(root, ask) {
    Object.assign(this, { root, ask, queue: [], busy: false, held: null });
    this.notice = Object.assign(document.createElement("p"), { className: "notice" });
    this.notice.setAttribute("aria-live", "polite");
    (root.querySelector(".stage") ?? root).prepend(this.notice);
    root.tabIndex = -1; // a click anywhere keeps the reader's next keys from JupyterLab
    this.watchFields();
    this.watchPointer();
    root.addEventListener("keydown", (event) => {
      // To JupyterLab, "dd" means "delete this cell". To the book's theme, an arrow turns the page.
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      this.key(event);
    });
  }

  // Resolves when Python has answered everything.
  send(event) {
    const last = this.queue.at(-1);
    const repeats = last?.type === event.type && last.name === event.name;
    if (repeats && View.FLEETING.includes(event.type)) this.queue.pop();
    this.queue.push(event);
    if (!this.busy) this.drained = this.drain();
    return this.drained;
  }

  // One request at a time, so that a quick drag never builds up a backlog.
  async drain() {
    this.busy = true;
    this.root.dataset.state = "busy";
    this.say("");
    while (this.queue.length) {
      const slow = setTimeout(() => this.notice.textContent || this.say("Working…"), 500);
      try {
        const reply = await this.ask(this.queue.splice(0), (...state) => this.say(...state));
        this.say(...(reply.progress ?? [""]));
        this.paint(reply);
        this.root.dispatchEvent(new CustomEvent("reply", { detail: reply }));
        if (reply.next && !this.queue.length) {
          this.settleFields();
          this.queue.push(reply.next);
        }
      } catch (error) {
        this.queue = [];
        this.say(error.message);
      }
      clearTimeout(slow);
    }
    this.busy = false;
    this.root.dataset.state = "idle";
    this.settleFields();
  }

  say(words, share) {
    this.notice.textContent = words;
    this.notice.style.setProperty("--share", share ?? 0);
  }

  paint({ parts, focus }) {
    const hadFocus = this.root.contains(document.activeElement);
    for (const [name, markup] of Object.entries(parts)) {
      const template = Object.assign(document.createElement("template"), { innerHTML: markup });
      const part = this.root.querySelector(`[data-part="${name}"]`);
      const heldFocus = part.contains(document.activeElement);
      this.morph(part, template.content);
      if (heldFocus && !part.contains(document.activeElement)) {
        part.tabIndex = -1; // or the keyboard's place would go with the button that has gone
        part.focus({ preventScroll: true });
      }
    }
    if (focus && hadFocus) this.root.querySelector(focus)?.focus({ preventScroll: true });
  }

  // Change as little as will do, so that the focus, an open fold and a held slider all survive.
  morph(parent, wanted) {
    const old = [...parent.childNodes].filter((node) => node !== this.notice);
    for (const [i, fresh] of [...wanted.childNodes].entries()) {
      const node = old[i];
      if (!node) parent.append(fresh);
      else if (node.nodeName !== fresh.nodeName) node.replaceWith(fresh);
      else if (!node.attributes) node.nodeValue = fresh.nodeValue;
      else if (!node.isEqualNode(fresh)) {
        for (const name of node.getAttributeNames()) {
          if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
        }
        for (const { name, value } of fresh.attributes) {
          if (node.getAttribute(name) !== value) node.setAttribute(name, value);
        }
        this.morph(node, fresh);
      }
      old[i] = null;
    }
    for (const node of old) node?.remove();
  }

  // Once Python has caught up, each field shows what Python holds, unless it is being typed in.
  settleFields() {
    for (const option of this.root.querySelectorAll("option[selected]:not(:checked)")) {
      option.selected = true;
    }
    for (const input of this.root.querySelectorAll("input:not([type=file])")) {
      input.checked = input.defaultChecked;
      if (input !== this.typing) input.value = input.defaultValue;
    }
  }

  watchFields() {
    const set = ({ name, type, value, checked }) => {
      this.send({ type: "set", name, value: type === "checkbox" ? checked : value });
    };
    const isLive = (field) => field.matches("[type=range]:not([data-on-release])");
    this.root.addEventListener("input", ({ target }) => {
      if (isLive(target)) set(target);
      else if (["text", "range"].includes(target.type)) this.typing = target;
    });
    this.root.addEventListener("change", ({ target }) => {
      this.typing = null;
      if (target.name && !isLive(target)) set(target);
    });
    this.root.addEventListener("click", (event) => {
      const { name, value, dataset, href } = event.target.closest("button, a[data-copy]") ?? {};
      if (dataset && "copy" in dataset) this.copy(event, href ?? dataset.copy);
      else if (name) this.send({ type: "press", name, value });
    });
  }

  async copy(event, text) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // opens a link in another tab
    event.preventDefault();
    try {
      await navigator.clipboard.writeText(text);
      this.say("Copied.");
      setTimeout(() => this.notice.textContent === "Copied." && this.say(""), 3000);
    } catch {
      prompt("Copy this:", text); // plain http has no clipboard
    }
  }

  watchPointer() {
    const on = (type, listener) => this.root.addEventListener(type, listener, { passive: false });
    on("pointerdown", (event) => {
      this.taken = event.isPrimary && !event.button && this.take(event);
      if (!this.taken) return;
      const { plot, handle } = this.taken;
      this.held = { plot, pointerId: event.pointerId };
      event.preventDefault();
      plot.setPointerCapture(event.pointerId);
      handle?.focus({ preventScroll: true });
      this.send({ type: "down", handle: handle?.dataset.handle ?? "", ...View.place(plot, event) });
    });
    // A finger that takes nothing may still scroll the page.
    on("touchstart", (event) => this.held && event.preventDefault());
    on("pointermove", (event) => {
      if (this.held?.pointerId === event.pointerId) {
        return this.send({ type: "drag", ...View.place(this.held.plot, event) });
      }
      this.hover(event.pointerType === "mouse" && event.target.closest("[data-hover]"), event);
    });
    on("pointerleave", () => this.hover(null));
    for (const type of ["pointerup", "pointercancel"]) {
      on(type, ({ pointerId }) => {
        if (this.held?.pointerId !== pointerId) return;
        this.held = null;
        this.send({ type: "up" });
      });
    }
    on("click", (event) => {
      const plot = event.target.closest("[data-plot]");
      if (plot && !this.taken) this.send({ type: "tap", ...View.place(plot, event) });
    });
  }

  hover(plot, event) {
    if (plot) this.send({ type: "hover", ...View.place(plot, event) });
    else if (this.hovering) this.send({ type: "leave" });
    this.hovering = plot;
  }

  // The plot under a pointer and its nearest handle, if there is anything there to take.
  take({ target, clientX: x, clientY: y, pointerType }) {
    const plot = target.closest("[data-plot]");
    let handle;
    let least = View.FINGER / (pointerType === "mouse" ? 2 : 1);
    for (const candidate of plot?.querySelectorAll("[data-handle]") ?? []) {
      const { left, right, top, bottom } = candidate.getBoundingClientRect();
      const inset = (bottom - top) / 2; // a dot counts from its centre, and a line from its axis
      const gap = Math.hypot(Math.max(left + inset - x, x + inset - right, 0), top + inset - y);
      if (gap < least) [handle, least] = [candidate, gap];
    }
    return (handle || plot?.hasAttribute("data-grab")) && { plot, handle };
  }

  static place(plot, { clientX, clientY }) {
    const area = plot.querySelector(".area");
    const { left, bottom, width, height } = area.getBoundingClientRect();
    const [x0, x1, y0, y1] = area.dataset.view.split(" ").map(Number);
    const [across, up] = [(x1 - x0) / width, (y1 - y0) / height];
    return {
      plot: plot.dataset.plot,
      x: x0 + (clientX - left) * across,
      y: y0 + (bottom - clientY) * up,
      near: [across, up].map((unit) => Math.abs(unit) * View.FINGER),
    };
  }

  key(event) {
    const plain = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = event.ctrlKey || event.metaKey ? `Control+${event.key}` : plain;
    const keys = event.target.closest("[data-keys]")?.dataset.keys.split(" ");
    if (event.altKey || !keys?.includes(key)) return;
    event.preventDefault();
    event.stopPropagation(); // the book's theme turns the page on an arrow key
    const { handle = "", keysFor } = event.target.dataset;
    // Until Python has answered, the focus may be on a handle that an earlier key has left.
    const aim = keysFor ?? (this.busy ? "" : handle);
    this.send({ type: "key", key, shift: event.shiftKey, handle: aim });
  }
}
