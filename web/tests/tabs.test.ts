import { afterEach, expect, test, vi } from "vitest";
import { newId } from "../src/api/id";
import { Tabs } from "../src/player/tabs";

const opened: Tabs<string>[] = [];
const heard: string[] = [];

function openTabs(count: number, patienceMs = 60_000): Tabs<string>[] {
  const name = newId();
  opened.push(...Array.from({ length: count }, () => new Tabs<string>(name, patienceMs, (news) => heard.push(news))));
  return [...opened];
}

const holders = (tabs: Tabs<string>[]) => tabs.filter(({ holding }) => holding.value);

afterEach(() => {
  for (const tab of opened.splice(0)) tab.close();
  heard.length = 0;
});

test("of tabs that claim at once, one holds, and all hear what it shares", async () => {
  const tabs = openTabs(5);
  for (const tab of tabs) tab.claim();
  await vi.waitFor(() => expect(holders(tabs)).toHaveLength(1));
  holders(tabs)[0]?.share("coins");
  await vi.waitFor(() => expect(heard).toEqual(Array(5).fill("coins")));
});

test("one of the others takes over from a holder that closes", async () => {
  const tabs = openTabs(4);
  tabs[3]?.claim();
  opened.pop()?.close();
  await vi.waitFor(() => expect(holders(opened)).toHaveLength(1));
});

test("a holder that falls silent is replaced", async () => {
  const [frozen, other] = openTabs(2, 20);
  frozen?.claim();
  await new Promise((resolve) => other?.holding.subscribe((holding) => holding && resolve(undefined)));
  await new Promise((resolve) => frozen?.holding.subscribe((holding) => holding || resolve(undefined)));
  expect([frozen?.holding.value, other?.holding.value]).toEqual([false, true]);
});
