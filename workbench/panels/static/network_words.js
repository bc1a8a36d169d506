// What the network view says of a node or a pair, in its tooltip and to a screen reader.

const decimals = (value) => value.toFixed(2).replace("-", "−");

function bayesFactor(log) {
  const size = Math.abs(log);
  const times = size > Math.log(1e6) ? "over a million" : Number(Math.exp(size).toPrecision(2)).toLocaleString("en");
  return `Bayes factor ${times} ${log > 0 ? "for an edge" : "for zero"}`;
}

const pValue = (name, value) => (value < 0.001 ? `${name} < .001` : `${name} = ${value.toFixed(3).replace(/^0/, "")}`);

function pairNumbers(scene, a, b) {
  const at = (Math.max(a, b) * (Math.max(a, b) - 1)) / 2 + Math.min(a, b);
  return Object.fromEntries(Object.entries(scene.pairs).map(([name, values]) => [name, values[at]]));
}

const spoken = (lines) => lines.map((line) => line.replace(/\.?$/, ".")).join(" ");

// Each gives lines of text, of which the first is a heading.
function nodeWords(scene, node) {
  return [
    scene.names[node],
    scene.labels[node] !== scene.names[node] && scene.labels[node],
    scene.communities[scene.community[node]].name,
    scene.rings && `R² = ${decimals(scene.rings[node])}`,
  ].filter(Boolean);
}

function pairWords(scene, a, b) {
  const pair = pairNumbers(scene, a, b);
  const status = pair.stroke < 0 ? "not selected" : scene.strokes[pair.stroke].name;
  const interval = "lower" in pair ? `, 95% interval ${decimals(pair.lower)} to ${decimals(pair.upper)}` : "";
  const reweighed = pair.weight !== 0 && decimals(pair.weight) !== decimals(pair.partial);
  return [
    `${scene.names[a]} – ${scene.names[b]}: ${status}`,
    `Partial correlation ${decimals(pair.partial)}${interval}`,
    reweighed && `Drawn weight ${decimals(pair.weight)}`,
    "log_bf" in pair && bayesFactor(pair.log_bf),
    "p_value" in pair && pValue("p", pair.p_value),
    "p_adjusted" in pair && pValue("Corrected p", pair.p_adjusted),
    ...[a, b].map((node) => scene.labels[node] !== scene.names[node] && `${scene.names[node]}: ${scene.labels[node]}`),
  ].filter(Boolean);
}
