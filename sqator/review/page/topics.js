// Recurring errors among the filtered cases, as in topics.py.

const EXAMPLES = 3;

function drawTopics() {
  const category = field("category").value;
  const spansOf = (item) =>
    errorsOf(item).filter((span) => !category || span.category === category);
  const topics = [...groupBy(inScope(cases), (item) => spansOf(item).map(topicOf))]
    .filter(([, items]) => items.length >= rules.fewest)
    .sort(([, a], [, b]) => b.length - a.length);
  put(byId("topic-list"), topics.length ? topics.map(topicCard) : empty());
}

function topicCard([topic, items]) {
  const example = (item) => briefTitle(errorsOf(item).find((span) => topicOf(span) === topic));
  return button(
    `topic-${topic}`,
    [
      h(
        "span",
        { class: "line" },
        h("b", {}, topic),
        h("span", { class: "tag" }, format(words.topic_cases, { count: items.length })),
      ),
      distinct(items.map(example))
        .slice(0, EXAMPLES)
        .map((text) => h("span", { class: "quiet example" }, text)),
    ],
    () => showOnly("topic", topic),
    { class: "card topic" },
  );
}
