// The chart of the rate over time.

const DAY = 86_400_000;
const PLOT = { width: 640, height: 300, left: 44, right: 8, top: 12, bottom: 48 };
const MOST_LABELS = 7;
const SCALE_STEP = 0.2; // so that the grid lines fall on round figures

// The period that suits these reports, and a function from a date to its period's name.
function periodOf(items) {
  const dates = distinct(items.map((item) => item.date)).sort();
  const days = (Date.parse(dates.at(-1)) - Date.parse(dates[0])) / DAY;
  if (days < 14) return ["day", (date) => date];
  const weeksAreThin = (7 * items.length) / days < rules.enough;
  if (days > (weeksAreThin ? 60 : 180)) return ["month", (date) => date.slice(0, 7)];
  return [
    "week",
    (date) => {
      const sinceMonday = (new Date(date).getUTCDay() + 6) % 7;
      return new Date(Date.parse(date) - sinceMonday * DAY).toISOString().slice(0, 10);
    },
  ];
}

function rateChart(items) {
  const dated = items.filter((item) => Date.parse(item.date));
  if (!dated.length) return items.length ? empty(words.no_dates) : empty();
  const [period, nameOf] = periodOf(dated);
  const category = field("category").value;
  const counted = (item) => (category ? hasCategory(item, category) : item.error);
  const rates = [...groupBy(dated, (item) => [nameOf(item.date)])]
    .map(([name, held]) => ({ name, ...proportion(held.filter(counted).length, held.length) }))
    .sort((a, b) => a.name.localeCompare(b.name));
  return [
    h("h2", {}, dotted(words.periods[period], words.categories[category])),
    plot(rates),
    h("p", { class: "quiet" }, format(words.chart_note, rules)),
  ];
}

function plot(rates) {
  const { width, height, left, right, top, bottom } = PLOT;
  const most = Math.min(
    1,
    Math.ceil(Math.max(...rates.map((rate) => rate.high)) / SCALE_STEP) * SCALE_STEP,
  );
  const x = (i) => left + ((i + 0.5) * (width - left - right)) / rates.length;
  const y = (share) => height - bottom - (share / most) * (height - top - bottom);
  const described = (r) => `${r.name}: ${percent(r.value)} (${r.count}/${r.total}), ${interval(r)}`;
  const label = (i, down, text) =>
    svg("text", { x: x(i), y: y(0) + down, "text-anchor": "middle" }, text);
  const grid = [0, 1, 2, 3, 4]
    .map((step) => (step * most) / 4)
    .map((share) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(share), y2: y(share) }),
      svg(
        "text",
        { x: left - 6, y: y(share) + 4, "text-anchor": "end" },
        `${Math.round(100 * share)}%`,
      ),
    ]);
  const points = rates.map((rate, i) =>
    svg(
      "g",
      { class: rate.total < rules.enough && "few" },
      svg("title", {}, described(rate)),
      svg("line", { class: "interval", x1: x(i), x2: x(i), y1: y(rate.low), y2: y(rate.high) }),
      svg("circle", { cx: x(i), cy: y(rate.value), r: 4.5 }),
      i % Math.ceil(rates.length / MOST_LABELS) === 0 && [
        label(i, 20, rate.name),
        label(i, 37, `${number(rate.count)}/${number(rate.total)}`),
      ],
    ),
  );
  const line = svg("polyline", {
    points: rates.map((rate, i) => `${x(i)},${y(rate.value)}`).join(" "),
  });
  const properties = { viewBox: `0 0 ${width} ${height}`, role: "img" };
  return svg(
    "svg",
    { ...properties, "aria-label": rates.map(described).join("; ") },
    grid,
    line,
    points,
  );
}
