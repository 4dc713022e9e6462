// One case in full: its errors, the reports, and the controls to overrule the model.

const layout = { sideBySide: false, wordingOpen: false };

function caseDetail(item, onPaper = false) {
  const editable = data.editable && !item.amended && !onPaper;
  const change = changes(item);
  const listed = notable(item);
  const others = item.spans.filter((span) => !listed.includes(span));
  const row = (span, position) => spanRow(item, span, position, change(span), editable);
  return [
    caseHeading(item),
    editable && verdictControls(item),
    h(
      "ol",
      { class: "spans" },
      listed.map((span, i) => row(span, i + 1)),
    ),
    !onPaper && layoutControls(),
    report(item, layout.sideBySide),
    !onPaper &&
      others.length &&
      h(
        "details",
        { open: layout.wordingOpen && "", ontoggle: (e) => (layout.wordingOpen = e.target.open) },
        h("summary", {}, wordingCount(others.length)),
        h(
          "ol",
          { class: "spans" },
          others.map((span) => row(span, null)),
        ),
      ),
  ];
}

function wordingCount(count) {
  return count === 1 ? words.one_change : format(words.changes, { count });
}

function caseHeading(item) {
  const named = (column, value) =>
    value && h("span", {}, `${words.columns[column]} `, h("b", {}, value));
  const href = data.pacs?.replaceAll("{id}", encodeURIComponent(item.id));
  return h(
    "div",
    { class: "case-heading" },
    h(
      "div",
      { class: "line" },
      h("h2", {}, item.id),
      badge(item.level),
      caseTags(item),
      href && h("a", { href, target: "_blank", rel: "noreferrer", class: "pacs" }, words.pacs),
    ),
    h(
      "p",
      { class: "line quiet" },
      h("span", {}, dotted(item.date, item.modality, item.site)),
      named("junior", item.junior_name),
      named("senior", item.senior_name),
      named("grade", item.grade),
    ),
  );
}

function caseTags(item) {
  if (item.decision) return h("span", { class: "tag decided" }, words.decided);
  return item.close && h("span", { class: "tag" }, words.columns.close);
}

function verdictControls(item) {
  const choice = (name, error) =>
    toggle(name, words[name], item.decision?.error === error, () => decideVerdict(item, error));
  return h(
    "div",
    { class: "verdict line", role: "group", "aria-label": words.verdict },
    h("span", { class: "quiet" }, words.verdict),
    button("agree", words.agree, () => decideVerdict(item, item.error)),
    h("span", { class: "segments" }, choice("error", true), choice("acceptable", false)),
    item.decision && button("undo", words.undo, () => decide(item, null), { class: "plain" }),
  );
}

function layoutControls() {
  const choice = (name, value) =>
    toggle(name, words[name], layout.sideBySide === value, () => {
      layout.sideBySide = value;
      draw();
    });
  return h(
    "div",
    { class: "layout line" },
    h("span", { class: "segments" }, choice("tracked", false), choice("side_by_side", true)),
    h("span", { class: "quiet" }, h("del", {}, words.removed), " ", h("ins", {}, words.added)),
  );
}
