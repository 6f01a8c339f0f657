import { expect } from "vitest";

/** A request as a provider's cache sees it: its blocks in order, without the markers that move with each request. */
const partsOf = ({ tools, system, messages }) =>
  [
    tools,
    system,
    ...messages.flatMap(({ role, content }) =>
      (typeof content === "string" ? [{ type: "text", text: content }] : content).map((block) => [role, block]),
    ),
  ].map((part) => JSON.stringify(part, (name, value) => (name === "cache_control" ? undefined : value)));

/** Requires that every request of one conversation starts with the whole of the one before. */
export function expectOnlyAppended(asks) {
  const requests = asks.map(({ request }) => partsOf(request));
  expect(requests.length).toBeGreaterThan(1);
  for (const [index, earlier] of requests.slice(0, -1).entries())
    expect(requests[index + 1].slice(0, earlier.length), `request ${index + 2}`).toEqual(earlier);
}
