// Marks whatever is wider than its box, since a phone shows no scroll bar. The style sheet then says that it scrolls.
(() => {
  const boxes = document.querySelectorAll(".trellis-scroll, .katex-display, .output, .prose table, .prose p");
  const mark = box => box.toggleAttribute("data-scrolls", box.scrollWidth > box.clientWidth + 4);
  // A mark changes its box's height, which must not happen while the observer is reporting.
  const observer = new ResizeObserver(changes => requestAnimationFrame(() => changes.forEach(change => mark(change.target))));
  boxes.forEach(box => observer.observe(box));
  document.fonts.ready.then(() => boxes.forEach(mark));
})();
