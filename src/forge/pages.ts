import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../errors.ts";
import { type Connection, hasStatus, type Reply } from "./connection.ts";

/** A paged list: the address of each page, how many rows a full one has, and how to read one. */
type List = { route: string; size: number; urlOf(page: number): string; read(url: string): Promise<Reply> };

/** Every row of a list. Octokit follows the links from page to page, so each reply is given one that can be trusted. */
export function allRows<Row>(
  { paginate, baseUrl }: Pick<Connection, "paginate" | "baseUrl">,
  { route, size, urlOf, read }: List,
): Promise<Row[]> {
  let last: Row[] = [];
  let [pages, count] = [0, 0];

  async function readPage({ url }: { url: string }): Promise<Pick<Reply, "data" | "headers">> {
    const { data, headers } = await read(url).catch((cause: unknown) => {
      // Octokit would take a 409 for the end of the list.
      throw hasStatus(cause, 409) ? new Refusal(cause.message) : cause;
    });
    const rows = rowsIn<Row>(data);
    if (!rows) throw new Refusal(`${baseUrl} gives no list for ${route}. Check tracker.api_url.`);
    // Some lists are not paged, and give the same rows whichever page is asked for.
    if (rows.length === 0 || isDeepStrictEqual(rows, last)) return { data: [], headers: {} };
    [last, pages, count] = [rows, pages + 1, count + rows.length];
    // Only the link's query is used: behind a proxy, a server may not know its own address.
    const query = /<[^?>]*(\?[^>]*)>;\s*rel="next"/.exec(String(headers.link))?.[1];
    // Not every list has links, and a full page from the cache has its old ones.
    const mayGoOn = rows.length === size || count < Number(headers["x-total-count"]);
    const next = query ? url.replace(/\?.*/, () => query) : mayGoOn && urlOf(pages + 1);
    return { data: rows, headers: next ? { link: `<${next}>; rel="next"` } : {} };
  }

  return paginate(Object.assign(readPage, { endpoint: () => ({ url: urlOf(1) }) }) as never) as Promise<Row[]>;
}

/** Some lists, such as those of check runs, are wrapped in an object. */
function rowsIn<Row>(data: unknown): Row[] | undefined {
  if (data === null || Array.isArray(data)) return data ?? [];
  const isEmpty = (data as { total_count?: number }).total_count === 0;
  return Object.values(data as object).find(Array.isArray) ?? (isEmpty ? [] : undefined);
}
