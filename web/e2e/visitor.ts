import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Language } from "../src/language/language";
import { account } from "../src/words/account";
import { common } from "../src/words/common";
import { reasons } from "../src/words/reasons";
import type { Friend } from "./friend";
import startSystem, { state } from "./system";

export const PHONE = { width: 360, height: 720 };
export const SMALL_PHONE = { width: 320, height: 640 };
export const DESKTOP = { width: 1280, height: 800 };

/** Arabic on a small phone, and English on a desktop. */
export const SCREEN_SIZES = [
  ["ar", PHONE],
  ["en", DESKTOP],
] as const;

export type Words = Record<Language, string>;

/** Matches a phrase whatever fills its slots. */
export const pattern = (text: string) =>
  new RegExp(text.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/\{\w+\}/g, ".*"));

/** One person with a browser of their own, who finds things by what they are called in their language. */
export class Visitor {
  constructor(
    readonly page: Page,
    readonly language: Language,
  ) {}

  says = (words: Words) => pattern(words[this.language]);

  button = (words: Words) => this.page.getByRole("button", { name: this.says(words) }).last();
  link = (words: Words) => this.page.getByRole("link", { name: this.says(words) }).first();
  field = (words: Words) => this.page.getByLabel(this.says(words)).last();
  text = (words: Words) => this.page.getByText(this.says(words)).first();
  refusal = (reason: string) => this.text(reasons[reason] ?? { en: reason, ar: reason });

  get hand() {
    return this.page.locator(".hand .held");
  }

  get legal() {
    return this.page.locator('.hand:not(:has(.sent)) .held[aria-disabled="false"]');
  }

  get results() {
    return this.page.locator(".match-over, .stage-over");
  }

  cards = () => this.hand.evaluateAll((cards) => cards.map((card) => card.dataset.card));

  /** The names of the RPCs that the page calls from now on, and how many sockets it opens. */
  calls() {
    const made = { overHttp: [] as string[], overSocket: [] as string[], sockets: 0 };
    const note = (names: string[], text: string) => names.push(...(text.match(/(?<=\/taheet\.[\w.]+\/)\w+/) ?? []));
    this.page.on("request", (request) => note(made.overHttp, request.url()));
    this.page.on("websocket", (socket) => {
      made.sockets++;
      socket.on("framesent", ({ payload }) => note(made.overSocket, payload.toString()));
    });
    return made;
  }

  async rename(name: string): Promise<void> {
    await this.page.goto("/settings");
    await this.field(account.name).fill(name);
    await this.button(common.save).click();
    await expect(this.text(account.renamed)).toBeVisible();
  }

  /** The link that a button gives to share. */
  async shared(button: Locator): Promise<string> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await button.click();
    await expect(this.text(common.copied)).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Makes the device's clock wrong, on this page and those that follow. */
  async putClockForward(ms: number): Promise<void> {
    const shift = (ms: number) => {
      const now = Date.now;
      Date.now = () => now() + ms;
    };
    await this.page.addInitScript(shift, ms);
    await this.page.evaluate(shift, ms);
  }

  /** As when the app goes to the background. A headless page is never hidden. */
  async putOutOfSight(hidden = true): Promise<void> {
    await this.page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  }

  /** Waits for a turn; false if a result came first. */
  async turn(): Promise<boolean> {
    const waiting = () =>
      document.querySelector('.match-over, .stage-over, .hand:not(:has(.sent)) .held[aria-disabled="false"]');
    await this.page.waitForFunction(waiting, undefined, { timeout: 240_000, polling: 30 });
    return !(await this.results.isVisible());
  }

  /** Waits for a turn and plays a legal card; false if a result came first. */
  async play(by: "tap" | "keyboard" = "tap"): Promise<boolean> {
    if (!(await this.turn())) return false;
    if (by === "keyboard") {
      await expect(this.legal.and(this.page.locator(":focus"))).toBeVisible();
      await this.page.keyboard.press("ArrowDown");
      await this.page.keyboard.press("Enter");
    } else {
      // Only a card's corner is sure to be uncovered.
      await this.legal.last().click({ position: { x: 12, y: 16 } });
    }
    return true;
  }

  async playToTheEnd(by?: "tap" | "keyboard"): Promise<void> {
    while (await this.play(by));
  }

  /** Checks the screen for accessibility and for fit. With TAHEET_SCREENSHOTS set to a folder, pictures it there. */
  async inspect(name: string): Promise<void> {
    const { page } = this;
    await expect(page.locator(".spinner")).toHaveCount(0);
    await page.evaluate(() => {
      const ending = document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations === 1);
      return Promise.allSettled([document.fonts.ready, ...ending.map(({ finished }) => finished)]).then(
        () => undefined,
      );
    });
    const folder = process.env.TAHEET_SCREENSHOTS;
    const size = page.viewportSize() ?? PHONE;
    if (folder) {
      for (const each of size.width < PHONE.width ? [size, { ...size, width: PHONE.width }] : [PHONE, DESKTOP]) {
        await page.setViewportSize(each);
        await redrawn(page);
        await page.screenshot({
          path: `${folder}/${each.width}-${this.language}-${name}.png`,
          animations: "disabled",
          fullPage: each.width < PHONE.width,
        });
      }
      await page.setViewportSize(size);
      await redrawn(page);
    }
    // Sending axe to the page costs more than its run, so a page that has it keeps it.
    const axeSource = (await page.evaluate(() => "axe" in window)) ? ";" : undefined;
    const { violations } = await new AxeBuilder({ page, axeSource })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120))}`),
        name,
      )
      .toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(size.width);
    const controls = page.locator(
      ":is(dialog[open], body):not(:has(dialog[open])) :is(a, button:not(.held), input, select, summary)",
    );
    expect.soft(await controls.evaluateAll(covered, true), `${name}: covered controls`).toEqual([]);
  }

  /** Presses a control that must be in sight and uncovered as the screen stands; Playwright would scroll to it. */
  async pressInSight(control: Locator): Promise<void> {
    await expect(control).toBeInViewport({ ratio: 0.99 });
    expect(await control.evaluateAll(covered, false)).toEqual([]);
    await control.click();
  }
}

/** The controls whose middle a finger cannot reach. It runs in the page. */
function covered(controls: Element[], mayScroll: boolean): string[] {
  const [left, top] = [scrollX, scrollY];
  const hidden = controls.filter((control) => {
    if (!control.checkVisibility({ visibilityProperty: true }) || control.closest(".spoken, [inert]")) return false;
    if (mayScroll) control.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height } = control.getClientRects()[0] ?? control.getBoundingClientRect();
    return !(control.closest("label") ?? control).contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
  scrollTo(left, top);
  return hidden.map(({ outerHTML }) => outerHTML.slice(0, 120));
}

const redrawn = (page: Page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * Shortens the pauses that let an eye follow the cards, so that whole matches fit in the suite's time, and keeps
 * passing notices for longer, so that a slow machine does not miss them. Pauses between retries are never whole.
 */
function retime() {
  const wait = window.setTimeout;
  const scale = (ms: number) => (ms <= 1200 ? 0.1 : ms > 2500 && ms < 10_000 && Number.isInteger(ms) ? 6 : 1);
  window.setTimeout = ((run: () => void, ms = 0) => wait(run, ms * scale(ms))) as typeof window.setTimeout;
}

interface Options {
  viewport?: typeof PHONE;
  /** Full animations at their real pace. */
  patient?: boolean;
  /** Who is signed in already. */
  as?: Friend;
  /** Another address for the same system, such as a proxy's. */
  through?: string;
  touch?: boolean;
}

export const test = base.extend<
  { visit(language: Language, options?: Options): Promise<Visitor> },
  { system: undefined }
>({
  system: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const stop = await startSystem();
      await use(undefined);
      await stop();
    },
    { scope: "worker", auto: true, timeout: 480_000 },
  ],
  visit: async ({ browser }, use) => {
    const faults: string[] = [];
    await use(async (language, { viewport = PHONE, patient = false, as, through, touch } = {}) => {
      const baseURL = through ?? state().url;
      const context = await browser.newContext({
        baseURL,
        viewport,
        hasTouch: touch,
        storageState: as && { cookies: [], origins: [{ origin: baseURL, localStorage: as.storage() }] },
        locale: language === "ar" ? "ar-SA" : "en-GB",
        reducedMotion: patient ? "no-preference" : "reduce",
      });
      if (!patient) await context.addInitScript(retime);
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
      page.on("dialog", (dialog) => faults.push(`a script opened a dialog: ${dialog.message()}`));
      page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
      page.on("request", (request) => {
        const ours = !request.isNavigationRequest() && request.frame().url().startsWith(baseURL);
        if (ours && !request.url().startsWith(baseURL)) faults.push(`loaded ${request.url()}`);
      });
      return new Visitor(page, language);
    });
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});
