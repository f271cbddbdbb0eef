// Brings playgrounds and the workbench to life. Python starts when the reader first uses one.
/* global Files, Python, View */
"use strict";

{
  const roots = [...document.querySelectorAll(".app[data-open]")];
  const readers = roots.some((root) => root.matches(".workbench"));
  // Apart from the exercises' Python, so that an endless loop there costs nothing here.
  const python = new Python({ megabytes: 2000, readers });

  // A worker hears nothing while it clusters. It can speak, on a channel, and it can be ended.
  function watchJobs(view) {
    const channel = new BroadcastChannel(`progress-${Math.random()}`);
    channel.onmessage = ({ data }) => view.busy && view.say(...JSON.parse(data));
    view.root.addEventListener("reply", ({ detail: { next } }) => {
      if (next) next.channel = channel.name;
    });
    const stop = ({ target }) => target.name === "stop" && view.busy && python.stop();
    view.root.addEventListener("click", stop, { capture: true });
  }

  for (const root of roots) {
    const call = [root.id, ...JSON.parse(root.dataset.open)];
    const ours = (name) => name.startsWith(`${root.id}.`);
    // Until Python has heard it, the address's view comes before anything that the reader does.
    const isLinked = [...new URLSearchParams(location.search).keys()].some(ours);
    let unheard = isLinked ? [{ type: "follow", link: location.search }] : [];
    const view = new View(root, async (events, progress) => {
      const tell = (all) => python.call("lib.frontend.app:respond", [...call, all], { progress });
      const reply = await tell([...unheard, ...events]).catch((error) => {
        if (!(files && error instanceof Python.Stopped)) throw error;
        return tell(files.recovery(error.cause === "crash"));
      });
      unheard = [];
      return reply;
    });
    const files = Files.of(view);
    if (files) watchJobs(view);
    if (isLinked) view.send({ type: "open" });

    // The address follows the reader, so a reload loses nothing. Browsers limit how often it may.
    let resting;
    root.addEventListener("reply", ({ detail: { address } }) => {
      if (address === undefined) return;
      clearTimeout(resting);
      resting = setTimeout(() => {
        const others = [...new URLSearchParams(location.search)].filter(([name]) => !ours(name));
        const query = [String(new URLSearchParams(others)), address].filter(Boolean).join("&");
        history.replaceState(null, "", `${query ? "?" + query : location.pathname}#${root.id}`);
      }, 300);
    });
  }
}
