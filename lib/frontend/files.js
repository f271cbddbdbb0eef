// Carries a reader's file to an app, be it chosen, dropped or pasted, and saves what the app offers.
// The app hears "warm" when a file seems to be on its way, and then a "piece" for each part of it.
/* exported Files */

class Files {
  static PIECE = 3_000_000; // bytes. Jupyter closes its socket on a message of 10 MB

  static of(view) {
    return view.root.querySelector("input[type=file]") && new Files(view);
  }

  constructor(view) {
    Object.assign(this, { view, pieces: [], memo: null });
    const { root } = view;
    const on = (type, listener) => root.addEventListener(type, listener);
    const carriesFile = ({ dataTransfer }) => dataTransfer.types.includes("Files");
    const warm = () => (this.warmed ??= view.send({ type: "warm" }));

    on("click", ({ target }) => target.matches("[type=file], textarea") && warm());
    on("change", ({ target }) => {
      if (target.type !== "file") return;
      this.send([...target.files]);
      target.value = ""; // so that the same file can be chosen again, once it is corrected
    });
    for (const type of ["dragenter", "dragover", "dragleave", "drop"]) {
      on(type, (event) => {
        if (!carriesFile(event)) return;
        event.preventDefault();
        event.stopPropagation(); // JupyterLab has its own use for drops
        root.classList.toggle("dropping", ["dragenter", "dragover"].includes(type));
        if (type === "drop") this.send([...event.dataTransfer.files]);
        else warm();
      });
    }
    on("paste", (event) => {
      if (event.target.matches("input[type=text]")) return;
      event.preventDefault();
      event.stopPropagation();
      const text = event.clipboardData.getData("text/plain"); // a picture of the cells may come too
      if (text.trim().includes("\n")) this.sendText(text);
      else if (event.clipboardData.files.length) this.send([...event.clipboardData.files]);
      else view.say("Copy at least two rows of cells, and paste again.");
    });
    // A phone's keyboard may put its clipboard in as if it were typed.
    on("input", ({ target }) => {
      if (!target.matches("textarea")) return;
      if (target.value.trim().includes("\n")) this.sendText(target.value);
      target.value = "";
    });
    on("reply", ({ detail: { download, memo, received } }) => {
      if (received) root.classList.remove("loading");
      this.memo = memo ?? this.memo;
      if (download) Files.save(download);
    });
  }

  sendText(text) {
    this.send([new File(["\ufeff", text], "pasted.tsv")]); // the mark says that it is UTF-8
  }

  async send(files) {
    if (!files.length) return;
    const [file] = files;
    const { root } = this.view;
    const limit = Number(root.querySelector("input[type=file]").dataset.limit);
    const pieces = (this.pieces = []);
    this.memo = null;
    const piece = { type: "piece", name: file.name, size: file.size, files: files.length };
    root.classList.add("loading"); // what is shown belongs to the file before
    try {
      // Of a file past the limit, its size is all that Python needs in order to refuse it.
      const end = file.size > limit ? 0 : file.size;
      for (let start = 0; start < end || !start; start += Files.PIECE) {
        const content = await Files.base64(file.slice(start, Math.min(start + Files.PIECE, end)));
        if (pieces !== this.pieces) return; // a later file has taken over
        pieces.push({ ...piece, start, content });
        await this.view.send(pieces.at(-1));
      }
    } catch {
      this.view.send({ ...piece, start: 0, content: null });
    }
  }

  // The events that bring a fresh Python to where the last one was.
  recovery(crashed) {
    return [...this.pieces, { type: "resume", memo: this.memo, crashed }];
  }

  static base64(blob) {
    return new Promise((resolve, reject) => {
      const reader = Object.assign(new FileReader(), { onerror: reject });
      reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
      reader.readAsDataURL(blob);
    });
  }

  static save({ name, content }) {
    const text = atob(content);
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
