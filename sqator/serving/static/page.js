import { WORDS } from "./words.js";

const SIDES = ["junior", "senior"];
const byId = (id) => document.getElementById(id);

let language = navigator.language.startsWith("zh") ? "zh" : "en";
let outcome = null; // {pair, result, threshold} or {error, detail}
let latest = 0; // an earlier answer may arrive after a later one

// Strings become text nodes, so nothing in a report is read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

async function ask(path, body) {
  const key = byId("key").value.trim();
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: body && JSON.stringify(body),
  });
  const content = await response.json();
  if (!response.ok) throw { error: response.status, detail: content.detail };
  return content;
}

async function score(pair) {
  try {
    const { threshold } = await ask("v1/model");
    const { results } = await ask("v1/score", { pairs: [pair] });
    return { pair, result: results[0], threshold };
  } catch (failure) {
    return failure.error ? failure : { error: "unreachable" };
  }
}

// Only some methods give levels.
function levelOf(span) {
  return span.level ?? (span.score < outcome.threshold ? "flagged" : "harmless");
}

function verdictOf(result) {
  const levels = new Set(result.spans.map(levelOf));
  if (!result.qualified) return ["major", "minor"].find((level) => levels.has(level)) ?? "flagged";
  if (!levels.size) return "same";
  return levels.size === 1 && levels.has("harmless") ? "harmless" : "passed";
}

function marked(side, words) {
  const characters = Array.from(outcome.pair[side]); // ranges count code points, not UTF-16 units
  const parts = [];
  let at = 0;
  for (const span of outcome.result.spans) {
    const [start, end] = span[`${side}_range`];
    const mark = element("mark", levelOf(span), characters.slice(start, end).join(""));
    mark.title = [words[levelOf(span)], span.reason].filter(Boolean).join(" · ");
    parts.push(characters.slice(at, start).join(""), mark);
    at = end;
  }
  return [...parts, characters.slice(at).join("")];
}

function row(span, words) {
  const cells = [
    element("span", `badge ${levelOf(span)}`, words[levelOf(span)]),
    span.junior_text || "—",
    span.senior_text || "—",
    span.reason ?? "",
    span.score.toFixed(2),
  ];
  return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
}

function say(className, ...parts) {
  byId("verdict").className = className;
  byId("verdict").replaceChildren(...parts);
}

function showResult(result, words) {
  const verdict = verdictOf(result);
  const notes = [`${words.score} ${result.qa_score.toFixed(2)}`];
  if (result.needs_review) notes.push(words.closeCall);
  const note = element("small", "", notes.join(" · "));
  say(result.qualified ? "harmless" : verdict, words.verdicts[verdict], note);
  for (const side of SIDES) byId(`${side}-marked`).replaceChildren(...marked(side, words));
  const worstFirst = [...result.spans].sort((a, b) => a.score - b.score);
  byId("spans").replaceChildren(...worstFirst.map((span) => row(span, words)));
  byId("edits").hidden = !worstFirst.length;
}

function render() {
  const words = WORDS[language];
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-word]")) {
    node.textContent = words[node.dataset.word];
  }
  const result = outcome?.result;
  byId("result").hidden = result?.status !== "scored";
  if (!outcome) say("");
  else if (!result) say("problem", words.errors[outcome.error] ?? outcome.detail);
  else if (result.status === "skipped") say("problem", `${words.skipped}: ${result.reason}`);
  else showResult(result, words);
}

byId("pair").addEventListener("submit", async (event) => {
  event.preventDefault();
  const turn = ++latest;
  outcome = null;
  render();
  const answer = await score({ junior: byId("junior").value, senior: byId("senior").value });
  if (turn !== latest) return;
  outcome = answer;
  render();
});

byId("example").addEventListener("click", () => {
  SIDES.forEach((side, index) => (byId(side).value = WORDS[language].sample[index]));
  byId("pair").requestSubmit();
});

byId("language").addEventListener("click", () => {
  language = language === "zh" ? "en" : "zh";
  render();
});

render();
