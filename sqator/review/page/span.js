// One span in a list: its level and reason, and the controls to change them.

function spanRow(item, span, position, change, editable) {
  const [proposed, category] = span.proposed;
  const overruled = span.level !== proposed || span.category !== category;
  const note =
    overruled &&
    dotted(
      format(words.proposed, { level: words.levels[proposed] }),
      span.category !== category && span.reason,
    );
  return h(
    "li",
    { class: span.level, "data-number": position },
    h(
      "div",
      { class: "said" },
      h(
        "div",
        {},
        badge(span.level),
        " ",
        h("b", {}, spanTitle(span)),
        " ",
        span.decided && h("span", { class: "tag decided" }, words.reviewer),
        !span.decided && isAskedAbout(item, span) && h("span", { class: "tag" }, words.unsure),
      ),
      h("div", { class: "change" }, change),
      note && h("div", { class: "quiet" }, note),
    ),
    editable && spanControls(item, span),
  );
}

// The model's reason no longer holds once the reviewer has chosen another category.
function spanTitle(span) {
  if (span.category !== span.proposed[1]) return words.categories[span.category];
  return span.reason;
}

// For a list. "Missed finding: No nodule → 9 mm nodule" says as much without its first half.
function briefTitle(span) {
  const title = spanTitle(span);
  return span.category === "missed" ? title?.replace(/(: |：).* → /, "$1") : title;
}

function spanControls(item, span) {
  const levels = [...rules.levels]
    .reverse()
    .map((level) =>
      toggle(`${level}-${span.index}`, words.levels[level], span.decided?.[0] === level, () =>
        decideSpan(item, span, level, span.category),
      ),
    );
  const rated = rules.levels.includes(span.level);
  const option = (value, title) =>
    h("option", { value, selected: value === span.category && "" }, title);
  const category =
    rated &&
    h(
      "select",
      {
        "aria-label": words.columns.category,
        "data-name": `category-${span.index}`,
        onchange: (event) => decideSpan(item, span, span.level, event.target.value),
      },
      option("", words.no_category),
      categoriesOf(span.level).map((c) => option(c, words.categories[c])),
    );
  return h("div", { class: "controls" }, h("span", { class: "segments" }, levels), category);
}
