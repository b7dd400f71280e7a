// The values of pixels. A page opened from disk may not read a picture's pixels, so each frame has a
// script that passes copies of its pictures to addValues().

const values = {pictures: null, canvases: new Map(), onLoad: null};

function addValues(path, base64) {
  const image = new Image();
  image.onload = () => {
    if (!path.startsWith(values.pictures + "-")) return;
    const canvas = Object.assign(document.createElement("canvas"), {width: image.width, height: image.height});
    canvas.getContext("2d", {willReadFrequently: true}).drawImage(image, 0, 0);
    values.canvases.set(path, canvas);
    values.onLoad();
  };
  image.src = "data:image/png;base64," + base64;
}

// Keeps one frame's values at a time, and calls onLoad as each picture's arrive.
function loadValues(pictures, onLoad) {
  if (values.pictures === pictures) return;
  Object.assign(values, {pictures, canvases: new Map(), onLoad});
  const script = Object.assign(document.createElement("script"), {src: pictures + "-values.js"});
  script.onload = () => script.remove();
  document.head.append(script);
}

// [r, g, b, a], or null outside the picture or before it has loaded.
function valueAt(path, x, y) {
  const canvas = values.canvases.get(path);
  if (!canvas || x >= canvas.width || y >= canvas.height) return null;
  return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
}

