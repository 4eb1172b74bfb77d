// Starts a real `taheet up` for the tests of one worker, and lets a test kill a part of it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startOutsideServices } from "./account-services";
import { startPushService } from "./push-service";

interface State {
  url: string;
  console_url: string;
  ready: boolean;
  children: Record<string, { service: string; pid: number | null; admin_port: number }>;
}

const SETTINGS = {
  TAHEET_RATE_LIMITS: "off",
  TAHEET_PAUSE_SCALE: "0.1",
  TAHEET_BOTS_AFTER_SECONDS: "15",
  // One duel at the highest stake goes past it.
  TAHEET_DAILY_WINNINGS_LIMIT: "800",
  // One Ranked match among people establishes a player, and a second earns a place on the board.
  TAHEET_BOARD_OPPONENTS: "1",
  TAHEET_PROVISIONAL_STAGES: "1",
  TAHEET_ESTABLISHED_HOURS: "0",
  // No clock may run out, no seat be lost and no match be refused, only because the machine is busy.
  TAHEET_NORMAL_TURN_SECONDS: "600",
  TAHEET_FAST_TURN_SECONDS: "600",
  TAHEET_REQUEST_SECONDS: "600",
  TAHEET_LOUNGE_ABSENCE_SECONDS: "600",
  TAHEET_TICKET_EXPIRY_SECONDS: "600",
  TAHEET_REMATCH_SEATS_SECONDS: "600",
  TAHEET_OVERLOAD_LAG_SECONDS: "30",
  // Long enough that a card played while a worker hangs is sure to wait for the takeover.
  TAHEET_LEASE_SECONDS: "16",
};
const START_MS = 240_000;

/** The system's data folder, which also holds the mail that it sends. */
export const dataFolder = () => process.env.TAHEET_TEST_DATA ?? "";
const stateFile = () => join(dataFolder(), "state.json");
export const state = (): State => JSON.parse(readFileSync(stateFile(), "utf8"));

/** The process ids of the table workers that somebody is watching. */
export async function watchedWorkers(): Promise<number[]> {
  const watched: number[] = [];
  for (const { service, pid, admin_port } of Object.values(state().children)) {
    if (service !== "table" || !pid) continue;
    const metrics = await (await fetch(`http://127.0.0.1:${admin_port}/metrics`)).text();
    if (/^taheet_room_watches [1-9]/m.test(metrics)) watched.push(pid);
  }
  return watched;
}

/** Gives the function that stops it. */
export default async function start() {
  const data = mkdtempSync(join(tmpdir(), "taheet-browser-"));
  process.env.TAHEET_TEST_DATA = data;
  const outside = await startOutsideServices();
  const push = await startPushService();
  const up = spawn("../.venv/bin/taheet", ["up", "--port", "0", "--data", data], {
    env: { ...process.env, ...SETTINGS, ...outside.settings, ...push.settings },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(up, "exit");
  const stop = async () => {
    up.kill("SIGTERM");
    await exited;
    await outside.stop();
    push.stop();
    rmSync(data, { recursive: true });
  };
  const giveUpAt = Date.now() + START_MS;
  while (!(existsSync(stateFile()) && state().ready)) {
    if (up.exitCode !== null || Date.now() > giveUpAt) {
      await stop();
      throw new Error("taheet up did not become ready");
    }
    await sleep(200);
  }
  return stop;
}
