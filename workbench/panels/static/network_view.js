// The network view's behaviour: mouse, touch and keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS =
  "Arrow keys go from node to node, and Enter chooses one. Shift with an arrow moves it. Plus and minus zoom.";
const MOST_LEGIBLE = 30; // nodes; with more, a list helps to find one
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class View {
  constructor(model, el) {
    Object.assign(this, { model, el, zoom: 1, centre: [0.5, 0.5], pending: null, current: 0, paints: 0 });
    this.layers = Object.fromEntries(["under", "hover", "edges", "nodes", "over"].map((name) => [name, svg("g")]));
    this.svg = svg(
      "svg",
      {
        class: "wb-canvas",
        role: "application",
        "aria-description": KEYS,
        pointerdown: (event) => this.press(event),
        pointermove: (event) => (this.grip ? this.drag(event) : this.hover(event)),
        pointerup: (event) => this.release(event),
        pointercancel: () => (this.grip = null),
        pointerleave: () => this.describe(null),
        wheel: (event) => this.wheel(event),
        keydown: (event) => this.key(event),
      },
      this.layers.nodes,
      this.layers.over,
    );
    // The edges have a sheet to themselves, so that hovering and choosing need not redraw thousands of them.
    const sheet = (...layers) => svg("svg", { class: "wb-sheet", "aria-hidden": true }, layers);
    this.sheets = [sheet(this.layers.under, this.layers.hover), sheet(this.layers.edges), this.svg];
    const focus = {
      focusin: (event) => event.target.matches(".wb-node:focus-visible") && this.describeNode(this.nodeOf(event)),
      focusout: () => this.describe(null),
    };
    const button = (text, name, click) => html("button", { type: "button", title: name, "aria-label": name, click }, text);
    this.putBack = button("Reset layout", "Reset layout", () => this.save("positions", []));
    this.fit = button("Fit", "Fit the whole network", () => this.zoomBy(0));
    const zoom = [button("+", "Zoom in", () => this.zoomBy(1.5)), button("−", "Zoom out", () => this.zoomBy(1 / 1.5))];
    this.finder = html("select", { "aria-label": "Find a node", change: () => this.find(this.finder.selectedIndex - 1) });
    this.signatures = new Map();
    this.title = html("strong");
    this.remark = html("p", { class: "wb-remark", role: "status" });
    this.tip = html("div", { class: "wb-tip", hidden: "", "aria-hidden": true });
    this.spoken = html("div", { class: "wb-spoken", "aria-live": "polite" });
    this.legend = html("div", { class: "wb-legend" });
    el.classList.add("wb-network");
    el.append(
      html(
        "div",
        { class: "wb-parts" },
        html("div", { class: "wb-tools" }, this.title, this.putBack, this.fit, this.finder, zoom),
        html("div", { class: "wb-stage", ...focus }, this.sheets, this.remark, this.tip),
        this.legend,
      ),
      this.spoken,
    );
  }

  save(name, value) {
    this.model.set(name, value);
    this.model.save_changes();
  }

  // Drawing

  paint() {
    const packed = this.model.get("_scene");
    this.el.classList.toggle("wb-empty", !packed.names);
    if (!packed.names) return void (this.scene = null);
    const scene = unpack(packed);
    if (scene.matrix !== this.scene?.matrix || `${scene.names}` !== `${this.scene.names}`) {
      Object.assign(this, { zoom: 1, centre: [0.5, 0.5], pending: null, current: 0, grip: null });
    }
    const focused = this.svg.contains(document.activeElement);
    this.scene = scene;
    this.drawing = scene.matrix ? new Matrix(scene) : new Graph(scene, this.model.get("positions"));
    this.layers.edges.replaceChildren(...this.drawing.edges());
    const { names, labels, communities, community, lettering, rings, matrix, key } = scene;
    const looks = [names, labels, communities, community, lettering, rings, matrix];
    this.renew(this.layers.nodes, [looks, this.drawing.points], () => (this.nodes = drawNodes(this.drawing)));
    this.renew(this.legend, [looks, key], () => drawLegend(scene, this.model.get("second")));
    this.renew(this.finder, [names], () => ["Find a node…", ...names].map((name) => html("option", {}, name)));
    this.finder.hidden = names.length <= MOST_LEGIBLE;
    this.nodes.forEach((node, at) => node.classList.toggle("wb-faded", scene.faded[at]));
    this.renew(this.title, [scene.title], () => [scene.title]);
    this.putBack.hidden = scene.matrix || !scene.movable || !this.model.get("positions").length;
    const counts = `${scene.names.length} nodes and ${scene.edges.first.length} drawn edges`;
    this.svg.setAttribute("aria-label", `${scene.title || (scene.matrix ? "Matrix" : "Network")}: ${counts}`);
    this.describe(null);
    this.frame();
    this.paintChoices();
    this.makeCurrent(this.current, focused);
    Object.assign(this.el.dataset, { edges: scene.edges.first.length, paints: ++this.paints });
  }

  // Lettering is slow to lay out, so a part is kept while what it is drawn from stays the same.
  renew(part, sources, draw) {
    const signature = JSON.stringify(sources);
    if (this.signatures.get(part) !== signature) part.replaceChildren(...draw());
    this.signatures.set(part, signature);
  }

  paintChoices() {
    if (!this.scene) return;
    const { drawing, scene } = this;
    const found = (entries) =>
      entries
        .map(([a, b, ...rest]) => [scene.names.indexOf(a), scene.names.indexOf(b), ...rest])
        .filter(([a, b]) => a >= 0 && b >= 0);
    const [selected, marks] = [found(this.model.get("selected_edges")), found(this.model.get("marks"))];
    this.emphasised = [...selected, ...marks];
    this.layers.under.replaceChildren(...selected.map(([a, b]) => drawing.emphasis(a, b, { class: "wb-selected" })));
    this.layers.over.replaceChildren(...drawBadges(drawing, marks));
    const chosen = this.pending ?? scene.names.indexOf(this.model.get("selected_node"));
    this.nodes.forEach((node, at) => update(node, "aria-pressed", `${at === chosen}`));
    const remark = this.pending === null ? scene.remark : `Choose a second node for an edge with ${scene.names[this.pending]}.`;
    this.renew(this.remark, [remark], () => [remark]);
  }

  frame() {
    const [left, top, side] = this.drawing.frame;
    const half = 0.5 / this.zoom;
    this.centre = this.centre.map((share) => clamp(share, half, 1 - half));
    const box = [left + (this.centre[0] - half) * side, top + (this.centre[1] - half) * side, side / this.zoom, side / this.zoom];
    for (const sheet of this.sheets) update(sheet, "viewBox", box.join(" "));
    this.fit.hidden = this.zoom === 1;
  }

  zoomBy(factor, point) {
    const [left, top, side] = this.drawing.frame;
    const zoom = clamp(this.zoom * factor, 1, 12);
    const anchor = point ? [(point[0] - left) / side, (point[1] - top) / side] : this.centre;
    this.centre = this.centre.map((share, axis) => anchor[axis] + ((share - anchor[axis]) * this.zoom) / zoom);
    this.zoom = zoom;
    this.frame();
  }

  centreOn(node) {
    const [left, top, side] = this.drawing.frame;
    this.centre = [(this.drawing.points[node][0] - left) / side, (this.drawing.points[node][1] - top) / side];
    this.frame();
  }

  find(node) {
    if (node < 0) return this.zoomBy(0);
    this.zoom = Math.max(this.zoom, Math.sqrt(this.nodes.length / 20));
    this.centreOn(node);
    this.makeCurrent(node, false);
    this.describeNode(node);
  }

  // Telling

  describe(words, point, pair) {
    this.layers.hover.replaceChildren(...(pair ? [this.drawing.emphasis(...pair, { class: "wb-hovered" })] : []));
    this.svg.classList.toggle("wb-pointing", Boolean(pair) && this.model.get("pick") !== "node");
    this.tip.hidden = !words;
    if (!words) return;
    this.tip.replaceChildren(...words.map((line, at) => html(at ? "div" : "strong", {}, line)));
    const stage = this.svg.parentNode.getBoundingClientRect();
    const { x, y } = new DOMPoint(...point).matrixTransform(this.svg.getScreenCTM());
    const [left, top, { offsetWidth: width, offsetHeight: height }] = [x - stage.x, y - stage.y, this.tip];
    this.tip.style.left = `${clamp(left - width / 2, 0, Math.max(stage.width - width, 0))}px`;
    this.tip.style.top = `${top + height + 26 < stage.height ? top + 26 : top - height - 26}px`;
  }

  describeNode(node) {
    const pair = this.pending !== null && this.pending !== node ? [this.pending, node] : null;
    this.describe(pair ? pairWords(this.scene, ...pair) : nodeWords(this.scene, node), this.drawing.points[node], pair);
  }

  // Choosing

  chooseNode(node) {
    const name = this.scene.names[node];
    if (this.model.get("pick") === "node") return this.save("selected_node", name);
    const first = this.pending;
    this.pending = first === null ? node : null;
    if (first !== null && first !== node) this.choosePair(first, node);
    this.paintChoices();
  }

  choosePair(a, b) {
    if (this.model.get("pick") === "node") return;
    const { index, names } = this.scene;
    const edge = [a, b].sort((one, other) => index[one] - index[other]).map((node) => names[node]);
    const before = this.model.get("selected_edges");
    const others = before.filter((each) => !each.every((name) => edge.includes(name)));
    const adding = others.length === before.length;
    this.pending = null;
    this.save("selected_edges", adding ? [...others, edge] : others);
    this.spoken.textContent = `${adding ? "Selected" : "Unselected"} ${spoken(pairWords(this.scene, a, b))}`;
  }

  moveNode(node, point) {
    const { drawing } = this;
    drawing.points[node] = point.map((value) => clamp(value, -drawing.limit, drawing.limit));
    this.nodes[node].setAttribute("transform", `translate(${drawing.points[node]})`);
    this.signatures.delete(this.layers.nodes);
    this.layers.edges.replaceChildren(...drawing.edges());
    this.paintChoices();
  }

  savePlace(node) {
    const [x, y] = this.drawing.points[node].map((value) => Math.round((value / UNIT) * 1000) / 1000);
    this.save("positions", [...new Map(this.model.get("positions")).set(this.scene.names[node], [x, -y])]);
  }

  get movable() {
    return this.scene.movable && !this.scene.matrix;
  }

  // Mouse and touch

  nodeOf(event) {
    const node = this.nodes.indexOf(event.target.closest(".wb-node"));
    return node < 0 ? null : node;
  }

  pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  pairOf(event) {
    return this.drawing.pairAt(this.pointOf(event), 8 / this.svg.getScreenCTM().a, this.emphasised);
  }

  hover(event) {
    const node = this.nodeOf(event);
    if (node !== null) return this.describeNode(node);
    const pair = this.pairOf(event);
    this.describe(pair && pairWords(this.scene, ...pair), this.pointOf(event), pair);
  }

  press(event) {
    if (event.button) return;
    this.grip = { node: this.nodeOf(event), point: this.pointOf(event), screen: [event.clientX, event.clientY] };
    this.svg.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const { grip } = this;
    grip.moved ||= distance(grip.screen, [event.clientX, event.clientY]) > 4;
    if (!grip.moved) return;
    this.describe(null);
    const point = this.pointOf(event);
    if (grip.node !== null && this.movable) return this.moveNode(grip.node, point);
    this.centre = this.centre.map((share, axis) => share + (grip.point[axis] - point[axis]) / this.drawing.frame[2]);
    this.frame();
  }

  release(event) {
    const { grip } = this;
    this.grip = null;
    if (!grip) return;
    if (grip.node !== null) this.makeCurrent(grip.node, false);
    if (grip.moved) return void (grip.node !== null && this.movable && this.savePlace(grip.node));
    if (grip.node !== null) return this.chooseNode(grip.node);
    const pair = this.pairOf(event);
    this.pending = null;
    if (pair) this.choosePair(...pair);
    this.paintChoices();
  }

  // A bare wheel goes on scrolling the page. A pinch arrives as a wheel with Ctrl.
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), this.pointOf(event));
  }

  // Keyboard

  makeCurrent(node, focus) {
    this.current = node;
    this.nodes.forEach((element, at) => update(element, "tabindex", at === node ? "0" : "-1"));
    if (focus) this.nodes[node].focus({ preventScroll: true });
  }

  // In the nodes' own order, which reaches every one and means the same to someone who cannot see them.
  step(by) {
    const node = (this.current + by + this.nodes.length) % this.nodes.length;
    this.centreOn(node);
    this.makeCurrent(node, true);
    if (this.pending !== null && this.pending !== node) {
      this.spoken.textContent = spoken(pairWords(this.scene, this.pending, node));
    }
  }

  key(event) {
    const [arrow, node] = [ARROWS[event.key], this.current];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && event.shiftKey && this.movable) {
      this.moveNode(node, this.drawing.points[node].map((value, axis) => value + 12 * arrow[axis]));
      this.savePlace(node);
    } else if (arrow) this.step(arrow[0] + arrow[1]);
    else if (event.key === "Enter" || event.key === " ") this.chooseNode(node);
    else if (event.key === "+" || event.key === "=") this.zoomBy(1.5, this.drawing.points[node]);
    else if (event.key === "-") this.zoomBy(1 / 1.5);
    else if (event.key === "Escape") {
      this.pending = null;
      this.describe(null);
      this.paintChoices();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

function render({ model, el }) {
  const view = new View(model, el);
  for (const name of ["_scene", "positions"]) model.on(`change:${name}`, () => view.paint());
  for (const name of ["selected_edges", "selected_node", "marks"]) model.on(`change:${name}`, () => view.paintChoices());
  view.paint();
}
