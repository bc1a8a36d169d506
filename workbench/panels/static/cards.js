// The cards of the rival hypotheses. The kernel does every change; this draws, and passes on what is asked for.

const RELATIONS = { ">": "> greater than", "=": "= equal to", "<": "< less than" };
const EXPECTATIONS = {
  "": "Set…",
  positive: "Positive",
  negative: "Negative",
  zero: "Zero",
  above: "Above a bound",
  below: "Below a bound",
  between: "Between bounds",
  negated: "With its sign turned",
};

class Cards {
  constructor(model, el) {
    Object.assign(this, { model, el, dragged: null });
    el.classList.add("wb-cards");
    // JupyterLab keeps Enter from a field, which then reports no change.
    el.addEventListener("keydown", (event) => event.target.matches("input") && event.stopPropagation());
  }

  ask(...request) {
    this.model.send(request);
  }

  button(text, name, request, disabled = false) {
    const attributes = { type: "button", title: name, "aria-label": name, disabled: disabled ? "" : null };
    return html("button", { ...attributes, click: () => this.ask(...request) }, text);
  }

  select(choices, value, name, request) {
    const option = ([key, words]) => html("option", { value: key, selected: key === value ? "" : null }, words);
    const change = (event) => this.ask(...request, event.target.value);
    return html("select", { "aria-label": name, change }, Object.entries(choices).map(option));
  }

  // Slot 2t + 1 is tier t, and slot 2t the gap before it.
  target(kind, chain, slot, ...children) {
    const hover = (on) => (event) => {
      if (!this.dragged) return;
      event.preventDefault();
      event.stopPropagation();
      event.currentTarget.classList.toggle("wb-over", on);
    };
    const drop = (event) => {
      hover(false)(event);
      if (this.dragged) this.ask("drop", this.dragged, chain, slot);
    };
    return html("div", { class: kind, dragenter: hover(true), dragover: hover(true), dragleave: hover(false), drop }, ...children);
  }

  term({ text, seen, wording, constant }, place, { up, down }) {
    if (text === undefined) {
      const change = (event) => this.ask("bound", place, event.target.value === "" ? null : event.target.valueAsNumber);
      const name = `Bound in part ${place[0] + 1}, tier ${place[1] + 1}`;
      const input = html("input", { type: "number", step: 0.05, min: -1, max: 1, value: constant, "aria-label": name, change });
      return html("div", { class: "wb-bound" }, input, this.button("×", `Remove the ${name.toLowerCase()}`, ["remove", place]));
    }
    const dragstart = (event) => {
      this.dragged = place;
      event.dataTransfer.setData("text/plain", text);
    };
    return html(
      "div",
      { class: "wb-term", draggable: true, dragstart, dragend: () => (this.dragged = null) },
      html("span", { title: wording }, text),
      seen && html("small", { title: "The partial correlation in the exploration" }, seen),
      this.button("↑", `Move ${text} up`, ["drop", place, place[0], up], up === null),
      this.button("↓", `Move ${text} down`, ["drop", place, place[0], down], down === null),
      this.select(EXPECTATIONS, "", `Set ${text}`, ["expect", place]),
      this.button("×", `Remove ${text}`, ["remove", place]),
    );
  }

  chain({ tiers, operators }, c) {
    const terms = tiers.map((tier, t) => tier.terms.map((term, i) => this.term(term, [c, t, i], tier)));
    const rows = tiers.flatMap((tier, t) => {
      const name = `Relation ${t + 1} in part ${c + 1}`;
      const relation = operators[t] && this.select(RELATIONS, operators[t], name, ["relate", c, t]);
      // A bound stands beside the relation that leads to it.
      const gap = this.target("wb-gap", c, 2 * t + 2, relation, tiers[t + 1]?.bound && terms[t + 1]);
      return [tier.bound ? t === 0 && html("div", {}, terms[t]) : this.target("wb-tier", c, 2 * t + 1, terms[t]), gap];
    });
    return html("div", { class: "wb-chain" }, c > 0 && html("em", {}, "and"), this.target("wb-gap", c, 0), rows);
  }

  card({ name, words }, at, { current, chains }) {
    const said = [html("p", { class: "wb-sentence" }, words), html("p", { class: "wb-remarks", hidden: words ? null : "" })];
    if (at !== current) {
      const click = (event) => event.target.closest("button") || this.ask("select", at);
      const head = html("header", {}, html("strong", {}, name), this.button("Edit", `Edit ${name}`, ["select", at]));
      return html("section", { class: "wb-card", click }, head, said);
    }
    const change = (event) => this.ask("rename", event.target.value);
    const head = html(
      "header",
      {},
      html("input", { type: "text", value: name, "aria-label": "Name of the hypothesis", change }),
      this.button("Delete", `Delete ${name}`, ["delete"]),
      this.button("Copy", `Copy ${name} as a rival`, ["copy"], !chains.length),
    );
    const empty = html("p", { class: "wb-invitation" }, "Click an edge in the network, or two nodes in turn.");
    const body = chains.length ? chains.map((chain, c) => this.chain(chain, c)) : empty;
    return html("section", { class: "wb-card wb-current", "aria-current": true, tabindex: -1 }, head, body, said);
  }

  paint() {
    const shown = this.model.get("shown");
    const focused = this.el.contains(document.activeElement) && document.activeElement.ariaLabel;
    this.el.classList.toggle("wb-stale", Boolean(shown.stale));
    this.el.replaceChildren(...(shown.rivals ?? []).map((rival, at) => this.card(rival, at, shown)));
    this.paintRemarks();
    if (!focused) return;
    const controls = [...this.el.querySelectorAll(".wb-current [aria-label]:enabled")];
    const same = controls.find((control) => control.ariaLabel === focused);
    (same ?? this.el.querySelector(".wb-current")).focus({ preventScroll: true });
  }

  paintRemarks() {
    const remarks = this.model.get("remarks");
    this.el.querySelectorAll(".wb-remarks").forEach((line, at) => (line.textContent = remarks[at] ?? ""));
  }
}

function render({ model, el }) {
  const cards = new Cards(model, el);
  model.on("change:shown", () => cards.paint());
  model.on("msg:custom", () => cards.paint()); // after a refusal
  model.on("change:remarks", () => cards.paintRemarks());
  cards.paint();
}
