// The kernel writes the table, with users' text escaped. This passes clicks back, and keeps the focus in place.

export default {
  render({ model, el }) {
    el.classList.add("wb-table");
    el.addEventListener("click", (event) => {
      const [action, number] = event.target.closest("[data-act]")?.dataset.act.split(" ") ?? [];
      if (action) model.send([action, Number(number)]);
    });
    const paint = () => {
      const focused = el.contains(document.activeElement) && document.activeElement.dataset.act;
      el.innerHTML = model.get("markup");
      if (focused) el.querySelector(`button[data-act="${focused}"]`)?.focus({ preventScroll: true });
    };
    model.on("change:markup", paint);
    paint();
  },
};
