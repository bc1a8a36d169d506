// ipywidgets leaves sliders unnamed and does not say which toggle is pressed, so a screen reader is told here.
function nameControls(panel) {
  const set = (element, name, value) => element.getAttribute(name) !== value && element.setAttribute(name, value);
  for (const handle of panel.querySelectorAll(".noUi-handle")) {
    const slider = handle.closest(".widget-slider");
    set(handle, "aria-label", slider.querySelector(".widget-label").textContent);
    set(handle, "aria-valuetext", slider.querySelector(".widget-readout").textContent);
    set(handle, "data-lm-suppress-shortcuts", "true");
  }
  for (const toggle of panel.querySelectorAll(".widget-toggle-button")) {
    set(toggle, "aria-pressed", `${toggle.classList.contains("mod-active")}`);
  }
  // Or JupyterLab would take Enter, Space and letters as commands to the notebook.
  for (const control of panel.querySelectorAll("button, summary, select, input")) {
    set(control, "data-lm-suppress-shortcuts", "true");
  }
}

export default {
  render({ model, el }) {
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
  },
};
