const [search, generation, count] = ["input", "select", "output"].map((tag) => document.querySelector(tag));
const entries = [...document.querySelectorAll("details")].map((element) => ({
  element,
  text: [element.id, element.dataset.mnemonics, element.querySelector("dl").textContent].join(" ").toLowerCase(),
  figures: [...element.querySelectorAll("figure")],
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const isThere = (figure) => !generation.value || figure.dataset.on.split("|").includes(generation.value);
  for (const { element, text, figures } of entries) {
    figures.forEach((figure) => (figure.hidden = !isThere(figure)));
    element.hidden = !words.every((word) => text.includes(word)) || (figures.length > 0 && !figures.some(isThere));
  }
  const shown = entries.filter(({ element }) => !element.hidden);
  count.value = `${shown.length} instruction${shown.length === 1 ? "" : "s"}`;
  if (shown.length === 1) shown[0].element.open = true;
}

// An instruction's name after `#` is a link to it.
function follow() {
  const element = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (element) {
    element.open = true;
    element.hidden = false;
    element.scrollIntoView();
  }
}

search.addEventListener("input", filter);
generation.addEventListener("input", filter);
addEventListener("hashchange", follow);
filter();
follow();
