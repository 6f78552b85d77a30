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

/** The total after a round of this gross. @param {string} points @param {{gross: string, stake: number}} round */
export function pointsWith(points, { gross, stake }) {
  const [[top, bottom], [grossTop, grossBottom]] = [parse(points), parse(gross)];
  const roundBottom = grossBottom * BigInt(stake);
  return `${top * roundBottom + 100n * grossTop * bottom}/${bottom * roundBottom}`;
}
