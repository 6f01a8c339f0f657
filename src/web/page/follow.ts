import type { Address, Screen } from "../screen.ts";
import { unreachable } from "./server.ts";

// A browser opens at most six connections to one server, for all of its tabs together. So only the tab that was used
// last keeps one open. Each of the others reads one screen, hangs up, and asks again a little later.

const askEvery = { visible: 2000, hidden: 15_000 };
const otherTabs = new BroadcastChannel("follow");

let staysConnected = false;
let events: EventSource | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let following: { address: Address; each(event: Screen | { error: string }): void };

/** Gives the screen at an address, and again as it changes, in place of the address that was followed before. */
export function follow(address: Address, each: typeof following.each): void {
  following = { address, each };
  takeOver();
}

otherTabs.onmessage = giveWay;
addEventListener("visibilitychange", () => (document.hidden ? giveWay() : takeOver()));
for (const use of ["focus", "pointerdown", "keydown"]) addEventListener(use, () => staysConnected || takeOver());

function takeOver(): void {
  staysConnected = !document.hidden;
  if (staysConnected) otherTabs.postMessage("taken");
  connect();
}

function giveWay(): void {
  if (!staysConnected) return;
  staysConnected = false;
  connect();
}

function connect(): void {
  events?.close();
  clearTimeout(timer);
  events = new EventSource(`/view${location.search}&${new URLSearchParams(following.address)}`);
  events.onmessage = ({ data }) => {
    if (!staysConnected) connectLater();
    following.each(JSON.parse(data));
  };
  events.onerror = () => {
    connectLater();
    following.each({ error: unreachable });
  };
}

function connectLater(): void {
  events?.close();
  timer = setTimeout(connect, askEvery[document.visibilityState]);
}
