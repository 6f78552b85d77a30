// Points are exact fractions, such as "225/2". Pages show them rounded down.

/** @param {string} exact */
function parse(exact) {
  const [numerator, denominator = "1"] = exact.split("/");
  return [BigInt(numerator), BigInt(denominator)];
}

/** @param {string} points */
export function wholePoints(points) {
  const [numerator, denominator] = parse(points);
  return numerator / denominator;
}

/** @param {string} points @param {string} more */
export function sum(points, more) {
  const [[top, bottom], [moreTop, moreBottom]] = [parse(points), parse(more)];
  return `${top * moreBottom + moreTop * bottom}/${bottom * moreBottom}`;
}

/** 100 times the multiplier. @param {string} gross @param {number} stake */
export function pointsFor(gross, stake) {
  const [numerator, denominator] = parse(gross);
  return `${100n * numerator}/${denominator * BigInt(stake)}`;
}
