// Cases, with the reviewer's decision laid over the model's view, as in entries.py.

const isError = (span) => rules.errors.includes(span.level);
const errorsOf = (item) => item.spans.filter(isError);

function judge(item) {
  for (const span of item.spans) {
    span.decided = item.decision?.marks[span.index];
    [span.level, span.category] = span.decided ?? span.proposed;
  }
  item.error = item.decision?.error ?? item.flagged;
  const levels = item.error ? rules.errors : rules.worstFirst;
  item.level =
    levels.find((level) => item.spans.some((span) => span.level === level)) ??
    (item.error ? "unrated" : "unchanged");
}

function topicOf(span) {
  const { category, finding } = span;
  return category && finding && format(words.topics[category], { finding });
}

function unpack(item) {
  item.spans = item.spans.map(([junior, senior, proposed, reason, finding], index) => ({
    index,
    junior,
    senior,
    proposed,
    reason: reason && capitalised(reason),
    finding,
  }));
  judge(item);
  return item;
}

const cases = data.cases.map(unpack);
const amendments = data.amendments.map((item) => unpack({ ...item, amended: true }));
const doubtful = data.doubts.map(([index, span]) => {
  cases[index].doubt = cases[index].spans[span];
  return cases[index];
});
