"use strict";
{
  const panels = [...document.querySelectorAll("[data-panel]")];
  const taggedElements = [...document.querySelectorAll("[data-id]")];
  const findTriggers = (panel) => taggedElements.filter((element) => element.dataset.id === panel.dataset.panel);
  const selectPanel = (selected) => {
    for (const panel of selected.parentElement.children) {
      panel.hidden = panel !== selected;
      for (const trigger of findTriggers(panel)) trigger.classList.toggle("chosen", panel === selected);
    }
  };
  for (const panel of panels) {
    for (const trigger of findTriggers(panel)) {
      trigger.setAttribute("role", "button");
      trigger.setAttribute("tabindex", "0");
      trigger.addEventListener("click", () => selectPanel(panel));
      trigger.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        selectPanel(panel);
      });
    }
  }
  panels.filter((panel) => !panel.hidden).forEach(selectPanel);
}
