"use strict";
{
  // `model` is the exported predictor. This script only reads the form and displays the results.
  const { fields, classes, classLabels, positiveClass, canBeCertain, valueExponent, hasContribution } =
    JSON.parse(document.getElementById("model").textContent);
  const inputs = fields.map((_, index) => document.getElementById(`field-${index}`));
  const predictionOutput = document.getElementById("prediction");
  const probabilityItems = [...document.getElementById("probabilities").children];
  const nodeGroups = [...document.querySelectorAll('[data-id^="node-"]')];
  const MAX_LISTED_CLASSES = 6;

  const formatPercent = (fraction) => {
    const rounded = Math.round(100 * fraction);
    return rounded === 0 && fraction > 0 ? "<1%" : rounded === 100 && fraction < 1 ? ">99%" : `${rounded}%`;
  };

  // These two have the precision of the printed model.
  const formatProbability = (probability) => {
    const distance = Math.min(probability, 1 - probability);
    if (distance === 0 && canBeCertain) return `${100 * probability}%`;
    if (distance < 1e-9) return probability < 0.5 ? "<0.0000001%" : ">99.9999999%";
    const maximumFractionDigits = Math.max(1, -1 - Math.floor(Math.log10(distance * (1 + 1e-6))));
    return probability.toLocaleString("en-US", { style: "percent", maximumFractionDigits });
  };

  const roundValue = (value) => {
    const fourthDigitExponent = Math.floor(Math.log10(Math.abs(value))) - 3;
    const exponent = Math.min(valueExponent, Math.max(fourthDigitExponent, valueExponent - 4));
    const multiple = Math.sign(value) * Math.round(Math.abs(value) / 10 ** exponent);
    return Math.abs(multiple) < 1e15 ? Number(`${multiple}e${exponent}`) : value;
  };

  const readRow = () => {
    const readField = ({ column, choices }, index) =>
      [column, choices.length ? choices[inputs[index].selectedIndex] : inputs[index].value];
    return Object.fromEntries(fields.map(readField));
  };

  const showPrediction = (result) => {
    const probabilities = classes.map((name) => result[`p_${name}`]);
    const topClasses = [...probabilities.keys()]
      .sort((a, b) => probabilities[b] - probabilities[a])
      .slice(0, MAX_LISTED_CLASSES);
    const predictedClass = classes.indexOf(result.prediction);
    predictionOutput.value = predictedClass < 0 ? roundValue(result.prediction) : classLabels[predictedClass];
    predictionOutput.title = result.prediction;
    probabilityItems.forEach((item, index) => {
      const [, output, bar] = item.children;
      const isListed = index === predictedClass || topClasses.includes(index);
      item.hidden = positiveClass === null ? !isListed : index !== positiveClass;
      output.value = formatProbability(probabilities[index]);
      output.title = probabilities[index];
      bar.style.width = `${100 * probabilities[index]}%`;
      bar.style.background = bar.dataset.color;
    });
  };

  // Labels `group` with the row's `pathWeight` at its node, if that is strictly between 0 and 1.
  const showPathWeight = (group, pathWeight) => {
    group.querySelector(".share")?.remove();
    const anchor = group.querySelector('[data-id="share"] > circle');
    if (!anchor || !(pathWeight > 0 && pathWeight < 1)) return;
    const label = document.createElementNS(anchor.namespaceURI, "text");
    const attributes = { class: "share", x: anchor.cx.baseVal.value, y: anchor.cy.baseVal.value, "text-anchor": "end" };
    for (const [name, value] of Object.entries(attributes)) label.setAttribute(name, value);
    label.textContent = formatPercent(pathWeight);
    anchor.after(label);
  };

  const highlightPaths = (pathWeights) => {
    for (const group of nodeGroups) {
      const nodeIndex = Number(group.dataset.id.slice("node-".length));
      const pathWeight = pathWeights[nodeIndex];
      group.classList.toggle("reached", pathWeight > 0);
      group.classList.toggle("unreached", pathWeight === 0);
      group.style.setProperty("--path-weight", pathWeight ?? 0);
      if (hasContribution[nodeIndex]) showPathWeight(group, pathWeight);
    }
  };

  const updatePage = () => {
    const row = readRow();
    try {
      showPrediction(model.predict(row));
      highlightPaths(model.reach(row));
      predictionOutput.classList.remove("error");
    } catch (error) {
      predictionOutput.value = error.message;
      predictionOutput.title = "";
      predictionOutput.classList.add("error");
      for (const item of probabilityItems) item.hidden = true;
      highlightPaths([]);
    }
  };

  fields.forEach(({ sliderValues }, index) => {
    const [input, slider] = [inputs[index], inputs[index].nextElementSibling];
    slider?.addEventListener("input", () => (input.value = sliderValues[slider.value][1]));
    input.addEventListener("input", () => {
      // ISO dates and times sort lexicographically.
      const isAtLeastInput = ([number, text]) => (Number.isNaN(+text) ? text >= input.value : number >= +input.value);
      const position = sliderValues.findIndex(isAtLeastInput);
      if (slider && input.value.trim()) slider.value = position < 0 ? sliderValues.length : position;
    });
  });
  // A wide diagram shrinks to fit, but scrolls below 75% so that its small text stays legible.
  for (const picture of document.querySelectorAll(".drawing > svg")) {
    picture.style.minWidth = `${0.75 * picture.viewBox.baseVal.width}px`;
  }
  const [form] = document.forms;
  form.addEventListener("input", updatePage);
  form.addEventListener("change", updatePage);
  form.addEventListener("submit", (event) => event.preventDefault());
  updatePage();
}
