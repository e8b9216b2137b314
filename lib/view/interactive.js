// Puts a live chart in front of each static one. Charts that arrive later call this again.
window.trellisCharts = function () {
  for (const holder of document.querySelectorAll(".trellis-chart")) {
    const option = holder.querySelector('script[type="application/json"]');
    if (!option || holder.querySelector(".trellis-live")) continue;
    const live = document.createElement("div");
    live.className = "trellis-live";
    live.style.height = holder.dataset.height + "px";
    live.setAttribute("role", "img");
    live.setAttribute("aria-label", holder.querySelector("img").alt);
    holder.prepend(live);

    let chart;
    const fit = () => {
      if (!live.clientWidth) return; // Hidden, for now.
      if (chart) return chart.resize();
      const settings = JSON.parse(option.textContent);
      settings.tooltip.confine = true;
      chart = echarts.init(live, null, { renderer: "svg" });
      chart.setOption(settings);
    };
    fit();
    new ResizeObserver(fit).observe(live);
  }
};
window.trellisCharts();
