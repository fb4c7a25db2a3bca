// Typeset the formulas, shrink any slide that overflows, and hand the deck to reveal.js.

function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

// The book's own lectures never need this. It keeps the end of a full slide from being lost.
function shrinkToFit(content) {
  for (let percent = 95; percent >= 20 && overflows(content); percent -= 5) {
    content.dataset.shrunk = percent;
    for (const part of content.children) part.style.zoom = percent / 100;
  }
}

async function present() {
  await MathJax.startup.defaultPageReady();
  document.body.offsetHeight; // a font is requested only once the page is laid out
  await document.fonts.ready;
  document.querySelectorAll(".content").forEach(shrinkToFit);
  document.documentElement.classList.add("fitted");
  await window.Reveal?.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    controls: false,
    transition: "none",
    hash: true,
    hashOneBasedIndex: true,
    pdfSeparateFragments: false,
    scrollActivationWidth: null,
    defaultTiming: 1, // shows the speaker's pacing clock; each slide gives its own time
    plugins: [RevealNotes],
  });
  // A slider that kept the focus would keep the arrow keys too.
  addEventListener("pointerup", () => document.activeElement.blur());
}

window.MathJax = {
  tex: { packages: { "[-]": ["noerrors", "noundefined"] } }, // so that a mistake is named
  chtml: { matchFontHeight: false, scale: 1.1 },
  options: { menuOptions: { settings: { inTabOrder: false } } },
  startup: { pageReady: present },
};
