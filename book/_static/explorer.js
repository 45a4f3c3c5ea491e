// Every thing to try on the site. edubook/display/explorers/ writes the markup that this reads.
for (const explorer of document.querySelectorAll(".explorer")) {
  const form = explorer.querySelector("form");
  const plain = (text) => text.toLowerCase().replace(/[–−]/g, "-");
  const chosen = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  const items = [...explorer.querySelectorAll("[data-when]")].map((element) => ({
    element,
    when: new URLSearchParams(element.dataset.when),
    text: plain(element.textContent),
  }));

  const fits = (item, { search = "", ...choices }) =>
    Object.entries(choices).every(([name, value]) => item.when.get(name) === value) &&
    plain(search).split(/\s+/).every((word) => item.text.includes(word));

  const update = () => {
    const now = chosen();
    for (const item of items) item.element.classList.toggle("off", !fits(item, now));
    for (const count of explorer.querySelectorAll("[data-count]"))
      count.textContent = explorer.querySelectorAll(`${count.dataset.count}[data-when]:not(.off)`).length;
    for (const { name, value, classList } of form.querySelectorAll("[type=radio]"))
      classList.toggle("empty", Boolean(value) && !items.some((item) => fits(item, { ...now, [name]: value })));
  };

  // The address holds the choices, so that they can be linked to.
  const remember = () => history.replaceState(null, "", `?${new URLSearchParams(chosen())}#${explorer.id}`);
  for (const [name, value] of new URLSearchParams(location.search)) {
    const control = form.elements.namedItem(name);
    if (control) control.value = value;
  }

  form.addEventListener("input", update);
  form.addEventListener("change", remember);
  form.addEventListener("reset", () => setTimeout(() => (update(), remember())));
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
  explorer.classList.add("running");
}
