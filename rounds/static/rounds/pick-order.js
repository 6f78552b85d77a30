/**
 * Numbers the picked cells of a board.
 * @param {import("./board.js").Board} board @param {number[]} picks
 */
export function showOrder(board, picks) {
  for (const button of board.cells) delete button.dataset.order;
  for (const [index, cell] of picks.entries()) board.cells[cell].dataset.order = String(index + 1);
}
