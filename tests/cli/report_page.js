// Uses a report as a reader would, and leaves what it saw on the body for check_results.c to judge.
(async () => {
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent.replace(/ +/g, " ")).join(", ");
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const enter = (selector, value) => Object.assign(one(selector), {value}).dispatchEvent(new Event("input"));
  const until = async (isReady) => {
    while (!isReady()) await new Promise((resume) => setTimeout(resume, 5));
  };
  const found = [];
  const note = (what, value) => {
    found.push(`${what}: ${value}`);
    document.body.dataset.found = found.join("; ");
  };
  window.onerror = (message) => note("error", message);

  note("totals", texts("#totals span"));
  note("order", all("#tests a").map((row) => row.className).filter((status, i, list) => status !== list[i - 1]).join(" "));
  note("names are text", texts("#name").startsWith("-<img src=x>&") && texts("#changes td").includes("</script><!--<b>]]>"));

  one("#peak").click();
  await until(() => texts("#pixel").includes("change") && all("#stage img").every((picture) => picture.complete));
  note("pixel", texts("#pixel span"));
  note("zoom", `${one("#zoom").value} ${one("#diff img").style.width}`);

  note("modes", ["1", "2", "f", "3", "4"].map((key) => {
    press(key);
    return all("figure").filter((pane) => pane.offsetWidth).map((pane) => pane.id).join(" ");
  }).join(", "));
  press("3");
  enter("#split", 25);
  note("slider", getComputedStyle(one("#actual")).clipPath);

  enter("#search", "SPIN");
  note("search", texts("#tests a:not([hidden]) b"));
  press("ArrowDown");
  note("accept", texts("#accept code"));
  const shown = () => one("#actual img").src.split("/").pop();
  enter("#scrubber", 5);
  const scrubbed = shown();
  press("ArrowRight");
  note("scrubber", `${scrubbed}, ${shown()}`);
})();
