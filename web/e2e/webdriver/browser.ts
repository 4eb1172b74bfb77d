import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { test as base, expect } from "@playwright/test";
import { Builder, By, type WebDriver, type WebElement } from "selenium-webdriver";
import type { Language } from "../../src/language/language";
import { state } from "../system";
import { pattern, type Words } from "../visitor";

const PATIENCE_MS = 90_000;
// Narrow enough for the phone's layout. Neither browser's window goes down to a small phone's width.
const WINDOW = { width: 500, height: 860 };
const LEGAL = '.hand:not(:has(.sent)) .held[aria-disabled="false"]';

const ENGINES = {
  firefox: {
    driver: process.env.TAHEET_GECKODRIVER ?? "geckodriver",
    capabilities: { browserName: "firefox" },
  },
  webkit: { driver: "WebKitWebDriver", capabilities: { browserName: "MiniBrowser" } },
};

/** One person at a browser that WebDriver drives. */
export class Browser {
  language: Language = "ar";

  constructor(
    readonly driver: WebDriver,
    private readonly engine: string,
  ) {}

  /** Opens an address as a visitor who has never been here. */
  async arrive(language: Language, path: string): Promise<void> {
    this.language = language;
    await this.driver.get(`${state().url}/licences.txt`);
    await this.driver.executeScript(`localStorage.clear(); localStorage["taheet.language"] = '"${language}"'`);
    await this.driver.get(state().url + path);
  }

  /** Waits for the last visible element that fits, by its text or its label. */
  find(selector: string, words?: Words): Promise<WebElement> {
    const search = (selector: string, source: string) =>
      [...document.querySelectorAll<HTMLElement>(selector)].findLast(
        (each) => each.getClientRects().length && new RegExp(source).test(each.ariaLabel ?? each.textContent),
      );
    const source = words ? pattern(words[this.language]).source : "";
    return this.driver
      .wait(() => this.driver.executeScript<WebElement>(search, selector, source), PATIENCE_MS, undefined, 100)
      .catch(async (cause) => {
        const seen = await this.driver.executeScript("return location.href + ': ' + document.body.innerText");
        throw new Error(`nothing is ${selector} /${source}/ in ${seen}`, { cause });
      });
  }

  /** WebDriver refuses a click on a control that something covers. */
  async press(words: Words): Promise<void> {
    await expect(async () => {
      const control = await this.find("a, button", words);
      await this.driver.executeScript((each: Element) => each.scrollIntoView({ block: "nearest" }), control);
      await control.click();
    }).toPass({ timeout: PATIENCE_MS });
  }

  async type(label: Words, text: string): Promise<void> {
    const field = await this.driver.executeScript<WebElement>(
      (label: HTMLLabelElement) => label.control,
      await this.find("label", label),
    );
    await field.clear();
    await field.sendKeys(text);
  }

  count = async (selector: string) => (await this.driver.findElements(By.css(selector))).length;

  /** Waits for a turn and taps a legal card; false if the result came first. */
  async play(): Promise<boolean> {
    const card = await this.find(`.match-over, ${LEGAL}`);
    if (await this.count(".match-over")) return false;
    // Only a card's corner is sure to be uncovered, and the offset counts from its middle.
    const { width, height } = await card.getRect();
    const corner = { origin: card, x: Math.round(12 - width / 2), y: Math.round(16 - height / 2) };
    await this.driver.actions({ async: true }).move(corner).click().perform();
    return true;
  }

  /** Checks that the screen fits. With TAHEET_SCREENSHOTS set to a folder, pictures it there. */
  async inspect(name: string): Promise<void> {
    expect(await this.driver.executeScript("return document.documentElement.scrollWidth <= innerWidth")).toBe(true);
    const folder = process.env.TAHEET_SCREENSHOTS;
    if (folder) writeFileSync(`${folder}/${this.engine}-${name}.png`, await this.driver.takeScreenshot(), "base64");
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export const test = base.extend<object, { person: Browser }>({
  person: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, { project }) => {
      const engine = ENGINES[project.name as keyof typeof ENGINES];
      const port = await freePort();
      const address = `http://127.0.0.1:${port}`;
      const service = spawn(engine.driver, [`--port=${port}`], { stdio: "ignore" });
      try {
        await expect(() => fetch(`${address}/status`)).toPass({ timeout: PATIENCE_MS });
        const driver = await new Builder().usingServer(address).withCapabilities(engine.capabilities).build();
        await driver.manage().window().setRect(WINDOW);
        await use(new Browser(driver, project.name));
        await driver.quit();
      } finally {
        service.kill();
      }
    },
    { scope: "worker" },
  ],
});
