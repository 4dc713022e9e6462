// The two reports, with their changes marked.

// Ranges count code points, and a JavaScript string counts UTF-16 units.
function slicer(text) {
  const points = Array.from(text);
  return (start, end) => points.slice(start, end).join("");
}

// Spans that are listed above the report, where they are numbered in this order.
function notable(item) {
  return item.spans.filter(
    (span) => span.proposed[0] !== "harmless" || isError(span) || isAskedAbout(item, span),
  );
}

function isAskedAbout(item, span) {
  return span === item.doubt && currentView() === "label";
}

// A function that gives what a span removes and adds, on the given sides.
function changes(item) {
  const texts = { junior: slicer(item.junior), senior: slicer(item.senior) };
  return (span, sides = ["junior", "senior"]) =>
    sides
      .map((side) => {
        const text = texts[side](...span[side]);
        return text && h(side === "junior" ? "del" : "ins", {}, text);
      })
      .filter(Boolean);
}

// The text of the last of `sides`, with the changes of all of them.
function marked(item, sides) {
  const side = sides.at(-1);
  const [text, change] = [slicer(item[side]), changes(item)];
  const numbers = new Map(notable(item).map((span, i) => [span, i + 1]));
  let done = 0;
  const parts = item.spans.map((span) => {
    const before = text(done, span[side][0]);
    done = span[side][1];
    const title = dotted(words.levels[span.level], span.reason);
    const properties = { class: `edit ${span.level}`, title, "data-number": numbers.get(span) };
    return [before, h("span", properties, change(span, sides))];
  });
  return h("div", { class: "text" }, parts, text(done));
}

function report(item, sideBySide) {
  if (!sideBySide) return marked(item, ["junior", "senior"]);
  const titles = item.amended ? ["first_final", "corrected"] : ["draft", "final"];
  return h(
    "div",
    { class: "sides" },
    ["junior", "senior"].map((side, i) =>
      h("div", {}, h("h3", {}, words.columns[titles[i]]), marked(item, [side])),
    ),
  );
}
