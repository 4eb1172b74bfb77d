import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { dataFolder } from "./system";

/** Waits for the system to mail a link to an address. */
export async function mailedLink(address: string, page: "verify" | "reset"): Promise<string> {
  const folder = join(dataFolder(), "mail");
  const find = () =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.endsWith(".eml"))
      .map((name) => readFileSync(join(folder, name), "utf8"))
      .filter((mail) => mail.includes(`To: ${address}`))
      .join("\n")
      .match(`http\\S+/account/${page}#token=[\\w.-]+`)?.[0] ?? "";
  await expect.poll(find).not.toBe("");
  return find();
}
