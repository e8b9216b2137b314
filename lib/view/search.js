// Brings each list's search box and menus to life.
for (const list of document.querySelectorAll(".trellis-search")) {
  const controls = list.firstElementChild;
  const menus = [...controls.querySelectorAll("select")];
  const entries = [...list.querySelectorAll(".trellis-entry")].map((element) => ({
    element,
    text: element.dataset.text.toLowerCase(),
    matches: JSON.parse(element.dataset.matches) ?? [],
  }));
  controls.oninput = () => {
    const words = controls.querySelector("input").value.toLowerCase().split(/\s+/);
    const agrees = (match) => menus.every((menu, i) => menu.selectedIndex === 0 || menu.value === match[i]);
    let shown = 0;
    for (const { element, text, matches } of entries) {
      element.hidden = !(words.every((word) => text.includes(word)) && matches.some(agrees));
      if (!element.hidden) shown++;
    }
    controls.querySelector("output").value = `${shown} of ${entries.length}`;
  };
  controls.style.display = "flex";
  controls.oninput();
}
