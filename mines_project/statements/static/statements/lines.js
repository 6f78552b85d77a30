// A file as lines of text, in each encoding that `mines verify` reads.

const CHUNK_BYTES = 2 ** 18;

/**
 * Yields the lines a batch at a time. A line that outgrows `longest` comes out unfinished.
 * Throws a TypeError if the file is not text.
 * @param {Blob} file @param {number} longest
 * @returns {AsyncGenerator<{lines: string[], bytesRead: number}>}
 */
export async function* linesOf(file, longest) {
  let decode;
  let rest = "";
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const bytesRead = Math.min(start + CHUNK_BYTES, file.size);
    const more = bytesRead < file.size;
    const bytes = await file.slice(start, bytesRead).arrayBuffer();
    decode ??= decoderFor(new Uint8Array(bytes));
    const text = rest + decode(bytes, more);
    // A carriage return at the very end may be half of a line end.
    const ends = more ? /\r\n|\r(?!$)/g : /\r\n?/g;
    const lines = text.replace(ends, "\n").split("\n");
    rest = lines.pop() ?? "";
    const unfinished = rest && (!more || rest.length > 2 * longest) ? [rest] : [];
    yield { lines: [...lines.map((line) => `${line}\n`), ...unfinished], bytesRead };
  }
}

/**
 * JSON begins with an ASCII character, so a byte-order mark or the zeros tell its encoding.
 * @param {Uint8Array} start
 * @returns {(bytes: ArrayBuffer, more: boolean) => string}
 */
function decoderFor([first, second, third, fourth]) {
  const isBig = first === 0 || (first === 0xfe && second === 0xff);
  const isLittle = !isBig && (second === 0 || (first === 0xff && second === 0xfe));
  if (first === 0 && second === 0) return utf32(false);
  if (isLittle && third === 0 && fourth === 0) return utf32(true);
  const encoding = isBig ? "utf-16be" : isLittle ? "utf-16le" : "utf-8";
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes, stream) => decoder.decode(bytes, { stream });
}

/** TextDecoder lacks it. @param {boolean} littleEndian */
function utf32(littleEndian) {
  let mark = /^\ufeff/;
  return (/** @type {ArrayBuffer} */ bytes) => {
    const view = new DataView(bytes);
    const points = Array.from({ length: bytes.byteLength / 4 }, (_, index) =>
      view.getUint32(4 * index, littleEndian),
    );
    if (bytes.byteLength % 4 || points.some((point) => point > 0x10ffff || point >> 11 === 27)) {
      throw new TypeError("The bytes are not UTF-32.");
    }
    const text = points.map((point) => String.fromCodePoint(point)).join("");
    const unmarked = text.replace(mark, "");
    mark = /^/;
    return unmarked;
  };
}
