// What the theme and its extensions leave undone.

// The fold's own handler fails on a click inside its title, such as on "Exercise 7".
addEventListener("click", (event) => {
  const title = event.target.closest(".toggle > .admonition-title");
  if (!title || title === event.target) return;
  event.preventDefault();
  event.stopPropagation();
  title.click();
}, true);

// On a phone, a drawer closes once a link in it is chosen.
for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]"))
  drawer.addEventListener("click", (event) => event.target.closest("a[href]") && drawer.close());

// The sidebar shows the current page, whatever place the theme remembers for it.
const showCurrentPage = () => {
  const [link, sidebar] = [".bd-docs-nav a.current", ".bd-sidebar-primary"].map((s) => document.querySelector(s));
  const top = link?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight - 60) sidebar.scrollTop += top - innerHeight / 2;
};
addEventListener("load", showCurrentPage);
document.querySelector(".primary-toggle").addEventListener("click", () => setTimeout(showCurrentPage), true);

// A table that would be cut off or cramped becomes a list, with a heading above each value.
const widths = new Map();
const fit = (box) => {
  if (widths.get(box) === box.clientWidth) return;
  widths.set(box, box.clientWidth);
  const table = box.querySelector("table");
  const headings = [...table.rows[0].cells].map((cell) => cell.textContent.trim());
  const cells = [...table.querySelectorAll("td")];
  table.classList.remove("stacked");
  const isCramped = box.clientWidth < 150 * headings.length && cells.some((cell) => cell.textContent.length > 120);
  if (!isCramped && box.scrollWidth <= box.clientWidth) return;
  for (const cell of cells) {
    cell.dataset.heading = headings[cell.cellIndex];
    cell.classList.toggle("long", cell.textContent.length > 32);
  }
  table.classList.add("stacked");
};
const sizes = new ResizeObserver((changes) => requestAnimationFrame(() => changes.forEach((each) => fit(each.target))));
for (const { parentElement: box } of document.querySelectorAll("article table")) {
  fit(box); // at once, or the browser would scroll to where a linked row used to be
  sizes.observe(box);
}

// A search result opens at its first match. Sphinx takes every page of this theme for the search
// page, and so highlights nothing by itself.
addEventListener("load", async () => {
  if (document.getElementById("search-results")) return;
  await window.MathJax?.startup.promise; // which moves the text
  SphinxHighlight.highlightSearchWords();
  setTimeout(() => {
    const matches = [...document.querySelectorAll("article .highlighted")];
    for (const match of matches) {
      for (let fold = match; (fold = fold.closest("details:not([open])")); ) fold.open = true;
      match.closest(".toggle-hidden")?.querySelector(".admonition-title").click();
    }
    if (!location.hash) matches.find((each) => each.offsetParent)?.scrollIntoView({ block: "center", behavior: "instant" });
  }, 50); // Sphinx waits a moment before it highlights
});
