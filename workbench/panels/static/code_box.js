// ipywidgets leaves sliders unnamed and does not say which toggle is pressed, so a screen reader is told here.
function nameControls(panel) {
  for (const handle of panel.querySelectorAll(".noUi-handle")) {
    const slider = handle.closest(".widget-slider");
    const readout = slider.querySelector(".widget-readout");
    update(handle, "aria-label", slider.querySelector(".widget-label").textContent);
    update(handle, "aria-valuetext", readout.textContent);
    update(readout, "tabindex", "-1"); // it has no name, and the handle says the same
  }
  for (const toggle of panel.querySelectorAll(".widget-toggle-button")) {
    update(toggle, "aria-pressed", `${toggle.classList.contains("mod-active")}`);
  }
  // For `tabbable`, ipywidgets marks the outside of a piece of HTML, but `focus()` goes to its inside.
  for (const content of panel.querySelectorAll(".widget-html[tabindex] > .widget-html-content")) {
    update(content, "tabindex", "-1");
  }
}

function render({ model, el }) {
  const code = html("pre", { tabindex: 0, "aria-label": "Python code" });
  const copy = html("button", { type: "button", hidden: navigator.clipboard ? null : "" }, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(model.get("code")).then(() => (copy.textContent = "Copied"));
  const paint = () => {
    code.textContent = model.get("code") || "# Nothing has been run yet.";
    copy.textContent = "Copy";
  };
  el.classList.add("wb-code");
  el.append(html("details", {}, html("summary", {}, "Show code"), html("div", {}, code, copy)));
  model.on("change:code", paint);
  paint();

  // The box has a size, and so a panel, only once it is on the page.
  const changes = new MutationObserver(() => el.isConnected && nameControls(el.closest(".wb-panel")));
  const arrival = new ResizeObserver(() => {
    const panel = el.closest(".wb-panel");
    if (!panel) return;
    arrival.disconnect();
    changes.observe(panel, { subtree: true, childList: true, attributeFilter: ["class", "aria-valuetext"] });
    nameControls(panel);
  });
  arrival.observe(el);
  return () => [changes, arrival].forEach((observer) => observer.disconnect());
}
