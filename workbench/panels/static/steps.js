function render({ model, el }) {
  const go = (name) => {
    model.set("value", name);
    model.save_changes();
  };
  const step = ({ name, title, done }, at) =>
    html(
      "button",
      { type: "button", "data-step": name, class: done && "wb-done", "aria-current": name === model.get("value") ? "step" : null, click: () => go(name) },
      html("b", { "aria-hidden": true }, done ? "✓" : `${at + 1}`),
      html("span", {}, html("strong", {}, title), html("small", {}, done)),
    );
  const paint = () => {
    const focused = el.contains(document.activeElement) && document.activeElement.dataset.step;
    el.replaceChildren(html("nav", { "aria-label": "Steps" }, model.get("steps").map(step)));
    if (focused) el.querySelector(`[data-step="${focused}"]`).focus({ preventScroll: true });
  };
  el.classList.add("wb-steps");
  model.on("change:steps", paint);
  model.on("change:value", paint);
  // Next and Back are at the foot of a step, and the new step is read from its top.
  model.on("msg:custom", () => el.querySelector("[aria-current]").focus());
  paint();
}
