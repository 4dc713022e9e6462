// Figures and charts of the reports in scope.

const DAY = 86_400_000;
const PLOT = { width: 640, height: 300, left: 44, right: 8, top: 12, bottom: 48 };
const MOST_LABELS = 7;
const SCALE_STEP = 0.2; // so that the grid lines fall on round figures

// Wilson's 95% interval, as in evaluation/metrics.py.
function proportion(count, total) {
  const z = 1.959964;
  const centre = (count + z ** 2 / 2) / (total + z ** 2);
  const half = (z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4)) / (total + z ** 2);
  return { count, total, value: count / total, low: Math.max(0, centre - half), high: centre + half };
}

const interval = (rate) => `${words.interval} ${percent(rate.low)} – ${percent(rate.high)}`;

function drawFigures() {
  const items = inScope(cases);
  const figure = (title, value, note) =>
    h("div", {}, h("dt", {}, title, note && h("span", { class: "quiet" }, ` ${note}`)), h("dd", {}, value));
  const counts = groupBy(items, (item) => [item.level]);
  const rate = proportion(items.filter(SHOWN.error).length, items.length);
  put(byId("figures"),
    figure(words.columns.reports, number(items.length)),
    rules.worstFirst.filter((level) => counts.has(level)).map((level) =>
      figure(badge(level), number(counts.get(level).length))),
    items.length && figure(words.columns.rate, percent(rate.value),
      dotted(interval(rate), items.length < rules.enough && words.notes.few)));
}

// The period that suits these reports, and a function from a date to its period's name.
function periodOf(items) {
  const dates = distinct(items.map((item) => item.date)).sort();
  const days = (Date.parse(dates.at(-1)) - Date.parse(dates[0])) / DAY;
  if (days < 14) return ["day", (date) => date];
  const weeksAreThin = (7 * items.length) / days < rules.enough;
  if (days > (weeksAreThin ? 60 : 180)) return ["month", (date) => date.slice(0, 7)];
  return ["week", (date) => {
    const sinceMonday = (new Date(date).getUTCDay() + 6) % 7;
    return new Date(Date.parse(date) - sinceMonday * DAY).toISOString().slice(0, 10);
  }];
}

function rateChart(items) {
  const dated = items.filter((item) => Date.parse(item.date));
  if (!dated.length) return h("p", { class: "empty" }, items.length ? words.no_dates : words.nothing);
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
  const most = Math.min(1, Math.ceil(Math.max(...rates.map((rate) => rate.high)) / SCALE_STEP) * SCALE_STEP);
  const x = (i) => left + ((i + 0.5) * (width - left - right)) / rates.length;
  const y = (share) => height - bottom - (share / most) * (height - top - bottom);
  const described = (r) => `${r.name}: ${percent(r.value)} (${r.count}/${r.total}), ${interval(r)}`;
  const label = (i, down, text) => svg("text", { x: x(i), y: y(0) + down, "text-anchor": "middle" }, text);
  const grid = [0, 1, 2, 3, 4].map((step) => (step * most) / 4).map((share) => [
    svg("line", { class: "grid", x1: left, x2: width - right, y1: y(share), y2: y(share) }),
    svg("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, `${Math.round(100 * share)}%`),
  ]);
  const points = rates.map((rate, i) => svg("g", { class: rate.total < rules.enough && "few" },
    svg("title", {}, described(rate)),
    svg("line", { class: "interval", x1: x(i), x2: x(i), y1: y(rate.low), y2: y(rate.high) }),
    svg("circle", { cx: x(i), cy: y(rate.value), r: 4.5 }),
    i % Math.ceil(rates.length / MOST_LABELS) === 0
      && [label(i, 20, rate.name), label(i, 37, `${number(rate.count)}/${number(rate.total)}`)]));
  const line = svg("polyline", { points: rates.map((rate, i) => `${x(i)},${y(rate.value)}`).join(" ") });
  const properties = { viewBox: `0 0 ${width} ${height}`, role: "img" };
  return svg("svg", { ...properties, "aria-label": rates.map(described).join("; ") }, grid, line, points);
}

function categoryChart(items) {
  const groups = [...groupBy(items, (item) => errorsOf(item).map((span) => span.category))]
    .sort(([, a], [, b]) => b.length - a.length);
  const bar = (level, count) => {
    const element = h("span", { class: `fill ${level}`, title: `${words.levels[level]}: ${count}` });
    element.style.width = `${(100 * count) / groups[0][1].length}%`;
    return count && element;
  };
  const rows = groups.map(([category, held]) => {
    const isMajor = (span) => span.level === "major" && span.category === category;
    const major = held.filter((item) => item.spans.some(isMajor)).length;
    return button(`bar-${category}`, [
      h("span", {}, words.categories[category]),
      h("span", { class: "track" }, bar("major", major), bar("minor", held.length - major)),
      h("span", { class: "number" }, number(held.length)),
    ], () => showOnly("category", category), { class: "bar" });
  });
  const legend = ["major", "minor"].map((level) =>
    h("span", {}, h("span", { class: `fill key ${level}` }), words.levels[level]));
  return [
    h("h2", {}, words.by_category),
    rows.length ? [rows, h("p", { class: "line quiet" }, legend)] : h("p", { class: "empty" }, words.nothing),
  ];
}

function drawCharts() {
  const items = inScope(cases);
  put(byId("charts"), [rateChart, categoryChart].map((chart) => h("div", { class: "card" }, chart(items))));
}
