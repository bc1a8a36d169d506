// Draws a scene, as workbench/plots/scene.py composed it, in SVG.

const UNIT = 300; // SVG units to one of the layout's: browsers draw very small font sizes badly
const MOST_BOLD = 40; // more dotted lines are one pixel wide, which is far quicker to draw
const MOST_DASHED = 2000; // more dotted lines merge into a haze, which thin solid ones give much faster
const MATRIX_SIDE = 2 * UNIT;

function unpack(scene) {
  const floats = ({ buffer, byteOffset, byteLength }) =>
    new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
  const all = (arrays) => Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [name, floats(bytes)]));
  const communities = scene.communities.map((each) => ({ ...each, outline: scene.outlines[each.corners] }));
  return { ...scene, communities, edges: all(scene.edges), pairs: all(scene.pairs) };
}

const dashArray = (stroke) => stroke.dashes.map((length) => length * UNIT).join(" ") || null;
const shape = ({ outline }, radius) =>
  svg("polygon", { points: outline.map(([x, y]) => `${x * radius},${-y * radius}`).join(" ") });

function signPath(sign, x, y, cell) {
  const arm = 0.22 * cell;
  if (sign === "dash") return `M${x - arm} ${y}h${2 * arm}`;
  if (sign === "dot") return `M${x - 0.05 * cell} ${y}h${0.1 * cell}`;
  return `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
}

// Edges that look alike share one path, so that nine thousand of them make a few dozen elements.
function grouped({ edges }, piece) {
  const groups = new Map();
  edges.stroke.forEach((stroke, at) => {
    const [width, opacity] = [Math.round(edges.width[at] * UNIT * 5) / 5, Math.ceil(edges.opacity[at] * 25) / 25];
    const key = `${stroke} ${width} ${opacity}`;
    if (!groups.has(key)) groups.set(key, { stroke, width, opacity, count: 0, d: "" });
    groups.get(key).count += 1;
    groups.get(key).d += piece(edges.first[at], edges.second[at], stroke);
  });
  return [...groups.values()];
}

class Graph {
  constructor(scene, positions) {
    this.scene = scene;
    this.radius = scene.lettering.radius * UNIT;
    const moved = new Map(scene.movable ? positions : []);
    this.points = scene.names.map((name, at) => moved.get(name) ?? scene.xy[at]).map(([x, y]) => [x * UNIT, -y * UNIT]);
    this.limit = Math.max(UNIT, ...this.points.flat().map(Math.abs));
    const reach = this.limit + scene.margin * UNIT;
    this.frame = [-reach, -reach, 2 * reach];
  }

  line(a, b) {
    return `M${this.points[a].map((value) => value.toFixed(1))}L${this.points[b].map((value) => value.toFixed(1))}`;
  }

  along(a, b, share) {
    return [0, 1].map((axis) => (1 - share) * this.points[a][axis] + share * this.points[b][axis]);
  }

  edges() {
    const { scene } = this;
    const lines = grouped(scene, (a, b) => this.line(a, b)).map(({ stroke, width, opacity, count, d }) => {
      const look = { d, class: "wb-edge", style: { "--colour": scene.strokes[stroke].colour }, "stroke-opacity": opacity };
      const dashes = { "stroke-dasharray": dashArray(scene.strokes[stroke]) };
      if (scene.strokes[stroke].name !== "absent" || count <= MOST_BOLD) return svg("path", { ...look, ...dashes, "stroke-width": width });
      if (count > MOST_DASHED) return svg("path", { ...look, "stroke-width": width / 3 });
      return svg("path", { ...look, "stroke-dasharray": "2 3", "stroke-width": 1, "vector-effect": "non-scaling-stroke" });
    });
    const weights = scene.edge_texts.map((text, at) => {
      const [x, y] = this.along(scene.edges.first[at], scene.edges.second[at], 0.64);
      return svg("text", { x, y, class: "wb-outside wb-weight", "font-size": 0.8 * scene.lettering.size * UNIT }, text);
    });
    return [...lines, ...weights];
  }

  trim(node) {
    const { lettering, rings, ring, communities, community } = this.scene;
    const size = lettering.size * UNIT;
    const top = lettering.inside ? 0 : this.radius * (rings ? ring[1] + 0.1 : 1.15) + 0.55 * size;
    const look = lettering.inside ? { fill: communities[community[node]].ink } : { class: "wb-outside" };
    const lines = lettering.texts[node].split("\n");
    const texts = lines.map((line, at) => svg("text", { ...look, y: top + 1.15 * size * at, "font-size": size }, line));
    if (!rings) return texts;
    const band = { r: (this.radius * (ring[0] + ring[1])) / 2, "stroke-width": this.radius * (ring[1] - ring[0]) };
    const share = { pathLength: 1, "stroke-dasharray": `${rings[node]} 1`, transform: "rotate(-90)" };
    return [svg("circle", { ...band, class: "wb-track" }), svg("circle", { ...band, ...share, class: "wb-ring" }), ...texts];
  }

  // An edge picked out, whether the scene draws it or not.
  emphasis(a, b, look) {
    return svg("path", { d: this.line(a, b), "stroke-width": Math.min(21, 1.4 * this.radius), ...look });
  }

  badgePlace(a, b, taken) {
    const clear = (point) =>
      this.points.every((node) => distance(point, node) > this.radius + 11) && taken.every((badge) => distance(point, badge) > 26);
    const places = [0.5, 0.4, 0.6, 0.3, 0.7].map((share) => this.along(a, b, share));
    return places.find(clear) ?? places[0];
  }

  // The nearest of the drawn edges and the `others`, if one is within reach.
  pairAt([x, y], reach, others) {
    const { first, second, opacity } = this.scene.edges;
    let [nearest, least] = [null, reach];
    const measure = (a, b, handicap) => {
      const [[ax, ay], [bx, by]] = [this.points[a], this.points[b]];
      const share = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2);
      const gap = Math.hypot(ax + share * (bx - ax) - x, ay + share * (by - ay) - y) + handicap;
      if (share >= 0 && share <= 1 && gap <= least) [nearest, least] = [[a, b], gap];
    };
    first.forEach((a, at) => measure(a, second[at], 0.15 * reach * (1 - opacity[at])));
    others.forEach(([a, b]) => measure(a, b, 0));
    return nearest;
  }
}

class Matrix {
  constructor(scene) {
    this.scene = scene;
    this.cell = MATRIX_SIDE / scene.names.length;
    this.radius = 0.33 * this.cell;
    this.size = Math.min(0.7 * this.cell, 15);
    this.points = scene.names.map((_, at) => [(at + 0.5) * this.cell, (at + 0.5) * this.cell]);
    const margin = 10 + 0.68 * this.size * Math.max(...scene.lettering.texts.map((text) => text.length));
    this.frame = [-margin, -margin, MATRIX_SIDE + margin + 4];
  }

  squares(a, b) {
    const square = (x, y) => `M${x * this.cell} ${y * this.cell}h${this.cell}v${this.cell}h${-this.cell}z`;
    return square(a, b) + square(b, a);
  }

  edges() {
    const { scene, cell } = this;
    const cells = grouped(scene, (a, b) => this.squares(a, b))
      .filter(({ opacity }) => opacity)
      .map(({ stroke, opacity, d }) =>
        svg("path", { d, class: "wb-cell", style: { "--colour": scene.strokes[stroke].colour }, "fill-opacity": opacity }),
      );
    const signs = grouped(scene, (a, b, stroke) => {
      const [{ sign }, x, y] = [scene.strokes[stroke], (a + 0.5) * cell, (b + 0.5) * cell];
      return sign && signPath(sign, x, y, cell) + signPath(sign, y, x, cell);
    }).map(({ stroke, d }) => svg("path", { d, class: `wb-${scene.strokes[stroke].sign}`, "stroke-width": 0.1 * cell }));
    const borders = [...scene.community, -1].map((community, at) =>
      community === scene.community[at - 1] ? "" : `M0 ${at * cell}h${MATRIX_SIDE}M${at * cell} 0v${MATRIX_SIDE}`,
    );
    return [...cells, ...signs, svg("path", { d: borders.join(""), class: "wb-border" })];
  }

  trim(node) {
    const [offset, text] = [this.points[node][0] + 5, this.scene.lettering.texts[node]];
    const look = { class: "wb-outside", "font-size": this.size };
    return [
      svg("text", { ...look, x: -offset, style: { "text-anchor": "end" } }, text),
      svg("text", { ...look, x: offset, transform: "rotate(-90)", style: { "text-anchor": "start" } }, text),
    ];
  }

  emphasis(a, b, look) {
    return svg("path", { d: this.squares(a, b), "stroke-width": Math.min(4, 0.4 * this.cell), ...look });
  }

  badgePlace(a, b) {
    return [this.points[Math.max(a, b)][0], this.points[Math.min(a, b)][0]];
  }

  pairAt(point) {
    const pair = point.map((value) => Math.floor(value / this.cell));
    return pair[0] !== pair[1] && pair.every((at) => at in this.points) ? pair : null;
  }
}

const distance = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);

function drawNodes(drawing) {
  const { scene, points, radius } = drawing;
  return scene.names.map((name, node) => {
    const community = scene.communities[scene.community[node]];
    const attributes = {
      class: "wb-node",
      transform: `translate(${points[node]})`,
      style: { "--fill": community.fill },
      role: "button",
      "aria-label": spoken(nodeWords(scene, node)),
      "data-node": name,
    };
    const focus = svg("circle", { r: radius * (scene.rings ? scene.ring[1] : 1.1) + 3, class: "wb-focus" });
    return svg("g", attributes, focus, shape(community, radius), drawing.trim(node));
  });
}

function drawBadges(drawing, marks) {
  const taken = [];
  return marks.map(([a, b, text]) => {
    taken.push(drawing.badgePlace(a, b, taken));
    return drawBadge(drawing, taken.at(-1), text);
  });
}

function drawBadge(drawing, place, text) {
  const height = drawing.cell ? Math.min(Math.max(drawing.cell, 12), 22) : 22;
  const width = height * Math.max(1, 0.4 * text.length + 0.4);
  return svg(
    "g",
    { class: "wb-badge", transform: `translate(${place})` },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
    svg("text", { "font-size": 0.66 * height }, text),
  );
}

// The `second` of two views leaves the communities to the first.
function drawLegend(scene, second) {
  const entry = (width, words, ...picture) =>
    html("li", {}, svg("svg", { viewBox: `${-width / 2} -8 ${width} 16`, width, height: 16, "aria-hidden": true }, picture), words);
  const strokes = scene.key.map(([at, words, width, opacity]) => {
    const stroke = scene.strokes[at];
    const style = { "--colour": stroke.colour };
    if (!scene.matrix) {
      const look = { "stroke-width": 0.8 * width * UNIT, "stroke-opacity": opacity, "stroke-dasharray": dashArray(stroke) };
      return entry(28, words, svg("path", { d: "M-14 0h28", class: "wb-edge", style, ...look }));
    }
    const cell = svg("path", { d: "M-7 -7h14v14h-14z", class: "wb-cell", style, "fill-opacity": opacity });
    const sign = stroke.sign && svg("path", { d: signPath(stroke.sign, 0, 0, 16), class: `wb-${stroke.sign}`, "stroke-width": 1.6 });
    return entry(16, words, cell, sign);
  });
  const ring = scene.rings && !scene.matrix && entry(16, "R²", svg("circle", { r: 5.5, class: "wb-ring", "stroke-width": 3 }));
  const swatch = (at) => svg("g", { style: { "--fill": scene.communities[at].fill } }, shape(scene.communities[at], 6));
  const communities = [...new Set(scene.community)]
    .sort((a, b) => a - b)
    .filter((at) => scene.communities[at].name && !second)
    .map((at) => entry(16, scene.communities[at].name, swatch(at)));
  const numbers = scene.lettering.numbered && !(second && scene.movable)
    ? scene.names.map((name, node) => entry(16, `${scene.lettering.texts[node]} ${name}`, swatch(scene.community[node])))
    : [];
  return [
    html("ul", { "aria-label": "Edges" }, strokes, ring),
    html("ul", { "aria-label": "Communities" }, communities),
    html("ul", { "aria-label": "Numbered nodes", class: "wb-numbers" }, numbers),
  ].filter((list) => list.children.length);
}
