import { element, fill } from "../ui/dom.js";

/**
 * A list that grows by a page when its button is pressed.
 * @template Item
 */
export class PagedList {
  /** @type {Item[]} */
  items = [];
  #nextPageToken = "";
  #list;
  #more;
  #drawItem;

  /**
   * @param {HTMLElement} list
   * @param {HTMLElement} more
   * @param {(item: Item) => Node} drawItem
   * @param {(pageToken: string) => void} loadMore
   */
  constructor(list, more, drawItem, loadMore) {
    this.#list = list;
    this.#more = more;
    this.#drawItem = drawItem;
    more.addEventListener("click", () => loadMore(this.#nextPageToken));
  }

  /**
   * @param {Item[]} items
   * @param {string} nextPageToken
   * @param {string} [pageToken] That of these items. Without one they are the first.
   */
  take(items, nextPageToken, pageToken) {
    if (pageToken && pageToken !== this.#nextPageToken) return; // The list has moved on.
    this.items = pageToken ? [...this.items, ...items] : items;
    this.#nextPageToken = nextPageToken;
    this.draw();
  }

  draw() {
    fill(this.#list, ...this.items.map((item) => element("li", {}, this.#drawItem(item))));
    this.#more.hidden = !this.#nextPageToken;
  }
}
