import axe from "axe-core";

/** Runs these of axe's rules on the page. */
export async function findViolations(page, rules) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(runAxe, rules);
}

/**
 * Runs in the page. Half of axe's time would go into blending the same colours for every row of a table. So a text
 * passes at once if one has passed that is painted alike, as is everything around it and behind it.
 */
async function runAxe(runOnly) {
  const { _audit, commons, run } = window.axe;
  const properties = `color -webkit-text-fill-color -webkit-text-stroke-color -webkit-text-stroke-width text-shadow
    font-size font-weight background-color background-image opacity mix-blend-mode`.split(/\s+/);
  const [numbers, paints, passed] = [new Map(), new Map(), new Set()];

  /** Two elements have the same number if they and their ancestors are painted alike. */
  function paintOf(element) {
    if (element && !paints.has(element)) {
      const style = getComputedStyle(element);
      const paint = [paintOf(element.parentElement), ...properties.map((name) => style.getPropertyValue(name))].join();
      if (!numbers.has(paint)) numbers.set(paint, numbers.size);
      paints.set(element, numbers.get(paint));
    }
    return paints.get(element);
  }

  const check = _audit.checks["color-contrast"];
  const { evaluate } = check;
  check.evaluate = function (element, ...rest) {
    if (!commons.dom.isVisibleOnScreen(element)) return evaluate.call(this, element, ...rest);
    const layers = commons.dom.getTextElementStack(element).map((stack) => stack.map(paintOf));
    const look = JSON.stringify([paintOf(element), layers]);
    const result = passed.has(look) || evaluate.call(this, element, ...rest);
    if (result) passed.add(look);
    return result;
  };
  try {
    return (await run({ runOnly, resultTypes: ["violations"] })).violations;
  } finally {
    check.evaluate = evaluate;
  }
}
