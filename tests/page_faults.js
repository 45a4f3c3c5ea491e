// What is wrong with the open page, by kind of fault. `smallest` is a figure's least width.
async (smallest) => {
  const all = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];
  const named = (elements) => elements.map((each) => (each.alt ?? each.textContent).trim().slice(0, 70));
  const scrolls = (box) => box.scrollWidth > box.clientWidth + 1;
  const sticksOut = (each) => each.getBoundingClientRect().right > innerWidth;

  for (const fold of all("details")) fold.open = true;
  for (const title of all(".toggle-hidden > .admonition-title")) (title.querySelector("a") ?? title).click();
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame); // to fit their tables

  const prose = all("p:not(.admonition-title)").map((each) => each.cloneNode(true));
  for (const each of prose) each.querySelectorAll("a").forEach((link) => link.remove());
  const hasCaption = (box) => box.previousElementSibling?.matches("summary, .edubook-caption");
  return {
    "page too wide": document.documentElement.scrollWidth > innerWidth ? [location.pathname] : [],
    "fold does not open": named(all(".toggle-hidden")),
    "table cut off": named(all("table").filter((table) => scrolls(table.parentElement) || sticksOut(table))),
    "printed answer cut off": named(all(".stream pre, .text_plain pre").filter(scrolls)),
    "figure too small or cut off": named(all("img").filter((image) => image.width < smallest || sticksOut(image))),
    "table without a caption": named(all(".edubook-scroll").filter((box) => !hasCaption(box))),
    "exercise cited by number": named(prose.filter((each) => /\bexercises? \d/i.test(each.textContent))),
    "bad mathematics": named(all("mjx-merror")),
  };
}
