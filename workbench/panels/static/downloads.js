// A file arrives in chunks, and then its name. The ticket says which of the widget's views asked for it.

function render({ model, el }) {
  const arriving = new Map();
  const ask = (words) => {
    const ticket = `${Math.random()}`;
    arriving.set(ticket, []);
    model.send({ words, ticket });
  };
  model.on("msg:custom", ({ ticket, name }, buffers) => {
    const chunks = arriving.get(ticket);
    chunks?.push(...(buffers ?? []));
    if (!chunks || !name) return;
    arriving.delete(ticket);
    const href = URL.createObjectURL(new Blob(chunks));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  const paint = () => {
    const label = model.get("label");
    const button = (words) =>
      html("button", { type: "button", "aria-label": `${label} ${words}`.trim(), click: () => ask(words) }, words);
    el.replaceChildren(html("span", {}, label), ...model.get("buttons").map(button));
  };
  el.classList.add("wb-downloads");
  model.on("change:buttons", paint);
  paint();
}
