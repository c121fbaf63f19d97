// A report's plots, drawn by Chart.js. Python has chosen the points, the axes and the ticks.
// They are always drawn for a light page; style.css turns them round for a dark one.
import { element } from "./dom.js";

/** @typedef {{x: number, y: number, row: number | undefined, name: string}} Point */
/** @typedef {import("chart.js").Chart<any, Point[]>} Drawn */
/** @typedef {{element: any, datasetIndex: number, index: number, point: Point}} Spot A point as it was drawn. */
/** @typedef {{onRow?: (row: number) => void, labels?: Record<number, string>}} Rows What a click does, and their names. */

const [INK, GREY, HAIRLINE, RULE] = ["#1f2933", "#4d5864", "#e9edf2", "#a5b0bc"];
const PIXELS_PER_POINT = 4 / 3;
const [LETTER, LINE, REACH] = [6.8, 15, 12]; // in pixels: a letter's width, a line's height, and how near a pointer must be
/** @type {Record<string, import("chart.js").PointStyle>} */
const SYMBOLS = {
  circle: "circle",
  square: "rect",
  diamond: "rectRot",
  triangle: "triangle",
  x: "crossRot",
  plus: "cross",
};
/** @type {Record<string, number[]>} */
const DASHES = { solid: [], sysDash: [4, 2], sysDot: [2, 2], dashDot: [6, 3, 2, 3], lgDash: [11, 4] };
/** @type {Record<Series["label_side"], [number, number, number]>} Across, down, and the share of the text on the left. */
const SIDES = { t: [0, -12, 0.5], b: [0, 13, 0.5], l: [-8, 0, 1], r: [8, 0, 0] };

/** @type {Map<Element, [Plot, Rows]>} Those that are drawn only when they are scrolled to. */
const undrawn = new Map();
const watcher = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && draw(entry.target)),
  { rootMargin: "200px" },
);

addEventListener("beforeprint", () => [...undrawn.keys()].forEach(draw));

/** @type {(plot: Plot, rows: Rows) => HTMLElement} */
export function figure(plot, rows) {
  const canvas = element("canvas", { role: "img", ariaLabel: plot.alt_text, tabIndex: 0 });
  undrawn.set(canvas, [plot, rows]);
  watcher.observe(canvas);
  return element(
    "figure",
    {},
    element("figcaption", {}, plot.title),
    element("div", { className: "canvas" }, canvas),
    element("span", { className: "unseen", role: "status" }),
  );
}

export function forgetPlots() {
  watcher.disconnect();
  undrawn.clear();
  for (const chart of Object.values(Chart.instances)) chart.destroy();
}

/** @param {Element | null} canvas */
export function draw(canvas) {
  const [plot, { onRow = undefined, labels = {} } = {}] = (canvas && undrawn.get(canvas)) ?? [];
  if (!plot || !(canvas instanceof HTMLCanvasElement) || !canvas.parentElement) return;
  undrawn.delete(canvas);
  watcher.unobserve(canvas);
  const { clientWidth: width, clientHeight: height, style } = canvas.parentElement;
  if (plot.y.has_levels) {
    const lines = plot.y.ticks.map(([, text]) => wrapped(text, width * 0.4).length);
    style.minHeight = `${90 + lines.length * LINE * Math.max(1, ...lines)}px`;
  }
  Object.assign(Chart.defaults.font, { family: getComputedStyle(canvas).fontFamily, size: 12 });
  Object.assign(Chart.Interaction.modes, { pointed });
  /** @type {(spot?: {datasetIndex: number, index: number}) => number | undefined} */
  const rowAt = (spot) => onRow && spot && chart.data.datasets[spot.datasetIndex].data[spot.index].row;
  /** @type {Drawn} */
  const chart = new Chart(canvas, {
    type: "scatter",
    // Chart.js must parse the points. Told not to, it takes x for sorted, and leaves some of them out.
    data: { datasets: plot.series.map((series, at) => dataset(series, at, width, labels)) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 8, right: plot.series.some((series) => series.label_side === "r") ? 32 : 8 } },
      interaction: { mode: /** @type {any} */ ("pointed") },
      onHover: (_, [spot]) => void (canvas.style.cursor = rowAt(spot) ? "pointer" : ""),
      onClick(_, [spot]) {
        const row = rowAt(spot);
        if (row) onRow?.(row);
      },
      scales: { x: scale(plot.x, false, width), y: scale(plot.y, true, height) },
      plugins: {
        legend: {
          display: plot.series.some((series) => series.in_legend),
          position: "bottom",
          onClick: () => {},
          labels: {
            color: GREY,
            usePointStyle: true,
            boxHeight: 8,
            filter: (item) => plot.series[item.datasetIndex ?? 0].in_legend,
            sort: (one, other) => (one.datasetIndex ?? 0) - (other.datasetIndex ?? 0),
          },
        },
        tooltip: {
          backgroundColor: INK,
          displayColors: false,
          padding: 9,
          callbacks: {
            title: ([{ raw }]) => wrapped(/** @type {Point} */ (raw).name, width * 0.8),
            label: ({ raw }) =>
              valuesOf(/** @type {Point} */ (raw), plot).flatMap((text) => wrapped(text, width * 0.8)),
          },
        },
      },
    },
    plugins: [{ id: "labels", afterDatasetsDraw: (drawn) => drawLabels(/** @type {any} */ (drawn), plot) }],
  });
  followKeys(chart, plot, onRow);
}

/**
 * Text is never cut, since what is left of a number is another number.
 * @type {(text: string, pixels: number) => string[]}
 */
function wrapped(text, pixels) {
  const most = Math.max(Math.floor(pixels / LETTER), 6);
  return text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$|(?<=\\D:))|\\S{1,${most}}`, "gu")) ?? [];
}

/** @type {(base64: string) => Float64Array} */
function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float64Array(bytes.buffer);
}

/**
 * @type {(series: Series, position: number, width: number, labels: Record<number, string>) =>
 *   import("chart.js").ChartDataset<"scatter", Point[]>}
 */
function dataset({ name, names, colour, symbol, size, dash, ...packed }, position, width, labels) {
  const [xs, ys, rows] = [packed.x, packed.y, packed.rows].map(unpacked);
  const isSeen = symbol !== null && symbol !== "none";
  const rowName = (/** @type {number} */ row) => (labels[row] ? `${labels[row]} (row ${row})` : `Row ${row}`);
  return {
    label: /** @type {any} */ (wrapped(name, width - 50)),
    data: Array.from(xs, (x, at) => ({
      x,
      y: ys[at],
      row: rows[at],
      name: names[at] ?? (rows[at] ? rowName(rows[at]) : name),
    })),
    order: -position, // later series lie on top, as in the sheet
    showLine: !symbol,
    borderColor: `#${colour || "FFFFFF"}`,
    backgroundColor: `#${colour || "FFFFFF"}${xs.length > 300 ? "80" : "d9"}`,
    borderWidth: symbol ? Number(xs.length <= 300) : size * PIXELS_PER_POINT,
    borderDash: DASHES[dash] ?? [6, 4],
    pointStyle: symbol ? SYMBOLS[symbol] : "line",
    pointRadius: isSeen ? (size * PIXELS_PER_POINT) / 2 : 0,
    pointHoverRadius: isSeen ? size : 0,
    clip: symbol ? 8 : 0,
  };
}

/** @type {(axis: Axis, isUpright: boolean, length: number) => any} */
const scale = ({ title, low, high, is_log, has_levels, ticks }, isUpright, length) => ({
  type: is_log ? "logarithmic" : "linear",
  min: low,
  max: high,
  title: { display: title !== "", text: wrapped(title, length - 70), color: INK },
  afterBuildTicks: (/** @type {import("chart.js").Scale} */ built) =>
    (built.ticks = ticks.map(([value]) => ({ value }))),
  ticks: {
    color: GREY,
    maxRotation: has_levels ? 90 : 40,
    autoSkip: !has_levels,
    /** @this {import("chart.js").Scale} @param {number} value */
    callback(value) {
      const [text, { width }] = [new Map(ticks).get(value) ?? "", this.chart];
      return has_levels ? wrapped(text, isUpright ? width * 0.4 : Math.max((width - 70) / ticks.length, 90)) : text;
    },
  },
  grid: { color: HAIRLINE, drawOnChartArea: isUpright, tickColor: RULE, tickLength: 5 },
  border: { color: RULE },
});

/**
 * Those of the symbols and the data, and those of the other lines.
 * @type {(chart: Drawn) => Spot[][]}
 */
function spotsOf(chart) {
  /** @type {Spot[][]} */
  const [marked, others] = [[], []];
  for (const [datasetIndex, { data, pointRadius, showLine }] of chart.data.datasets.entries()) {
    for (const [index, element] of chart.getDatasetMeta(datasetIndex).data.entries()) {
      const spot = { element, datasetIndex, index, point: data[index] };
      if (!Number.isFinite(spot.point.x + spot.point.y)) continue;
      if (pointRadius || spot.point.row) marked.push(spot);
      else if (showLine) others.push(spot);
    }
  }
  return [marked, others];
}

/**
 * The nearest point within reach. A line never hides a symbol.
 * @type {(chart: Drawn, pointer: {x: number, y: number}) => Spot[]}
 */
function pointed(chart, { x, y }) {
  const distance = (/** @type {Spot} */ { element }) => Math.hypot(element.x - x, element.y - y);
  return spotsOf(chart)
    .flatMap((spots) => spots.filter((spot) => distance(spot) < REACH).sort((a, b) => distance(a) - distance(b)))
    .slice(0, 1);
}

/** @type {(point: Point, plot: Plot) => string[]} */
const valuesOf = (point, plot) =>
  /** @type {const} */ (["x", "y"]).flatMap((side) => {
    const [{ title, has_levels, ticks, epoch }, value] = [plot[side], point[side]];
    let text = String(Number(value.toPrecision(6)));
    if (has_levels) text = new Map(ticks).get(Math.round(value)) ?? "";
    if (epoch) text = dateText(Date.parse(epoch) + Math.round(value * 1440) * 60_000);
    return text ? [title ? `${title}: ${text}` : text] : [];
  });

/** @type {(milliseconds: number) => string} */
const dateText = (milliseconds) =>
  new Date(milliseconds).toISOString().slice(0, 16).replace("T00:00", "").replace("T", " ");

/** @type {(chart: Drawn, plot: Plot) => void} */
function drawLabels(chart, plot) {
  const { ctx } = chart;
  ctx.save();
  Object.assign(ctx, {
    fillStyle: INK,
    strokeStyle: "white",
    lineWidth: 3,
    lineJoin: "round",
    font: `11px ${Chart.defaults.font.family}`,
    textAlign: "left",
    textBaseline: "middle",
  });
  for (const [position, { labels, label_side }] of plot.series.entries()) {
    const [points, [across, down, share]] = [chart.getDatasetMeta(position).data, SIDES[label_side]];
    for (const [at, { x, y }] of points.slice(0, labels.length).entries()) {
      const { width } = ctx.measureText(labels[at]);
      const left = Math.max(Math.min(x + across - share * width, chart.width - width), 0); // the edge would cut it
      ctx.strokeText(labels[at], left, Math.max(y + down, 6), chart.width);
      ctx.fillText(labels[at], left, Math.max(y + down, 6), chart.width);
    }
  }
  ctx.restore();
}

/**
 * The arrow keys go from point to point, left to right, and name each. Enter is a click.
 * @type {(chart: Drawn, plot: Plot, onRow: Rows["onRow"]) => void}
 */
function followKeys(chart, plot, onRow) {
  let position = -1;
  chart.canvas.onkeydown = (event) => {
    const spots = (spotsOf(chart).find((some) => some.length) ?? []).sort((a, b) => a.point.x - b.point.x);
    const [move, row] = [{ ArrowRight: 1, ArrowLeft: -1 }[event.key], spots[position]?.point.row];
    if (event.key === "Enter" && row) onRow?.(row);
    if (!move || !spots.length) return;
    event.preventDefault();
    position = move < 0 && position <= 0 ? spots.length - 1 : (position + move) % spots.length;
    const { point } = spots[position];
    chart.setActiveElements([spots[position]]);
    chart.tooltip?.setActiveElements([spots[position]], { x: 0, y: 0 });
    chart.update();
    chart.canvas
      .closest("figure")
      ?.lastElementChild?.replaceChildren([point.name, ...valuesOf(point, plot)].join(", "));
  };
}
