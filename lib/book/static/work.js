// The reader's work: for each exercise its `answer`, whether it was `solved`, and answers set `aside`.
// Each has an entry of its own in localStorage, so that two tabs do not overwrite each other.
/* exported work */
"use strict";

const work = new (class Work extends EventTarget {
  static #FORMAT = "clustering-book-work";
  static #VERSION = 1;
  static #LARGEST_FILE = 5_000_000;

  home = new URL("..", document.currentScript.src);
  // The path tells this book from another on the same host.
  #prefix = `${Work.#FORMAT}:${Work.#VERSION}:${this.home.pathname}:`;
  #unstored = new Map(); // what the browser has refused to keep

  constructor() {
    super();
    addEventListener("storage", ({ key }) => (key?.startsWith(this.#prefix) ?? true) && this.#tell());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#tell());
  }

  // An `answer` of null is a box that has not been touched.
  get(key) {
    const entry = this.#unstored.get(key) ?? Work.#tried(() => JSON.parse(this.#stored(key)));
    return Work.#isEntry(entry) ? entry : { answer: null, solved: false, aside: [] };
  }

  isKept(key) {
    return !this.#unstored.has(key);
  }

  update(key, changes) {
    this.#put(key, { ...this.get(key), ...changes });
    this.#tell();
  }

  // Put another answer in the box, and set the present one aside.
  replace(key, answer) {
    const old = this.get(key);
    this.update(key, { answer, aside: Work.#besides(answer, [old.answer, ...old.aside]) });
  }

  clear() {
    for (const key of this.#keys()) Work.#tried(() => localStorage.removeItem(this.#prefix + key));
    this.#unstored.clear();
    this.#tell();
  }

  toFile() {
    const exercises = Object.fromEntries(this.#keys().map((key) => [key, this.get(key)]));
    const text = JSON.stringify({ format: Work.#FORMAT, version: Work.#VERSION, exercises }, null, 1);
    return new File([text], "clustering-work.json", { type: "application/json" });
  }

  // Add a file's work to what is here. Where the answers differ, the file's is set aside.
  async merge(file) {
    const text = file.size <= Work.#LARGEST_FILE ? await file.text() : "";
    const { format, version, exercises } = Work.#tried(() => JSON.parse(text)) ?? {};
    if (format !== Work.#FORMAT) throw new Error("That is not a file of work saved from this book.");
    if (version > Work.#VERSION) throw new Error("That file is from a newer edition of this book.");
    const entries = exercises instanceof Object ? Object.entries(exercises) : null;
    if (version !== Work.#VERSION || !entries?.every(([, entry]) => Work.#isEntry(entry))) {
      throw new Error("That file is damaged.");
    }
    let differing = 0;
    for (const [key, theirs] of entries) {
      const ours = this.get(key);
      const answer = ours.answer || theirs.answer;
      const aside = Work.#besides(answer, [...ours.aside, theirs.answer, ...theirs.aside]);
      if (theirs.answer && theirs.answer !== answer) differing++;
      this.#put(key, { answer, solved: ours.solved || theirs.solved, aside });
    }
    this.#tell();
    return { loaded: entries.length, differing, kept: !this.#unstored.size };
  }

  #stored(key) {
    return localStorage.getItem(this.#prefix + key);
  }

  #put(key, entry) {
    try {
      localStorage.setItem(this.#prefix + key, JSON.stringify(entry));
      this.#unstored.delete(key);
    } catch {
      this.#unstored.set(key, entry);
    }
  }

  #keys() {
    const stored = (Work.#tried(() => Object.keys(localStorage)) ?? [])
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
    return [...new Set([...stored, ...this.#unstored.keys()])].sort();
  }

  #tell() {
    this.dispatchEvent(new Event("change"));
  }

  static #besides(answer, others) {
    return [...new Set(others)].filter((other) => other && other !== answer);
  }

  static #isEntry(entry) {
    const isText = (value) => typeof value === "string";
    return (
      typeof entry?.solved === "boolean" &&
      (entry.answer === null || isText(entry.answer)) &&
      Array.isArray(entry.aside) &&
      entry.aside.every(isText)
    );
  }

  // Storage may be blocked, and JSON may be malformed.
  static #tried(action) {
    try {
      return action();
    } catch {
      return null;
    }
  }
})();
