// The kernel writes the table, with users' text escaped. This passes clicks back, and keeps the focus in place.

function render({ model, el }) {
  el.classList.add("wb-table");
  el.addEventListener("click", (event) => {
    const [action, number] = event.target.closest("[data-act]")?.dataset.act.split(" ") ?? [];
    if (action) model.send([action, Number(number)]);
  });
  const mark = () => {
    for (const button of el.querySelectorAll("tbody button")) {
      const chosen = button.dataset.act === `row ${model.get("_chosen_row")}`;
      button.ariaPressed = chosen;
      button.closest("tr").classList.toggle("wb-chosen", chosen);
    }
  };
  const paint = () => {
    const focused = el.contains(document.activeElement) && document.activeElement.dataset.act;
    el.innerHTML = model.get("markup");
    mark();
    if (focused) el.querySelector(`button[data-act="${focused}"]`)?.focus({ preventScroll: true });
  };
  model.on("change:markup", paint);
  model.on("change:_chosen_row", mark);
  paint();
}
