// Folds the manual's contents on a narrow screen and, on the index, searches the passages of every page.
(() => {
  const form = document.querySelector(".manual form");
  const box = form.elements.q;
  form.hidden = false;
  document.querySelector(".manual aside details").open = !matchMedia("(max-width: 800px)").matches;
  // The page then says which blocks of code scroll sideways.
  for (const block of document.querySelectorAll(".manual pre")) block.classList.add("trellis-scroll");

  const data = document.getElementById("passages");
  if (!data) return;
  const passages = JSON.parse(data.textContent);
  const found = document.getElementById("found");

  const literally = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const count = (text, pattern) => text.match(pattern)?.length ?? 0;

  // A passage must hold every word. One in its heading counts for most, and then one in its page's title.
  function score(passage, patterns) {
    const each = patterns.map((pattern) =>
      4 * count(passage.heading, pattern) + 2 * count(passage.page, pattern) + Math.log2(1 + count(passage.text, pattern)));
    return each.includes(0) ? 0 : each.reduce((sum, one) => sum + one);
  }

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  // The text around the first match, with every match marked.
  function excerpt(text, anyWord) {
    const start = text.lastIndexOf(" ", text.search(anyWord) - 70) + 1;
    const end = (text + " ").indexOf(" ", Math.min(start + 220, text.length));
    const shown = (start > 0 ? "… " : "") + text.slice(start, end) + (end < text.length ? " …" : "");
    return element("p", ...shown.split(anyWord).map((piece, i) => (i % 2 ? element("mark", piece) : piece)));
  }

  function result(passage, anyWord) {
    const link = element("a", passage.heading ? `${passage.page} › ${passage.heading}` : passage.page);
    link.href = passage.target;
    return element("li", link, excerpt(passage.text, anyWord));
  }

  function search() {
    const words = box.value.split(/\s+/).filter(Boolean).map(literally);
    found.hidden = words.length === 0;
    document.querySelector(".manual article").hidden = !found.hidden;
    if (found.hidden) return;
    const patterns = words.map((word) => new RegExp(word, "gi"));
    const anyWord = new RegExp(`(${words.join("|")})`, "i");
    const hits = passages.map((passage) => ({ passage, score: score(passage, patterns) })).filter((hit) => hit.score > 0);
    hits.sort((a, b) => b.score - a.score);
    found.querySelector("p").textContent = `Sections with all of these words: ${hits.length || "none"}.`;
    found.querySelector("ol").replaceChildren(...hits.map((hit) => result(hit.passage, anyWord)));
  }

  box.oninput = search;
  form.onsubmit = (event) => event.preventDefault();
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  if (box.value) box.focus();
  // The browser refills the box when the reader comes back from a result.
  addEventListener("pageshow", search);
})();
