// The list of tests, and all that is said about the chosen one. `results` is what --json prints.

const results = JSON.parse($("#results").textContent);
const TOTALS = {failed: "failed", error: "errors", updated: "updated", passed: "passed"};
const STATUS_ORDER = Object.keys(TOTALS);
const MILLISECONDS_PER_FRAME = 160, BAR_WIDTH = 160;

const page = {tests: [], test: null, frames: [], player: null};

const pictured = (test) => (test.bad_frames ?? []).filter((frame) => frame.pictures);
const worstIndex = (test) => Math.max(pictured(test).findIndex((frame) => frame.frame === test.worst_frame), 0);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// The clipboard's own interface is missing from a page served over plain HTTP.
function copyOnClick(button, getText) {
  const label = button.textContent;
  button.onclick = () => {
    document.addEventListener("copy", (event) => {
      event.clipboardData.setData("text/plain", getText());
      event.preventDefault();
    }, {once: true});
    button.textContent = document.execCommand("copy") ? "Copied" : "Could not copy";
    setTimeout(() => (button.textContent = label), 1200);
  };
}

function changeRow(change, most) {
  const bar = element("i");
  bar.style.width = Math.max(BAR_WIDTH * change.pixels / most, 2) + "px";
  const details = ["mesh", "material"].filter((key) => change[key]).map((key) => `${key} ${change[key]}`);
  const cells = [count(change.pixels, "pixel"), bar, change.node ?? "the background", details.join(", ")];
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

function showFrame(index) {
  const frame = page.frames[index], changes = frame.changes ?? [];
  $("#scrubber").value = index;
  $("#frame").value = `Frame ${frame.frame}` + (frame.frame === page.test.worst_frame ? " (worst)" : "") +
      `, ${index + 1} of ${page.frames.length} shown`;
  [...$("#bars").children].forEach((bar, i) => bar.classList.toggle("current", i === index));
  $("#changes caption").textContent = changes.length ? `What changed, by up to ${frame.max_difference}/255` : frame.message;
  $("#changes tbody").replaceChildren(...changes.map((change) => changeRow(change, changes[0].pixels)));
  showPictures(frame);
}

function stepFrame(step) {
  showFrame((Number($("#scrubber").value) + step + page.frames.length) % page.frames.length);
}

function play(isOn) {
  clearInterval(page.player);
  page.player = isOn ? setInterval(() => {
    view.pixel = null;
    if (pictureOf("actual").complete) stepFrame(1);
  }, MILLISECONDS_PER_FRAME) : null;
  $("#play").textContent = isOn ? "Pause" : "Play";
}

// A bar for each frame, as high as its count of differing pixels.
function showTimeline() {
  const most = Math.max(1, ...page.frames.map((frame) => frame.differing_pixels ?? 0));
  $("#timeline").hidden = page.test.frames < 2;
  $("#scrubber").max = page.frames.length - 1;
  $("#bars").replaceChildren(...page.frames.map((frame, i) => {
    const bar = element("i", {className: frame.status === "missing" ? "error" : "", onclick: () => showFrame(i)});
    bar.title = `Frame ${frame.frame}: ${frame.message}`;
    bar.style.left = 100 * i / Math.max(page.frames.length - 1, 1) + "%";
    bar.style.height = 10 + 90 * (frame.differing_pixels ?? most) / most + "%";
    return bar;
  }));
}

function showTest(test) {
  page.test?.row.removeAttribute("aria-current");
  test.row.setAttribute("aria-current", "true");
  test.row.scrollIntoView({block: "nearest"});
  Object.assign(page, {test, frames: pictured(test)});
  play(false);

  Object.assign($("#test"), {hidden: false, className: test.status});
  for (const key of ["status", "name", "input"]) $("#" + key).textContent = test[key];
  const lines = [test.message ?? `${count(test.frames, "frame")} checked.`, ...(test.notes ?? [])];
  $("#messages").replaceChildren(...lines.map((line) => element("p", {}, line)));
  $("#accept").hidden = !test.accept;
  $("#accept code").textContent = test.accept;

  $("#viewer").hidden = !page.frames.length;
  changeView({frame: null, zoom: null, pixel: null});
  if (!page.frames.length) return;
  showTimeline();
  showFrame(worstIndex(test));
}

function testRow(test) {
  const label = element("span", {}, element("b", {}, test.name), element("small", {}, test.message ?? ""));
  const row = element("a", {className: test.status, href: "#" + encodeURIComponent(test.name), title: test.name}, label);
  row.onclick = () => showTest(test);
  const frame = pictured(test)[worstIndex(test)];
  const src = frame && `${frame.pictures}-${frame.status === "missing" ? "actual" : "diff"}.png`;
  if (src) row.prepend(element("img", {loading: "lazy", decoding: "async", alt: "", src}));
  return row;
}

function search() {
  const wanted = $("#search").value.toLowerCase();
  for (const test of page.tests)
    test.row.hidden = ![test.name, test.status, test.message, test.notes].join(" ").toLowerCase().includes(wanted);
}

function stepTest(step) {
  const shown = page.tests.filter((test) => !test.row.hidden);
  shown[shown.indexOf(page.test) + step]?.row.click();
}

function followAddress() {
  if (page.test?.row.hash !== location.hash) showTest(page.tests.find((test) => test.row.hash === location.hash) ?? page.tests[0]);
}

const LIST_KEYS = {ArrowDown: () => stepTest(1), ArrowUp: () => stepTest(-1)};
const VIEWER_KEYS = {
  ArrowRight: () => stepFrame(1), ArrowLeft: () => stepFrame(-1), f: flip, z: zoomToPeak,
  "+": () => zoomBy(ZOOM_STEP), "=": () => zoomBy(ZOOM_STEP), "-": () => zoomBy(1 / ZOOM_STEP), 0: () => $("#fit").click(),
  ...Object.fromEntries([...$("#modes").children].map((button, i) => [i + 1, () => button.click()])),
};

function pressKey(event) {
  const isTyping = event.target === $("#search") || (event.target === $("#split") && event.key.startsWith("Arrow"));
  const action = LIST_KEYS[event.key] ?? (view.frame && !isTyping && VIEWER_KEYS[event.key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function showTotals() {
  const totals = STATUS_ORDER.filter((status) => results[TOTALS[status]]).map((status) => {
    const total = results[TOTALS[status]];
    return element("span", {className: status}, status === "error" ? count(total, status) : `${total.toLocaleString("en")} ${status}`);
  });
  $("#totals").replaceChildren(...totals);
  document.title += ": " + totals.map((total) => total.textContent).join(", ");
  $("#accept-all").hidden = !results.accept;

  const unused = results.unused_goldens;
  $("#unused").hidden = !unused.length;
  $("#unused summary").textContent = count(unused.length, "unused golden");
  for (const {path, status} of unused) $("#unused ul").append(element("li", {}, status === "unused" ? path : `${path} (${status})`));
}

function start() {
  showTotals();
  page.tests = STATUS_ORDER.flatMap((status) => results.tests.filter((test) => test.status === status));
  for (const test of page.tests) $("#tests").append((test.row = testRow(test)));
  setUpViewer();
  copyOnClick($("#accept button"), () => page.test.accept);
  copyOnClick($("#accept-all"), () => results.accept);
  $("#search").oninput = search;
  $("#scrubber").oninput = () => showFrame(Number($("#scrubber").value));
  $("#play").onclick = () => play(!page.player);
  window.onkeydown = pressKey;
  window.onhashchange = followAddress;
  followAddress();
}

if (results) start();
else $("#totals").replaceChildren(element("span", {className: "error"}, "The check did not finish."));
