// Python for the page, in a worker, so that a run that never ends can be stopped.
// Nothing is downloaded until `start` or `call` is used.
/* exported Python */
"use strict";

class Python {
  static #static = new URL(".", document.currentScript.src);
  static #ELSEWHERE = "download this chapter's notebook and run it in JupyterLab.";
  static #PATIENCE = 30_000; // milliseconds without a sign of life, while starting

  // Python could not start. The message says why, and how to go on.
  static Unavailable = class extends Error {};
  // A call was ended, and the worker with it. `cause` is "time" or "crash".
  static Stopped = class extends Error {};

  // What the build has put on the site.
  static async runtime() {
    if (location.protocol === "file:") {
      throw new Python.Unavailable(
        "Python cannot start in a page that is opened from a disk. Run make serve in the " +
          `book's folder and open the address that it prints, or ${Python.#ELSEWHERE}`,
      );
    }
    if (!window.WebAssembly) {
      throw new Python.Unavailable(
        `This browser has WebAssembly turned off. Use another, or ${Python.#ELSEWHERE}`,
      );
    }
    const home = new URL("python/", Python.#static).href;
    const options = { cache: "no-cache", signal: AbortSignal.timeout(Python.#PATIENCE) };
    const contents = await fetch(`${home}runtime.json`, options)
      .then((response) => response.json())
      .catch(() => Promise.reject(Python.#cutOff()));
    if (!contents.folder) {
      throw new Python.Unavailable(
        "This copy of the book was built without Python. Build it again with Node.js " +
          `installed, or ${Python.#ELSEWHERE}`,
      );
    }
    return { ...contents, home };
  }

  static #cutOff() {
    return new Python.Unavailable(
      "The download of Python was cut off. Check your connection and try again, or " +
        Python.#ELSEWHERE,
    );
  }

  #settings;
  #worker;
  #started;
  #turn = Promise.resolve();
  #watchers = new Set();
  #news = null; // what the watchers last heard, while Python is starting
  #waiting = null; // the one request that the worker has yet to answer

  // `megabytes` caps Python's memory. `readers` adds the packages that read users' files.
  constructor({ megabytes, readers = false }) {
    this.#settings = { megabytes, readers };
  }

  // Until Python is ready, `progress(words, share)` hears how far it has got, from 0 to 1.
  async start(progress) {
    this.#watchers.add(progress);
    if (this.#news) progress?.(...this.#news);
    try {
      await (this.#started ??= this.#launch());
    } finally {
      this.#watchers.delete(progress);
    }
  }

  // Call "module:function". Arguments and result are whatever JSON can hold. Calls take turns.
  async call(target, parameters, { seconds, progress } = {}) {
    await this.start(progress);
    const reply = this.#turn.then(async () => {
      await this.start(progress); // again, if the call before this one ended the worker
      const overdue = () => this.#end(new Python.Stopped("Out of time", { cause: "time" }));
      const timer = seconds && setTimeout(overdue, 1000 * seconds);
      const request = { target, parameters: JSON.stringify(parameters) };
      return JSON.parse(await this.#ask(request).finally(() => clearTimeout(timer)));
    });
    this.#turn = reply.catch(() => {});
    return reply;
  }

  // End the worker. The next call gets a fresh Python.
  stop() {
    this.#end(new Python.Stopped("Stopped", { cause: "time" }));
  }

  async #launch() {
    let silence;
    const report = (share) => {
      const percent = Math.floor(100 * share);
      const words = share < 1 ? `Downloading Python: ${percent}%` : "Starting Python…";
      this.#news = [words, share];
      for (const watcher of this.#watchers) watcher?.(words, share);
      clearTimeout(silence);
      // A slow phone may compile in silence for longer than any live download pauses.
      const patience = Python.#PATIENCE * (share < 1 ? 1 : 4);
      silence = setTimeout(() => this.#end(Python.#cutOff()), patience);
    };
    // Only #end forgets a launch, so that one which fails late cannot undo its successor.
    const runtime = await new Promise((resolve, reject) => {
      const waiting = (this.#waiting = { reject });
      Python.runtime().then(resolve, (error) => this.#waiting === waiting && this.#end(error));
    });
    this.#worker = new Worker(new URL("worker.js", Python.#static), { type: "module" });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#end(Python.#cutOff());
    };
    this.#worker.onmessage = ({ data }) => ("share" in data ? report(data.share) : this.#hear(data));
    report(0);
    await this.#ask({ runtime, ...this.#settings }).finally(() => clearTimeout(silence));
    this.#news = null;
  }

  #ask(request) {
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  #hear({ result, raised, crashed, cutOff, failed }) {
    if (cutOff) this.#end(Python.#cutOff());
    else if (crashed) this.#end(new Python.Stopped(crashed, { cause: "crash" }));
    else if (failed) {
      const advice = `Reload the page, try a newer browser, or ${Python.#ELSEWHERE}`;
      this.#end(new Python.Unavailable(`Python could not start (${failed}). ${advice}`));
    } else if (raised) this.#waiting.reject(new Error(raised));
    else this.#waiting.resolve(result);
  }

  #end(error) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = this.#started = this.#news = null;
    this.#waiting?.reject(error);
  }
}
