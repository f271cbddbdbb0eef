// An app's home in a notebook. widget.py puts view.js and files.js before this file.
/* global Files, View */

export default {
  render({ model, el }) {
    el.innerHTML = model.get("markup");
    const id = Math.random(); // a widget may be shown twice, and every view hears every reply
    let waiting;
    const view = new View(el.firstElementChild, (events) => {
      model.send({ id, events });
      return new Promise((resolve, reject) => (waiting = { resolve, reject }));
    });
    model.on("msg:custom", ({ id: asker, reply, error }) => {
      if (asker !== id) view.paint({ parts: reply?.parts ?? {} });
      else if (error) waiting.reject(new Error(error));
      else waiting.resolve(reply);
    });
    Files.of(view);
    view.send({ type: "open" });
  },
};
