// Typeset the formulas, shrink any slide that overflows, and hand the deck to reveal.js.

function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

// Proofs get larger type, unless the slide is then too full or their lines have to wrap.
function enlargeProofs(content) {
  const height = () => [...content.querySelectorAll(".derivation")].reduce((sum, x) => sum + x.offsetHeight, 0);
  const before = height();
  if (!before) return;
  content.classList.add("roomy");
  if (overflows(content) || height() > 1.18 * before) content.classList.remove("roomy");
}

// The book's own lectures never need this. It keeps the end of a full slide from being lost.
function shrinkToFit(content) {
  for (let percent = 95; percent >= 20 && overflows(content); percent -= 5) {
    content.dataset.shrunk = percent;
    for (const part of content.children) part.style.zoom = percent / 100;
  }
}

// Every slide in a frame of its own, with all its lines, and with no notes or answers.
function handout() {
  const pages = Object.assign(document.createElement("div"), { className: "handout" });
  for (const sheet of document.querySelectorAll(".reveal .sheet")) {
    pages.appendChild(document.createElement("div")).append(sheet.cloneNode(true));
  }
  pages.querySelectorAll(".answer, .keys, aside").forEach((part) => part.remove());
  return pages;
}

function showHandout() {
  document.body.replaceChildren(handout());
  const rescale = () => document.body.style.setProperty("--scale", Math.min(1, document.body.clientWidth / 1280));
  addEventListener("resize", rescale);
  rescale();
}

async function present() {
  await MathJax.startup.defaultPageReady();
  document.body.offsetHeight; // a font is requested only once the page is laid out
  await document.fonts.ready;
  document.querySelectorAll(".content").forEach(enlargeProofs);
  document.querySelectorAll(".content").forEach(shrinkToFit);
  document.documentElement.classList.add("fitted");
  if (location.search === "?handout") return showHandout();
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    controls: false,
    transition: "none",
    hash: true,
    // The speaker's window counts from 0, and would pull the deck back by a slide.
    hashOneBasedIndex: !location.search.includes("receiver"),
    pdfSeparateFragments: false,
    scrollActivationWidth: null,
    defaultTiming: 1, // shows the speaker's pacing clock; each slide gives its own time
    plugins: [RevealNotes],
  });
  if (!Reveal.isPrintView()) {
    addEventListener("beforeprint", () => document.body.append(handout()));
    addEventListener("afterprint", () => document.querySelector(".handout").remove());
  }
  // A slider that kept the focus would keep the arrow keys too.
  addEventListener("pointerup", () => document.activeElement.blur());
}

window.MathJax = {
  tex: { packages: { "[-]": ["noerrors", "noundefined"] } }, // so that a mistake is named
  chtml: { matchFontHeight: false, scale: 1.1 },
  options: { menuOptions: { settings: { inTabOrder: false } } },
  startup: { pageReady: present },
};
