// Sends a file a chunk at a time. The kernel answers each, and says whether it wants more.

const CHUNK = 4 * 2 ** 20;

function render({ model, el }) {
  let sending = null;
  const input = html("input", { type: "file", hidden: "", change: () => begin(input.files[0]) });
  const hint = html("span", { role: "status" }, model.get("hint"));
  const bar = html("progress", { hidden: "", "aria-label": "Upload" });

  function rest(words) {
    sending = null;
    bar.hidden = true;
    hint.textContent = words;
  }

  function begin(file) {
    if (!file) return;
    sending = { file, ticket: `${Math.random()}`, start: 0 };
    input.value = ""; // so that the same file can be chosen again
    hint.textContent = `Sending ${file.name}`;
    sendChunk();
  }

  async function sendChunk() {
    const { file, ticket, start } = sending;
    Object.assign(bar, { hidden: false, value: start / (file.size || 1) });
    const chunk = await file.slice(start, start + CHUNK).arrayBuffer().catch(() => null);
    if (sending?.ticket !== ticket) return;
    if (!chunk) return rest(`The browser could not read ${file.name}. Choose it again.`);
    sending.start += CHUNK;
    model.send({ ticket, start, name: file.name, size: file.size }, undefined, [chunk]);
  }

  model.on("msg:custom", ({ ticket, more }) => {
    if (ticket === sending?.ticket) more ? sendChunk() : rest(model.get("hint"));
  });
  for (const name of ["dragenter", "dragover", "dragleave", "drop"]) {
    el.addEventListener(name, (event) => {
      event.preventDefault();
      event.stopPropagation();
      el.classList.toggle("wb-over", name === "dragover");
      if (name === "drop") begin(event.dataTransfer.files[0]);
    });
  }
  el.classList.add("wb-upload");
  el.append(html("button", { type: "button", class: "jupyter-button", click: () => input.click() }, model.get("label")), input, bar, hint);
}
