// A reviewer's decisions. Each leaves the case coherent: it is in error if any span is.

function decide(item, decision) {
  setDecision(item, decision);
  remember(item, false);
  draw();
}

// A file may hold one pair twice, and a correction applies to both.
function setDecision(item, decision) {
  for (const twin of casesByKey.get(item.key)) {
    twin.decision = decision;
    judge(twin);
  }
}

function decideSpan(item, span, level, category) {
  const fitting = categoriesOf(level).includes(category) ? category : null;
  const marks = { ...item.decision?.marks, [span.index]: [level, fitting] };
  // An error that rests on no span is not withdrawn by a decision on one.
  const otherwise =
    errorsOf(item).some((other) => other !== span) || (item.error && !errorsOf(item).length);
  decide(item, { error: level !== "harmless" || otherwise, marks });
}

function decideVerdict(item, error) {
  const marks = { ...item.decision?.marks };
  for (const span of errorsOf(item)) {
    if (!error) marks[span.index] = ["harmless", null];
    else if (span.level !== "unrated") marks[span.index] = [span.level, span.category];
  }
  decide(item, { error, marks });
}

function categoriesOf(level) {
  return level === "harmless" ? rules.harmless : rules.significant;
}
