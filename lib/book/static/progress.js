// Shows in the contents how much is solved, and lets the reader save, load and clear their work.
/* global CATALOGUE, work */
"use strict";

{
  const PANEL = `
    <summary>Your work: <span class="count"></span></summary>
    <p>Your answers are kept in this browser alone. A file takes them to another.</p>
    <div class="buttons">
      <button type="button" class="save">Save to a file</button>
      <button type="button" class="load">Load a file</button>
      <button type="button" class="clear">Clear all</button>
    </div>
    <p class="news" aria-live="polite"></p>
    <p><a>Licences of Python and the editor</a></p>`;
  const everyKey = Object.values(CATALOGUE).flat();
  const solved = (keys) => keys.filter((key) => work.get(key).solved).length;
  const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

  function save() {
    const file = work.toFile();
    const link = Object.assign(document.createElement("a"), { download: file.name });
    link.href = URL.createObjectURL(file);
    link.click();
    return `Your browser is saving ${file.name}.`;
  }

  async function load(file) {
    try {
      const { loaded, differing, kept } = await work.merge(file);
      return [
        `Loaded your work on ${counted(loaded, "exercise")}.`,
        differing && `For ${differing}, the answer here stays, and the file's is set aside under it.`,
        !kept && "This browser will not keep it once you leave the page.",
      ]
        .filter(Boolean)
        .join(" ");
    } catch (error) {
      return `${error.message} Nothing was changed.`;
    }
  }

  function clear() {
    if (!confirm("Clear your answers and progress in every chapter? This cannot be undone.")) return "";
    work.clear();
    return "Cleared.";
  }

  function newPanel() {
    const panel = Object.assign(document.createElement("details"), { className: "work" });
    panel.innerHTML = PANEL;
    const part = (name) => panel.querySelector(name);
    const say = (words) => (part(".news").textContent = words);
    const chooser = Object.assign(document.createElement("input"), { type: "file", accept: ".json" });
    chooser.onchange = async () => {
      if (chooser.files.length) say(await load(chooser.files[0]));
      chooser.value = ""; // so that the same file can be chosen again
    };
    part("a").href = new URL("_static/python/licences.txt", work.home);
    part(".save").onclick = () => say(save());
    part(".load").onclick = () => chooser.click();
    part(".clear").onclick = () => say(clear());
    return panel;
  }

  // The theme moves these same links into a drawer on a phone.
  const tallies = [...document.querySelectorAll(".bd-docs-nav a.reference")].flatMap((link) => {
    const keys = CATALOGUE[decodeURI(link.pathname.slice(work.home.pathname.length))];
    return keys ? [{ link, keys, tally: document.createElement("span") }] : [];
  });

  function show() {
    const total = solved(everyKey);
    for (const count of document.querySelectorAll(".work .count")) {
      count.textContent = `${total} of ${everyKey.length} solved`;
    }
    for (const { link, keys, tally } of tallies) {
      const [done, all] = [solved(keys), keys.length];
      tally.className = done === all ? "tally complete" : "tally";
      tally.innerHTML = `<span aria-hidden="true">${done === all ? "✓ " : ""}${done}/${all}</span>
        <span class="visually-hidden">(${done} of ${counted(all, "exercise")} solved)</span>`;
      if (total) link.append(tally);
      else tally.remove();
    }
  }

  if (everyKey.length) {
    document.querySelector(".bd-docs-nav")?.before(newPanel());
    if (document.querySelector("form.answer")) {
      [...document.querySelectorAll("section.exercise")].at(-1)?.after(newPanel());
    }
    work.addEventListener("change", show);
    show();
  }
}
