// The golden, actual and diff pictures of one frame, which pan and zoom together.

const $ = (selector) => document.querySelector(selector);

// Strings among the children become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const KINDS = ["golden", "actual", "diff"];
const MAX_ZOOM = 64, PIXEL_ZOOM = 24, ZOOM_STEP = 1.5, LEAST_MARKED_ZOOM = 6;

// `zoom` is null to fit, and `center` and `pixel` are in the picture's pixels.
const view = {frame: null, mode: "sides", showsGolden: false, zoom: null, center: [0, 0], pixel: null};

const pictureOf = (kind) => $(`#${kind} img`);
const currentMode = () => (view.frame.status === "missing" ? "sides" : view.mode);

function shownKinds() {
  if (view.frame.status === "missing") return ["actual"];
  const flipped = view.showsGolden ? "golden" : "actual";
  return {sides: KINDS, flip: [flipped], slider: ["golden", "actual"], diff: ["diff"]}[view.mode];
}

// The diff is as large as both of the others.
function extent() {
  const picture = pictureOf(view.frame.status === "missing" ? "actual" : "diff");
  return [picture.naturalWidth || 1, picture.naturalHeight || 1];
}

// The zoom, and where the picture's corner is in each pane.
function placement() {
  const pane = $("#" + shownKinds()[0]), room = [pane.clientWidth, pane.clientHeight], size = extent();
  const fitted = Math.min(room[0] / size[0], room[1] / size[1], MAX_ZOOM);
  const zoom = view.zoom ?? (fitted > 1 ? Math.floor(fitted) : fitted);
  const center = view.zoom ? view.center : size.map((side) => side / 2);
  return {zoom, fitted, center, corner: room.map((side, axis) => Math.round(side / 2 - center[axis] * zoom))};
}

function place(node, [x, y], [width, height]) {
  Object.assign(node.style, {left: x + "px", top: y + "px", width: width + "px", height: height + "px"});
}

function drawPanes() {
  const mode = currentMode(), shown = shownKinds();
  $("#stage").dataset.mode = mode;
  $("#stage").style.setProperty("--split", $("#split").value + "%");
  for (const kind of KINDS) $("#" + kind).hidden = !shown.includes(kind);
  const {zoom, corner} = placement();
  $("#stage").classList.toggle("magnified", zoom >= 1);
  $("#zoom").value = Math.round(zoom * 100) + "%";
  for (const kind of shown) {
    const picture = pictureOf(kind), marker = $(`#${kind} i`);
    place(picture, corner, [picture.naturalWidth * zoom, picture.naturalHeight * zoom]);
    marker.hidden = !view.pixel || zoom < LEAST_MARKED_ZOOM;
    if (view.pixel) place(marker, corner.map((start, axis) => start + view.pixel[axis] * zoom), [zoom, zoom]);
  }
}

function drawTools() {
  const mode = currentMode();
  for (const button of $("#modes").children) {
    button.setAttribute("aria-pressed", button.dataset.mode === mode);
    button.disabled = view.frame.status === "missing";
  }
  $("#flip").hidden = mode !== "flip";
  $("#split").hidden = $("#divider").hidden = mode !== "slider";
  $("#peak").disabled = !view.frame.peak;
}

function describeValue(kind, value) {
  const swatch = element("i");
  swatch.style.background = `rgb(${value.slice(0, 3).join(" ")} / ${value[3] / 255})`;
  // A canvas keeps colour multiplied by alpha, which loses some of its digits.
  const sign = value[3] === 255 || value[3] === 0 ? " " : " ≈";
  return element("span", {}, swatch, kind + sign + value.map((level) => String(level).padStart(3)).join(" "));
}

function drawPixel() {
  if (!view.pixel) return $("#pixel").replaceChildren("Point at a pixel for its RGBA values. Scroll to zoom, and drag to move.");
  loadValues(view.frame.pictures, drawPixel);
  const [golden, actual] = ["golden", "actual"].map((kind) => valueAt(`${view.frame.pictures}-${kind}.png`, ...view.pixel));
  const parts = [element("span", {}, `x ${view.pixel[0]}, y ${view.pixel[1]}`)];
  if (golden) parts.push(describeValue("golden", golden));
  if (actual) parts.push(describeValue("actual", actual));
  if (golden && actual) {
    const changes = actual.map((level, i) => (level > golden[i] ? "+" : "") + (level - golden[i]));
    parts.push(element("span", {}, "change " + changes.join(" ")));
  }
  $("#pixel").replaceChildren(...parts);
}

function changeView(changes) {
  Object.assign(view, changes);
  if (!view.frame) return;
  drawTools();
  drawPanes();
  drawPixel();
}

function showPictures(frame) {
  for (const kind of frame.status === "missing" ? ["actual"] : KINDS) pictureOf(kind).src = `${frame.pictures}-${kind}.png`;
  changeView({frame});
}

const insidePicture = (point) => point.map((value, axis) => clamp(value, 0, extent()[axis]));

// The point of the picture under the pointer, or null between the panes.
function pointAt(event) {
  const pane = document.elementsFromPoint(event.clientX, event.clientY).find((node) => node.matches("figure"));
  if (!pane) return null;
  const box = pane.getBoundingClientRect(), {zoom, corner} = placement();
  return [event.clientX - box.left, event.clientY - box.top].map((value, axis) => (value - corner[axis]) / zoom);
}

// `anchor`, by default the middle, stays where it is on the screen.
function zoomBy(factor, anchor) {
  const {zoom: old, fitted, center} = placement(), fixed = anchor ?? center;
  const zoom = clamp(old * factor, Math.min(fitted, 1), MAX_ZOOM);
  changeView({zoom, center: insidePicture(center.map((value, axis) => fixed[axis] + (value - fixed[axis]) * old / zoom))});
}

function zoomToPeak() {
  const pixel = view.frame.peak;
  if (pixel) changeView({zoom: PIXEL_ZOOM, center: pixel.map((value) => value + 0.5), pixel});
}

const flip = () => changeView({mode: "flip", showsGolden: !view.showsGolden});

function moveSplit(event) {
  const box = $("#stage").getBoundingClientRect();
  $("#split").value = (event.clientX - box.left) / box.width * 100;
  changeView({});
}

function hover(event) {
  const pixel = pointAt(event)?.map(Math.floor);
  changeView({pixel: pixel?.every((value, axis) => value >= 0 && value < extent()[axis]) ? pixel : null});
}

function startDrag(start) {
  const {zoom, center} = placement();
  const pan = (event) => {
    const moved = [event.clientX - start.clientX, event.clientY - start.clientY];
    changeView({zoom, center: insidePicture(center.map((value, axis) => value - moved[axis] / zoom))});
  };
  window.onpointermove = start.target === $("#divider") ? moveSplit : pan;
  window.onpointerup = window.onpointercancel = () => (window.onpointermove = null);
}

function setUpViewer() {
  for (const button of $("#modes").children) button.onclick = () => changeView({mode: button.dataset.mode});
  for (const kind of KINDS) pictureOf(kind).onload = () => changeView({});
  $("#flip").onclick = flip;
  $("#split").oninput = window.onresize = () => changeView({});
  $("#zoom-in").onclick = () => zoomBy(ZOOM_STEP);
  $("#zoom-out").onclick = () => zoomBy(1 / ZOOM_STEP);
  $("#fit").onclick = () => changeView({zoom: null});
  $("#actual-size").onclick = () => changeView({zoom: 1, center: placement().center});
  $("#peak").onclick = zoomToPeak;
  $("#stage").onpointermove = hover;
  $("#stage").onpointerdown = (event) => event.button === 0 && startDrag(event);
  $("#stage").onwheel = (event) => {
    event.preventDefault();
    zoomBy(ZOOM_STEP ** clamp(-event.deltaY / 100, -1, 1), pointAt(event));
  };
}

