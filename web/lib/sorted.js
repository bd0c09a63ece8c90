/**
 * How many items pass a test, if all that pass come first.
 * @template Item
 * @param {readonly Item[]} items
 * @param {(item: Item) => boolean} passes
 */
export function countWhile(items, passes) {
  let [least, most] = [0, items.length];
  while (least < most) {
    const middle = (least + most) >> 1;
    if (passes(items[middle])) least = middle + 1;
    else most = middle;
  }
  return least;
}
