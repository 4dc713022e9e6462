// Choose the view from the address, and draw it.

const LISTS = { worklist: cases, label: doubtful, amendments };
const tabs = [...document.querySelectorAll("nav a")];

function currentView() {
  return (tabs.find((tab) => tab.hash === location.hash) ?? tabs[0]).hash.slice(1);
}

function refilter() {
  const view = currentView();
  for (const tab of tabs) tab.removeAttribute("aria-current");
  tabs.find((tab) => tab.hash === `#${view}`).setAttribute("aria-current", "page");
  for (const section of document.querySelectorAll("[data-view]")) {
    section.hidden = section.dataset.view !== view;
  }
  byId("cases").hidden = !(view in LISTS);
  byId("figures").hidden = !["worklist", "trends"].includes(view);
  form.hidden = byId("filtered").hidden = ["doctors", "about"].includes(view);
  put(byId("hint"), words.hints[view]);
  drawFilters(view in LISTS);
  Object.assign(worklist, { items: matching(LISTS[view] ?? []), chosen: 0 });
  draw();
}

function draw() {
  const view = currentView();
  const focused = document.activeElement.dataset.name;
  drawFigures();
  if (data.editable) drawSaved();
  if (view in LISTS) drawWorklist();
  if (view === "topics") drawTopics();
  if (view === "trends") drawCharts();
  if (focused) refocus(focused);
}

// The control may be gone, as Undo is once it has been used.
function refocus(name) {
  const control = document.querySelector(`[data-name="${CSS.escape(name)}"]`);
  (control ?? document.querySelector(".row[aria-current]"))?.focus({ preventScroll: true });
}

if (data.editable) startSaving();
startFilters();
startWorklist();
byId("print").addEventListener("click", () => print());
addEventListener("hashchange", refilter);
refilter();
