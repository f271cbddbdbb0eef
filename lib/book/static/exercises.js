// Brings each exercise's form to life. Python reads the answer and judges it, in lib/course/page.py.
/* global Python, work */
"use strict";

{
  const SECONDS = 10;
  const STOPPED = {
    reader: "You stopped it.",
    time: `It ran for over ${SECONDS} seconds. Does every loop come to an end?`,
    crash: "It crashed Python, perhaps by recursing too deeply or by using too much memory.",
  };
  const forms = [...document.querySelectorAll("form.answer")];
  const exercises = forms.map((form) => JSON.parse(form.dataset.exercise));
  const python = new Python({ megabytes: 256 });
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  let prepared = null;
  function prepare() {
    return (prepared ??= python.call("lib.course.page:prepare", [exercises]).catch((error) => {
      prepared = null;
      throw error;
    }));
  }
  // Any trouble is told when the reader presses Check, which tries again.
  const prepareQuietly = () => prepare().catch(() => {});

  let editor = null;
  let failures = 0;
  function loadEditor() {
    // A browser remembers that an address has failed, so each new try needs another.
    const load = ({ home, folder }) => import(`${home}${folder}editor.js?try=${failures}`);
    return (editor ??= Python.runtime()
      .then(load)
      .catch(() => {
        editor = null;
        failures++;
      }));
  }

  // Checks take turns, so that a Stop or a time limit ends only the answer that earned it.
  let turn = Promise.resolve();

  class Answer {
    #form;
    #exercise;
    #box;
    #starter;
    #aside = element("details", { className: "aside" });
    #busy = false;
    #composing = false;
    #stoppedByReader = false;
    #judged = null; // the text that the reply is about

    constructor(form, exercise) {
      this.#form = form;
      this.#exercise = exercise;
      this.#box = form.querySelector("input, textarea");
      this.#starter = this.#box.defaultValue;
      if (this.#box.value !== this.#starter) this.#save(); // typed before this script had loaded

      this.#box.addEventListener("input", () => this.#save());
      this.#box.addEventListener("focus", () => this.#wake());
      form.addEventListener("compositionstart", () => (this.#composing = true));
      form.addEventListener("compositionend", () => (this.#composing = false));
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        this.#check();
      });
      form.addEventListener("keydown", (event) => {
        if (event.key === "/" || event.key.startsWith("Arrow")) event.stopPropagation(); // the theme's
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        this.#check();
      });
      this.#part(".stop").onclick = () => {
        this.#stoppedByReader = true;
        python.stop();
      };
      this.#part(".again")?.addEventListener("click", () => work.replace(exercise.key, null));
      for (const button of form.querySelectorAll("button")) button.disabled = false;
      work.addEventListener("change", () => this.#showWork());
      this.#showWork();
    }

    #part(selector) {
      return this.#form.querySelector(selector);
    }

    #save() {
      const text = this.#box.value;
      work.update(this.#exercise.key, { answer: text === this.#starter ? null : text });
    }

    async #wake() {
      prepareQuietly();
      if (!this.#part("textarea")) return;
      const module = await loadEditor();
      if (this.#composing) {
        await new Promise((done) => this.#form.addEventListener("compositionend", done, { once: true }));
      }
      if (module && this.#part("textarea")) this.#box = module.takeOver(this.#box, () => this.#save());
    }

    #showWork() {
      const { key } = this.#exercise;
      const { answer, solved, aside } = work.get(key);
      const text = answer ?? this.#starter;
      if (this.#box.value !== text) this.#box.value = text;
      if (this.#part("textarea")) this.#box.rows = text.split("\n").length;
      // A failing case is of use while the code is mended. Praise is only for the text that won it.
      const isStale = text !== this.#judged && (answer === null || this.#part(".reply.right"));
      if (isStale && !this.#busy) this.#say({});
      this.#part(".solved").hidden = !solved;
      this.#part(".unkept").hidden = work.isKept(key);
      this.#showAside(aside);
    }

    #showAside(answers) {
      const fold = this.#aside;
      const shown = [...fold.querySelectorAll("pre")].map((pre) => pre.textContent);
      if (JSON.stringify(shown) === JSON.stringify(answers)) return;
      const rows = answers.flatMap((answer) => {
        const onclick = () => {
          work.replace(this.#exercise.key, answer);
          this.#box.focus();
        };
        return [
          element("pre", { textContent: answer }),
          element("button", { type: "button", textContent: "Bring this back", onclick }),
        ];
      });
      fold.replaceChildren(element("summary", { textContent: "Answers set aside" }), ...rows);
      if (answers.length) this.#form.append(fold);
      else fold.remove();
    }

    #say({ status = "", title, message, sample = "", printed = "" }) {
      const reply = this.#part(".reply");
      reply.className = `reply ${["right", "wrong"].includes(status) ? status : ""}`;
      const heading = title ? [element("b", { textContent: title }), " "] : [];
      reply.replaceChildren(...heading, ...(message ? [message] : []));
      for (const [selector, text] of Object.entries({ ".yours": sample, ".printed": printed })) {
        const result = this.#part(selector);
        if (!result) continue;
        result.textContent = text;
        result.hidden = result.previousElementSibling.hidden = !text;
      }
    }

    async #check() {
      if (this.#busy) return;
      this.#busy = true;
      this.#say({ message: "Checking…" });
      this.#wake();
      turn = turn.then(() => this.#verdict()).catch((error) => this.#excuse(error));
      const reply = await turn;
      this.#busy = false;
      this.#say(reply);
      if (reply.status === "right") work.update(this.#exercise.key, { solved: true });
    }

    async #verdict() {
      const [bar, stop] = [this.#part("progress"), this.#part(".stop")];
      const progress = (words, share) => {
        // The words change seldom, since a screen reader speaks each change.
        const message = share < 1 ? "Downloading Python…" : words;
        if (this.#part(".reply").textContent !== message) this.#say({ message });
        bar.hidden = false;
        if (share < 1) bar.value = share;
        else bar.removeAttribute("value");
      };
      let slow;
      try {
        await Promise.all([python.start(progress), prepare()]);
        bar.hidden = true;
        this.#say({ message: "Checking…" });
        this.#stoppedByReader = false;
        slow = setTimeout(() => (stop.hidden = false), 400);
        this.#judged = this.#box.value; // with whatever was typed while Python started
        const parameters = [this.#exercise, this.#judged];
        return await python.call("lib.course.page:reply", parameters, { seconds: SECONDS });
      } finally {
        clearTimeout(slow);
        if (document.activeElement === stop) this.#part(".check").focus();
        bar.hidden = stop.hidden = true;
      }
    }

    #excuse(error) {
      if (error instanceof Python.Unavailable) return { title: "Not checked.", message: error.message };
      // Whatever went wrong, the next attempt gets a fresh Python, which starts at once.
      python.stop();
      prepared = null;
      prepareQuietly();
      const cause = this.#stoppedByReader ? "reader" : error.cause;
      const message = STOPPED[cause] ?? `The check itself failed (${error.message}). Try again.`;
      return { status: "wrong", title: "Stopped.", message };
    }
  }

  forms.forEach((form, i) => new Answer(form, exercises[i]));
}
