/** Trims as the server does: ASCII white space alone. @param {string} text */
export function trimClientSeed(text) {
  return text.replace(/^[ \t\n\v\f\r]+|[ \t\n\v\f\r]+$/g, "");
}
